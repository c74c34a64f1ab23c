//! Intrinsics on one float.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_10, LOG2_E, LOG10_2, PI};

use dxil_ir::BinOp::{self, FAdd, FDiv, FMul, FSub};
use dxil_ir::FloatPredicate::{self, Oeq, Oge, Ogt, Olt, Uno};
use dxil_ir::{CastOp, Cursor, DxOp, IntPredicate, Intrinsic, Op, Type, Value, low_bits};

use super::{Fields, Lane, call, doubles, expand_lane};
use crate::rewrite::{integer_like, reinterpret, width};

pub(super) fn expand(cursor: &mut Cursor<'_>, lane: &Lane<'_>) -> Option<Fields> {
    use Intrinsic::*;
    let (x, ty) = (lane.args[0], cursor.ty(lane.args[0]));
    let value = match (lane.intrinsic, lane.args) {
        (Canonicalize, _) => x,
        (Fma, args) => call(cursor, if ty == Type::F64 { DxOp::Fma } else { DxOp::FMad }, args),
        (Exp | Exp10, _) => {
            let scaled = with(cursor, FMul, x, if lane.intrinsic == Exp { LOG2_E } else { LOG2_10 });
            call(cursor, DxOp::Exp, &[scaled])
        }
        (Log | Log10, _) => {
            let log2 = call(cursor, DxOp::Log, &[x]);
            with(cursor, FMul, log2, if lane.intrinsic == Log { LN_2 } else { LOG10_2 })
        }
        (Pow, &[_, y]) => power(cursor, x, y),
        (PowI, &[_, n]) => integer_power(cursor, x, n),
        (Ldexp, &[_, n]) => scale(cursor, x, n),
        (Atan2, &[y, x]) => angle(cursor, y, x),
        (Degrees, _) => with(cursor, FMul, x, 180.0 / PI),
        (Radians, _) => with(cursor, FMul, x, PI / 180.0),
        (NClamp, &[_, low, high]) => {
            let raised = call(cursor, DxOp::FMax, &[x, low]);
            call(cursor, DxOp::FMin, &[raised, high])
        }
        (Lerp, &[_, y, share]) => {
            let span = cursor.binary(FSub, y, x);
            let part = cursor.binary(FMul, share, span);
            cursor.binary(FAdd, x, part)
        }
        (Step, &[edge, x]) => {
            let (is_below, zero, one) = (cursor.fcmp(Olt, x, edge), cursor.zero(ty), cursor.float(ty, 1.0));
            cursor.select(is_below, zero, one)
        }
        (Sign, _) => {
            let [above, below] = [Ogt, Olt].map(|predicate| test(cursor, predicate, x, 0.0));
            super::integers::difference_of(cursor, above, below, lane.ty)
        }
        (Maximum | Minimum, &[_, y]) => extreme(cursor, lane.intrinsic == Maximum, x, y),
        (CopySign, &[_, sign]) => copy_sign(cursor, x, sign),
        (Round, _) => {
            let whole = truncate(cursor, lane, x)?;
            let fraction = cursor.binary(FSub, x, whole);
            let twice = cursor.binary(FAdd, fraction, fraction);
            let step = truncate(cursor, lane, twice)?;
            let (rounded, is_whole) = (cursor.binary(FAdd, whole, step), cursor.fcmp(Oeq, x, whole));
            cursor.select(is_whole, x, rounded)
        }
        (LRound | LRint, _) => {
            let intrinsic = if lane.intrinsic == LRound { Round } else { RoundEven };
            let whole = expand_lane(cursor, &Lane { intrinsic, ty, ..*lane })?[0];
            cursor.cast(CastOp::FpToSi, whole, lane.ty)
        }
        (Frexp, _) => return Some(fraction_and_exponent(cursor, x)[..].into()),
        (IsFpClass, &[_, classes]) => has_class(cursor, x, cursor.as_u32(classes)?),
        (FpToSiSat | FpToUiSat, _) => saturating_cast(cursor, x, lane.ty, lane.intrinsic == FpToSiSat),
        (SinCos, _) => return Some([DxOp::Sin, DxOp::Cos].map(|op| call(cursor, op, &[x]))[..].into()),
        (Modf, _) => {
            let whole = truncate(cursor, lane, x)?;
            return Some([cursor.binary(FSub, x, whole), whole][..].into());
        }
        (SplitDouble, _) => return Some(crate::rewrite::split(cursor, x, Type::I32, 2)[..].into()),
        _ => return None,
    };
    Some(Fields::from_elem(value, 1))
}

fn truncate(cursor: &mut Cursor<'_>, lane: &Lane<'_>, x: Value) -> Option<Value> {
    Some(
        expand_lane(cursor, &Lane { intrinsic: Intrinsic::Trunc, ty: cursor.ty(x), args: &[x], ..*lane })?[0],
    )
}

