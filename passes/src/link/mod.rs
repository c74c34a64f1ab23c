//! From a module of many functions to one flat function for each entry point.

pub(crate) mod finalize_linkage;
pub(crate) mod global_dce;
pub(crate) mod inline;
