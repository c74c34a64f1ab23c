//! Reading and validating a shader with naga, whose errors become our diagnostics.

use std::error::Error;

use dxil_ir::{Diagnostic, Module, Result, SourcePos};
use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{Span, WithSpan};

use crate::Options;
use crate::translate::translate_from;

/// A shader that naga has read and validated, with every capability allowed.
#[derive(Debug)]
pub struct Source {
    module: naga::Module,
    info: ModuleInfo,
    origin: Origin,
}

/// Where the user's source starts in what naga read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Origin(usize);

impl Source {
    /// Reads WGSL. As in earlier releases of naga, `f64` and `binding_array` need no `enable`.
    #[cfg(feature = "wgsl")]
    pub fn from_wgsl(text: &str) -> Result<Self> {
        let whole = ["enable wgpu_f64, wgpu_binding_array;", text.trim_start_matches('\u{feff}')].concat();
        let origin = Origin(whole.len().saturating_sub(text.len()));
        let module = naga::front::wgsl::parse_str(&whole).map_err(|error| {
            let (span, label) = error.labels().next().unwrap_or_default();
            let diagnostic = Diagnostic::new(origin.pos(span), error.message());
            let notes = error.notes().collect::<Vec<_>>().join(" ");
            match [&notes, label].into_iter().find(|help| !help.is_empty() && *help != error.message()) {
                Some(help) => diagnostic.with_help(help),
                None => diagnostic,
            }
        });
        Self::validate(module?, origin)
    }

    /// Reads SPIR-V. Positions stay as the shader computes them: the y axis is not flipped.
    #[cfg(feature = "spirv")]
    pub fn from_spirv(bytes: &[u8]) -> Result<Self> {
        Self::new(crate::spirv::read(bytes)?)
    }

    /// Validates a module that came from elsewhere.
    pub fn new(module: naga::Module) -> Result<Self> {
        Self::validate(module, Origin::default())
    }

    fn validate(module: naga::Module, origin: Origin) -> Result<Self> {
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
        Ok(Self { info: info.map_err(|error| origin.invalid(&error))?, module, origin })
    }

    /// Its code, which lists its entry points and bindings.
    pub fn module(&self) -> &naga::Module {
        &self.module
    }

    /// What validation found out about it.
    pub fn info(&self) -> &ModuleInfo {
        &self.info
    }

    /// [Translates](crate::translate) one of its entry points.
    pub fn translate(&self, options: &Options) -> Result<Module> {
        translate_from(self.origin, &self.module, &self.info, options)
    }
}

impl Origin {
    pub(crate) fn pos(self, span: Span) -> SourcePos {
        span.to_range().map_or(SourcePos::NONE, |range| SourcePos::new(range.start.saturating_sub(self.0)))
    }

    /// Points at the last of the error's spans, which is the narrowest.
    pub(crate) fn invalid(self, error: &WithSpan<ValidationError>) -> Diagnostic {
        Diagnostic::new(
            error.spans().last().map_or(SourcePos::NONE, |&(span, _)| self.pos(span)),
            causes(error),
        )
    }
}

pub(crate) fn causes(error: &dyn Error) -> String {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
