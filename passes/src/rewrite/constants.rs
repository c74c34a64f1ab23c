//! Reading part of a constant, as a load would.

use dxil_ir::{Const, ConstKind, Cursor, Type, Value};

use super::assemble;
use crate::analysis::{member_at, stored_bytes};

/// The `ty` that a load gives `offset` bytes into `whole`. Padding, and what lies outside, reads as zero.
pub(crate) fn read_constant(cursor: &mut Cursor<'_>, whole: Const, offset: i64, ty: Type) -> Value {
    if cursor.module.constants.is_undefined(whole) {
        return cursor.undef(ty);
    }
    assemble(cursor, ty, 0, &mut |cursor, at, ty| {
        let offset = offset.wrapping_add(at.into()) as u64;
        if let Some((found, 0)) = scalar_at(cursor, whole, offset)
            && cursor.module.constants[found].ty == ty
        {
            return found.into();
        }
        if cursor.module.types.bits(ty).is_none() {
            return cursor.zero(ty);
        }
        let bits = (0..stored_bytes(&cursor.module.types, ty)).rev().fold(0, |bits, index| {
            let byte =
                scalar_at(cursor, whole, offset.wrapping_add(index.into())).and_then(|(scalar, within)| {
                    cursor
                        .module
                        .constants
                        .bits(scalar)?
                        .checked_shr(u32::try_from(within.saturating_mul(8)).ok()?)
                });
            bits << 8 | byte.unwrap_or(0) & 0xff
        });
        cursor.int(ty, bits as i128)
    })
}

/// The scalar of `whole` that covers `offset`, and how far into it that is.
fn scalar_at(cursor: &mut Cursor<'_>, mut whole: Const, mut offset: u64) -> Option<(Const, u64)> {
    loop {
        let data = &cursor.module.constants[whole];
        if data.kind == ConstKind::Zero {
            return None;
        }
        if cursor.module.types.member_count(data.ty).is_none() {
            return Some((whole, offset));
        }
        let (index, _, start) = member_at(&cursor.module.types, data.ty, offset)?;
        (whole, offset) = (cursor.module.member(whole, index)?, offset - start);
    }
}
