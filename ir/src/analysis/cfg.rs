//! The reachable blocks of a function, their order and their predecessors.

use std::sync::OnceLock;

use cranelift_entity::EntityRef;
use smallvec::{SmallVec, smallvec};

use super::dominators::Tree;
use crate::{Block, Body};

const UNREACHED: u32 = u32::MAX;

/// A table by block. Most functions have one block, and theirs needs no allocation.
pub(super) type PerBlock<T> = SmallVec<[T; 1]>;

#[derive(Clone, Copy, Debug)]
struct Node {
    rank: u32,
    /// Its part of [`Cfg::sources`], and where in that the back edges start.
    start: u32,
    back: u32,
    end: u32,
}

/// The control-flow graph. It describes the body as it was when the graph was made.
#[derive(Clone, Debug)]
pub struct Cfg {
    order: PerBlock<Block>,
    nodes: PerBlock<Node>,
    sources: Vec<Block>,
    /// Each edge as `(source, target)`, by the rank of its source.
    edges: Vec<(Block, Block)>,
    has_cycle: bool,
    pub(super) dominators: OnceLock<Tree>,
}

impl Cfg {
    /// The graph of `body`. [`Body::cfg`] keeps one between passes.
    pub fn new(body: &Body) -> Self {
        let mut nodes =
            smallvec![Node { rank: UNREACHED, start: 0, back: 0, end: 0 }; body.layout.block_id_count()];
        let order = reverse_postorder(body, &mut nodes);
        let (by_block, mut count) = (&mut nodes[..], 0);
        for (&block, rank) in order.iter().zip(0..) {
            let node = &mut by_block[block.index()];
            let start = count;
            count += node.end;
            *node = Node { rank, start, back: start, end: start };
        }
        let (mut sources, mut edges) =
            (vec![Block::new(0); count as usize], Vec::with_capacity(count as usize));
        let mut has_cycle = false;
        for (&source, rank) in order.iter().zip(0..) {
            for target in body.successors(source) {
                let node = &mut by_block[target.index()];
                sources[node.end as usize] = source;
                node.end += 1;
                node.back += u32::from(rank < node.rank);
                has_cycle |= rank >= node.rank;
                edges.push((source, target));
            }
        }
        Self { order, nodes, sources, edges, has_cycle, dominators: OnceLock::new() }
    }

    /// Whether it is still the graph of `body`.
    pub(crate) fn describes(&self, body: &Body) -> bool {
        let mut edges = self.edges.iter();
        let has_same_edges =
            |&source: &Block| body.successors(source).all(|target| edges.next() == Some(&(source, target)));
        self.nodes.len() == body.layout.block_id_count()
            && self.order.first().copied() == body.layout.entry()
            && self.order.iter().all(has_same_edges)
            && edges.next().is_none()
    }

    /// The reachable blocks in reverse postorder: each after its predecessors, back edges aside.
    #[inline]
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// The position of a reachable `block` in [`order`](Self::order).
    #[inline]
    pub fn rank(&self, block: Block) -> usize {
        self.nodes[block.index()].rank as usize
    }

    /// Whether the entry reaches `block`.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes.get(block.index()).is_some_and(|node| node.rank != UNREACHED)
    }

    /// The reachable source of each edge into `block`, by rank.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        let node = self.nodes[block.index()];
        &self.sources[node.start as usize..node.end as usize]
    }

    /// The source of each edge into `block` that goes against the order, and so closes a cycle.
    #[inline]
    pub fn back_edges(&self, block: Block) -> &[Block] {
        let node = self.nodes[block.index()];
        &self.sources[node.back as usize..node.end as usize]
    }

    /// The number of block ids in use, to size a side table.
    pub fn block_id_count(&self) -> usize {
        self.nodes.len()
    }

    /// Whether there is a cycle.
    pub fn has_cycle(&self) -> bool {
        self.has_cycle
    }
}

/// Also leaves in the `end` of each node how many edges lead to it.
fn reverse_postorder(body: &Body, nodes: &mut PerBlock<Node>) -> PerBlock<Block> {
    let nodes = &mut nodes[..];
    let (mut order, mut stack) =
        (PerBlock::with_capacity(nodes.len()), Vec::with_capacity(nodes.len().saturating_sub(1)));
    let Some(entry) = body.layout.entry() else { return order };
    nodes[entry.index()].rank = 0;
    let mut current = Some((entry, body.successors(entry)));
    while let Some((block, mut targets)) = current {
        // Last target first, so that the reversed order lists targets as the source does.
        let new = targets.rfind(|target| {
            let node = &mut nodes[target.index()];
            node.end += 1;
            std::mem::replace(&mut node.rank, 0) == UNREACHED
        });
        match new {
            Some(_) => stack.push((block, targets)),
            None => order.push(block),
        }
        current = new.map(|target| (target, body.successors(target))).or_else(|| stack.pop());
    }
    order.reverse();
    order
}
