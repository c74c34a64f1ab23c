//! `dxil-structure`: gives loops and switches the shapes that DXC's have.
//!
//! Drivers and translators rebuild structured code from the graph, and are tested on DXC's output. Afterwards a
//! loop has one way round, so that lanes which `continue` wait for the others, and a switch leads only to blocks
//! of its own. A switch that jumps out of its loop or into other code, whose cases run into each other or past its end, or that
//! is on more than 32 bits, becomes a chain of comparisons.
//!
//! ```llvm
//! loop:                                                            loop:
//!   switch i32 %i, label %body [i32 4, label %after.loop]            %0 = icmp eq i32 %i, 4
//!                                                                    br i1 %0, label %after.loop, label %body
//! ```

use cranelift_entity::{EntityRef, SecondaryMap};
use dxil_ir::analysis::{Cfg, Dominators};
use dxil_ir::{BinOp, Block, Body, Cursor, Hints, IntPredicate, Module, Op, Result, Value, Values};

use crate::Context;
use crate::analysis::Loops;
use crate::rewrite::{funnel, reachable_cfg, width};

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(|cursor| {
        if cursor.body.layout.blocks().nth(1).is_some() {
            // A merged latch can be the end of a switch.
            merge_latches(cursor);
            split_stray_switches(cursor);
        }
        Ok(())
    })
}

fn split_stray_switches(cursor: &mut Cursor<'_>) {
    let is_switch = |&block: &Block| cursor.body[cursor.body.terminator(block)].op == Op::Switch;
    let switches: Vec<Block> = cursor.body.layout.blocks().filter(is_switch).collect();
    if switches.is_empty() {
        return;
    }
    let cfg = reachable_cfg(cursor.body);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let regions = regions(cursor.body, &cfg, &dominators, &loops);
    let (mut positions, mut moves) = (SecondaryMap::new(), Vec::new());
    for block in switches.into_iter().filter(|&block| cfg.is_reachable(block)) {
        let is_own = |target| {
            dominators.parent(target) == Some(block)
                && loops.of(block).is_none_or(|id| loops.contains(id, target))
        };
        let is_wide = width(cursor, cursor.ty(cursor.body.arg(cursor.body.terminator(block), 0))) > 32;
        let is_tangled = {
            let cases = cursor.body.successors(block).map(|case| regions[case]).filter(|case| !case.is_join);
            let mut escapes = cases.map(|case| case.reach).filter(|&reach| reach < cfg.rank(block));
            // A switch with no end of its own may share that of the code around it.
            match (regions[block].joins, escapes.next()) {
                (0 | 1, None) => false,
                (0, Some(first)) => escapes.any(|reach| reach != first) || ends_apart(cursor.body, block),
                _ => true,
            }
        };
        if is_wide
            || is_tangled
            || loops.headed_by(block).is_some()
            || !cursor.body.successors(block).all(is_own)
        {
            compare_in_turn(cursor, block, &mut positions, &mut moves);
        }
    }
    move_edges(cursor, moves);
}

/// Whether the switch that ends `block`, which has no end of its own, is small and has a case that branches on.
/// The block that `unify-loop-exits` puts after a loop is often such a one.
fn ends_apart(body: &Body, block: Block) -> bool {
    const FEW_CASES: usize = 4;
    body.successors(block).nth(FEW_CASES).is_none()
        && body.successors(block).any(|case| body.successors(case).nth(1).is_some())
}

/// A block and those that it dominates.
#[derive(Clone, Copy)]
struct Region {
    /// Whether paths meet at the block.
    is_join: bool,
    /// How many of its children they meet at. A switch has one, its end, unless cases run into each other.
    joins: u32,
    /// How far up its edges go: the least rank of a target's parent, or of the header of a loop that they leave.
    reach: usize,
}

