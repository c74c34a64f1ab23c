//! Making types, and checking those that the user passes.

use std::fmt::Display;

use cranelift_entity::EntityRef;

use super::{Builder, State};
use crate::{Result, Type, TypeData, limits};

/// A scalar type with its signedness, which a [`Type`] leaves to the operations. It is numbered as DXIL's
/// component types are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scalar {
    /// `i1`
    Bool = 1,
    /// A signed `i16`.
    I16,
    /// An unsigned `i16`.
    U16,
    /// A signed `i32`.
    I32,
    /// An unsigned `i32`.
    U32,
    /// A signed `i64`.
    I64,
    /// An unsigned `i64`.
    U64,
    /// `half`
    F16,
    /// `float`
    F32,
    /// `double`
    F64,
    /// A `float` that a texel holds in fixed point, from -1 to 1.
    Snorm = 13,
    /// A `float` that a texel holds in fixed point, from 0 to 1.
    Unorm,
}

impl Scalar {
    /// The type of its values.
    pub fn ty(self) -> Type {
        match self {
            Self::Bool => Type::I1,
            Self::I16 | Self::U16 => Type::I16,
            Self::I32 | Self::U32 => Type::I32,
            Self::I64 | Self::U64 => Type::I64,
            Self::F16 => Type::F16,
            Self::F32 | Self::Snorm | Self::Unorm => Type::F32,
            Self::F64 => Type::F64,
        }
    }

    /// Whether it is a signed integer.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::I16 | Self::I32 | Self::I64)
    }
}

/// Types. The scalars are constants of [`Type`].
impl Builder {
    /// A vector of `lanes` scalars. A "vector" of one is the scalar itself.
    pub fn vector_type(&self, scalar: Type, lanes: u32) -> Type {
        self.make_type(|state| state.vector_type(scalar, lanes))
    }

    /// An array of `len` elements.
    pub fn array_type(&self, element: Type, len: u32) -> Type {
        self.make_type(|state| Ok(state.module.types.array(state.storable(element)?, len)))
    }

    /// A struct. Each field is aligned to the size of its scalars, as in a structured buffer.
    pub fn struct_type(&self, fields: &[Type]) -> Type {
        self.make_type(|state| {
            fields.iter().try_for_each(|&field| state.storable(field).map(drop))?;
            Ok(state.module.types.tuple(fields))
        })
    }

    pub(super) fn make_type(&self, make: impl FnOnce(&mut State) -> Result<Type>) -> Type {
        let made = self.attempt(|state| {
            let ty = make(state)?;
            if state.module.types.depth(ty) > limits::NESTING {
                misuse!("a type is nested more than {} deep", limits::NESTING);
            }
            Ok(Some(ty))
        });
        made.unwrap_or(Type::I32)
    }
}

impl State {
    pub(super) fn vector_type(&mut self, scalar: Type, lanes: u32) -> Result<Type> {
        if self.module.types.bits(self.known(scalar)?).is_none()
            || !(1..=limits::VECTOR_LANES).contains(&lanes)
        {
            misuse!("there is no vector of {lanes} `{}`", self.spell(scalar));
        }
        Ok(if lanes == 1 { scalar } else { self.module.types.vector(scalar, lanes) })
    }

    pub(super) fn known(&self, ty: Type) -> Result<Type> {
        if ty.index() >= self.module.types.iter().len() {
            misuse!("a type belongs to another module");
        }
        Ok(ty)
    }

    /// `ty`, if a variable can have it.
    pub(super) fn storable(&self, ty: Type) -> Result<Type> {
        use TypeData::{Function, Label, Metadata, Token, Void};
        if let Void | Label | Token | Metadata | Function(..) = self.module.types[self.known(ty)?] {
            misuse!("there are no values of type `{}`", self.spell(ty));
        }
        Ok(ty)
    }

    /// Checks that `ty` is a scalar or vector of floats, or else of integers, as `operation` needs.
    pub(super) fn expect_numbers(&self, ty: Type, floats: bool, operation: impl Display) -> Result<()> {
        let scalar = self.module.types.scalar(ty);
        if self.module.types.bits(scalar).is_none() || scalar.is_float() != floats {
            let kind = if floats { "floats" } else { "integers" };
            misuse!("`{operation}` takes {kind}, not `{}`", self.spell(ty));
        }
        Ok(())
    }

    pub(super) fn spell(&self, ty: Type) -> impl Display {
        self.module.display_type(ty)
    }
}
