//! LLVM 3.7 bitcode, the form in which a container holds a module.
//!
//! Bitcode has two layers. The *stream* is nested blocks of records, each a code and a list of integers,
//! and knows no IR. The reader and the writer give those records their meaning.

mod codes;
mod read;
mod stream;
mod write;

pub use read::read;
pub(crate) use read::{read_at, read_to_validate};
pub use write::write;
