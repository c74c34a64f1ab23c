//! A switch that jumps out of its loop or into other code, whose cases run into each other or past its end, or
//! that is on more than 32 bits, becomes a chain of comparisons.

use cranelift_entity::SecondaryMap;
use dxil_ir::analysis::{Cfg, Dominators};
use dxil_ir::{BinOp, Block, Body, Cursor, Hints, IntPredicate, Op, Value};

use super::is_join;
use crate::analysis::Loops;
use crate::rewrite::{Move, move_edges, reachable_cfg, width};

pub(super) fn split_strays(cursor: &mut Cursor<'_>) {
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
            let cases = cursor.body.successors(block).filter(|&case| !is_join(&cfg, case));
            let exits = cases.flat_map(|case| regions[case].exits).flatten();
            let mut escapes = exits.filter(|exit| exit.reach < cfg.rank(block)).map(|exit| exit.target);
            // A switch with no end of its own may share that of the code around it.
            match (regions[block].joins, escapes.next()) {
                (0 | 1, None) => false,
                (0, Some(end)) => escapes.any(|target| target != end),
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
    move_edges(cursor.body, moves);
}

/// A block and those that it dominates.
#[derive(Clone, Copy, Default)]
struct Region {
    /// How many of its children paths meet at. A switch has one, its end, unless cases run into each other.
    joins: u32,
    /// Its edges to the two targets that are furthest out. Any other is inside each region that these are inside.
    exits: [Option<Exit>; 2],
}

#[derive(Clone, Copy)]
struct Exit {
    target: Block,
    /// How far up it goes: the rank of its target's parent, or of the header of a loop that it leaves.
    reach: usize,
}

impl Region {
    fn add(&mut self, mut exit: Exit) {
        for slot in &mut self.exits {
            let Some(known) = slot else { return *slot = Some(exit) };
            if exit.reach <= known.reach {
                std::mem::swap(known, &mut exit);
            }
            if exit.target == known.target {
                return;
            }
        }
    }
}

fn regions(
    body: &Body,
    cfg: &Cfg,
    dominators: &Dominators<'_>,
    loops: &Loops,
) -> SecondaryMap<Block, Region> {
    let mut regions = SecondaryMap::<Block, Region>::new();
    for &block in cfg.order().iter().rev() {
        let Some(parent) = dominators.parent(block) else { continue };
        for target in body.successors(block) {
            let left = loops.of(block).filter(|&id| !loops.contains(id, target)).map(|id| loops.header(id));
            let above = left.into_iter().chain(dominators.parent(target));
            regions[block].add(Exit { target, reach: above.map(|above| cfg.rank(above)).min().unwrap_or(0) });
        }
        regions[parent].joins += u32::from(is_join(cfg, block));
        regions[block].exits.into_iter().flatten().for_each(|exit| regions[parent].add(exit));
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
