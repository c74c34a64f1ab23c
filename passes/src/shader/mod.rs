//! What DXIL's metadata says about a shader, as typed data that can be read from a module and written to one.

pub(crate) mod fields;
mod resources;

pub use dxil_container::{ComponentType, FeedbackKind, ResourceClass, ResourceKind, SamplerKind};
pub use resources::{Resource, read_resources, scalar_type, write_resources};
