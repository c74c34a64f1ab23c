//! The passes that optimise LLVM IR and lower it to DXIL, and the [`Pipeline`] that orders them.

mod interface;
mod pipeline;
pub mod shader;

pub use pipeline::{Context, OptLevel, PASSES, Pass, Pipeline};
