//! `dxil-legalize`: replaces the integer widths, instructions and addresses that DXIL lacks.
//!
//! Afterwards arithmetic is on `i1`, `i32`, `i64` and native `i16` alone, there is no `fneg` or `freeze`, and a
//! scalar access to an array goes through the address of its element, as typed pointers require.
//!
//! ```llvm
//! %b = trunc i32 %x to i8                %0 = add i32 %x, 1
//! %c = add i8 %b, 1                      %d = and i32 %0, 255
//! %d = zext i8 %c to i32
//! store i32 %d, ptr @array               store i32 %d, ptr getelementptr ([4 x i32], ptr @array, i32 0, i32 0)
//! ```

mod integers;
mod wide;

use dxil_ir::{BinOp, Cursor, Flags, Inst, Module, Op, Result, TypeData, Values};

use crate::Context;
use crate::analysis::{accessed, pointer_operand, variable_type};
use crate::rewrite::{find_insts, visit_insts};

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    let has_16_bit = module.has_native_16_bit();
    module.edit_bodies(|cursor| {
        let (mut has_odd_width, mut has_freeze) = (false, false);
        visit_insts(cursor, |cursor, inst| {
            has_odd_width |= integers::is_illegal(cursor, inst, has_16_bit);
            match cursor.body[inst].op {
                Op::FNeg => subtract_from_zero(cursor, inst),
                Op::Freeze => {
                    has_freeze = true;
                    cursor.body.replace(inst, cursor.body.arg(inst, 0));
                }
                _ => address_first_element(cursor, inst),
            }
            Ok(())
        })?;
        if has_freeze {
            define_phis(cursor);
        }
        if has_odd_width { integers::legalize(cursor, has_16_bit) } else { Ok(()) }
    })
}

fn subtract_from_zero(cursor: &mut Cursor<'_>, inst: Inst) {
    let data = cursor.body[inst];
    let lane = cursor.float(cursor.module.types.scalar(data.ty), -0.0);
    let lanes = Values::from_elem(lane, cursor.module.types.lanes(data.ty).unwrap_or(1) as usize);
    let args = [cursor.compose(data.ty, &lanes), cursor.body.arg(inst, 0)];
    cursor.body.redefine(inst, data.with_op(Op::Binary(BinOp::FSub)), &args);
}

/// What was frozen must have one value, so no phi may pass `undef` on.
fn define_phis(cursor: &mut Cursor<'_>) {
    for phi in find_insts(cursor.body, |data| data.op == Op::Phi) {
        let zero = cursor.zero(cursor.body[phi].ty);
        let args = cursor.body.operands(phi).map(|arg| if cursor.is_undefined(arg) { zero } else { arg });
        let args: Values = args.collect();
        cursor.body.set_args(phi, &args);
    }
}

#[inline]
fn address_first_element(cursor: &mut Cursor<'_>, inst: Inst) {
    let Some((pointer, ty)) = accessed(cursor, inst) else { return };
    let Some(whole) = variable_type(cursor, pointer) else { return };
    let mut args = Values::from_slice(&[pointer, cursor.i32(0)]);
    let mut inner = whole;
    while let TypeData::Array(element, _) = cursor.module.types[inner]
        && inner != ty
    {
        args.push(args[1]);
        inner = element;
    }
    if inner == ty && inner != whole {
        let pointer_type = cursor.ty(pointer);
        let element = cursor.before(inst).insert(Op::Gep(whole), pointer_type, Flags::empty(), &args);
        let position = pointer_operand(cursor.body[inst].op);
        cursor.body.args_mut(inst)[position] = element.into();
    }
}
