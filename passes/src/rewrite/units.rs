//! Reads and writes a scalar in memory that is accessed in units of another size.

use dxil_ir::{BinOp, Cursor, Type, Value, Values};

use super::{integer_like, join, reinterpret, split};
use crate::analysis::{Offset, stored_bytes};

/// The size of the pieces of a scalar of `size` bytes at `offset`, such that none straddles a `unit`.
pub(crate) fn grain(offset: &Offset, size: u32, unit: u32) -> u32 {
    1 << (size | unit | offset.constant as u32).trailing_zeros()
}

/// The scalar `ty` at `offset`, where `fetch` gives the unit of `unit` bytes around an offset.
pub(crate) fn read(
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
        let bits = reinterpret(cursor, whole, word(unit));
        let shift = bit_position(cursor, &offset, unit);
        let (shifted, piece) = (cursor.binary(BinOp::LShr, bits, shift), cursor.module.types.int(8 * grain));
        reinterpret(cursor, shifted, piece)
    };
    let pieces: Values = (0..size).step_by(grain as usize).map(piece).collect();
    join(cursor, &pieces, ty)
}

/// What writing a piece does to the unit around it.
pub(crate) enum Write {
    /// It replaces the unit.
    Whole(Value),
    /// It keeps only the bits of `keep`, then sets those of `set`. Both are `i32`, or as wide as a wider unit.
    Part { keep: Value, set: Value },
}

/// Cuts the scalar `value` at `offset` into writes to units of type `unit`.
pub(crate) fn write(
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
        let (bits, ones) = (
            reinterpret(cursor, piece, word(unit_size)),
            cursor.int(word(unit_size), (1u64 << (8 * grain)) - 1),
        );
        let [set, mask] = [bits, ones].map(|low| cursor.binary(BinOp::Shl, low, shift));
        let keep = cursor.binary_imm(BinOp::Xor, mask, -1);
        apply(cursor, &offset, Write::Part { keep, set });
    }
}

impl Write {
    /// What a unit that held `old` holds afterwards.
    pub(crate) fn over(self, cursor: &mut Cursor<'_>, old: Value) -> Value {
        match self {
            Self::Whole(new) => new,
            Self::Part { keep, set } => {
                let (ty, bits) = (cursor.ty(old), reinterpret(cursor, old, cursor.ty(keep)));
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
    let bits = cursor.binary_imm(BinOp::Mul, bytes, 8);
    reinterpret(cursor, bits, word(unit))
}

/// The integer in which the parts of a unit are shifted and masked.
fn word(unit: u32) -> Type {
    if unit == 8 { Type::I64 } else { Type::I32 }
}