fn regions(
    body: &Body,
    cfg: &Cfg,
    dominators: &Dominators<'_>,
    loops: &Loops,
) -> SecondaryMap<Block, Region> {
    let mut regions = SecondaryMap::with_default(Region { is_join: false, joins: 0, reach: usize::MAX });
    for &block in cfg.order().iter().rev() {
        let Some(parent) = dominators.parent(block) else { continue };
        let is_join =
            cfg.predecessors(block).iter().any(|&from| from != parent && cfg.rank(from) < cfg.rank(block));
        let mut reach = regions[block].reach;
        for target in body.successors(block) {
            let left = loops.of(block).filter(|&id| !loops.contains(id, target)).map(|id| loops.header(id));
            reach = left
                .into_iter()
                .chain(dominators.parent(target))
                .map(|above| cfg.rank(above))
                .fold(reach, usize::min);
        }
        regions[block] = Region { is_join, reach, ..regions[block] };
        regions[parent].joins += u32::from(is_join);
        regions[parent].reach = regions[parent].reach.min(reach);
    }
    regions
}

/// Replaces the switch that ends `block` with one test for each target. `positions` is scratch space, and is left empty.
fn compare_in_turn(
    cursor: &mut Cursor<'_>,
    block: Block,
    positions: &mut SecondaryMap<Block, Option<usize>>,
    moves: &mut Vec<Move>,
) {
    let switch = cursor.body.terminator(block);
    let (args, hints) = (cursor.body.args(switch), cursor.body[switch].hints);
    let mut tests: Vec<(Value, Block)> = Vec::new();
    for case in args[2..].chunks_exact(2).filter(|case| case[1] != args[1]) {
        let is_case = cursor.before(switch).icmp(IntPredicate::Eq, args[0], case[0]);
        let Some(target) = case[1].as_block() else { continue };
        let position = *positions[target].get_or_insert(tests.len());
        match tests.get_mut(position) {
            Some((earlier, _)) => *earlier = cursor.binary(BinOp::Or, *earlier, is_case),
            None => tests.push((is_case, target)),
        }
    }
    cursor.body.layout.remove_inst(switch);
    let Some(default) = args[1].as_block() else { return };
    let (mut source, count) = (block, tests.len());
    for (index, (test, target)) in tests.into_iter().enumerate() {
        positions[target] = None;
        let is_last = index + 1 == count;
        let next = if is_last { default } else { cursor.body.add_block_after(source) };
        let branch = cursor.at_end(source).cond_br(test, target, next);
        cursor.body[branch].hints = Hints::new(hints.branch(), None);
        moves.push(Move { target, old: block, new: source });
        source = if is_last { source } else { next };
    }
    if count == 0 {
        cursor.at_end(block).br(default);
    }
    moves.push(Move { target: default, old: block, new: source });
}

/// The edges from `old` to `target` have become one edge from `new`.
struct Move {
    target: Block,
    old: Block,
    new: Block,
}

/// Tells the phis, rewriting each once.
fn move_edges(cursor: &mut Cursor<'_>, mut moves: Vec<Move>) {
    dxil_ir::sort_by_pair(&mut moves, |edge| (edge.target.index() as i64, edge.old.index() as i64));
    for moves in moves.chunk_by(|a, b| a.target == b.target) {
        for phi in cursor.body.phis(moves[0].target) {
            let mut is_moved = vec![false; moves.len()];
            let edges = cursor.body.incoming(phi).filter_map(|(value, source)| {
                match moves.binary_search_by_key(&source.index(), |edge| edge.old.index()) {
                    Ok(at) => {
                        (!std::mem::replace(&mut is_moved[at], true)).then_some([value, moves[at].new.into()])
                    }
                    Err(_) => Some([value, source.into()]),
                }
            });
            let args: Values = edges.flatten().collect();
            cursor.body.set_args(phi, &args);
        }
    }
}

fn merge_latches(cursor: &mut Cursor<'_>) {
    let cfg = reachable_cfg(cursor.body);
    for &header in cfg.order().iter().filter(|&&header| cfg.back_edges(header).len() > 1) {
        funnel(cursor, cfg.back_edges(header), header);
    }
}
