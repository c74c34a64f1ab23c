//! Reads the bits of one scalar as others.

use dxil_ir::{BinOp, CastOp, Cursor, DxOp, Type, Value, Values};

/// The scalar `ty` that has the low bits of the scalar `value`. Missing bits are zero.
pub(crate) fn reinterpret(cursor: &mut Cursor<'_>, value: Value, ty: Type) -> Value {
    if cursor.ty(value) == ty {
        return value;
    }
    if cursor.is_undefined(value) {
        return cursor.undef(ty);
    }
    let (from, to) = (integer_like(cursor, cursor.ty(value)), integer_like(cursor, ty));
    let bits = cursor.cast(CastOp::Bitcast, value, from);
    let bits = cursor.resize(CastOp::ZExt, bits, to);
    cursor.cast(CastOp::Bitcast, bits, ty)
}

/// The integer as wide as the scalar `ty`.
pub(crate) fn integer_like(cursor: &mut Cursor<'_>, ty: Type) -> Type {
    match ty {
        Type::F16 => Type::I16,
        Type::F32 => Type::I32,
        Type::F64 => Type::I64,
        _ => cursor.module.types.scalar(ty),
    }
}

/// Cuts the scalar `value` into `count` pieces of type `piece`, lowest first.
pub(crate) fn split(cursor: &mut Cursor<'_>, value: Value, piece: Type, count: u32) -> Values {
    let (ty, step) = (cursor.ty(value), width(cursor, piece));
    if count == 1 {
        return Values::from_slice(&[reinterpret(cursor, value, piece)]);
    }
    if cursor.is_undefined(value) {
        return Values::from_elem(cursor.undef(piece), count as usize);
    }
    // Going through `i64` would ask the device for 64-bit integers too.
    if ty == Type::F64 && step == 32 && value.as_const().is_none() {
        let halves = match cursor.def(value) {
            Some((made, dxil_ir::Op::Dx(DxOp::MakeDouble))) => {
                [0, 1].map(|index| cursor.body.arg(made, index))
            }
            _ => {
                let pair = cursor.dx(DxOp::SplitDouble, Type::F64, &[value]);
                [0, 1].map(|index| cursor.extract(pair, index))
            }
        };
        return halves.into_iter().map(|half| reinterpret(cursor, half, piece)).collect();
    }
    let integer = integer_like(cursor, ty);
    let bits = reinterpret(cursor, value, integer);
    let cut = |index| match index * step < width(cursor, ty) {
        true => {
            let shifted = cursor.binary_imm(BinOp::LShr, bits, index * step);
            reinterpret(cursor, shifted, piece)
        }
        false => cursor.zero(piece),
    };
    (0..count).map(cut).collect()
}

/// The scalar `ty` made of `pieces` of one type, lowest first.
pub(crate) fn join(cursor: &mut Cursor<'_>, pieces: &[Value], ty: Type) -> Value {
    let step = width(cursor, cursor.ty(pieces[0]));
    match *pieces {
        [whole] => reinterpret(cursor, whole, ty),
        [low, high] if ty == Type::F64 => {
            let halves = [low, high].map(|half| reinterpret(cursor, half, Type::I32));
            cursor.dx(DxOp::MakeDouble, Type::F64, &halves)
        }
        _ => {
            let integer = integer_like(cursor, ty);
            let mut bits = cursor.zero(integer);
            for (&piece, shift) in pieces.iter().zip((0..width(cursor, ty)).step_by(step as usize)) {
                let piece = reinterpret(cursor, piece, integer);
                let shifted = cursor.binary_imm(BinOp::Shl, piece, shift);
                bits = cursor.binary(BinOp::Or, shifted, bits);
            }
            reinterpret(cursor, bits, ty)
        }
    }
}

/// The bits in the scalar `ty`. A pointer or handle counts as a word.
pub(crate) fn width(cursor: &Cursor<'_>, ty: Type) -> u32 {
    cursor.module.types.bits(ty).unwrap_or(32)
}
