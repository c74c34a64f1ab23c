//! The passes that describe a shader to the pipeline around it.

mod control_dependence;
mod denormals;
mod dependencies;
pub mod record_cbuffers;
pub mod root_signature;
pub mod signatures;
pub mod translate_metadata;
