//! From variables in memory to scalar SSA values, and to flat arrays where an index is not known.

pub(crate) mod flatten_arrays;
pub(crate) mod mem_intrinsics;
pub(crate) mod memcpy_opt;
pub(crate) mod packed_vectors;
pub(crate) mod pointer_merges;
pub(crate) mod scalarizer;
pub(crate) mod sroa;
