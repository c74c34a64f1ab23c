//! `loop-unroll`: replaces a loop that runs a known number of times with copies of its body.
//!
//! `[unroll]` is honoured up to [`limits::UNROLLED_INSTRUCTIONS`], and `[loop]` always. Without a hint, a loop
//! is unrolled when that makes it no larger, gets a small local array out of memory, or makes the offset of a
//! texture read the constant that it must be. A loop that stays
//! keeps its hint. The copies are cleaned only where that can give another loop its count.
//!
//! ```llvm
//! loop:                                                   store i32 0, ptr %p
//!   %i = phi i32 [0, %entry], [%next, %loop]              store i32 1, ptr %p
//!   store i32 %i, ptr %p
//!   %next = add i32 %i, 1
//!   %more = icmp ult i32 %next, 2
//!   br i1 %more, label %loop, label %done
//! ```

mod copies;
mod offsets;
mod trips;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use dxil_ir::analysis::{Cfg, Dominators};
use dxil_ir::{Block, Body, Cursor, Inst, Kinds, LoopHint, Module, Op, Result, limits, sort_by_pair};

use super::{early_cse, simplify_cfg};
use crate::Context;
use crate::analysis::{Address, Loop, Loops, accessed};
use crate::memory::sroa;
use crate::rewrite::{funnel, is_break_edge, keep_in_loops, reachable_cfg, spill, sweep, trim_phis};

/// Each round unrolls one level of a nest, whose inner counts may depend on the outer counter.
const ROUNDS: usize = 12;
/// The most iterations of a loop without a hint.
const UNASKED_TRIPS: usize = 32;
/// The instructions that a local array is worth.
const ARRAY_BUDGET: usize = 320;
/// The instructions of a loop that only count: phi, step, comparison and two branches.
const OVERHEAD: usize = 5;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(|cursor| {
        let mut budget = limits::UNROLLED_INSTRUCTIONS;
        for _ in 0..ROUNDS {
            if !round(cursor, &mut budget)? {
                break;
            }
        }
        Ok(())
    })
}

/// A loop that is ready to be unrolled.
struct Rolled {
    entry: Block,
    latch: Block,
    /// In reverse postorder, so the header is first.
    blocks: Vec<Block>,
    /// The most times that the header runs.
    trips: usize,
    /// The block with the one edge that leaves, if there is only one. It then leaves in the last trip alone.
    sole_exit: Option<Block>,
}

/// Returns whether anything changed.
fn round(cursor: &mut Cursor<'_>, budget: &mut usize) -> Result<bool> {
    if !cursor.body.may_have(Kinds::BRANCH) {
        return Ok(false);
    }
    let cfg = reachable_cfg(cursor.body);
    if !cfg.has_cycle() {
        return Ok(false);
    }
    // A block whose wave operation belongs to an iteration must be copied with it.
    if keep_in_loops(cursor) {
        return Ok(true);
    }
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let mut planner = Planner {
        cfg: &cfg,
        dominators: &dominators,
        loops: &loops,
        owners: SecondaryMap::new(),
        funnels: vec![],
        varies_offset: offsets::loops_that_vary_one(cursor, &loops),
    };
    let allowed = *budget;
    let chosen: Vec<Rolled> =
        loops.outermost_first().filter_map(|id| planner.plan(cursor, id, budget)).collect();
    if chosen.is_empty() {
        for (sources, header) in &planner.funnels {
            funnel(cursor, sources, *header);
        }
        return Ok(!planner.funnels.is_empty());
    }

    // What a loop with several exits gives depends on which is taken.
    let mut owners = planner.owners;
    let (simple, forked): (Vec<_>, Vec<_>) = chosen.iter().partition(|rolled| rolled.sole_exit.is_some());
    simple.iter().flat_map(|rolled| &rolled.blocks).for_each(|&block| owners[block] = None.into());
    let leaves = |body: &Body, value, used_in| {
        body.layout
            .block_of(value)
            .is_some_and(|home| owners[home].is_some() && owners[home] != owners[used_in])
    };
    let spilled = if forked.is_empty() { Vec::new() } else { spill(cursor, leaves) };
    cursor.body.reserve(allowed - *budget);
    let mut copier = copies::Copier::new(&cfg, cursor.body);
    chosen.iter().for_each(|rolled| copier.unroll(cursor, rolled));
    let cfg = reachable_cfg(cursor.body);
    trim_phis(cursor.body, &cfg);
    if !spilled.is_empty() {
        sroa::restore_ssa(cursor, &spilled)?;
    }
    // Folding can give a count to a loop that was around or inside these, or that asks. Later passes clean anyway.
    let asks = |&block: &Block| {
        cursor.body[cursor.body.terminator(block)].hints.looping().is_some_and(|hint| hint != LoopHint::Keep)
    };
    let is_nested = |rolled: &Rolled| {
        loops.of(rolled.blocks[0]).is_some_and(|id| loops.parent(id).is_some() || !loops.is_innermost(id))
    };
    let may_go_on = cfg.has_cycle() && (chosen.iter().any(is_nested) || cfg.order().iter().any(asks));
    if may_go_on {
        early_cse::eliminate(cursor);
        sweep(cursor);
        simplify_cfg::simplify(cursor);
    }
    Ok(may_go_on)
}

