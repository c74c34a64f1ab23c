//! DXIL containers and their parts as plain data: read, write and sign. This crate knows no IR.
//!
//! ```
//! use dxil_container::{Container, ContainerWriter, Features, PartName, Signing};
//!
//! let mut writer = ContainerWriter::new(1);
//! Features::DOUBLES.write(writer.part(PartName::FEATURES));
//! let bytes = writer.finish();
//!
//! let container = Container::parse(&bytes)?;
//! assert_eq!(container.signing(), Signing::Signed);
//! assert_eq!(Features::parse(container.require(PartName::FEATURES)?)?, Features::DOUBLES);
//! # Ok::<(), dxil_container::Error>(())
//! ```

#[macro_use]
mod codes;

mod bytes;
mod container;
mod digest;
mod entry;
mod features;
mod kinds;
mod members;
mod packing;
mod pipeline_state;
mod program;
mod root_signature;
mod runtime_data;
mod signature;

pub use bytes::{Error, Result};
pub use container::*;
pub use digest::{digest, sign};
pub use entry::*;
pub use features::Features;
pub use kinds::*;
pub use members::*;
pub use packing::*;
pub use pipeline_state::*;
pub use program::*;
pub use root_signature::*;
pub use runtime_data::*;
pub use signature::*;

/// A version of the validator, as major and minor. It decides the layout of several parts.
pub type ValidatorVersion = (u32, u32);
