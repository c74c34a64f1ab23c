//! Evaluates operations whose operands are all constant.

use std::cmp::Ordering;

use crate::{
    BinOp, CastOp, ConstData, ConstKind, Cursor, DxOp, FloatPredicate, IntPredicate, Module, Op, Type, Value,
    float_value, low_bits, sign_extend,
};

/// Those of `Dot4`.
const MOST_OPERANDS: usize = 8;

/// A constant operand.
#[derive(Clone, Copy)]
struct Scalar {
    bits: u128,
    ty: Type,
    width: u32,
}

impl Scalar {
    #[inline(always)]
    fn of(module: &Module, value: Value) -> Option<Self> {
        let &ConstData { ty, ref kind } = &module.constants[value.as_const()?];
        let bits = match *kind {
            ConstKind::Bits(bits) => bits,
            // Any value will do for an undefined operand.
            ConstKind::Undef | ConstKind::Poison => 0,
            _ => return None,
        };
        Some(Self { bits, ty, width: module.types.bits(ty)? })
    }

    fn signed(self) -> i128 {
        sign_extend(self.bits, self.width)
    }

    fn float(self) -> f64 {
        float_value(self.ty, self.bits)
    }
}

/// A result, before it is cut or rounded to its type.
enum Number {
    Bits(u128),
    Float(f64),
    Undefined,
}

use Number::{Bits, Float, Undefined};

impl Cursor<'_> {
    /// The scalar that an operation gives, if its operands are constants. Adds no instruction.
    #[inline]
    pub fn evaluate(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        match (op, args) {
            _ if !args.iter().all(|arg| arg.as_const().is_some()) => None,
            (Op::Binary(op), &[a, b]) => self.evaluate_binary(op, a, b),
            (Op::ICmp(predicate), &[a, b]) => self.evaluate_comparison(predicate, a, b),
            _ => self.evaluate_other(op, ty, args),
        }
    }

    #[inline(never)]
    fn evaluate_binary(&mut self, op: BinOp, a: Value, b: Value) -> Option<Value> {
        let (a, b) = (Scalar::of(self.module, a)?, Scalar::of(self.module, b)?);
        Some(self.number(a.ty, binary(op, a, b)))
    }

    #[inline(never)]
    fn evaluate_comparison(&self, predicate: IntPredicate, a: Value, b: Value) -> Option<Value> {
        Some(compare_integers(predicate, Scalar::of(self.module, a)?, Scalar::of(self.module, b)?).into())
    }

    fn evaluate_other(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        self.module.types.bits(ty)?;
        let mut operands = [Scalar::of(self.module, *args.first()?)?; MOST_OPERANDS];
        for (operand, &arg) in operands.iter_mut().zip(args).skip(1) {
            *operand = Scalar::of(self.module, arg)?;
        }
        let result = match (op, operands.get(..args.len())?) {
            (Op::FNeg, &[a]) => Bits(a.bits ^ 1 << (a.width - 1)),
            (Op::Cast(op), &[a]) => cast(op, a, ty)?,

            (Op::FCmp(predicate), &[a, b]) => Bits(compare_floats(predicate, a.float(), b.float()).into()),
            (Op::Select, &[condition, a, b]) => Bits(if condition.bits == 1 { a.bits } else { b.bits }),
            (Op::Dx(op), &[a]) if a.ty.is_float() => float_function(op, a)?,
            (Op::Dx(op), operands) => dx_operation(op, operands)?,
            _ => return None,
        };
        Some(self.number(ty, result))
    }

    #[inline(always)]
    fn number(&mut self, ty: Type, number: Number) -> Value {
        match number {
            Bits(bits) => self.int(ty, bits as i128),
            // The sign of a NaN that the host makes differs between processors.
            Float(value) => self.float(ty, if value.is_nan() { f64::NAN } else { value }),
            Undefined => self.undef(ty),
        }
    }
}

