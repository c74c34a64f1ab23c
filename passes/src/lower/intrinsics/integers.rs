//! Intrinsics on one integer.

use dxil_ir::BinOp::{self, Add, And, LShr, Mul, Or, Shl, Sub, UDiv, URem, Xor};
use dxil_ir::IntPredicate::{Ne, Sgt, Slt, Ugt, Ult};
use dxil_ir::{CastOp, Cursor, DxOp, Intrinsic, Type, Value, low_bits};

use super::{Fields, Lane, call};
use crate::rewrite::width;

pub(super) fn expand(cursor: &mut Cursor<'_>, lane: &Lane<'_>) -> Option<Fields> {
    use Intrinsic::*;
    let (a, ty) = (lane.args[0], cursor.ty(lane.args[0]));
    let bits = width(cursor, ty);
    let value = match (lane.intrinsic, lane.args) {
        (Expect, _) => a,
        (Abs, _) => {
            let zero = cursor.zero(ty);
            let negated = cursor.binary(Sub, zero, a);
            call(cursor, DxOp::IMax, &[a, negated])
        }
        (CtPop, _) => {
            let count = call(cursor, DxOp::Countbits, &[a]);
            cursor.resize(CastOp::ZExt, count, ty)
        }
        (Ctlz | Cttz, &[_, zero_is_poison]) => {
            // DXIL counts `FirstbitHi` from the top, and gives -1 for zero.
            let count =
                call(cursor, if lane.intrinsic == Ctlz { DxOp::FirstbitHi } else { DxOp::FirstbitLo }, &[a]);
            let all = cursor.i32(bits);
            let count =
                if zero_is_poison == Value::TRUE { count } else { call(cursor, DxOp::UMin, &[count, all]) };
            cursor.resize(CastOp::ZExt, count, ty)
        }
        (BSwap, _) => (0..bits / 8).fold(cursor.zero(ty), |swapped, byte| {
            let (from, to) = (8 * byte, bits - 8 - 8 * byte);
            let moved = cursor.binary_imm(if to > from { Shl } else { LShr }, a, to.abs_diff(from));
            let byte = cursor.binary_imm(And, moved, (0xffu128 << to) as i128);
            cursor.binary(Or, byte, swapped)
        }),
        (Fshl | Fshr, &[_, b, amount]) => funnel_shift(cursor, lane.intrinsic == Fshl, a, b, amount),
        (SCmp | UCmp, &[_, b]) => {
            let [above, below] = if lane.intrinsic == SCmp { [Sgt, Slt] } else { [Ugt, Ult] }
                .map(|order| cursor.icmp(order, a, b));
            difference_of(cursor, above, below, lane.ty)
        }
        (Sign, _) => {
            let [above, below] = [Sgt, Slt].map(|order| cursor.icmp_imm(order, a, 0));
            difference_of(cursor, above, below, lane.ty)
        }
        (SClamp | UClamp, &[_, low, high]) => {
            let [max, min] =
                if lane.intrinsic == SClamp { [DxOp::IMax, DxOp::IMin] } else { [DxOp::UMax, DxOp::UMin] };
            let raised = call(cursor, max, &[a, low]);
            call(cursor, min, &[raised, high])
        }
        (UAddSat, &[_, b]) => {
            let room = cursor.binary_imm(Xor, b, -1);
            let fitting = call(cursor, DxOp::UMin, &[a, room]);
            cursor.binary(Add, fitting, b)
        }
        (USubSat, &[_, b]) => {
            let enough = call(cursor, DxOp::UMax, &[a, b]);
            cursor.binary(Sub, enough, b)
        }
        (SAddSat | SSubSat, &[_, b]) => {
            let [result, overflows] =
                signed_overflow(cursor, if lane.intrinsic == SAddSat { Add } else { Sub }, a, b);
            let bound = signed_bound(cursor, a);
            cursor.select(overflows, bound, result)
        }
        (UShlSat | SShlSat, &[_, amount]) => {
            let (back, bound) = match lane.intrinsic {
                UShlSat => (LShr, cursor.int(ty, -1)),
                _ => (BinOp::AShr, signed_bound(cursor, a)),
            };
            let shifted = cursor.binary(Shl, a, amount);
            let restored = cursor.binary(back, shifted, amount);
            let overflows = cursor.icmp(Ne, restored, a);
            cursor.select(overflows, bound, shifted)
        }
        (IMul | UMul, args) => {
            let halves = call(cursor, if lane.intrinsic == IMul { DxOp::IMul } else { DxOp::UMul }, args);
            return (ty == Type::I32).then(|| (0..2).map(|index| cursor.extract(halves, index)).collect());
        }
        (_, &[_, b]) => return with_overflow(cursor, lane.intrinsic, a, b).map(|fields| fields[..].into()),
        _ => return None,
    };
    Some(Fields::from_elem(value, 1))
}

