//! `unify-loop-exits`: lets no branch leave two loops at once.
//!
//! A `return` inside nested loops does that, and translators that rebuild structured code get it wrong. All the
//! exits of such an inner loop go to one block in the loop around it, which sends control on by a number.
//!
//! ```llvm
//! inner:                                             inner:
//!   br i1 %found, label %return, label %next           br i1 %found, label %left, label %next
//! next:                                              next:
//!   br i1 %more, label %inner, label %outer.next       br i1 %more, label %inner, label %left
//!                                                    left:
//!                                                      %way = phi i1 [false, %inner], [true, %next]
//!                                                      br i1 %way, label %outer.next, label %return
//! ```

use cranelift_entity::SecondaryMap;
use dxil_ir::analysis::{Cfg, Dominators};
use dxil_ir::{Block, Cursor, Module, Op, Result, Type};
use hashbrown::HashMap;

use super::convergence::keep_in_loops;
use crate::Context;
use crate::analysis::{Loop, Loops};
use crate::memory::sroa::restore_ssa;
use crate::optimize::dce;
use crate::rewrite::{demote_phi, jump_table, reachable_cfg, spill};

/// Each round moves the exits out by one level. Deeper ones are valid DXIL as they are.
const ROUNDS: usize = 16;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(|cursor| {
        for _ in 0..ROUNDS {
            if cursor.body.layout.blocks().nth(3).is_none() || !round(cursor)? {
                break;
            }
        }
        Ok(())
    })
}

/// Returns whether anything changed.
fn round(cursor: &mut Cursor<'_>) -> Result<bool> {
    let cfg = reachable_cfg(cursor.body);
    if cfg.order().iter().filter(|&&block| !cfg.back_edges(block).is_empty()).nth(1).is_none() {
        return Ok(false);
    }
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let chosen = choose(cursor, &cfg, &loops);
    if chosen.is_empty() {
        return Ok(false);
    }
    if keep_in_loops(cursor) {
        return Ok(true);
    }
    let mut owners = SecondaryMap::<Loop, Option<Loop>>::new();
    chosen.iter().for_each(|&(id, _)| owners[id] = Some(id));
    for id in loops.outermost_first() {
        owners[id] = owners[id].or_else(|| owners[loops.parent(id)?]);
    }
    let mut spilled = Vec::new();
    for &(_, target) in chosen.iter().flat_map(|(_, exits)| exits) {
        spilled.extend(cursor.body.phis(target).into_iter().map(|phi| demote_phi(cursor, phi)));
    }
    let owner = |block| owners[loops.of(block)?];
    spilled.extend(spill(cursor, |body, value, used_in| {
        body.layout.block_of(value).and_then(owner).is_some_and(|id| owner(used_in) != Some(id))
    }));
    chosen.iter().for_each(|(_, exits)| join_exits(cursor, exits));
    restore_ssa(cursor, &spilled)?;
    dce::sweep(cursor);
    Ok(true)
}

/// The innermost loops with an edge that also leaves the loop around them, and all their exits.
fn choose(cursor: &Cursor<'_>, cfg: &Cfg, loops: &Loops) -> Vec<(Loop, Vec<(Block, Block)>)> {
    let mut exits = SecondaryMap::<Loop, Vec<(Block, Block)>>::new();
    for (block, id) in cfg.order().iter().filter_map(|&block| Some((block, loops.of(block)?))) {
        exits[id].extend(
            cursor.body.successors(block).filter(|&to| !loops.contains(id, to)).map(|to| (block, to)),
        );
    }
    let (mut chosen, mut waits) = (Vec::new(), SecondaryMap::<Loop, bool>::new());
    for (id, outer) in loops.outermost_first().rev().filter_map(|id| Some((id, loops.parent(id)?))) {
        let leaves_both = exits[id].iter().any(|&(_, target)| !loops.contains(outer, target));
        if leaves_both && !waits[id] {
            chosen.push((id, std::mem::take(&mut exits[id])));
        }
        waits[outer] |= leaves_both || waits[id];
    }
    chosen
}

fn join_exits(cursor: &mut Cursor<'_>, exits: &[(Block, Block)]) {
    let (mut targets, mut numbers) = (Vec::new(), HashMap::new());
    for &(_, target) in exits {
        if numbers.try_insert(target, targets.len() as u32).is_ok() {
            targets.push(target);
        }
    }
    let (ty, (last, _)) = (if targets.len() == 2 { Type::I1 } else { Type::I32 }, exits[exits.len() - 1]);
    let way = cursor.before_terminator(last).alloca(ty);
    let left = cursor.body.add_block_after(last);
    let number = cursor.at_end(left).load(ty, way);
    jump_table(cursor, number, &targets);
    for &(source, target) in exits {
        let (terminator, number) = (cursor.body.terminator(source), cursor.int(ty, numbers[&target]));
        // A switch can have several exits, which each need a block to say which it is.
        let setter =
            if cursor.body[terminator].op == Op::Switch { cursor.body.add_block_after(source) } else { left };
        cursor.body.retarget(terminator, target, setter);
        let jump = if setter == left { terminator } else { cursor.at_end(setter).br(left) };
        cursor.before(jump).store(number, way);
    }
}