/// `x * 2^n`, in three factors, since no one number takes the least to the greatest.
fn scale(cursor: &mut Cursor<'_>, x: Value, n: Value) -> Value {
    let ty = cursor.ty(x);
    if ty == Type::F16 {
        let wide = convert(cursor, x, Type::F32);
        let scaled = scale(cursor, wide, n);
        return convert(cursor, scaled, ty);
    }
    cursor.math = dxil_ir::Flags::PRECISE;
    let farthest = if ty == Type::F64 { 2100 } else { 300 };
    let mut n = cursor.resize(CastOp::SExt, n, Type::I32);
    for (op, bound) in [(DxOp::IMax, -farthest), (DxOp::IMin, farthest)] {
        let bound = cursor.int(Type::I32, bound);
        n = call(cursor, op, &[n, bound]);
    }
    let third = cursor.binary_imm(BinOp::SDiv, n, 3);
    let rest = [third; 2].into_iter().fold(n, |rest, part| cursor.binary(BinOp::Sub, rest, part));
    let [third, rest] = [third, rest].map(|exponent| power_of_two(cursor, exponent, ty));
    [third, third, rest].into_iter().fold(x, |x, factor| cursor.binary(FMul, x, factor))
}

fn power_of_two(cursor: &mut Cursor<'_>, exponent: Value, ty: Type) -> Value {
    if ty == Type::F64 {
        return doubles::power_of_two(cursor, exponent);
    }
    let biased = cursor.binary_imm(BinOp::Add, exponent, f32::MAX_EXP - 1);
    let bits = cursor.binary_imm(BinOp::Shl, biased, f32::MANTISSA_DIGITS - 1);
    reinterpret(cursor, bits, ty)
}

/// The tests, roots and roundings for which DXIL has no `double` operation, and drivers no working `half` one.
pub(super) fn without_overload(cursor: &mut Cursor<'_>, lane: &Lane<'_>) -> Option<Value> {
    use Intrinsic::{Ceil, Floor, Frac, IsInf, IsNan, RoundEven, Rsqrt, Sqrt, Trunc};
    let &x = lane.args.first()?;
    Some(match (lane.intrinsic, cursor.ty(x)) {
        (IsNan, Type::F16 | Type::F64) => has_class(cursor, x, 0b11),
        (IsInf, Type::F16 | Type::F64) => has_class(cursor, x, 1 << 2 | 1 << 9),
        (Sqrt, Type::F64) => doubles::square_root(cursor, x),
        (Rsqrt, Type::F64) => {
            let (one, root) = (cursor.float(Type::F64, 1.0), doubles::square_root(cursor, x));
            cursor.binary(FDiv, one, root)
        }
        (Frac, Type::F64) => {
            let whole = without_overload(cursor, &Lane { intrinsic: Floor, ..*lane })?;
            cursor.binary(FSub, x, whole)
        }
        (Floor | Ceil | Trunc | RoundEven, Type::F64) => {
            // From 2^52 every double is whole, so adding that much rounds. Nothing may regroup it.
            const WHOLE: f64 = (1u64 << 52) as f64;
            cursor.math = dxil_ir::Flags::PRECISE;
            let size = call(cursor, DxOp::FAbs, &[x]);
            let raised = with(cursor, FAdd, size, WHOLE);
            let nearest = with(cursor, FSub, raised, WHOLE);
            let (lower, upper) = (with(cursor, FSub, nearest, 1.0), with(cursor, FAdd, nearest, 1.0));
            let (is_over, is_under) = (cursor.fcmp(Ogt, nearest, size), cursor.fcmp(Olt, nearest, size));
            let (down, up) =
                (cursor.select(is_over, lower, nearest), cursor.select(is_under, upper, nearest));
            let is_negative = test(cursor, Olt, x, 0.0);
            let rounded = match lane.intrinsic {
                Floor => cursor.select(is_negative, up, down),
                Ceil => cursor.select(is_negative, down, up),
                Trunc => down,
                _ => nearest,
            };
            let (signed, is_small) = (copy_sign(cursor, rounded, x), test(cursor, Olt, size, WHOLE));
            cursor.select(is_small, signed, x)
        }
        _ => return None,
    })
}

/// The float `value` at another width.
pub(super) fn convert(cursor: &mut Cursor<'_>, value: Value, ty: Type) -> Value {
    let widens = width(cursor, ty) > width(cursor, cursor.ty(value));
    cursor.cast(if widens { CastOp::FpExt } else { CastOp::FpTrunc }, value, ty)
}

