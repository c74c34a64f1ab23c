//! The passes that describe a shader to the pipeline around it.

pub mod root_signature;
pub mod translate_metadata;
