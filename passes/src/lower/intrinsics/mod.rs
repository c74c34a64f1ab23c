//! `dxil-intrinsic-expansion`: writes each arithmetic, wave and thread intrinsic as DXIL operations and plain
//! instructions, one lane at a time.
//!
//! An intrinsic whose table row names a DXIL operation needs no code here. Expansions may use any integer
//! width, which `dxil-legalize` then mends.
//!
//! ```llvm
//! %e = call float @llvm.exp.f32(float %x)      %0 = fmul float %x, 0x3FF7154760000000
//!                                              %e = call float @dx.op.unary.f32(i32 21, float %0)
//! ```

mod doubles;
mod floats;
mod integers;
mod vectors;

use dxil_ir::{
    CastOp, Cursor, DxOp, Effects, Inst, Intrinsic, Module, Op, Result, Slot, Type, Value, Values,
};

use crate::Context;
use crate::rewrite::{supersede, visit_insts};

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(|cursor| {
        visit_insts(cursor, |cursor, inst| {
            if let Some(value) = expand(cursor.before(inst), inst) {
                supersede(cursor, inst, value);
            }
            Ok(())
        })
    })
}

/// One lane of a result. Most intrinsics give one scalar; those that give a struct give one for each field.
type Fields = smallvec::SmallVec<[Value; 4]>;

/// A call, with its operands cut down to one lane.
struct Lane<'a> {
    intrinsic: Intrinsic,
    args: &'a [Value],
    /// The scalar type of the result, or of its first field.
    ty: Type,
    token: Option<Inst>,
}

/// What replaces `inst`, if it is an intrinsic that this pass expands.
#[inline]
pub(crate) fn expand(cursor: &mut Cursor<'_>, inst: Inst) -> Option<Value> {
    match cursor.body[inst].op {
        Op::Intrinsic(Intrinsic::GetPointer) => None,
        Op::Intrinsic(intrinsic) => expand_call(cursor, inst, intrinsic),
        _ => None,
    }
}

fn expand_call(cursor: &mut Cursor<'_>, inst: Inst, intrinsic: Intrinsic) -> Option<Value> {
    let info = intrinsic.info();
    let is_memory = |slot: &Slot| matches!(slot, Slot::Handle | Slot::Pointer | Slot::Fixed(Type::TOKEN));
    let is_interface = matches!(
        intrinsic,
        Intrinsic::Break | Intrinsic::LoadInput | Intrinsic::StoreOutput | Intrinsic::NonUniformIndex
    );
    if info.direct.is_none() && (is_interface || is_memory(&info.result) || info.params.iter().any(is_memory))
    {
        return None;
    }
    let (args, ty) = (cursor.body.call_args(inst), cursor.body[inst].ty);
    if let Some(value) = vectors::expand(cursor, intrinsic, &args, ty) {
        return Some(value);
    }
    let types = &cursor.module.types;
    let field_count = types.member_count(ty).filter(|_| types.lanes(ty).is_none());
    let first = field_count.and(types.member(ty, 0)).unwrap_or(ty);
    let (scalar, lane_count, token) = (types.scalar(first), types.lanes(first), cursor.body.token(inst));

    // Field by field, within lane by lane.
    let (mut scalars, mut operands) = (Values::new(), args.clone());
    for index in 0..lane_count.unwrap_or(1) {
        for (operand, &arg) in operands.iter_mut().zip(&args) {
            *operand = if cursor.module.types.lanes(cursor.ty(arg)).is_some() {
                cursor.extract(arg, index)
            } else {
                arg
            };
        }
        scalars.extend_from_slice(&expand_lane(
            cursor,
            &Lane { intrinsic, args: &operands, ty: scalar, token },
        )?);
    }
    let Some(count) = field_count else { return Some(cursor.compose(ty, &scalars)) };
    let field = |index| {
        let lanes: Values = scalars.iter().copied().skip(index as usize).step_by(count as usize).collect();
        cursor.compose(cursor.module.types.member(ty, index).unwrap_or(ty), &lanes)
    };
    let fields: Values = (0..count).map(field).collect();
    Some(cursor.compose(ty, &fields))
}

fn expand_lane(cursor: &mut Cursor<'_>, lane: &Lane<'_>) -> Option<Fields> {
    let one = |value| Fields::from_elem(value, 1);
    if lane.intrinsic == Intrinsic::WaveBallot {
        let ballot = direct(cursor, DxOp::WaveActiveBallot, &[], lane);
        let word = |index| {
            let word = cursor.extract(ballot, index);
            cursor.resize(CastOp::ZExt, word, lane.ty)
        };
        return Some((0..4).map(word).collect());
    }
    match (lane.intrinsic, lane.intrinsic.info().direct) {
        (Intrinsic::Assume, _) => Some(one(Value::TRUE)),
        (_, Some((op, constants))) => Some(one(
            floats::without_overload(cursor, lane).unwrap_or_else(|| direct(cursor, op, constants, lane))
        )),
        _ if cursor.ty(lane.args[0]).is_float() => floats::expand(cursor, lane),
        _ => integers::expand(cursor, lane),
    }
}

/// Calls `op` with the lane's operands, then `constants`.
fn direct(cursor: &mut Cursor<'_>, op: DxOp, constants: &[u8], lane: &Lane<'_>) -> Value {
    let mut args = Values::from_slice(lane.args);
    let overload = op.overload(cursor.module, lane.ty, |index| cursor.ty(args[index]));
    for (index, param) in op.info().params.iter().enumerate() {
        let slot = match param.ty {
            dxil_ir::DxType::Fixed(ty) => ty,
            dxil_ir::DxType::Overload => overload,
            _ => continue,
        };
        match args.get_mut(index) {
            Some(arg) if slot.is_float() && cursor.ty(*arg) != slot => {
                *arg = floats::convert(cursor, *arg, slot)
            }
            Some(arg) => *arg = cursor.resize(CastOp::ZExt, *arg, slot),
            None => args.push(cursor.int(slot, constants[index - lane.args.len()])),
        }
    }
    // A barrier is reached by all lanes together, wherever it stands.
    args.extend(lane.token.filter(|_| op.info().effects == Effects::CONVERGENT).map(Value::from));
    cursor.dx(op, overload, &args)
}

/// Calls the overload of `op` for its first operand.
fn call(cursor: &mut Cursor<'_>, op: DxOp, args: &[Value]) -> Value {
    cursor.dx(op, cursor.ty(args[0]), args)
}
