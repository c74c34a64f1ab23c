//! From an input file to a module. [`Input::module`] is where a source language is chosen.

use std::borrow::Cow;
use std::path::Path;

use dxil::ir::Module;
use dxil::{Compiler, Error};

use crate::files;

pub struct Input<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
}

impl<'a> Input<'a> {
    pub fn read(path: &'a Path) -> Result<Self, Error> {
        Ok(Self { path, bytes: files::read(path)? })
    }

    /// Hands the input's module to `work`, and points any error at the file and its line.
    pub fn with_module<T>(
        &self,
        compiler: &mut Compiler,
        work: impl FnOnce(&mut Compiler, Module) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let text = self.text();
        let outcome = self.module(compiler, &text).and_then(|module| work(compiler, module));
        outcome.map_err(|error| error.in_source(&text).in_file(files::input_name(self.path)))
    }

    fn module(&self, compiler: &Compiler, text: &str) -> Result<Module, Error> {
        compiler.parse(text)
    }

    /// UTF-8, unless a byte-order mark says otherwise.
    fn text(&self) -> Cow<'_, str> {
        encoding_rs::UTF_8.decode(&self.bytes).0
    }
}
