//! Arithmetic on containers: `i32`, `i64`, or a pair `<2 x i64>` for up to 128 bits, low half first.

use dxil_ir::BinOp::{self, AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
use dxil_ir::IntPredicate::{self, Eq, Ne, Sgt, Slt, Uge, Ugt, Ule, Ult};
use dxil_ir::{CastOp, Cursor, DxOp, Flags, Op, Type, Value};

pub(super) fn is_pair(cursor: &Cursor<'_>, value: Value) -> bool {
    cursor.module.types.lanes(cursor.ty(value)).is_some()
}

pub(super) fn width(cursor: &Cursor<'_>, container: Type) -> u32 {
    cursor.module.types.bits(container).unwrap_or(128)
}

fn halves(cursor: &mut Cursor<'_>, pair: Value) -> [Value; 2] {
    [0, 1].map(|index| cursor.extract(pair, index))
}

pub(super) fn constant(cursor: &mut Cursor<'_>, container: Type, bits: u128) -> Value {
    let halves =
        [bits, bits >> 64].map(|half| cursor.int(cursor.module.types.scalar(container), half as i128));
    cursor.compose(container, &halves)
}

/// Truncates `value` to `ty`, or widens it with `extension`. Either may be a pair.
pub(super) fn resize(cursor: &mut Cursor<'_>, extension: CastOp, value: Value, ty: Type) -> Value {
    if cursor.ty(value) == ty {
        return value;
    }
    let low = if is_pair(cursor, value) { cursor.extract(value, 0) } else { value };
    let low = cursor.resize(extension, low, cursor.module.types.scalar(ty));
    if cursor.module.types.lanes(ty).is_none() {
        return low;
    }
    let high =
        if extension == CastOp::SExt { cursor.binary_imm(AShr, low, 63) } else { cursor.zero(Type::I64) };
    cursor.compose(ty, &[low, high])
}

pub(super) fn binary_imm(cursor: &mut Cursor<'_>, op: BinOp, a: Value, b: u128) -> Value {
    let b = constant(cursor, cursor.ty(a), b);
    binary(cursor, op, a, b)
}

/// Any operation but the division of pairs.
pub(super) fn binary(cursor: &mut Cursor<'_>, op: BinOp, a: Value, b: Value) -> Value {
    if !is_pair(cursor, a) {
        return cursor.binary(op, a, b);
    }
    let ([a_low, a_high], [b_low, b_high]) = (halves(cursor, a), halves(cursor, b));
    let result = match op {
        Add | Sub => {
            let (low, high) = (cursor.binary(op, a_low, b_low), cursor.binary(op, a_high, b_high));
            let carries =
                if op == Add { cursor.icmp(Ult, low, a_low) } else { cursor.icmp(Ult, a_low, b_low) };
            let carry = cursor.cast(CastOp::ZExt, carries, Type::I64);
            [low, cursor.binary(op, high, carry)]
        }
        Mul => {
            let crossed = [(a_low, b_high), (a_high, b_low)].map(|(a, b)| cursor.binary(Mul, a, b));
            let high = crossed
                .into_iter()
                .fold(high_product(cursor, a_low, b_low), |sum, term| cursor.binary(Add, sum, term));
            [cursor.binary(Mul, a_low, b_low), high]
        }
        Shl => {
            let [high, low] = shift(cursor, op, [a_high, a_low], b_low);
            [low, high]
        }
        LShr | AShr => shift(cursor, op, [a_low, a_high], b_low),
        _ => [cursor.binary(op, a_low, b_low), cursor.binary(op, a_high, b_high)],
    };
    cursor.compose(cursor.ty(a), &result)
}

/// The upper 64 bits of an unsigned product, by long multiplication on 32-bit digits.
fn high_product(cursor: &mut Cursor<'_>, a: Value, b: Value) -> Value {
    let digits = |cursor: &mut Cursor<'_>, value| {
        [cursor.binary_imm(And, value, u32::MAX), cursor.binary_imm(LShr, value, 32)]
    };
    let multiply_add = |cursor: &mut Cursor<'_>, a, b, carry| {
        let product = cursor.binary(Mul, a, b);
        cursor.binary(Add, product, carry)
    };
    let ([a0, a1], [b0, b1]) = (digits(cursor, a), digits(cursor, b));
    let lowest = cursor.binary(Mul, a0, b0);
    let [_, carry] = digits(cursor, lowest);
    let middle = multiply_add(cursor, a1, b0, carry);
    let [middle_low, middle_high] = digits(cursor, middle);
    let other_middle = multiply_add(cursor, a0, b1, middle_low);
    let [_, carry] = digits(cursor, other_middle);
    let top = multiply_add(cursor, a1, b1, middle_high);
    cursor.binary(Add, top, carry)
}

