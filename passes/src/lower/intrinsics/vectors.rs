//! Intrinsics that combine the lanes of vectors. Matrices are vectors in column-major order.

use dxil_ir::BinOp::{self, Add, And, FAdd, FMul, FSub, Mul, Or, Xor};
use dxil_ir::{Cursor, DxOp, FloatPredicate, IntPredicate, Intrinsic, Type, Value, Values};

use super::floats::extreme;
use super::{Lane, call, expand_lane};

pub(super) fn expand(
    cursor: &mut Cursor<'_>,
    intrinsic: Intrinsic,
    args: &[Value],
    ty: Type,
) -> Option<Value> {
    use Intrinsic::*;
    let lanes: Values = match (intrinsic, args) {
        (All | Any, &[vector]) => {
            let flags: Values =
                cursor.lanes(vector).into_iter().map(|lane| is_nonzero(cursor, lane)).collect();
            return reduce(cursor, if intrinsic == All { And } else { Or }, flags);
        }
        (FDot | SDot | UDot, &[a, b]) => {
            let (a, b) = (cursor.lanes(a), cursor.lanes(b));
            return Some(dot(cursor, &a, &b, intrinsic == SDot));
        }
        (Length | Normalize, &[vector]) => {
            let lanes = cursor.lanes(vector);
            let square = dot(cursor, &lanes, &lanes, false);
            let root = if intrinsic == Length { Sqrt } else { Rsqrt };
            let lane = Lane { intrinsic: root, args: &[square], ty: cursor.ty(square), token: None };
            let scale = expand_lane(cursor, &lane)?[0];
            if intrinsic == Length {
                return Some(scale);
            }
            lanes.into_iter().map(|lane| cursor.binary(FMul, lane, scale)).collect()
        }
        (Cross, &[a, b]) if cursor.module.types.lanes(ty) == Some(3) => {
            let (a, b) = (cursor.lanes(a), cursor.lanes(b));
            let lane = |(i, j): (usize, usize)| {
                let (plus, minus) = (cursor.binary(FMul, a[i], b[j]), cursor.binary(FMul, a[j], b[i]));
                cursor.binary(FSub, plus, minus)
            };
            [(1, 2), (2, 0), (0, 1)].into_iter().map(lane).collect()
        }
        (Reverse, &[vector]) => cursor.lanes(vector).into_iter().rev().collect(),
        (ReduceFMaximum | ReduceFMinimum, &[vector]) => {
            let lanes = cursor.lanes(vector).into_iter();
            return lanes.reduce(|a, b| extreme(cursor, intrinsic == ReduceFMaximum, a, b));
        }
        (MatrixTranspose, &[matrix, rows, columns]) => {
            let (lanes, rows, columns) =
                (cursor.lanes(matrix), cursor.as_u32(rows)? as usize, cursor.as_u32(columns)? as usize);
            (0..lanes.len()).map(|index| lanes[index % columns * rows + index / columns]).collect()
        }
        (MatrixMultiply, &[a, b, rows, inner, _]) => {
            let (rows, inner) = (cursor.as_u32(rows)? as usize, cursor.as_u32(inner)? as usize);
            let (a, b) = (cursor.lanes(a), cursor.lanes(b));
            let cells = b.chunks(inner).flat_map(|column| (0..rows).map(move |row| (row, column)));
            let cell = |(row, column)| {
                dot(cursor, &a.iter().copied().skip(row).step_by(rows).collect::<Values>(), column, true)
            };
            cells.map(cell).collect()
        }
        _ => return reduction(cursor, intrinsic, args),
    };
    Some(cursor.compose(ty, &lanes))
}

fn reduction(cursor: &mut Cursor<'_>, intrinsic: Intrinsic, args: &[Value]) -> Option<Value> {
    use Intrinsic::*;
    let step = match intrinsic {
        ReduceAdd => Ok(Add),
        ReduceMul => Ok(Mul),
        ReduceAnd => Ok(And),
        ReduceOr => Ok(Or),
        ReduceXor => Ok(Xor),
        ReduceFAdd => Ok(FAdd),
        ReduceFMul => Ok(FMul),
        ReduceSMax => Err(DxOp::IMax),
        ReduceSMin => Err(DxOp::IMin),
        ReduceUMax => Err(DxOp::UMax),
        ReduceUMin => Err(DxOp::UMin),
        ReduceFMax => Err(DxOp::FMax),
        ReduceFMin => Err(DxOp::FMin),
        _ => return None,
    };
    let lanes: Values = args.iter().flat_map(|&arg| cursor.lanes(arg)).collect();
    match step {
        Ok(op) => reduce(cursor, op, lanes),
        Err(op) => lanes.into_iter().reduce(|a, b| call(cursor, op, &[a, b])),
    }
}

fn reduce(cursor: &mut Cursor<'_>, op: BinOp, lanes: Values) -> Option<Value> {
    lanes.into_iter().reduce(|a, b| cursor.binary(op, a, b))
}

fn is_nonzero(cursor: &mut Cursor<'_>, value: Value) -> Value {
    let zero = cursor.zero(cursor.ty(value));
    match cursor.ty(value).is_float() {
        true => cursor.fcmp(FloatPredicate::Une, value, zero),
        false => cursor.icmp(IntPredicate::Ne, value, zero),
    }
}

fn dot(cursor: &mut Cursor<'_>, a: &[Value], b: &[Value], is_signed: bool) -> Value {
    let ty = cursor.ty(a[0]);
    if matches!(ty, Type::F16 | Type::F32) && (2..=4).contains(&a.len()) {
        let operands: Values = a.iter().chain(b).copied().collect();
        return call(cursor, [DxOp::Dot2, DxOp::Dot3, DxOp::Dot4][a.len() - 2], &operands);
    }
    let (product, step) = match (ty.is_float(), is_signed) {
        (true, _) => (FMul, DxOp::FMad),
        (false, true) => (Mul, DxOp::IMad),
        (false, false) => (Mul, DxOp::UMad),
    };
    let first = cursor.binary(product, a[0], b[0]);
    a.iter().zip(b).skip(1).fold(first, |sum, (&a, &b)| call(cursor, step, &[a, b, sum]))
}
