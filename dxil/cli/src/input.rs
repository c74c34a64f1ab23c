//! From an input file, in any of the source languages, to a module.

use std::path::Path;

use clap::ValueEnum;
use dxil::ir::Module;
use dxil::{Compiler, Error};
#[cfg(feature = "naga")]
use dxil_naga::Source;

use crate::settings::Settings;
#[cfg(feature = "naga")]
use crate::shading;
use crate::{files, report};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Language {
    Ir,
    Wgsl,
    Spirv,
}

impl Language {
    fn of(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("wgsl") => Self::Wgsl,
            Some("spv") => Self::Spirv,
            _ => Self::Ir,
        }
    }
}

pub struct Input<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
    settings: &'a Settings,
}

impl<'a> Input<'a> {
    pub fn read(path: &'a Path, settings: &'a Settings) -> Result<Self, Error> {
        Ok(Self { path, bytes: files::read(path)?, settings })
    }

    /// Hands the input's module to `work`, and points any error at the file and its line.
    pub fn with_module<T>(
        &self,
        compiler: &mut Compiler,
        work: impl FnOnce(&mut Compiler, Module) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let language = self.settings.language.unwrap_or_else(|| Language::of(self.path));
        // UTF-8, unless a byte-order mark says otherwise.
        let text = (language != Language::Spirv).then(|| encoding_rs::UTF_8.decode(&self.bytes).0);
        let outcome = report::catch_crash(|| {
            let module = self.module(compiler, language, text.as_deref().unwrap_or_default())?;
            work(compiler, module)
        });
        outcome.map_err(|error| {
            let error = if let Some(text) = &text { error.in_source(text) } else { error };
            error.in_file(files::input_name(self.path))
        })
    }

    #[cfg(feature = "naga")]
    fn module(&self, compiler: &Compiler, language: Language, text: &str) -> Result<Module, Error> {
        match language {
            Language::Ir if self.settings.shading.any() => Err(report::refusal(
                "`--override` and `--bind` are for WGSL and SPIR-V, but this is read as IR",
            )),
            Language::Ir => compiler.parse(text),
            Language::Wgsl => Ok(shading::translate(|| Source::from_wgsl(text), self.settings)?),
            Language::Spirv => Ok(shading::translate(|| Source::from_spirv(&self.bytes), self.settings)?),
        }
    }

    #[cfg(not(feature = "naga"))]
    fn module(&self, compiler: &Compiler, language: Language, text: &str) -> Result<Module, Error> {
        match language {
            Language::Ir => compiler.parse(text),
            _ => Err(report::refusal("this dxilc was built without its `naga` feature, so it reads only IR")),
        }
    }
}