pub(super) fn with(cursor: &mut Cursor<'_>, op: BinOp, x: Value, constant: f64) -> Value {
    let constant = cursor.float(cursor.ty(x), constant);
    cursor.binary(op, x, constant)
}

pub(super) fn test(cursor: &mut Cursor<'_>, predicate: FloatPredicate, x: Value, constant: f64) -> Value {
    let constant = cursor.float(cursor.ty(x), constant);
    cursor.fcmp(predicate, x, constant)
}

/// As HLSL defines `pow`, which has no value for a negative base. Like DXC, a square is a product.
fn power(cursor: &mut Cursor<'_>, x: Value, y: Value) -> Value {
    match cursor.as_float(y) {
        Some(0.0) => cursor.float(cursor.ty(x), 1.0),
        Some(1.0) => x,
        Some(2.0) => cursor.binary(FMul, x, x),
        _ => {
            let log2 = call(cursor, DxOp::Log, &[x]);
            let exponent = cursor.binary(FMul, log2, y);
            call(cursor, DxOp::Exp, &[exponent])
        }
    }
}

fn integer_power(cursor: &mut Cursor<'_>, x: Value, n: Value) -> Value {
    let (ty, n) = (cursor.ty(x), cursor.resize(CastOp::SExt, n, Type::I32));
    let one = cursor.float(ty, 1.0);
    if let Some(n) = cursor.as_u32(n).map(|n| n as i32) {
        let product = (0..32 - n.unsigned_abs().leading_zeros()).rev().fold(one, |product, bit| {
            let square = cursor.binary(FMul, product, product);
            if n.unsigned_abs() >> bit & 1 == 1 { cursor.binary(FMul, square, x) } else { square }
        });
        return if n < 0 { cursor.binary(FDiv, one, product) } else { product };
    }
    let (size, exponent) = (call(cursor, DxOp::FAbs, &[x]), cursor.cast(CastOp::SiToFp, n, ty));
    let raised = power(cursor, size, exponent);
    let (signed, is_odd) = (copy_sign(cursor, raised, x), cursor.cast(CastOp::Trunc, n, Type::I1));
    let (result, is_zero) = (cursor.select(is_odd, signed, raised), cursor.icmp_imm(IntPredicate::Eq, n, 0));
    cursor.select(is_zero, one, result)
}

fn angle(cursor: &mut Cursor<'_>, y: Value, x: Value) -> Value {
    let ty = cursor.ty(x);
    let slope = cursor.binary(FDiv, y, x);
    let acute = call(cursor, DxOp::Atan, &[slope]);
    let is_up = test(cursor, Oge, y, 0.0);
    let [half_turn, quarter_turn] = [PI, FRAC_PI_2].map(|turn| {
        let (up, down) = (cursor.float(ty, turn), cursor.float(ty, -turn));
        cursor.select(is_up, up, down)
    });
    let (obtuse, is_left) = (cursor.binary(FAdd, acute, half_turn), test(cursor, Olt, x, 0.0));
    let (sloped, is_vertical) = (cursor.select(is_left, obtuse, acute), test(cursor, Oeq, x, 0.0));
    cursor.select(is_vertical, quarter_turn, sloped)
}

/// A maximum or minimum that passes NaN on and orders the zeros.
pub(super) fn extreme(cursor: &mut Cursor<'_>, is_maximum: bool, x: Value, y: Value) -> Value {
    let ty = cursor.ty(x);
    let (is_negative, plain) =
        (has_sign(cursor, x), call(cursor, if is_maximum { DxOp::FMax } else { DxOp::FMin }, &[x, y]));
    let of_equals =
        if is_maximum { cursor.select(is_negative, y, x) } else { cursor.select(is_negative, x, y) };
    let (are_equal, has_nan, nan) =
        (cursor.fcmp(Oeq, x, y), cursor.fcmp(Uno, x, y), cursor.float(ty, f64::NAN));
    let ordered = cursor.select(are_equal, of_equals, plain);
    cursor.select(has_nan, nan, ordered)
}

fn has_sign(cursor: &mut Cursor<'_>, x: Value) -> Value {
    let top = match cursor.ty(x) {
        Type::F64 => crate::rewrite::split(cursor, x, Type::I32, 2)[1],
        _ => {
            let wide = convert(cursor, x, Type::F32);
            reinterpret(cursor, wide, Type::I32)
        }
    };
    cursor.icmp_imm(IntPredicate::Slt, top, 0)
}

fn copy_sign(cursor: &mut Cursor<'_>, x: Value, sign: Value) -> Value {
    let (is_negative, size) = (has_sign(cursor, sign), call(cursor, DxOp::FAbs, &[x]));
    let negated = cursor.emit(Op::FNeg, cursor.ty(x), cursor.math & dxil_ir::Flags::PRECISE, &[size]);
    cursor.select(is_negative, negated, size)
}

