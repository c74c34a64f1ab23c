//! Roots and powers of two on `double`, for which DXIL has only arithmetic.

use dxil_ir::BinOp::{AShr, Add, And, FMul, FSub, LShr, Or, Shl, Sub};
use dxil_ir::FloatPredicate::Oeq;
use dxil_ir::{Cursor, DxOp, Flags, Type, Value};

use super::call;
use super::floats::{convert, test, with};
use crate::rewrite::{join, split};

const BIAS: i32 = 1023;
/// Where the exponent starts in the high word.
const EXPONENT_SHIFT: u32 = 20;

/// Scales `x` into the range of a `float`, and refines that root by Newton's method.
pub(super) fn square_root(cursor: &mut Cursor<'_>, x: Value) -> Value {
    cursor.math = Flags::PRECISE;
    let high = split(cursor, x, Type::I32, 2)[1];
    let steps = [(LShr, EXPONENT_SHIFT as i32), (And, 0x7ff), (Sub, BIAS), (AShr, 1)];
    let half_exponent = steps.into_iter().fold(high, |bits, (op, by)| cursor.binary_imm(op, bits, by));
    let zero = cursor.i32(0);
    let opposite = cursor.binary(Sub, zero, half_exponent);
    let [up, down] = [half_exponent, opposite].map(|exponent| power_of_two(cursor, exponent));
    let scaled = [down; 2].into_iter().fold(x, |x, factor| cursor.binary(FMul, x, factor));

    let narrow = convert(cursor, scaled, Type::F32);
    let estimate = call(cursor, DxOp::Rsqrt, &[narrow]);
    let reciprocal = convert(cursor, estimate, Type::F64);
    let slope = with(cursor, FMul, reciprocal, 0.5);
    let mut root = cursor.binary(FMul, scaled, reciprocal);
    // Each step gains the 20 bits or so that the estimate has.
    for _ in 0..3 {
        let square = cursor.binary(FMul, root, root);
        let excess = cursor.binary(FSub, square, scaled);
        let correction = cursor.binary(FMul, excess, slope);
        root = cursor.binary(FSub, root, correction);
    }
    let [is_zero, is_infinite] = [0.0, f64::INFINITY].map(|own_root| test(cursor, Oeq, x, own_root));
    let (is_own_root, root) = (cursor.binary(Or, is_zero, is_infinite), cursor.binary(FMul, root, up));
    cursor.select(is_own_root, x, root)
}

pub(super) fn power_of_two(cursor: &mut Cursor<'_>, exponent: Value) -> Value {
    let biased = cursor.binary_imm(Add, exponent, BIAS);
    let words = [cursor.i32(0), cursor.binary_imm(Shl, biased, EXPONENT_SHIFT)];
    join(cursor, &words, Type::F64)
}
