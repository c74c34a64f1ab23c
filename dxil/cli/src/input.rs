//! From an input file to a module. A further source language is one more arm of [`Input::module`].

use std::borrow::Cow;
use std::path::Path;

use dxil::ir::{Diagnostic, Module, SourcePos};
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
        let mistaken = |what: &str, help: &str| {
            Diagnostic::new(SourcePos::NONE, format!("this is {what}, not LLVM IR text"))
                .with_help(help)
                .into()
        };
        match self.bytes[..] {
            [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
                Err(mistaken("LLVM bitcode", "have clang write text with `-S -emit-llvm`, or run `llvm-dis`"))
            }
            [b'D', b'X', b'B', b'C', ..] => {
                Err(mistaken("a compiled container", "`dxilc dis` prints its IR"))
            }
            _ => compiler.parse(text),
        }
    }

    /// UTF-8, unless a byte-order mark says otherwise.
    fn text(&self) -> Cow<'_, str> {
        encoding_rs::UTF_8.decode(&self.bytes).0
    }
}
