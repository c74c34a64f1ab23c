//! LLVM 3.7 bitcode, the form in which a container holds a module.
//!
//! Bitcode has two layers. The *stream* is nested blocks of records, each a code and a list of integers,
//! and knows no IR. The reader and the writer give those records their meaning.

mod codes;
mod stream;
mod write;

pub use write::write;

/// The module in `bitcode`. An error's position is a byte offset in it.
pub fn read(_bitcode: &[u8]) -> dxil_ir::Result<dxil_ir::Module> {
    dxil_ir::bail!(dxil_ir::SourcePos::NONE, "bitcode cannot be read yet")
}
