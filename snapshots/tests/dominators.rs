//! The dominator tree against the definition, on random graphs that are deep enough for its leaps.

use std::collections::HashSet;

use dxil::ir::analysis::{Cfg, Dominators};
use dxil::ir::{Block, Body};

const BLOCKS: usize = 150;

/// A chain in which each block also branches ahead, or now and then back.
fn graph(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut block = |index: usize| {
        let other = match random.u8(..40) {
            0 if seed % 2 == 1 => random.usize(1..=index.max(1)),
            1 => random.usize(index + 1..=BLOCKS),
            _ => BLOCKS.min(index + random.usize(1..3)),
        };
        format!("b{index}:\n  br i1 %c, label %b{}, label %b{other}\n", index + 1)
    };
    let blocks: String = (0..BLOCKS).map(&mut block).collect();
    format!("define void @f(i1 %c) {{\n{blocks}b{BLOCKS}:\n  ret void\n}}\n")
}

fn reached_without(body: &Body, entry: Block, removed: Block) -> HashSet<Block> {
    let (mut reached, mut pending) = (HashSet::new(), vec![entry]);
    while let Some(block) = pending.pop() {
        if block != removed && reached.insert(block) {
            pending.extend(body.successors(block));
        }
    }
    reached
}

#[test]
fn a_block_dominates_what_cannot_be_reached_without_it() {
    for seed in 0..20 {
        let module = dxil::parser::parse(&graph(seed), &Default::default()).unwrap();
        let (_, body) = module.bodies().next().unwrap();
        let cfg = Cfg::new(body);
        let dominators = Dominators::new(&cfg);
        for &removed in cfg.order() {
            let reached = reached_without(body, cfg.order()[0], removed);
            for &block in cfg.order() {
                assert_eq!(dominators.dominates(removed, block), !reached.contains(&block), "seed {seed}");
            }
        }
    }
}
