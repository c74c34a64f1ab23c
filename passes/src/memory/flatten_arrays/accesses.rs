//! One load, store or atomic operation on a variable, and how it becomes one on a column.

use dxil_ir::{
    AddressSpace, Align, CastOp, Const, Cursor, Flags, FuncId, Inst, Intrinsic, Op, Result, RmwOp, Type,
    Value, bail,
};

use super::Column;
use crate::analysis::{Offset, pointer_operand};
use crate::rewrite::reinterpret;
use crate::rewrite::units::{self, Write};

pub(super) struct Access {
    pub(super) function: FuncId,
    pub(super) inst: Inst,
    pub(super) op: Op,
    pub(super) offset: Offset,
    pub(super) ty: Type,
    pub(super) size: u32,
    /// A number of bytes that the unknown part of the offset is a multiple of.
    pub(super) step: u32,
    /// What a store writes, if that and its place are constant.
    pub(super) constant: Option<Const>,
}

/// The [step](Access::step) of an access. Where the strides are finer than it, its alignment or the index says more.
pub(super) fn step(cursor: &Cursor<'_>, op: Op, offset: &Offset, size: u32) -> u32 {
    let stated = match op {
        Op::Load(align) | Op::Store(align) => align.bytes().unwrap_or(size),
        _ => size,
    };
    let by_alignment = (stated | offset.constant as u32).trailing_zeros();
    let by_index = offset
        .terms
        .iter()
        .map(|term| term.stride.trailing_zeros() + cursor.possible_bits(term.index).trailing_zeros());
    let step = 1 << by_index.min().unwrap_or(0).max(by_alignment).min(size.trailing_zeros());
    Some(offset.common_stride()).filter(|stride| stride.is_multiple_of(step)).unwrap_or(step)
}

impl Access {
    pub(super) fn is_atomic(&self) -> bool {
        !matches!(self.op, Op::Load(_) | Op::Store(_))
    }

    /// Makes it an access to `column`.
    pub(super) fn rewrite(&self, cursor: &mut Cursor<'_>, column: &Column) -> Result<()> {
        let Some(storage) = column.storage.filter(|_| !column.is_table || matches!(self.op, Op::Load(_)))
        else {
            cursor.body.layout.remove_inst(self.inst);
            return Ok(());
        };
        // A column may start anywhere in a row, and a row anywhere in memory, so units count from the column's start.
        let within = i64::from(self.place(column.row) - column.start);
        let (offset, origin) =
            (Offset { constant: within, ..self.offset.clone() }, self.offset.constant.wrapping_sub(within));
        let pointer = |cursor: &mut Cursor<'_>, offset: &Offset| {
            let offset = Offset { constant: origin.wrapping_add(offset.constant), ..offset.clone() };
            let args = [storage, cursor.i32(0), column.index(cursor, &offset)];
            cursor.emit(Op::Gep(column.array), cursor.ty(storage), Flags::empty(), &args)
        };
        let (align, flags) =
            (Align::new(cursor.module.types.size(column.element)), cursor.body[self.inst].flags);
        match self.op {
            Op::Load(_) => {
                let value = units::read(cursor, &offset, self.ty, column.unit, &mut |cursor, offset| {
                    let pointer = pointer(cursor, offset);
                    let element = cursor.insert(Op::Load(align), column.element, flags, &[pointer]);
                    cursor.cast(CastOp::Trunc, element.into(), column.piece)
                });
                cursor.body.replace(self.inst, value);
            }
            Op::Store(_) => {
                let is_shared =
                    cursor.module.types.address_space(cursor.ty(storage)) == Some(AddressSpace::GROUPSHARED);
                units::write(
                    cursor,
                    &offset,
                    cursor.body.arg(self.inst, 0),
                    column.piece,
                    &mut |cursor, offset, write| {
                        let pointer = pointer(cursor, offset);
                        match write {
                            Write::Whole(piece) => {
                                let element = cursor.cast(CastOp::ZExt, piece, column.element);
                                cursor.insert(Op::Store(align), Type::VOID, flags, &[element, pointer]);
                            }
                            Write::Part { .. } if !is_shared => {
                                let old = cursor.insert(Op::Load(align), column.element, flags, &[pointer]);
                                let new = write.over(cursor, old.into());
                                cursor.insert(Op::Store(align), Type::VOID, flags, &[new, pointer]);
                            }
                            // Other threads may own the rest of the element.
                            Write::Part { keep, set } => {
                                for (op, bits) in [(RmwOp::And, keep), (RmwOp::Or, set)] {
                                    cursor.insert(Op::AtomicRmw(op), column.element, flags, &[pointer, bits]);
                                }
                            }
                        }
                    },
                );
                cursor.body.layout.remove_inst(self.inst);
            }
            _ => {
                let pointer = pointer(cursor, &offset);
                rewrite_atomic(cursor, self.inst, pointer, column.element)?;
            }
        }
        Ok(())
    }

    /// Where it starts in a row of `row` bytes.
    pub(super) fn place(&self, row: u32) -> u32 {
        self.offset.constant.rem_euclid(row.into()) as u32
    }

    /// Addresses a variable that keeps its layout as an array of what is accessed.
    pub(super) fn index_in_place(&self, cursor: &mut Cursor<'_>, root: Value, size: u32) {
        let index = self.offset.in_units(cursor.before(self.inst), self.size);
        let (array, zero, ty) =
            (cursor.module.types.array(self.ty, size / self.size), cursor.i32(0), cursor.ty(root));
        let pointer = if size > self.size {
            cursor.insert(Op::Gep(array), ty, Flags::empty(), &[root, zero, index]).into()
        } else {
            root
        };
        cursor.body.args_mut(self.inst)[pointer_operand(self.op)] = pointer;
    }
}

fn rewrite_atomic(cursor: &mut Cursor<'_>, inst: Inst, pointer: Value, element: Type) -> Result<()> {
    let (mut args, data) = (cursor.body.call_args(inst), cursor.body[inst]);
    let bits = |ty| cursor.module.types.bits(ty);
    if bits(cursor.ty(args[1])) != bits(element) {
        bail!(data.pos, "atomic operations need one width throughout an array");
    }
    args[0] = pointer;
    let op = match data.op {
        Op::Intrinsic(Intrinsic::InterlockedAdd) => Op::AtomicRmw(RmwOp::Add),
        Op::Intrinsic(_) => Op::AtomicRmw(RmwOp::Or),
        op => op,
    };
    args[1] = reinterpret(cursor, args[1], element);
    let ty = if op == Op::CmpXchg { data.ty } else { element };
    let old = cursor.insert(op, ty, data.flags, &args);
    let old = reinterpret(cursor, old.into(), data.ty);
    cursor.body.replace(inst, old);
    Ok(())
}
