//! Reads and writes a scalar in memory that is accessed in units of another size.

use dxil_ir::{BinOp, Cursor, Type, Value, Values};

use crate::analysis::{Offset, stored_bytes};
use crate::rewrite::{integer_like, join, reinterpret, split};

/// The size of the pieces of a scalar of `size` bytes at `offset`, such that none straddles a `unit`.
pub(super) fn grain(offset: &Offset, size: u32, unit: u32) -> u32 {
    1 << (size | unit | offset.constant as u32).trailing_zeros()
}

/// The scalar `ty` at `offset`, where `fetch` gives the unit of `unit` bytes around an offset.
pub(super) fn read(
    cursor: &mut Cursor<'_>,
    offset: &Offset,
    ty: Type,
    unit: u32,
    fetch: &mut dyn FnMut(&mut Cursor<'_>, &Offset) -> Value,
) -> Value {
    let size = stored_bytes(&cursor.module.types, ty);
    let grain = grain(offset, size, unit);
    let piece = |at| {
        let offset = offset.plus(at);
        let whole = fetch(cursor, &offset);
        if grain == unit {
            return whole;
        }
        let bits = reinterpret(cursor, whole, Type::I32);
        let shift = bit_position(cursor, &offset, unit);
        let (shifted, piece) = (cursor.binary(BinOp::LShr, bits, shift), cursor.module.types.int(8 * grain));
        reinterpret(cursor, shifted, piece)
    };
    let pieces: Values = (0..size).step_by(grain as usize).map(piece).collect();
    join(cursor, &pieces, ty)
}

/// What writing a piece does to the unit around it.
pub(super) enum Write {
    /// It replaces the unit.
    Whole(Value),
    /// It keeps only the bits of `keep`, then sets those of `set`. Both are `i32`.
    Part { keep: Value, set: Value },
}

/// Cuts the scalar `value` at `offset` into writes to units of type `unit`.
pub(super) fn write(
    cursor: &mut Cursor<'_>,
    offset: &Offset,
    value: Value,
    unit: Type,
    apply: &mut dyn FnMut(&mut Cursor<'_>, &Offset, Write),
) {
    let (size, unit_size) =
        (stored_bytes(&cursor.module.types, cursor.ty(value)), stored_bytes(&cursor.module.types, unit));
    let grain = grain(offset, size, unit_size);
    let piece = if grain == unit_size { unit } else { cursor.module.types.int(8 * grain) };
    for (piece, at) in
        split(cursor, value, piece, size / grain).into_iter().zip((0..).step_by(grain as usize))
    {
        let offset = offset.plus(at);
        if grain == unit_size {
            apply(cursor, &offset, Write::Whole(piece));
            continue;
        }
        let shift = bit_position(cursor, &offset, unit_size);
        let (bits, ones) = (reinterpret(cursor, piece, Type::I32), cursor.i32((1 << (8 * grain)) - 1));
        let [set, mask] = [bits, ones].map(|low| cursor.binary(BinOp::Shl, low, shift));
        let keep = cursor.binary_imm(BinOp::Xor, mask, -1);
        apply(cursor, &offset, Write::Part { keep, set });
    }
}

impl Write {
    /// What a unit that held `old` holds afterwards.
    pub(super) fn over(self, cursor: &mut Cursor<'_>, old: Value) -> Value {
        match self {
            Self::Whole(new) => new,
            Self::Part { keep, set } => {
                let (ty, bits) = (cursor.ty(old), reinterpret(cursor, old, Type::I32));
                let kept = cursor.binary(BinOp::And, bits, keep);
                let (new, integer) = (cursor.binary(BinOp::Or, kept, set), integer_like(cursor, ty));
                let new = reinterpret(cursor, new, integer);
                reinterpret(cursor, new, ty)
            }
        }
    }
}

fn bit_position(cursor: &mut Cursor<'_>, offset: &Offset, unit: u32) -> Value {
    let bytes = offset.remainder(cursor, unit);
    cursor.binary_imm(BinOp::Mul, bytes, 8)
}
