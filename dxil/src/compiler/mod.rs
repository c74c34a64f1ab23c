//! The stages of a compile, in order: parse, verify, run the passes, validate, assemble.

mod progress;
#[cfg(feature = "parser")]
mod repair;

use std::borrow::Cow;

use dxil_container::Container;
use dxil_ir::{Diagnostic, Form, Module, verify};
use dxil_passes::{Context, OptLevel, Pass, Pipeline};

use crate::validate::{self, Rigour};
use crate::{Error, Options, Reflection};
use progress::Progress;
pub use progress::Step;

/// Turns IR into signed containers. Keep one for each thread, and reuse it: compilers share nothing.
#[derive(Clone, Debug)]
pub struct Compiler {
    options: Options,
    pipeline: Pipeline,
}

/// A compiled shader. Its bytes are the signed container that Direct3D takes.
#[derive(Clone, Debug)]
pub struct Shader {
    container: Vec<u8>,
    module: Module,
}

impl Compiler {
    /// A compiler with these options.
    pub fn new(options: Options) -> Self {
        let pipeline = options.pipeline.clone().unwrap_or_else(|| Pipeline::new(options.opt_level));
        Self { options, pipeline }
    }

    /// Compiles LLVM IR text.
    ///
    /// # Errors
    /// The text is malformed, or asks for what DXIL cannot do. The error points at the line.
    #[cfg(feature = "parser")]
    pub fn compile(&mut self, text: &str) -> Result<Shader, Error> {
        self.compile_module(self.parse(text)?).map_err(|error| error.in_source(text))
    }

    /// Compiles a module that was built, parsed or read from a container.
    ///
    /// # Errors
    /// The module is malformed, or asks for what DXIL cannot do.
    pub fn compile_module(&mut self, mut module: Module) -> Result<Shader, Error> {
        let is_all_ours = module.form == Form::Llvm && self.options.pipeline.is_none();
        self.lower(&mut module, |_| {})?;
        self.finish(module, if is_all_ours { Rigour::Compiled } else { Rigour::Specification })
    }
}

/// The stages one by one, for tools that look between them.
impl Compiler {
    /// Reads LLVM IR text, without verifying it.
    ///
    /// # Errors
    /// The text is malformed.
    #[cfg(feature = "parser")]
    pub fn parse(&self, text: &str) -> Result<Module, Error> {
        let options = dxil_parser::ParseOptions { keep_names: self.options.keep_names };
        let mut module =
            dxil_parser::parse(text, &options).map_err(|error| Error::from(error).in_source(text))?;
        repair::padded_bool_matrices(&mut module);
        Ok(module)
    }

    /// Verifies `module`, and runs the passes of the pipeline that it has not been through: none, if it is
    /// finished DXIL. `observe` sees it before the first of them and after each.
    ///
    /// # Errors
    /// The module is malformed, or a pass refuses it.
    pub fn lower(&self, module: &mut Module, observe: impl FnMut(Step<'_>)) -> Result<(), Error> {
        self.accept(module)?;
        let progress = Progress::take(module)?;
        let opt_level = progress.as_ref().map_or(self.options.opt_level, |progress| progress.opt_level);
        let pipeline = match self.options.pipeline {
            None if opt_level != self.options.opt_level => Cow::Owned(Pipeline::new(opt_level)),
            _ => Cow::Borrowed(&self.pipeline),
        };
        let done = match progress {
            Some(progress) => progress.done_among(&pipeline.passes)?,
            None if module.form == Form::Dxil && module.typed_pointers => pipeline.passes.len(),
            None => 0,
        };
        self.run(module, &pipeline.passes, done, opt_level, observe)
    }

    /// Verifies `module`, and runs just these `passes`. `observe` sees it before the first and after each.
    ///
    /// # Errors
    /// The module is malformed, or a pass refuses it.
    pub fn run_passes(
        &self,
        module: &mut Module,
        passes: &[Pass],
        observe: impl FnMut(Step<'_>),
    ) -> Result<(), Error> {
        self.accept(module)?;
        self.run(module, passes, 0, self.options.opt_level, observe)
    }

    /// Validates a [lowered](Self::lower) module, and writes its signed container.
    ///
    /// # Errors
    /// The module breaks a rule of DXIL.
    pub fn assemble(&mut self, module: Module) -> Result<Shader, Error> {
        self.finish(module, Rigour::Specification)
    }

    fn finish(&self, mut module: Module, rigour: Rigour) -> Result<Shader, Error> {
        let shader = validate::finished(&module, rigour)?;
        let container =
            crate::assemble::write_container(&mut module, &shader, self.options.embed_reflection)?;
        Ok(Shader { container, module })
    }

    fn accept(&self, module: &mut Module) -> dxil_ir::Result<()> {
        verify(module)?;
        self.options.apply(module)
    }

    fn run(
        &self,
        module: &mut Module,
        passes: &[Pass],
        start: usize,
        opt_level: OptLevel,
        mut observe: impl FnMut(Step<'_>),
    ) -> Result<(), Error> {
        let mut context = Context::default();
        (context.opt_level, context.entry) = (opt_level, self.options.entry.clone());
        for index in start..=passes.len() {
            let (done, remaining) = passes.split_at(index);
            // The observer comes first, so that it can print what a faulty pass left.
            observe(Step { module, done, remaining, opt_level });
            // Passes and the writer trust their input, so what a caller's pipeline hands them is checked.
            let is_untrusted = |last: &Pass| {
                self.options.pipeline.is_some() && (remaining.is_empty() || Pass::named(last.name).is_none())
            };
            if let Some(last) = done.last().filter(|last| self.options.verify_each || is_untrusted(last)) {
                verify(module).map_err(|error| blame(&error, last))?;
            }
            if let Some(next) = remaining.first() {
                (next.run)(module, &context)?;
            }
        }
        Ok(())
    }
}

fn blame(error: &Diagnostic, culprit: &Pass) -> Diagnostic {
    Diagnostic::new(error.pos(), format!("the pass `{}` left ill-formed IR: {error}", culprit.name))
        .with_help(error.help().unwrap_or("the fault is in the pass, not in the input"))
}

impl Shader {
    /// The finished DXIL in the container. It displays as text that compiles to the same container.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Its bindings, entry points and the rest of its interface, from the module at hand. Cbuffers have their
    /// members, whether or not the container [embeds](Options::embed_reflection) them.
    ///
    /// # Errors
    /// The text had malformed annotations of cbuffers, or a malformed root signature.
    pub fn reflection(&self) -> Result<Reflection, Error> {
        Reflection::new(&Container::parse(&self.container)?, &self.module, &self.module)
    }

    /// The text of its [module](Self::module), under a comment that describes its interface.
    ///
    /// # Errors
    /// As for [`reflection`](Self::reflection).
    pub fn listing(&self) -> Result<String, Error> {
        Ok(crate::disassemble::listing(&self.reflection()?, &self.module))
    }

    /// The container.
    pub fn into_bytes(self) -> Vec<u8> {
        self.container
    }
}

impl AsRef<[u8]> for Shader {
    fn as_ref(&self) -> &[u8] {
        &self.container
    }
}
