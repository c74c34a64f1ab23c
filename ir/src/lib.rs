//! The SSA IR that every stage of the compiler shares.
//!
//! A [`Module`] owns interned [`Type`]s, [`Const`]s and [`Symbol`]s, and its [`Global`]s, [`Function`]s and
//! metadata. A function's [`Body`] holds its instructions. A [`Cursor`] makes the edits.
//!
//! The same model holds a front end's output and finished DXIL: see [`Form`].

#[macro_use]
mod keywords;

pub mod analysis;
mod body;
pub mod builder;
mod cursor;
mod diagnostic;
mod fold;
pub mod limits;
mod module;
mod ops;
mod print;
mod sorting;
mod verify;

pub use body::*;
pub use cursor::Cursor;
pub use diagnostic::{Diagnostic, Result, SourcePos};
pub use module::*;
pub use ops::*;
#[doc(hidden)] // One copy of sorting serves all of this project's crates.
pub use sorting::{sort_by_pair, sort_unique};
pub use verify::verify;
