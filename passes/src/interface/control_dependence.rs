//! Which branches decide whether a block runs.

use std::ops::Range;

use dxil_ir::analysis::Cfg;
use dxil_ir::{Block, Body};

/// The relation can be quadratic in size, though no real shader's takes this many steps for each block.
const STEPS_PER_BLOCK: usize = 256;

/// Pairs of a branch and a block that some ways out of it always reach, and others may not. If there are too
/// many, every branch controls the entry, which controls every block.
pub(super) fn controlling_branches(body: &Body, cfg: &Cfg) -> Vec<(Block, Block)> {
    let (blocks, mut budget) = (cfg.order(), 0..STEPS_PER_BLOCK * cfg.order().len());
    exactly(body, cfg, &mut budget).unwrap_or_else(|| {
        blocks.iter().flat_map(|&block| [(block, blocks[0]), (blocks[0], block)]).collect()
    })
}

fn exactly(body: &Body, cfg: &Cfg, budget: &mut Range<usize>) -> Option<Vec<(Block, Block)>> {
    let (after, mut pairs) = (post_dominators(body, cfg, budget)?, Vec::new());
    for (rank, &branch) in cfg.order().iter().enumerate() {
        for successor in body.successors(branch) {
            let mut next = cfg.rank(successor);
            while next != after[rank]
                && let Some(&block) = cfg.order().get(next)
            {
                budget.next()?;
                pairs.push((branch, block));
                next = after[next];
            }
        }
    }
    Some(pairs)
}

/// By rank, the nearest block that every path from a block to the exit passes. The exit follows the last rank.
fn post_dominators(body: &Body, cfg: &Cfg, budget: &mut Range<usize>) -> Option<Vec<usize>> {
    const UNKNOWN: usize = usize::MAX;
    let exit = cfg.order().len();
    let (mut after, mut depth) = (vec![UNKNOWN; exit + 1], vec![0; exit + 1]);
    let order = walk_from_exits(body, cfg);
    order.iter().zip(1..).for_each(|(&rank, place)| depth[rank] = place);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &rank in &order {
            let known = body
                .successors(cfg.order()[rank])
                .map(|block| cfg.rank(block))
                .filter(|&next| after[next] != UNKNOWN);
            let nearest = known.reduce(|mut a, mut b| {
                while a != b && budget.next().is_some() {
                    let deeper = if depth[a] > depth[b] { &mut a } else { &mut b };
                    *deeper = after[*deeper];
                }
                a
            });
            budget.next()?;
            let nearest = nearest.unwrap_or(exit);
            changed |= std::mem::replace(&mut after[rank], nearest) != nearest;
        }
    }
    Some(after)
}

/// The ranks of the blocks that reach an exit, each after one of its successors.
fn walk_from_exits(body: &Body, cfg: &Cfg) -> Vec<usize> {
    let mut is_seen: Vec<bool> =
        cfg.order().iter().map(|&block| body.successors(block).next().is_none()).collect();
    let mut order: Vec<usize> = (0..is_seen.len()).filter(|&rank| is_seen[rank]).collect();
    let mut done = 0;
    while let Some(&rank) = order.get(done) {
        let predecessors = cfg.predecessors(cfg.order()[rank]).iter().map(|&block| cfg.rank(block));
        order.extend(predecessors.filter(|&rank| !std::mem::replace(&mut is_seen[rank], true)));
        done += 1;
    }
    order
}
