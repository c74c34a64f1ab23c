//! Dominance, by the iterative method of Cooper, Harvey and Kennedy.

use smallvec::{SmallVec, smallvec};

use super::Cfg;
use crate::Block;

const UNKNOWN: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Node {
    parent: u32,
    /// The node's place in a preorder walk, where its subtree is the next `size` places.
    start: u32,
    size: u32,
}

/// The dominator tree of the reachable blocks.
#[derive(Clone, Debug)]
pub struct Dominators<'a> {
    cfg: &'a Cfg,
    by_rank: SmallVec<[Node; 8]>,
}

impl<'a> Dominators<'a> {
    /// The tree of `cfg`.
    pub fn new(cfg: &'a Cfg) -> Self {
        let mut nodes: SmallVec<[Node; 8]> =
            smallvec![Node { parent: UNKNOWN, start: 0, size: 1 }; cfg.order().len()];
        if let Some(entry) = nodes.first_mut() {
            entry.parent = 0;
        }
        // The first round ignores back edges. That is exact unless a cycle has two ways in, and later rounds
        // would climb the whole nest for each loop in it.
        refine(cfg, &mut nodes);
        let mut tree = Self { cfg, by_rank: nodes };
        tree.number();
        if tree.irreducible_edge().is_some() {
            while refine(cfg, &mut tree.by_rank) {}
            tree.number();
        }
        tree
    }

    /// Gives each node its place in a preorder walk.
    fn number(&mut self) {
        let nodes = &mut self.by_rank[..];
        nodes.iter_mut().for_each(|node| node.size = 1);
        for rank in (1..nodes.len()).rev() {
            let Node { parent, size, .. } = nodes[rank];
            nodes[parent as usize].size += size;
        }
        let mut next_start: SmallVec<[u32; 8]> = smallvec![1; nodes.len()];
        for rank in 1..nodes.len() {
            let node = &mut nodes[rank];
            node.start = next_start[node.parent as usize];
            next_start[node.parent as usize] += node.size;
            next_start[rank] = node.start + 1;
        }
    }

    /// The closest block that strictly dominates the reachable `block`.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        let rank = self.cfg.rank(block);
        (rank != 0).then(|| self.cfg.order()[self.by_rank[rank].parent as usize])
    }

    /// Whether every path to `block` passes through `dominator`. Both must be reachable.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let (outer, inner) = (self.by_rank[self.cfg.rank(dominator)], self.by_rank[self.cfg.rank(block)]);
        inner.start.wrapping_sub(outer.start) < outer.size
    }

    /// The reachable blocks, each directly followed by those that it dominates.
    pub fn preorder(&self) -> SmallVec<[Block; 8]> {
        let mut blocks = SmallVec::from_slice(self.cfg.order());
        for (node, &block) in self.by_rank.iter().zip(self.cfg.order()) {
            blocks[node.start as usize] = block;
        }
        blocks
    }

    /// An edge that closes a cycle with more than one way in, as `(source, target)`.
    pub fn irreducible_edge(&self) -> Option<(Block, Block)> {
        self.cfg.order().iter().find_map(|&target| {
            let stray = self.cfg.back_edges(target).iter().find(|&&source| !self.dominates(target, source));
            stray.map(|&source| (source, target))
        })
    }
}

/// One round over all blocks. Returns whether it changed the tree.
fn refine(cfg: &Cfg, nodes: &mut [Node]) -> bool {
    let mut changed = false;
    for (rank, &block) in cfg.order().iter().enumerate().skip(1) {
        // Latest source first: the meeting point then only climbs, which keeps wide joins linear.
        let sources = cfg.predecessors(block).iter().rev().map(|&source| cfg.rank(source) as u32);
        let parent =
            sources.filter(|&source| nodes[source as usize].parent != UNKNOWN).reduce(|mut a, mut b| {
                while a != b {
                    let later = if a > b { &mut a } else { &mut b };
                    *later = nodes[*later as usize].parent;
                }
                a
            });
        let parent = parent.unwrap_or(UNKNOWN);
        changed |= std::mem::replace(&mut nodes[rank].parent, parent) != parent;
    }
    changed
}
