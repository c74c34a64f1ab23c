//! Dominance, by the iterative method of Cooper, Harvey and Kennedy.

use smallvec::smallvec;

use super::Cfg;
use super::cfg::PerBlock;
use crate::Block;

const UNKNOWN: u32 = u32::MAX;
/// With fewer blocks, climbing parent by parent is as quick.
const BLOCKS_TO_LEAP: usize = 64;

#[derive(Clone, Copy, Debug)]
struct Node {
    parent: u32,
    /// The node's place in a preorder walk, where its subtree is the next `size` places.
    start: u32,
    size: u32,
}

/// What a [`Cfg`] keeps once its dominators have been asked for.
#[derive(Clone, Debug)]
pub(super) struct Tree {
    by_rank: PerBlock<Node>,
    preorder: PerBlock<Block>,
    irreducible_edge: Option<(Block, Block)>,
}

impl Tree {
    fn new(cfg: &Cfg) -> Self {
        let mut by_rank: PerBlock<Node> =
            smallvec![Node { parent: UNKNOWN, start: 0, size: 1 }; cfg.order().len()];
        if let Some(entry) = by_rank.first_mut() {
            entry.parent = 0;
        }
        // The first round ignores back edges. That is exact unless a cycle has two ways in, and later rounds
        // would climb the whole nest for each loop in it.
        refine(cfg, &mut by_rank, cfg.order().len() >= BLOCKS_TO_LEAP);
        number(&mut by_rank);
        let mut irreducible_edge = stray_back_edge(cfg, &by_rank);
        if irreducible_edge.is_some() {
            while refine(cfg, &mut by_rank, false) {}
            number(&mut by_rank);
            irreducible_edge = stray_back_edge(cfg, &by_rank);
        }
        let mut preorder = PerBlock::from_slice(cfg.order());
        for (node, &block) in by_rank.iter().zip(cfg.order()) {
            preorder[node.start as usize] = block;
        }
        Self { by_rank, preorder, irreducible_edge }
    }
}

/// The dominator tree of the reachable blocks.
#[derive(Clone, Debug)]
pub struct Dominators<'a> {
    cfg: &'a Cfg,
    tree: &'a Tree,
}

impl<'a> Dominators<'a> {
    /// The tree of `cfg`. It is worked out once for each graph.
    pub fn new(cfg: &'a Cfg) -> Self {
        Self { cfg, tree: cfg.dominators.get_or_init(|| Tree::new(cfg)) }
    }

    /// The closest block that strictly dominates the reachable `block`.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        let rank = self.cfg.rank(block);
        (rank != 0).then(|| self.cfg.order()[self.tree.by_rank[rank].parent as usize])
    }

    /// Whether every path to `block` passes through `dominator`. Both must be reachable.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let by_rank = &self.tree.by_rank;
        by_rank[self.cfg.rank(dominator)].covers(by_rank[self.cfg.rank(block)])
    }

    /// The reachable blocks, each directly followed by those that it dominates.
    pub fn preorder(&self) -> &'a [Block] {
        &self.tree.preorder
    }

    /// An edge that closes a cycle with more than one way in, as `(source, target)`.
    pub fn irreducible_edge(&self) -> Option<(Block, Block)> {
        self.tree.irreducible_edge
    }
}

impl Node {
    #[inline]
    fn covers(self, inner: Self) -> bool {
        inner.start.wrapping_sub(self.start) < self.size
    }
}

fn stray_back_edge(cfg: &Cfg, by_rank: &[Node]) -> Option<(Block, Block)> {
    cfg.order().iter().zip(by_rank).take_while(|_| cfg.has_cycle()).find_map(|(&target, node)| {
        let stray = cfg.back_edges(target).iter().find(|&&source| !node.covers(by_rank[cfg.rank(source)]));
        stray.map(|&source| (source, target))
    })
}

/// Gives each node its place in a preorder walk.
fn number(nodes: &mut [Node]) {
    nodes.iter_mut().for_each(|node| node.size = 1);
    for rank in (1..nodes.len()).rev() {
        let Node { parent, size, .. } = nodes[rank];
        nodes[parent as usize].size += size;
    }
    let mut next_start: PerBlock<u32> = smallvec![1; nodes.len()];
    for rank in 1..nodes.len() {
        let node = &mut nodes[rank];
        node.start = next_start[node.parent as usize];
        next_start[node.parent as usize] += node.size;
        next_start[rank] = node.start + 1;
    }
}

/// An ancestor `length` levels up. The lengths are skew-binary, so any climb takes a logarithmic number of leaps.
#[derive(Clone, Copy)]
struct Leap {
    to: u32,
    length: u32,
}

/// One round over all blocks. Returns whether it changed the tree. Only the first `may_leap`, since later ones
/// move subtrees.
fn refine(cfg: &Cfg, nodes: &mut [Node], may_leap: bool) -> bool {
    let mut changed = false;
    let mut leaps = Vec::from_iter(may_leap.then_some(Leap { to: 0, length: 0 }));
    for (rank, &block) in cfg.order().iter().enumerate().skip(1) {
        // Latest source first: the meeting point then only climbs, which keeps wide joins linear.
        let sources = cfg.predecessors(block).iter().rev().map(|&source| cfg.rank(source) as u32);
        let parent =
            sources.filter(|&source| nodes[source as usize].parent != UNKNOWN).reduce(|mut a, mut b| {
                while a != b {
                    let (later, earlier) = (a.max(b) as usize, a.min(b));
                    let leap = leaps.get(later).filter(|leap| leap.to >= earlier);
                    (a, b) = (leap.map_or(nodes[later].parent, |leap| leap.to), earlier);
                }
                a
            });
        let parent = parent.unwrap_or(UNKNOWN);
        changed |= std::mem::replace(&mut nodes[rank].parent, parent) != parent;
        if let Some(&first) = leaps.get(parent as usize) {
            let second = leaps[first.to as usize];
            leaps.push(match first.length == second.length {
                true => Leap { to: second.to, length: 2 * first.length + 1 },
                false => Leap { to: parent, length: 1 },
            });
        }
    }
    changed
}
