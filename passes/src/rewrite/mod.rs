//! Ways of walking and rewriting that several passes share.

mod bits;
mod constants;
mod control;
mod copy;
mod members;
mod merges;
mod names;
mod spill;
mod sweep;
mod tokens;
pub(crate) mod units;
mod walk;

pub(crate) use bits::*;
pub(crate) use constants::*;
pub(crate) use control::*;
pub(crate) use copy::*;
pub(crate) use members::*;
pub(crate) use merges::*;
pub(crate) use names::GlobalNames;
pub(crate) use spill::*;
pub(crate) use sweep::*;
pub(crate) use tokens::*;
pub use walk::*;