#[inline(always)]
fn binary(op: BinOp, a: Scalar, b: Scalar) -> Number {
    match op {
        // As Direct3D defines it.
        _ if op.is_int_division() && b.bits == 0 => Bits(u128::MAX),
        _ if op.is_shift() && b.bits >= a.width.into() => Undefined,
        BinOp::Add => Bits(a.bits.wrapping_add(b.bits)),
        BinOp::Sub => Bits(a.bits.wrapping_sub(b.bits)),
        BinOp::Mul => Bits(a.bits.wrapping_mul(b.bits)),
        BinOp::UDiv => Bits(a.bits / b.bits),
        BinOp::URem => Bits(a.bits % b.bits),
        BinOp::SDiv => Bits(a.signed().wrapping_div(b.signed()) as u128),
        BinOp::SRem => Bits(a.signed().wrapping_rem(b.signed()) as u128),
        BinOp::Shl => Bits(a.bits << b.bits),
        BinOp::LShr => Bits(a.bits >> b.bits),
        BinOp::AShr => Bits((a.signed() >> b.bits) as u128),
        BinOp::And => Bits(a.bits & b.bits),
        BinOp::Or => Bits(a.bits | b.bits),
        BinOp::Xor => Bits(a.bits ^ b.bits),
        BinOp::FAdd | BinOp::FSub | BinOp::FMul | BinOp::FDiv | BinOp::FRem => float_binary(op, a, b),
    }
}

/// A double has over twice a float's precision, so rounding twice gives the same as once.
#[inline(never)]
fn float_binary(op: BinOp, a: Scalar, b: Scalar) -> Number {
    let (a, b) = (a.float(), b.float());
    Float(match op {
        BinOp::FAdd => a + b,
        BinOp::FSub => a - b,
        BinOp::FMul => a * b,
        BinOp::FDiv => a / b,
        _ => a % b,
    })
}

fn cast(op: CastOp, a: Scalar, to: Type) -> Option<Number> {
    Some(match op {
        CastOp::Trunc | CastOp::ZExt | CastOp::Bitcast => Bits(a.bits),
        CastOp::SExt => Bits(a.signed() as u128),
        // Out of range is undefined in LLVM. Direct3D saturates, and a folded shader should agree with it.
        CastOp::FpToUi if to == Type::I32 => Bits((a.float() as u32).into()),
        CastOp::FpToSi if to == Type::I32 => Bits(a.float() as i32 as u128),
        CastOp::FpToUi => Bits(a.float() as u128),
        CastOp::FpToSi => Bits(a.float() as i128 as u128),
        CastOp::UiToFp if to == Type::F32 => Float((a.bits as f32).into()),
        CastOp::SiToFp if to == Type::F32 => Float((a.signed() as f32).into()),
        CastOp::UiToFp => Float(a.bits as f64),
        CastOp::SiToFp => Float(a.signed() as f64),
        CastOp::FpTrunc | CastOp::FpExt => Float(a.float()),
        CastOp::PtrToInt | CastOp::IntToPtr | CastOp::AddrSpaceCast => return None,
    })
}

fn compare_integers(predicate: IntPredicate, a: Scalar, b: Scalar) -> bool {
    let order = if predicate.is_signed() { a.signed().cmp(&b.signed()) } else { a.bits.cmp(&b.bits) };
    holds(predicate, order)
}

