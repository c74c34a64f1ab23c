//! LLVM 3.7 bitcode, the form in which a container holds a module.

use dxil_ir::{Module, Result, SourcePos, bail};

/// Appends the bitcode of a verified module in [`Form::Dxil`](dxil_ir::Form::Dxil) to `out`.
pub fn write(_module: &mut Module, _out: &mut Vec<u8>) -> Result<()> {
    bail!(SourcePos::NONE, "bitcode cannot be written yet")
}

/// The module in `bitcode`. An error's position is a byte offset in it.
pub fn read(_bitcode: &[u8]) -> Result<Module> {
    bail!(SourcePos::NONE, "bitcode cannot be read yet")
}
