//! The passes that optimise LLVM IR and lower it to DXIL, and the [`Pipeline`] that orders them.
//!
//! A pass is a plain function in a file of its own, in the folder of its stage. [`analysis`] and [`rewrite`]
//! hold what passes share, and are there for your own passes too.

pub mod analysis;
mod interface;
mod link;
mod lower;
mod memory;
mod optimize;
mod pipeline;
mod resources;
pub mod rewrite;
pub mod shader;

pub use pipeline::{Context, OptLevel, PASSES, Pass, Pipeline};
