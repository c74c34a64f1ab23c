//! Facts about a function that several passes need.

mod address;
mod contents;
mod loops;
mod resource_type;
mod webs;

pub use address::{Address, Offset, Term, accessed};
pub(crate) use address::{derives, gcd, pointer_operand};
pub(crate) use contents::*;
pub use loops::{Loop, Loops};
pub(crate) use resource_type::*;
pub(crate) use webs::Webs;