struct Planner<'a> {
    cfg: &'a Cfg,
    dominators: &'a Dominators<'a>,
    loops: &'a Loops,
    /// The chosen loop that each block is in.
    owners: SecondaryMap<Block, PackedOption<Loop>>,
    /// Edges to merge, so that a loop which asks to be unrolled has one way in and one way round.
    funnels: Vec<(Vec<Block>, Block)>,
    varies_offset: SecondaryMap<Loop, bool>,
}

impl Planner<'_> {
    fn plan(&mut self, cursor: &mut Cursor<'_>, id: Loop, budget: &mut usize) -> Option<Rolled> {
        let header = Some(self.loops.header(id)).filter(|&header| self.owners[header].is_none())?;
        let sources =
            self.cfg.predecessors(header).iter().filter(|&&source| !is_break_edge(cursor, source, header));
        let (latches, entries): (Vec<Block>, Vec<Block>) =
            sources.partition(|&&source| self.loops.contains(id, source));
        let hint =
            latches.iter().find_map(|&latch| cursor.body[cursor.body.terminator(latch)].hints.looping());
        let hint = hint.or(self.varies_offset[id].then_some(LoopHint::Unroll));
        if hint == Some(LoopHint::Keep) || hint.is_none() && !self.loops.is_innermost(id) {
            return None;
        }
        let is_preheader = |block| cursor.body[cursor.body.terminator(block)].op == Op::Br;
        let (entry, latch) = match (&*entries, &*latches) {
            (&[entry], &[latch]) if is_preheader(entry) => (entry, latch),
            _ => {
                self.funnels
                    .extend(hint.map(|_| (if latches.len() > 1 { latches } else { entries }, header)));
                return None;
            }
        };
        // A loop that tests first runs its header once more than its body.
        let extra = usize::from(cursor.body[cursor.body.terminator(latch)].op != Op::CondBr);
        let most_trips = match hint {
            Some(LoopHint::UnrollBy(count)) => count as usize + 1,
            Some(_) => *budget / OVERHEAD,
            None => UNASKED_TRIPS.min(paying_iterations(cursor, &self.blocks_of(id)) + extra),
        };
        let trips = trips::count(cursor, self.dominators, self.loops, id, [entry, latch], most_trips)?;
        let blocks = self.blocks_of(id);
        *budget = budget.checked_sub(insts_of(cursor, &blocks).count() * trips)?;
        blocks.iter().for_each(|&block| self.owners[block] = id.into());
        let sole_exit = self.sole_exit(cursor, id, &blocks);
        Some(Rolled { entry, latch, blocks, trips, sole_exit })
    }

    fn sole_exit(&self, cursor: &Cursor<'_>, id: Loop, blocks: &[Block]) -> Option<Block> {
        let edges =
            blocks.iter().flat_map(|&block| cursor.body.successors(block).map(move |target| (block, target)));
        let mut exits = edges.filter(|&(_, target)| !self.loops.contains(id, target));
        exits.next().filter(|_| exits.next().is_none()).map(|(source, _)| source)
    }

    fn blocks_of(&self, id: Loop) -> Vec<Block> {
        let header = self.loops.header(id);
        let (mut blocks, mut next) = (vec![header], 0);
        let mut found = hashbrown::HashSet::<Block>::from([header]);
        while let Some(&block) = blocks.get(next) {
            let sources = self.cfg.predecessors(block).iter().copied();
            blocks.extend(sources.filter(|&source| self.loops.contains(id, source) && found.insert(source)));
            next += 1;
        }
        sort_by_pair(&mut blocks, |&block| (self.cfg.rank(block) as i64, 0));
        blocks
    }
}

fn insts_of(cursor: &Cursor<'_>, blocks: &[Block]) -> impl Iterator<Item = Inst> {
    blocks.iter().flat_map(|&block| cursor.body.layout.block_insts(block))
}

/// The most iterations for which it pays to unroll a loop that has not asked.
fn paying_iterations(cursor: &Cursor<'_>, blocks: &[Block]) -> usize {
    let size = insts_of(cursor, blocks).count();
    let indexes_local = |inst| {
        let address = accessed(cursor, inst).map(|(pointer, _)| Address::of(cursor, pointer));
        address.is_some_and(|at| {
            at.offset.known().is_none() && matches!(cursor.def(at.root), Some((_, Op::Alloca(..))))
        })
    };
    let frees_array = cursor.body.may_have(Kinds::VARIABLE) && insts_of(cursor, blocks).any(indexes_local);
    (size + OVERHEAD).max(if frees_array { ARRAY_BUDGET } else { 0 }) / size.saturating_sub(OVERHEAD).max(1)
}
