//! From an input file to a module. [`Input::module`] is where a source language is chosen.

use std::borrow::Cow;
use std::path::Path;

use dxil::ir::Module;
use dxil::{Compiler, Error};
#[cfg(feature = "naga")]
use dxil_naga::Source;

use crate::settings::Settings;
#[cfg(feature = "naga")]
use crate::shading;
use crate::{files, report};

pub struct Input<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
    #[cfg_attr(not(feature = "naga"), expect(dead_code))]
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
        let text = self.text();
        let outcome =
            report::catch_crash(|| self.module(compiler, &text).and_then(|module| work(compiler, module)));
        outcome.map_err(|error| {
            let error = if self.has_extension("spv") { error } else { error.in_source(&text) };
            error.in_file(files::input_name(self.path))
        })
    }

    fn module(&self, compiler: &Compiler, text: &str) -> Result<Module, Error> {
        #[cfg(feature = "naga")]
        if self.has_extension("wgsl") {
            return Ok(shading::translate(|| Source::from_wgsl(text), self.settings)?);
        } else if self.has_extension("spv") {
            return Ok(shading::translate(|| Source::from_spirv(&self.bytes), self.settings)?);
        }
        compiler.parse(text)
    }

    fn has_extension(&self, wanted: &str) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
    }

    /// UTF-8, unless a byte-order mark says otherwise.
    fn text(&self) -> Cow<'_, str> {
        encoding_rs::UTF_8.decode(&self.bytes).0
    }
}
