//! Atomic operations on resources.

use dxil_ir::{BinOp, Cursor, DxOp, Inst, IntPredicate, Intrinsic, Op, Result, RmwOp, Type, Value, bail};

use super::{Element, raw, texels};
use crate::analysis::{Offset, Shape};
use crate::rewrite::{integer_like, reinterpret};

pub(super) fn lower(
    cursor: &mut Cursor<'_>,
    element: &Element,
    offset: &Offset,
    inst: Inst,
) -> Result<Value> {
    element.require_writable(cursor)?;
    let (args, ty) = (cursor.body.call_args(inst), cursor.body[inst].ty);
    let position = if element.resource.shape == Shape::Texels {
        if cursor.module.types.scalar_count(element.resource.element) != 1 || offset.known() != Some(0) {
            bail!(cursor.pos, "an atomic operation on a typed resource needs elements of one scalar");
        }
        texels::coordinates(cursor, element)
    } else {
        let offset = raw::whole_offset(cursor, element, offset);
        let [index, within] = raw::position(cursor, element, &offset, 1);
        [index, within, cursor.undef(Type::I32)]
    };
    let integer = integer_like(cursor, cursor.ty(args[1]));
    if !matches!(integer, Type::I32 | Type::I64) {
        bail!(cursor.pos, "an atomic operation needs a 32- or 64-bit value");
    }
    let operand = reinterpret(cursor, args[1], integer);
    let op = match cursor.body[inst].op {
        Op::AtomicRmw(op) => op,
        Op::Intrinsic(Intrinsic::InterlockedAdd) => RmwOp::Add,
        Op::Intrinsic(_) => RmwOp::Or,
        _ => {
            let [x, y, z] = position;
            let old =
                cursor.dx(DxOp::AtomicCompareExchange, integer, &[element.handle, x, y, z, operand, args[2]]);
            let swapped = cursor.icmp(IntPredicate::Eq, old, operand);
            return Ok(cursor.compose(ty, &[old, swapped]));
        }
    };
    let Some(old) = apply(cursor, element.handle, position, op, operand) else {
        bail!(cursor.pos, "DXIL has no atomic `{op}`");
    };
    Ok(reinterpret(cursor, old, ty))
}

/// Changes some bits of a word in a raw buffer, and no others.
pub(super) fn mask_and_set(
    cursor: &mut Cursor<'_>,
    handle: Value,
    [index, within]: [Value; 2],
    keep: Value,
    set: Value,
) {
    let position = [index, within, cursor.undef(Type::I32)];
    apply(cursor, handle, position, RmwOp::And, keep);
    apply(cursor, handle, position, RmwOp::Or, set);
}

fn apply(
    cursor: &mut Cursor<'_>,
    handle: Value,
    [x, y, z]: [Value; 3],
    op: RmwOp,
    operand: Value,
) -> Option<Value> {
    use RmwOp::*;
    let ty = cursor.ty(operand);
    if op == Sub {
        let zero = cursor.zero(ty);
        let negated = cursor.binary(BinOp::Sub, zero, operand);
        return apply(cursor, handle, [x, y, z], Add, negated);
    }
    let code = [Add, And, Or, Xor, Min, Max, UMin, UMax, Xchg].iter().position(|&known| known == op)?;
    let code = cursor.i32(code as u32);
    Some(cursor.dx(DxOp::AtomicBinOp, ty, &[handle, code, x, y, z, operand]))
}
