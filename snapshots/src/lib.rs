//! The checks that a compile keeps a shader's meaning.
//!
//! The [`interpreter`] runs a [`case`] at any stage. A [`check`] runs it after each pass, and names the first that
//! changes a result. The [`generator`] supplies programs, and [`shrink`] cuts a failing one down.

pub mod annotated;
pub mod case;
pub mod check;
pub mod generator;
pub mod interpreter;
pub mod shrink;
