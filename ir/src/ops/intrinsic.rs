//! What a row of the intrinsic table says.

use crate::{DxOp, Effects, Intrinsic, Type};

/// One `llvm.*` intrinsic.
#[derive(Debug)]
pub struct IntrinsicInfo {
    /// Its name, without `llvm.` and without type suffixes.
    pub name: &'static str,
    /// What the optimiser must respect.
    pub effects: Effects,
    /// Its result.
    pub result: Slot,
    /// Its parameters.
    pub params: &'static [Slot],
    /// The DXIL operation that does the same to each lane, and the constant arguments that it adds.
    pub direct: Option<(DxOp, &'static [u8])>,
}

/// A type in the signature of an intrinsic.
///
/// All the [`Floats`](Self::Floats), [`Ints`](Self::Ints) and [`Numbers`](Self::Numbers) of one signature
/// are one type, `T`: a scalar or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// A built-in type.
    Fixed(Type),
    /// `T`, of floats.
    Floats,
    /// `T`, of integers.
    Ints,
    /// `T`, of integers or floats.
    Numbers,
    /// The element of `T`.
    Element,
    /// This scalar, in the shape of `T`.
    Shaped(Type),
    /// Integers of any width, in the shape of `T`.
    ShapedInts,
    /// `{ T, i1 }`, the flag in the shape of `T`.
    WithOverflow,
    /// `{ T, i32 }`, the exponent in the shape of `T`.
    WithExponent,
    /// Two of this slot in a struct.
    Pair(&'static Slot),
    /// `{ T, i1 }`, with one flag for the whole value.
    WithStatus,
    /// A struct of this many integers or floats of one type.
    Row(u8),
    /// Any scalar integer.
    AnyInt,
    /// An `i32` or a vector of them.
    Coordinates,
    /// A `float` or a vector of them.
    Location,
    /// Any integer, float or vector.
    AnyNumbers,
    /// [`AnyNumbers`](Self::AnyNumbers), or an array of them: the rows of a signature element.
    Varying,
    /// A pointer into any address space.
    Pointer,
    /// A `target("dx.…")` resource, or `%dx.types.Handle`.
    Handle,
    /// A parameter that only some releases of LLVM have. It is skipped when the argument does not fit.
    Optional(&'static Slot),
}

impl Intrinsic {
    /// The intrinsic that a function name calls. Type suffixes are ignored: the call's own types count.
    pub fn from_function_name(name: &str) -> Option<Self> {
        let mut name = name.strip_prefix("llvm.")?;
        let type_start = |at: usize| is_type_suffix(&name[at + 1..]);
        if let Some(end) = name.bytes().enumerate().position(|(at, byte)| byte == b'.' && type_start(at)) {
            name = &name[..end];
        }
        Self::from_name(name)
    }
}

fn is_type_suffix(text: &str) -> bool {
    match text.as_bytes() {
        [b'i' | b'f' | b'v' | b'p' | b'a', b'0'..=b'9', ..] => !text.starts_with("i8packed"),
        [b't', b'd', b'x', b'.', ..] | [b's', b'_', ..] | [b's', b'l', b'_', ..] => true,
        _ => false,
    }
}