/// Whether `predicate` holds of operands in this `order`.
pub(super) fn holds(predicate: IntPredicate, order: Ordering) -> bool {
    use IntPredicate::*;
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

fn compare_floats(predicate: FloatPredicate, a: f64, b: f64) -> bool {
    let outcome = match a.partial_cmp(&b) {
        Some(Ordering::Equal) => FloatPredicate::Oeq,
        Some(Ordering::Greater) => FloatPredicate::Ogt,
        Some(Ordering::Less) => FloatPredicate::Olt,
        None => FloatPredicate::Uno,
    };
    predicate as u8 & outcome as u8 != 0
}

fn float_function(op: DxOp, a: Scalar) -> Option<Number> {
    let x = a.float();
    Some(Float(match op {
        DxOp::FAbs => return Some(Bits(a.bits & low_bits(a.width - 1))),
        DxOp::IsNaN => return Some(Bits(x.is_nan().into())),
        DxOp::IsInf => return Some(Bits(x.is_infinite().into())),
        DxOp::IsFinite => return Some(Bits(x.is_finite().into())),
        DxOp::LegacyF32ToF16 => {
            // Devices round an inexact value differently, so only an exact one is folded.
            let narrow = half::f16::from_f64(x);
            return (narrow.to_f64() == x).then(|| Bits(narrow.to_bits().into()));
        }
        DxOp::Saturate if x > 0.0 => x.min(1.0),
        DxOp::Saturate => 0.0,
        DxOp::Cos => x.cos(),
        DxOp::Sin => x.sin(),
        DxOp::Tan => x.tan(),
        DxOp::Acos => x.acos(),
        DxOp::Asin => x.asin(),
        DxOp::Atan => x.atan(),
        DxOp::Hcos => x.cosh(),
        DxOp::Hsin => x.sinh(),
        DxOp::Htan => x.tanh(),
        DxOp::Exp => x.exp2(),
        DxOp::Log => x.log2(),
        DxOp::Frc => x - x.floor(),
        DxOp::Sqrt => x.sqrt(),
        DxOp::Rsqrt => x.sqrt().recip(),
        DxOp::RoundNe => x.round_ties_even(),
        DxOp::RoundNi => x.floor(),
        DxOp::RoundPi => x.ceil(),
        DxOp::RoundZ => x.trunc(),
        DxOp::DerivCoarseX | DxOp::DerivCoarseY | DxOp::DerivFineX | DxOp::DerivFineY => x.abs() * 0.0,
        _ => return None,
    }))
}

fn dx_operation(op: DxOp, operands: &[Scalar]) -> Option<Number> {
    let from_top = |bits: u128, width: u32| match bits {
        0 => Bits(u128::MAX),
        _ => Bits((bits.leading_zeros() - (128 - width)).into()),
    };
    Some(match (op, operands) {
        (DxOp::Bfrev, &[a]) => Bits(a.bits.reverse_bits() >> (128 - a.width)),
        (DxOp::Countbits, &[a]) => Bits(a.bits.count_ones().into()),
        (DxOp::FirstbitLo, &[a]) => {
            Bits(if a.bits == 0 { u128::MAX } else { a.bits.trailing_zeros().into() })
        }
        (DxOp::FirstbitHi, &[a]) => from_top(a.bits, a.width),
        (DxOp::FirstbitSHi, &[a]) => from_top(a.signed().max(!a.signed()) as u128, a.width),
        (DxOp::LegacyF16ToF32, &[a]) => Float(float_value(Type::F16, a.bits)),
        (DxOp::MakeDouble, &[low, high]) => Bits(high.bits << 32 | low.bits),
        (DxOp::FMax, &[a, b]) if a.float() == b.float() => Bits(a.bits & b.bits),
        (DxOp::FMin, &[a, b]) if a.float() == b.float() => Bits(a.bits | b.bits),
        (DxOp::FMax, &[a, b]) => Float(a.float().max(b.float())),
        (DxOp::FMin, &[a, b]) => Float(a.float().min(b.float())),
        (DxOp::IMax, &[a, b]) => Bits(a.signed().max(b.signed()) as u128),
        (DxOp::IMin, &[a, b]) => Bits(a.signed().min(b.signed()) as u128),
        (DxOp::UMax, &[a, b]) => Bits(a.bits.max(b.bits)),
        (DxOp::UMin, &[a, b]) => Bits(a.bits.min(b.bits)),
        (DxOp::IMad | DxOp::UMad, &[a, b, c]) => Bits(a.bits.wrapping_mul(b.bits).wrapping_add(c.bits)),
        (DxOp::FMad | DxOp::Fma, &[a, b, c]) => Float(a.float().mul_add(b.float(), c.float())),
        (DxOp::Dot2 | DxOp::Dot3 | DxOp::Dot4, _) => {
            let (left, right) = operands.split_at(operands.len() / 2);
            Float(left.iter().zip(right).map(|(a, b)| a.float() * b.float()).sum())
        }
        _ => return None,
    })
}