/// The least or the greatest signed value, whichever has the sign of `a`.
fn signed_bound(cursor: &mut Cursor<'_>, a: Value) -> Value {
    let top = width(cursor, cursor.ty(a)) - 1;
    let sign = cursor.binary_imm(BinOp::AShr, a, top);
    cursor.binary_imm(Xor, sign, low_bits(top) as i128)
}

/// 1, 0 or -1, from two flags.
pub(super) fn difference_of(cursor: &mut Cursor<'_>, above: Value, below: Value, ty: Type) -> Value {
    let [above, below] = [above, below].map(|flag| cursor.cast(CastOp::ZExt, flag, ty));
    cursor.binary(Sub, above, below)
}

fn funnel_shift(cursor: &mut Cursor<'_>, goes_left: bool, high: Value, low: Value, amount: Value) -> Value {
    let (ty, bits) = (cursor.ty(high), width(cursor, cursor.ty(high)));
    let ((kept, shift), (entering, counter_shift)) =
        if goes_left { ((high, Shl), (low, LShr)) } else { ((low, LShr), (high, Shl)) };
    if bits == 1 {
        return kept;
    }
    let amount = cursor.binary_imm(URem, amount, bits);
    let shifted = cursor.binary(shift, kept, amount);
    if let Some(known @ 1..) = cursor.as_u32(amount) {
        let entered = cursor.binary_imm(counter_shift, entering, bits - known);
        return cursor.binary(Or, shifted, entered);
    }
    // In two steps, since a shift by the whole width is undefined.
    let (first_step, most) = (cursor.binary_imm(counter_shift, entering, 1), cursor.int(ty, bits - 1));
    let rest = cursor.binary(Sub, most, amount);
    let entered = cursor.binary(counter_shift, first_step, rest);
    cursor.binary(Or, shifted, entered)
}

fn with_overflow(cursor: &mut Cursor<'_>, intrinsic: Intrinsic, a: Value, b: Value) -> Option<[Value; 2]> {
    Some(match intrinsic {
        Intrinsic::UAddOverflow => {
            let sum = cursor.binary(Add, a, b);
            [sum, cursor.icmp(Ult, sum, a)]
        }
        Intrinsic::USubOverflow => [cursor.binary(Sub, a, b), cursor.icmp(Ult, a, b)],
        Intrinsic::SAddOverflow => signed_overflow(cursor, Add, a, b),
        Intrinsic::SSubOverflow => signed_overflow(cursor, Sub, a, b),
        Intrinsic::UMulOverflow => {
            let largest = cursor.int(cursor.ty(a), -1);
            [cursor.binary(Mul, a, b), product_exceeds(cursor, a, b, largest)]
        }
        Intrinsic::SMulOverflow => {
            let (bits, zero) = (width(cursor, cursor.ty(a)), cursor.zero(cursor.ty(a)));
            let [size_a, size_b] = [a, b].map(|value| {
                let negated = cursor.binary(Sub, zero, value);
                call(cursor, DxOp::IMax, &[value, negated])
            });
            let signs = cursor.binary(Xor, a, b);
            let is_negative = cursor.binary_imm(LShr, signs, bits - 1);
            let largest = cursor.binary_imm(Add, is_negative, low_bits(bits - 1) as i128);
            [cursor.binary(Mul, a, b), product_exceeds(cursor, size_a, size_b, largest)]
        }
        _ => return None,
    })
}

/// Whether the unsigned `a * b` is above `limit`. A division needs no wider type, which the device may lack.
fn product_exceeds(cursor: &mut Cursor<'_>, a: Value, b: Value, limit: Value) -> Value {
    let one = cursor.int(cursor.ty(a), 1);
    let divisor = call(cursor, DxOp::UMax, &[b, one]);
    let most = cursor.binary(UDiv, limit, divisor);
    let (is_over, is_nonzero) = (cursor.icmp(Ugt, a, most), cursor.icmp_imm(Ne, b, 0));
    cursor.binary(And, is_over, is_nonzero)
}

/// The result moves from `a` the way that the sign of `b` says, unless it overflows.
fn signed_overflow(cursor: &mut Cursor<'_>, op: BinOp, a: Value, b: Value) -> [Value; 2] {
    let result = cursor.binary(op, a, b);
    let (has_fallen, should_fall) =
        (cursor.icmp(Slt, result, a), cursor.icmp_imm(if op == Add { Slt } else { Sgt }, b, 0));
    [result, cursor.binary(Xor, has_fallen, should_fall)]
}
