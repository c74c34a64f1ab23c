//! Ill-typed IR that a released clang emits, where only one meaning is possible.

use dxil_ir::{CastOp, Cursor, Inst, InstData, Module, Op};

/// clang 22 stores a matrix of `bool` as if its lanes were bits. It pads them to 32 times their number:
///
/// ```text
/// %wide = shufflevector <2 x i32> %m, <2 x i32> poison, <64 x i32> <i32 0, i32 1, i32 poison, …>
/// %same = bitcast <64 x i32> %wide to <2 x i32>
/// ```
///
/// The cast drops nothing but that padding, so it becomes the shuffle without it.
pub(super) fn padded_bool_matrices(module: &mut Module) {
    if module.types.iter().all(|ty| module.types.lanes(ty) < Some(32)) {
        return;
    }
    for function in module.definitions() {
        module.edit(function, |cursor| {
            for inst in cursor.body.layout.insts().collect::<Vec<_>>() {
                drop_padding(cursor, inst);
            }
        });
    }
}

fn drop_padding(cursor: &mut Cursor<'_>, cast: Inst) -> Option<()> {
    let data = cursor.body[cast];
    let (Op::Cast(CastOp::Bitcast), &[wide]) = (data.op, cursor.body.stored_args(cast)) else { return None };
    let (shuffle, Op::ShuffleVector) = cursor.def(wide)? else { return None };
    let &[a, b, mask] = cursor.body.stored_args(shuffle) else { return None };

    let Module { types, constants, .. } = &*cursor.module;
    let (mask, lanes) = (mask.as_const()?, types.lanes(data.ty)?);
    let (kept, padding) = constants.operands(mask).split_at_checked(lanes as usize)?;
    let is_padded = types.scalar(data.ty) == types.scalar(cursor.ty(wide))
        && padding.len() == 31 * kept.len()
        && padding.iter().all(|&lane| constants.is_undefined(lane));
    let (kept, index_type) = is_padded.then(|| (kept.to_vec(), types.scalar(constants[mask].ty)))?;

    let mask_type = cursor.module.types.vector(index_type, lanes);
    let mask = cursor.module.aggregate(mask_type, kept);
    let mut shuffle = InstData::new(Op::ShuffleVector, data.ty);
    shuffle.pos = data.pos;
    cursor.body.redefine(cast, shuffle, &[a, b, mask.into()]);
    Some(())
}
