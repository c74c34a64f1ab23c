//! A DirectX shader compiler back end.

pub mod bitcode;