/// The bits of a float, and how many of them are its fraction.
fn bit_layout(ty: Type) -> (u32, u32) {
    match ty {
        Type::F16 => (16, 10),
        Type::F32 => (32, 23),
        _ => (64, 52),
    }
}

/// `llvm.frexp`: a fraction from 0.5 to 1, and the power of two that scales it back.
fn fraction_and_exponent(cursor: &mut Cursor<'_>, x: Value) -> [Value; 2] {
    const SUBNORMAL: u32 = 1 << 4 | 1 << 7;
    const NORMAL: u32 = 1 << 3 | 1 << 8;
    let ty = cursor.ty(x);
    let ((total, fraction), integer) = (bit_layout(ty), integer_like(cursor, ty));
    let (field, half) = (low_bits(total - 1 - fraction) as i128, low_bits(total - 2 - fraction) as i128 - 1);
    let (is_tiny, raised) =
        (has_class(cursor, x, SUBNORMAL), with(cursor, FMul, x, 2f64.powi(fraction as i32)));
    let scaled = cursor.select(is_tiny, raised, x);
    let bits = reinterpret(cursor, scaled, integer);

    let shifted = cursor.binary_imm(BinOp::LShr, bits, fraction);
    let biased = cursor.binary_imm(BinOp::And, shifted, field);
    let biased = cursor.resize(CastOp::ZExt, biased, Type::I32);
    let [bias, tiny_bias] = [half, half + i128::from(fraction)].map(|bias| cursor.int(Type::I32, bias));
    let bias = cursor.select(is_tiny, tiny_bias, bias);
    let exponent = cursor.binary(BinOp::Sub, biased, bias);

    let rest = cursor.binary_imm(BinOp::And, bits, !(field << fraction));
    let rest = cursor.binary_imm(BinOp::Or, rest, half << fraction);
    let rest = reinterpret(cursor, rest, ty);
    let (is_normal, zero) = (has_class(cursor, scaled, NORMAL), cursor.i32(0));
    [cursor.select(is_normal, rest, x), cursor.select(is_normal, exponent, zero)]
}

/// `llvm.is.fpclass`. From bit 0, `classes` has: the two NaNs, then from negative to positive infinity.
fn has_class(cursor: &mut Cursor<'_>, x: Value, classes: u32) -> Value {
    let ty = cursor.ty(x);
    let (total, fraction) = bit_layout(ty);
    let integer = integer_like(cursor, ty);
    let bits = reinterpret(cursor, x, integer);
    let (sign, normal, infinity) =
        (1u128 << (total - 1), 1u128 << fraction, low_bits(total - 1) & !low_bits(fraction));
    let size = cursor.binary_imm(BinOp::And, bits, (sign - 1) as i128);
    // The sizes that each class has, by its bit for negative and for positive values.
    let ranges = [
        (5, 6, 0..1),
        (4, 7, 1..normal),
        (3, 8, normal..infinity),
        (2, 9, infinity..infinity + 1),
        (0, 0, infinity + 1..infinity + normal / 2),
        (1, 1, infinity + normal / 2..sign),
    ];
    ranges.into_iter().fold(Value::FALSE, |found, (negative, positive, range)| {
        let (value, start) = match (classes >> negative & 1, classes >> positive & 1) {
            (0, 0) => return found,
            (0, _) => (bits, range.start),
            (_, 0) => (bits, range.start | sign),
            _ => (size, range.start),
        };
        let past_start = cursor.binary_imm(BinOp::Sub, value, start as i128);
        let is_inside = cursor.icmp_imm(IntPredicate::Ult, past_start, (range.end - range.start) as i128);
        cursor.binary(BinOp::Or, is_inside, found)
    })
}

fn saturating_cast(cursor: &mut Cursor<'_>, x: Value, ty: Type, is_signed: bool) -> Value {
    let x = if cursor.ty(x) == Type::F16 { convert(cursor, x, Type::F32) } else { x };
    let value_bits = width(cursor, ty) - u32::from(is_signed);
    let (limit, largest) = (2f64.powi(value_bits as i32), low_bits(value_bits) as i128);
    let mut result = cursor.cast(if is_signed { CastOp::FpToSi } else { CastOp::FpToUi }, x, ty);
    let lowest = if is_signed { (-limit, !largest) } else { (0.0, 0) };
    for (predicate, (bound, clamped)) in [(Oge, (limit, largest)), (Olt, lowest), (Uno, (0.0, 0))] {
        let (is_outside, clamped) = (test(cursor, predicate, x, bound), cursor.int(ty, clamped));
        result = cursor.select(is_outside, clamped, result);
    }
    result
}
