//! Passes values through local variables, so that control flow can change and `sroa` restore SSA form afterwards.

use dxil_ir::{Body, Cursor, Inst, Op, Type};
use hashbrown::HashMap;

/// Goes to where the operand at `index` of `user` is needed: for a phi, the end of that edge's source.
pub(crate) fn at_use<'c, 'a>(cursor: &'c mut Cursor<'a>, user: Inst, index: usize) -> &'c mut Cursor<'a> {
    match use_block(cursor.body, user, index).filter(|_| cursor.body[user].op == Op::Phi) {
        Some(source) => cursor.before_terminator(source),
        None => cursor.before(user),
    }
}

/// The block where the operand at `index` of `user` is needed.
pub(crate) fn use_block(body: &Body, user: Inst, index: usize) -> Option<dxil_ir::Block> {
    match body[user].op {
        Op::Phi => body.stored_args(user)[index | 1].as_block(),
        _ => body.layout.block_of(user),
    }
}

/// Passes each value that `must_spill` picks, given another block that uses it, to that use through a local variable.
/// Control flow can then change freely, and `sroa` restores SSA form. Returns the types that were spilled.
pub(crate) fn spill(
    cursor: &mut Cursor<'_>,
    mut must_spill: impl FnMut(&Body, Inst, dxil_ir::Block) -> bool,
) -> Vec<Type> {
    let mut slots = HashMap::new();
    let mut types = Vec::new();
    let (body, mut uses) = (&*cursor.body, Vec::new());
    for block in body.layout.blocks() {
        for user in body.layout.block_insts(block) {
            for (index, arg) in body.operands(user).enumerate() {
                let Some(value) = arg.as_inst().filter(|&value| !matches!(body[value].op, Op::Alloca(..)))
                else {
                    continue;
                };
                let used_in =
                    if body[user].op == Op::Phi { use_block(body, user, index) } else { Some(block) };
                if used_in.is_some_and(|used_in| {
                    body.layout.block_of(value) != Some(used_in) && must_spill(body, value, used_in)
                }) {
                    uses.push((user, index, value));
                }
            }
        }
    }
    for (user, index, value) in uses {
        let ty = cursor.body[value].ty;
        if ty == Type::TOKEN {
            let args = cursor.body.call_args(user);
            cursor.body.set_args(user, &args);
            continue;
        }
        let slot = *slots.entry(value).or_insert_with(|| {
            let slot = cursor.alloca(ty);
            cursor.body.copy_name(value.into(), slot);
            cursor.after(value).store(value.into(), slot);
            types.push(ty);
            slot
        });
        cursor.body.args_mut(user)[index] = at_use(cursor, user, index).load(ty, slot);
    }
    types
}

/// Passes the values of `phi` through a local variable instead, and returns their type.
pub(crate) fn demote_phi(cursor: &mut Cursor<'_>, phi: Inst) -> Type {
    let ty = cursor.body[phi].ty;
    let slot = cursor.before(phi).alloca(ty);
    cursor.body.copy_name(phi.into(), slot);
    for (value, source) in cursor.body.incoming(phi).collect::<Vec<_>>() {
        cursor.before_terminator(source).store(value, slot);
    }
    let value = cursor.after(phi).load(ty, slot);
    cursor.body.replace(phi, value);
    ty
}