/// Shifts bits from the `giver` half into the `taker` half, and returns them in that same order.
fn shift(cursor: &mut Cursor<'_>, op: BinOp, [taker, giver]: [Value; 2], amount: Value) -> [Value; 2] {
    let (logical, opposite) = if op == Shl { (Shl, LShr) } else { (LShr, Shl) };
    let within = cursor.binary_imm(And, amount, 63);
    let (first_step, rest) = (cursor.binary_imm(opposite, giver, 1), cursor.binary_imm(Xor, within, 63));
    let (crossing, staying) =
        (cursor.binary(opposite, first_step, rest), cursor.binary(logical, taker, within));
    let (taken, given) = (cursor.binary(Or, staying, crossing), cursor.binary(op, giver, within));
    let emptied = if op == AShr { cursor.binary_imm(AShr, giver, 63) } else { cursor.zero(Type::I64) };
    let is_far = cursor.icmp_imm(Ugt, amount, 63);
    [cursor.select(is_far, given, taken), cursor.select(is_far, emptied, given)]
}

pub(super) fn compare(cursor: &mut Cursor<'_>, predicate: IntPredicate, a: Value, b: Value) -> Value {
    if !is_pair(cursor, a) {
        return cursor.icmp(predicate, a, b);
    }
    let ([a_low, a_high], [b_low, b_high]) = (halves(cursor, a), halves(cursor, b));
    let unsigned = [Eq, Ne, Ugt, Uge, Ult, Ule, Ugt, Uge, Ult, Ule][predicate as usize];
    let (by_low, by_high) = (cursor.icmp(unsigned, a_low, b_low), cursor.icmp(predicate, a_high, b_high));
    let is_tied = cursor.icmp(Eq, a_high, b_high);
    cursor.select(is_tied, by_low, by_high)
}

/// A DXIL operation whose overload is its first operand's type, if a pair allows it.
pub(super) fn dx(cursor: &mut Cursor<'_>, op: DxOp, flags: Flags, args: &[Value]) -> Option<Value> {
    if !is_pair(cursor, args[0]) {
        let ty = cursor.module.dx_type(op.info().result, cursor.ty(args[0]));
        return Some(cursor.emit(Op::Dx(op), ty, flags, args));
    }
    let order = match op {
        DxOp::IMax => Sgt,
        DxOp::IMin => Slt,
        DxOp::UMax => Ugt,
        DxOp::UMin => Ult,
        DxOp::Countbits | DxOp::Bfrev | DxOp::FirstbitLo | DxOp::FirstbitHi => {
            let [low, high] = halves(cursor, args[0]).map(|half| cursor.dx(op, Type::I64, &[half]));
            let [near, far] = if op == DxOp::FirstbitLo { [low, high] } else { [high, low] };
            return Some(match op {
                DxOp::Countbits => cursor.binary(Add, low, high),
                DxOp::Bfrev => cursor.compose(cursor.ty(args[0]), &[high, low]),
                // -1, for no bit, stays the largest.
                _ => {
                    let further = cursor.binary_imm(Or, far, 64);
                    cursor.dx(DxOp::UMin, Type::I32, &[near, further])
                }
            });
        }
        _ => return None,
    };
    let takes_first = compare(cursor, order, args[0], args[1]);
    Some(cursor.select(takes_first, args[0], args[1]))
}
