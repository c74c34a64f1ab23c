//! `unify-loop-exits`: makes it plain where each loop ends.
//!
//! Translators that rebuild structured code have to guess that, and get it wrong in three shapes:
//!
//! - A branch leaves two loops at once, as a `return` in nested loops does.
//! - A loop's exits lead to different places. A wave operation at one of them may be taken into the loop.
//! - A loop ends only after a loop inside it. It may be taken as endless, with all that follows inside it.
//!
//! In the first two, all the exits go to one block, which sends control on by a number. In the third, the way
//! round goes through that block too. Only wave operations can tell the last two, so other shaders keep them.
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
use dxil_ir::{Block, Body, Cursor, Hints, Kinds, Module, Op, Result, Type};
use hashbrown::hash_map::Entry;
use hashbrown::{HashMap, HashSet};

use crate::Context;
use crate::analysis::{Loop, Loops};
use crate::memory::sroa::restore_ssa;
use crate::rewrite::{demote_phi, is_wave_operation, jump_table, keep_in_loops, reachable_cfg, spill, sweep};

/// Each round settles at most one level of a nest. Deeper ones are valid DXIL as they are.
const ROUNDS: usize = 16;

/// Each exit can bring a value of its own, whose phi has an edge from every exit. A loop with more stays as it is.
const MOST_EXITING_BLOCKS: usize = 256;

/// A source and a target.
type Edge = (Block, Block);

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
    let body = &*cursor.body;
    let count = cfg.order().iter().filter(|&&block| !cfg.back_edges(block).is_empty()).count();
    // Without a token, nothing says that an operation at an exit belongs after the loop.
    let is_placed = |inst| is_wave_operation(&body[inst]) && body.token(inst).is_some();
    let has_waves = count > 0 && body.may_have(Kinds::TOKEN) && body.layout.insts().any(is_placed);
    if count < 2 && !has_waves {
        return Ok(false);
    }
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let chosen = choose(body, &cfg, &loops, has_waves);
    // What runs just before a `break` changes which edges are exits.
    if (has_waves || !chosen.is_empty()) && keep_in_loops(cursor) {
        return Ok(true);
    }
    if chosen.is_empty() {
        return Ok(false);
    }
    let mut owners = SecondaryMap::<Loop, Option<Loop>>::new();
    chosen.iter().for_each(|&(id, _)| owners[id] = Some(id));
    for id in loops.outermost_first() {
        owners[id] = owners[id].or_else(|| owners[loops.parent(id)?]);
    }
    let mut spilled = Vec::new();
    for &(_, target) in chosen.iter().flat_map(|(_, edges)| edges) {
        spilled.extend(cursor.body.phis(target).into_iter().map(|phi| demote_phi(cursor, phi)));
    }
    let owner = |block| owners[loops.of(block)?];
    spilled.extend(spill(cursor, |body, value, used_in| {
        body.layout.block_of(value).and_then(owner).is_some_and(|id| owner(used_in) != Some(id))
    }));
    let mut numbers = SecondaryMap::new();
    chosen.iter().for_each(|(id, edges)| join(cursor, edges, loops.header(*id), &mut numbers));
    restore_ssa(cursor, &spilled)?;
    sweep(cursor);
    Ok(true)
}

