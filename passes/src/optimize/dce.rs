//! `dce`: removes the instructions that no effect depends on, cycles of phis included.
//!
//! ```llvm
//! %unused = add i32 %a, 1      ; gone
//! store i32 %a, ptr @out       store i32 %a, ptr @out
//! ```

use cranelift_entity::EntityRef;
use dxil_ir::{Cursor, Effects, Flags, InstData, Module, Result, Tidy, Value};

use crate::Context;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(|cursor| {
        sweep(cursor);
        Ok(())
    })
}

pub(crate) fn sweep(cursor: &mut Cursor<'_>) {
    if !cursor.body.is(Tidy::Swept) {
        let was_simplified = cursor.body.is(Tidy::Simplified);
        sweep_keeping(cursor, |_| false);
        cursor.body.mark(Tidy::Swept);
        if was_simplified {
            cursor.body.mark(Tidy::Simplified);
        }
    }
}

/// Removes dead instructions, counting those that `keep` picks as effects.
#[inline]
pub(crate) fn sweep_keeping(cursor: &mut Cursor<'_>, keep: impl Fn(&InstData) -> bool) {
    let body = &mut *cursor.body;
    let mut all = Vec::with_capacity(body.inst_id_count());
    for block in body.layout.blocks() {
        all.extend(body.layout.block_insts(block));
    }
    // Going backwards, nearly every user is met before its operands. The rest wait in `missed`.
    let mut marks = vec![Mark::Unseen; body.inst_id_count()];
    let (mut missed, mut dead) = (Vec::new(), Vec::new());
    while let Some(inst) = missed.pop().or_else(|| all.pop()) {
        let data = &body[inst];
        let has_effect = || {
            data.op.is_terminator()
                || data.op.effects().contains(Effects::WRITES)
                || data.flags.contains(Flags::VOLATILE)
        };
        if marks[inst.index()] != Mark::Live && !has_effect() && !keep(data) {
            marks[inst.index()] = Mark::Passed;
            dead.push(inst);
            continue;
        }
        marks[inst.index()] = Mark::Live;
        for operand in body.operands(inst).filter_map(Value::as_inst) {
            if std::mem::replace(&mut marks[operand.index()], Mark::Live) == Mark::Passed {
                missed.push(operand);
            }
        }
    }
    let changes_census = dead.iter().any(|&inst| !body[inst].op.kind().is_empty());
    dead.into_iter()
        .filter(|inst| marks[inst.index()] != Mark::Live)
        .for_each(|inst| body.layout.remove_inst(inst));
    if changes_census {
        body.retake_census();
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    /// Met, and dead so far.
    Passed,
    Live,
}
