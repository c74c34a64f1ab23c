//! Values as the user holds them, and the checks that turn them into operands.

use cranelift_entity::EntityRef;

use super::{Builder, State};
use crate::{Result, Type, Value, ValueKind, Values};

/// A value: something computed, a constant, or a Rust number, which takes the type that its use calls for.
///
/// Where nothing calls for a type, an integer is an `i32` and a float a `float`. A scalar that is used as a
/// vector fills every lane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Val(Repr);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Repr {
    #[default]
    Undefined,
    Int(i64),
    Unsigned(u64),
    Float(f64),
    Typed {
        value: Value,
        function: u32,
    },
}

impl Val {
    /// `undef`, for the operands of a DXIL operation that it does not use.
    pub const UNDEFINED: Self = Self(Repr::Undefined);
}

macro_rules! literals {
    ($($rust:ty => $variant:ident),*) => {
        $(impl From<$rust> for Val {
            fn from(number: $rust) -> Self {
                Self(Repr::$variant(number as _))
            }
        })*
    };
}

literals!(i32 => Int, u32 => Int, i64 => Int, u64 => Unsigned, f32 => Float, f64 => Float);

impl From<bool> for Val {
    fn from(truth: bool) -> Self {
        Self(Repr::Typed { value: truth.into(), function: 0 })
    }
}

/// Constants.
impl Builder {
    /// `number` as a scalar of type `ty`, or in each lane of a vector.
    pub fn constant(&self, ty: Type, number: impl Into<Val>) -> Val {
        let number = number.into();
        self.compute_value(|state| state.operand_as(number, state.known(ty)?))
    }

    /// The zero of any type.
    pub fn zero(&self, ty: Type) -> Val {
        self.compute_value(|state| Ok(state.module.zero(state.storable(ty)?).into()))
    }

    /// The type of `value`.
    pub fn type_of(&self, value: Val) -> Type {
        self.attempt(|state| state.operand(value).map(|(_, ty)| Some(ty))).unwrap_or(Type::I32)
    }
}

impl State {
    pub(super) fn wrap(&self, value: Value) -> Val {
        Val(Repr::Typed { value, function: self.code.id })
    }

    pub(super) fn type_of(&self, value: Value) -> Type {
        self.code.body.type_of(&self.module, value)
    }

    /// The type of `val`, unless it is a Rust number.
    pub(super) fn own_type(&self, val: Val) -> Result<Option<Type>> {
        let Repr::Typed { value, function } = val.0 else { return Ok(None) };
        let is_here = match value.kind() {
            ValueKind::Const(constant) => constant.index() < self.module.constants.iter().len(),
            _ if function != self.code.id => false,
            ValueKind::Inst(inst) => inst.index() < self.code.body.inst_id_count(),
            ValueKind::Param(index) => (index as usize) < self.code.body.params.len(),
            ValueKind::Block(_) => false,
        };
        if !is_here {
            misuse!("a value is used outside the function that computed it");
        }
        Ok(Some(self.type_of(value)))
    }

    /// The type that `vals` share: that of a vector among them, or else of the first that has one.
    pub(super) fn common_type(&self, vals: impl IntoIterator<Item = Val>) -> Result<Type> {
        let (mut found, mut fallback) = (None, Type::I32);
        for val in vals {
            match self.own_type(val)? {
                Some(ty) if self.module.types.lanes(ty).is_some() => return Ok(ty),
                None if matches!(val.0, Repr::Float(_)) => fallback = Type::F32,
                ty => found = found.or(ty),
            }
        }
        Ok(found.unwrap_or(fallback))
    }

    /// `val` as an operand of whatever type it has.
    pub(super) fn operand(&mut self, val: Val) -> Result<(Value, Type)> {
        let ty = self.common_type([val])?;
        Ok((self.operand_as(val, ty)?, ty))
    }

    /// `val` as an operand of type `ty`.
    pub(super) fn operand_as(&mut self, val: Val, ty: Type) -> Result<Value> {
        let scalar = self.module.types.scalar(ty);
        let value = match (val.0, self.own_type(val)?) {
            (Repr::Typed { value, .. }, Some(own)) if own == ty => return Ok(value),
            (Repr::Typed { value, .. }, Some(own)) if own == scalar => value,
            (_, Some(own)) => misuse!("expected `{}`, found `{}`", self.spell(ty), self.spell(own)),
            (Repr::Undefined, _) => return Ok(self.module.undef(ty).into()),
            (Repr::Int(number), _) => self.whole_number(number.into(), ty)?,
            (Repr::Unsigned(number), _) => self.whole_number(number.into(), ty)?,
            (Repr::Float(number), _) if scalar.is_float() => self.module.float(scalar, number).into(),
            _ => misuse!("expected `{}`, found a float", self.spell(ty)),
        };
        Ok(match self.module.types.lanes(ty) {
            Some(len) => self.cursor().compose(ty, &Values::from_elem(value, len as usize)),
            None => value,
        })
    }

    /// `number` as the scalar of `ty`, which must be a float or hold it as a signed or an unsigned integer.
    fn whole_number(&mut self, number: i128, ty: Type) -> Result<Value> {
        let scalar = self.module.types.scalar(ty);
        let fits = |bits: u32| bits > 64 || (-1 << (bits - 1)..1 << bits).contains(&number);
        if scalar.is_float() {
            Ok(self.module.float(scalar, number as f64).into())
        } else if self.module.types.int_bits(scalar).is_some_and(fits) {
            Ok(self.module.int(scalar, number).into())
        } else {
            misuse!("expected `{}`, found the number {number}", self.spell(ty))
        }
    }

    /// `vals` as operands of one type.
    pub(super) fn alike<const N: usize>(&mut self, vals: [Val; N]) -> Result<([Value; N], Type)> {
        let ty = self.common_type(vals)?;
        let mut values = [Value::FALSE; N];
        for (value, val) in values.iter_mut().zip(vals) {
            *value = self.operand_as(val, ty)?;
        }
        Ok((values, ty))
    }
}
