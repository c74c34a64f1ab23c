//! Reads LLVM IR text.

use dxil_ir::{Module, Result, SourcePos, bail};

/// How to parse.
#[derive(Clone, Copy, Debug, Default)]
pub struct ParseOptions {
    /// Whether to keep the names of values and blocks, for printing.
    pub keep_names: bool,
}

/// Reads a module.
pub fn parse(_text: &str, _options: &ParseOptions) -> Result<Module> {
    bail!(SourcePos::NONE, "the parser is not written yet")
}
