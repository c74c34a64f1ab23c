//! A DirectX shader compiler back end: LLVM IR goes in, and a signed DXIL container comes out.
//!
//! ```
//! use dxil::{Compiler, Options};
//!
//! let text = r#"
//!     target triple = "dxil-pc-shadermodel6.0-compute"
//!     define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,8,1" {
//!       ret void
//!     }"#;
//! let mut compiler = Compiler::new(Options::default());
//! let shader = compiler.compile(text)?;
//! assert!(shader.as_ref().starts_with(b"DXBC"));
//! # Ok::<(), dxil::Error>(())
//! ```
//!
//! The `parser` feature, which is on by default, reads text. Without it, modules come from [`ir`].

mod assemble;
#[doc(hidden)] // For this project's tests and fuzzers. Users have `read` and the `Compiler`.
pub mod bitcode;
mod compiler;
mod disassemble;
mod error;
mod options;
mod parts;
pub mod reflect;
#[cfg(feature = "parser")]
pub mod snapshot;
pub mod validate;

pub use dxil_container as container;
pub use dxil_ir as ir;
#[cfg(feature = "parser")]
#[doc(hidden)] // Users have `Compiler::parse`, which also repairs what clang gets wrong.
pub use dxil_parser as parser;
pub use dxil_passes as passes;

#[doc(hidden)] // It signs without validating, which only a test of validators wants.
pub use assemble::assemble;
pub use compiler::{Compiler, Shader, Step};
pub use disassemble::{disassemble, read};
pub use error::{Diagnostic, Error, Location};
pub use options::Options;
pub use reflect::{Reflection, reflect};
pub use validate::sign;
