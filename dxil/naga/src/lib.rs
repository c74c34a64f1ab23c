//! WGSL and SPIR-V to DXIL, with no HLSL and no C++ between.
//!
//! [`translate`] turns one entry point of a validated [`naga::Module`] into a module that `dxil` compiles.
//! [`Source`] makes such a module from text or bytes.
//!
//! ```
//! let source = dxil_naga::Source::from_wgsl(
//!     "@group(0) @binding(0) var<storage, read_write> data: array<u32>;
//!      @compute @workgroup_size(64)
//!      fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] *= 2; }",
//! )?;
//! let module = source.translate(&dxil_naga::Options::default())?;
//! let shader = dxil::Compiler::new(dxil::Options::default()).compile_module(module)?;
//! assert!(shader.as_ref().starts_with(b"DXBC"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The position of a [`Diagnostic`](dxil_ir::Diagnostic) is a byte offset in the WGSL.

mod options;
mod source;
#[cfg(feature = "spirv")]
mod spirv;
mod translate;

pub use dxil_ir::builder::Register;
pub use naga;
pub use options::{BindTarget, Options, RESERVED_SPACE, SamplerHeaps};
pub use source::Source;
pub use translate::translate;
