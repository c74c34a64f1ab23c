//! Facts about control flow, which the verifier, the passes and the validator share.

mod cfg;
mod dominators;

pub use cfg::Cfg;
pub use dominators::Dominators;
