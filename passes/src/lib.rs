//! The passes that optimise LLVM IR and lower it to DXIL, and the [`Pipeline`] that orders them.
//!
//! A pass is a plain function in a file of its own, in the folder of its stage. For your own passes,
//! [`analysis`] has addresses and loops, [`rewrite`] has walks, and `dxil_ir`'s cursor makes the edits.

pub mod analysis;
mod interface;
mod link;
mod lower;
mod memory;
mod optimize;
mod pipeline;
mod resources;
pub mod rewrite;
#[doc(hidden)] // The validator and the container's writer share it. Users have `dxil::reflect`.
pub mod shader;

pub use pipeline::{Context, OptLevel, PASSES, Pass, Pipeline};
