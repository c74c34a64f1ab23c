//! Removing dead instructions.

use std::iter::successors;

use cranelift_entity::EntityRef;
use dxil_ir::{Body, Cursor, Effects, Flags, InstData, Kinds, Tidy};

/// Removes the instructions that no effect depends on.
pub(crate) fn sweep(cursor: &mut Cursor<'_>) {
    if !cursor.body.is(Tidy::Swept) {
        let was_simplified = cursor.body.is(Tidy::Simplified);
        mark_and_sweep(cursor.body, None);
        cursor.body.mark(Tidy::Swept);
        if was_simplified {
            cursor.body.mark(Tidy::Simplified);
        }
    }
}

/// Removes dead instructions, counting those that `keep` picks as effects.
pub(crate) fn sweep_keeping(cursor: &mut Cursor<'_>, keep: fn(&InstData) -> bool) {
    mark_and_sweep(cursor.body, Some(keep));
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    /// Met, and dead so far.
    Passed,
    Live,
}

fn mark_and_sweep(body: &mut Body, keep: Option<fn(&InstData) -> bool>) {
    let has_effect = |data: &InstData| {
        data.op.is_terminator()
            || data.op.effects().contains(Effects::WRITES)
            || data.flags.contains(Flags::VOLATILE)
            || keep.is_some_and(|keep| keep(data))
    };
    // Going backwards, nearly every user is met before its operands. The rest wait in `missed`.
    // One more mark stands for all operands that are not instructions, which spares a branch on that.
    let others = body.inst_id_count();
    let mut marks = vec![Mark::Unseen; others + 1];
    let (mut missed, mut passed, mut kinds) = (Vec::new(), Vec::with_capacity(64), Kinds::empty());
    for block in body.layout.blocks_backwards() {
        for inst in successors(body.layout.last_inst(block), |&inst| body.layout.prev_inst(inst)) {
            if marks[inst.index()] != Mark::Live && !has_effect(&body[inst]) {
                marks[inst.index()] = Mark::Passed;
                passed.push(inst);
                continue;
            }
            marks[inst.index()] = Mark::Live;
            let mut live = Some(inst);
            while let Some(user) = live {
                kinds |= body[user].op.kind();
                for operand in body.operands(user) {
                    if std::mem::replace(&mut marks[operand.index().min(others)], Mark::Live) == Mark::Passed
                    {
                        missed.extend(operand.as_inst());
                    }
                }
                live = missed.pop();
            }
        }
    }
    passed
        .into_iter()
        .filter(|inst| marks[inst.index()] != Mark::Live)
        .for_each(|inst| body.layout.remove_inst(inst));
    body.limit_census(kinds);
}
