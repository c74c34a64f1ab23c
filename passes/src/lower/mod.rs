//! From what LLVM allows to what DXIL allows.

pub(crate) mod convergence;
pub(crate) mod intrinsics;
pub(crate) mod irreducible;
pub(crate) mod legalize;
pub(crate) mod loop_exits;
pub(crate) mod op_lower;
pub(crate) mod prepare;
pub(crate) mod scalar_ops;
pub(crate) mod structure;
pub(crate) mod typed_pointers;