/// The innermost loops that have to change, and the edges of each that are to be joined.
fn choose(body: &Body, cfg: &Cfg, loops: &Loops, has_waves: bool) -> Vec<(Loop, Vec<Edge>)> {
    let mut exits = SecondaryMap::<Loop, Vec<Edge>>::new();
    for (block, id) in cfg.order().iter().filter_map(|&block| Some((block, loops.of(block)?))) {
        exits[id].extend(body.successors(block).filter(|&to| !loops.contains(id, to)).map(|to| (block, to)));
    }
    let (mut chosen, mut waits) = (Vec::new(), SecondaryMap::<Loop, bool>::new());
    for id in loops.outermost_first().rev() {
        let (mut edges, header, outer) = (std::mem::take(&mut exits[id]), loops.header(id), loops.parent(id));
        if let Some(&(_, first)) = edges.first().filter(|_| !waits[id]) {
            let leaves_both =
                outer.is_some_and(|outer| edges.iter().any(|&(_, to)| !loops.contains(outer, to)));
            let latches = cfg.back_edges(header);
            let seems_endless = has_waves
                && !loops.is_innermost(id)
                && edges.iter().all(|&(from, _)| from != header && latches != [from]);
            let scatters = has_waves && {
                let end = destination(body, cfg, first);
                edges.iter().any(|&(_, to)| destination(body, cfg, to) != end)
            };
            if seems_endless && !leaves_both && !scatters {
                // The first target is the default and the second is tested first, so one branch ends the loop.
                edges.splice(1..1, latches.iter().map(|&latch| (latch, header)));
            }
            if leaves_both || seems_endless || scatters {
                if edges.chunk_by(|a, b| a.0 == b.0).count() <= MOST_EXITING_BLOCKS {
                    chosen.push((id, edges));
                }
                waits[id] = true;
            }
        }
        if let Some(outer) = outer {
            waits[outer] |= waits[id];
        }
    }
    chosen
}

/// Where an exit leads, past code of its own that is the same inside the loop as after it.
fn destination(body: &Body, cfg: &Cfg, mut block: Block) -> Block {
    while cfg.predecessors(block).first() == cfg.predecessors(block).last()
        && body[body.terminator(block)].op == Op::Br
        && !body.layout.block_insts(block).any(|inst| is_wave_operation(&body[inst]))
        && let Some(next) = body.successors(block).next()
    {
        block = next;
    }
    block
}

/// Sends `edges` through one new block. `numbers` is scratch space, and is left empty.
fn join(
    cursor: &mut Cursor<'_>,
    edges: &[Edge],
    header: Block,
    numbers: &mut SecondaryMap<Block, Option<u32>>,
) {
    let mut targets = Vec::new();
    for &(_, target) in edges {
        numbers[target].get_or_insert_with(|| {
            targets.push(target);
            targets.len() as u32 - 1
        });
    }
    let (ty, (last, _)) = (if targets.len() == 2 { Type::I1 } else { Type::I32 }, edges[edges.len() - 1]);
    let way = cursor.before_terminator(last).alloca(ty);
    let left = cursor.body.add_block_after(last);
    let number = cursor.at_end(left).load(ty, way);
    jump_table(cursor, number, &targets);
    let (mut setters, mut sources) = (HashMap::new(), HashSet::new());
    for &(source, target) in edges {
        let Entry::Vacant(edge) = setters.entry((source, target)) else { continue };
        let terminator = cursor.body.terminator(source);
        let (data, number) = (cursor.body[terminator], cursor.int(ty, numbers[target].unwrap_or_default()));
        if target == header && data.hints.looping().is_some() {
            let latch = cursor.body.terminator(left);
            cursor.body[latch].hints = Hints::new(None, data.hints.looping());
            cursor.body[terminator].hints = Hints::new(data.hints.branch(), None);
        }
        // Where a block has several of the edges, each needs a block to say which it is.
        let is_shared = !sources.insert(source) || data.op == Op::Switch;
        let setter = *edge.insert(if is_shared { cursor.body.add_block_after(source) } else { left });
        let jump = if is_shared { cursor.at_end(setter).br(left) } else { terminator };
        cursor.before(jump).store(number, way);
    }
    for source in sources {
        let terminator = cursor.body.terminator(source);
        for arg in cursor.body.args_mut(terminator) {
            *arg = arg
                .as_block()
                .and_then(|target| setters.get(&(source, target)))
                .map_or(*arg, |&to| to.into());
        }
    }
    targets.into_iter().for_each(|target| numbers[target] = None);
}
