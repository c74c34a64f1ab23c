//! Passes that make the code smaller or faster, and keep its meaning.

pub(crate) mod dce;
pub(crate) mod early_cse;
pub(crate) mod instsimplify;
pub(crate) mod licm;
pub(crate) mod merge_accesses;
pub(crate) mod simplify_cfg;
pub(crate) mod thread_cleanups;
pub(crate) mod unroll;
