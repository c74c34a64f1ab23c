//! DXIL containers and their parts as plain data: read, write and sign. This crate knows no IR.

#[macro_use]
mod codes;

mod kinds;

pub use kinds::*;
