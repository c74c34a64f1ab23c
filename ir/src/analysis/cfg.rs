//! The reachable blocks of a function, their order and their predecessors.

use cranelift_entity::EntityRef;
use smallvec::{SmallVec, smallvec};

use crate::{Block, Body};

const UNREACHED: u32 = u32::MAX;

/// The control-flow graph. It describes the body as it was when the graph was made.
#[derive(Clone, Debug)]
pub struct Cfg {
    order: SmallVec<[Block; 8]>,
    rank: SmallVec<[u32; 8]>,
    source_ends: SmallVec<[u32; 8]>,
    sources: SmallVec<[Block; 8]>,
}

impl Cfg {
    /// The graph of `body`.
    pub fn new(body: &Body) -> Self {
        let count = body.layout.block_id_count();
        let mut rank: SmallVec<[u32; 8]> = smallvec![UNREACHED; count];
        let mut source_ends: SmallVec<[u32; 8]> = smallvec![0; count + 1];
        let mut order = SmallVec::<[Block; 8]>::new();
        let mut stack = SmallVec::<[_; 8]>::new();
        if let Some(entry) = body.layout.entry() {
            rank[entry.index()] = 0;
            stack.push((entry, body.successors(entry)));
        }
        while let Some((block, targets)) = stack.last_mut() {
            // Last target first, so that the reversed order lists targets as the source does.
            let Some(target) = targets.next_back() else {
                order.push(*block);
                stack.pop();
                continue;
            };
            source_ends[target.index() + 1] += 1;
            if std::mem::replace(&mut rank[target.index()], 0) == UNREACHED {
                stack.push((target, body.successors(target)));
            }
        }
        order.reverse();

        // Each entry is where its block's sources start, and becomes their end as they are filled in.
        for index in 0..count {
            source_ends[index + 1] += source_ends[index];
        }
        let mut sources: SmallVec<[Block; 8]> = smallvec![Block::new(0); source_ends[count] as usize];
        for (position, &block) in order.iter().enumerate() {
            rank[block.index()] = position as u32;
            for target in body.successors(block) {
                sources[source_ends[target.index()] as usize] = block;
                source_ends[target.index()] += 1;
            }
        }
        Self { order, rank, source_ends, sources }
    }

    /// The reachable blocks in reverse postorder: each after its predecessors, back edges aside.
    #[inline]
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// The position of a reachable `block` in [`order`](Self::order).
    #[inline]
    pub fn rank(&self, block: Block) -> usize {
        self.rank[block.index()] as usize
    }

    /// Whether the entry reaches `block`.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.rank.get(block.index()).is_some_and(|&rank| rank != UNREACHED)
    }

    /// The reachable source of each edge into `block`, by rank.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        let start = block.index().checked_sub(1).map_or(0, |previous| self.source_ends[previous]);
        &self.sources[start as usize..self.source_ends[block.index()] as usize]
    }

    /// The source of each edge into `block` that goes against the order, and so closes a cycle.
    #[inline]
    pub fn back_edges(&self, block: Block) -> &[Block] {
        let sources = self.predecessors(block);
        &sources[sources.partition_point(|&source| self.rank(source) < self.rank(block))..]
    }

    /// Whether there is a cycle.
    pub fn has_cycle(&self) -> bool {
        self.order.iter().any(|&block| !self.back_edges(block).is_empty())
    }
}
