//! Natural loops and how they nest.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use dxil_ir::Block;
use dxil_ir::analysis::{Cfg, Dominators};

/// A loop. An inner loop's id is lower than that of the loop around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

#[derive(Debug)]
struct LoopData {
    header: Block,
    parent: Option<Loop>,
    /// The loop's place in a preorder walk, where the loops inside it are the next `size` places.
    start: u32,
    size: u32,
}

/// The natural loops of a function.
#[derive(Debug)]
pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, PackedOption<Loop>>,
}

impl Loops {
    /// Finds the loops. A cycle with several ways in is not one.
    pub fn new(cfg: &Cfg, dominators: &Dominators<'_>) -> Self {
        let mut found =
            Self { loops: PrimaryMap::new(), innermost: SecondaryMap::with_capacity(cfg.block_id_count()) };
        let mut outermost = PrimaryMap::<Loop, Loop>::new();
        let mut pending = Vec::with_capacity(16);
        for &header in cfg.order().iter().rev().filter(|&&header| !cfg.back_edges(header).is_empty()) {
            pending
                .extend(cfg.back_edges(header).iter().filter(|&&latch| dominators.dominates(header, latch)));
            if pending.is_empty() {
                continue;
            }
            let id = found.loops.push(LoopData { header, parent: None, start: 0, size: 1 });
            outermost.push(id);
            found.innermost[header] = id.into();
            while let Some(block) = pending.pop() {
                let Some(mut inner) = found.of(block) else {
                    found.innermost[block] = id.into();
                    pending.extend(cfg.predecessors(block));
                    continue;
                };
                while outermost[inner] != inner {
                    outermost[inner] = outermost[outermost[inner]];
                    inner = outermost[inner];
                }
                if inner != id {
                    (outermost[inner], found.loops[inner].parent) = (id, Some(id));
                    found.loops[id].size += found.loops[inner].size;
                    pending.extend(cfg.predecessors(found.header(inner)));
                }
            }
        }
        found.number();
        found
    }

    fn number(&mut self) {
        let mut next_inside = SecondaryMap::<Loop, u32>::new();
        let mut next_outside = 0;
        for id in self.loops.keys().rev() {
            let data = &mut self.loops[id];
            let next = data.parent.map_or(&mut next_outside, |parent| &mut next_inside[parent]);
            data.start = *next;
            *next += data.size;
            next_inside[id] = data.start + 1;
        }
    }

    /// Every loop, each before those inside it.
    pub fn outermost_first(&self) -> impl DoubleEndedIterator<Item = Loop> + use<> {
        self.loops.keys().rev()
    }

    /// The innermost loop around `block`.
    pub fn of(&self, block: Block) -> Option<Loop> {
        self.innermost[block].expand()
    }

    /// The loop that starts at `block`.
    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.of(block).filter(|&id| self.header(id) == block)
    }

    /// The block where each iteration starts.
    pub fn header(&self, id: Loop) -> Block {
        self.loops[id].header
    }

    /// The loop directly around `id`.
    pub fn parent(&self, id: Loop) -> Option<Loop> {
        self.loops[id].parent
    }

    /// Whether no loop is inside `id`.
    pub fn is_innermost(&self, id: Loop) -> bool {
        self.loops[id].size == 1
    }

    /// Whether `block` is in `id`, or in a loop inside it.
    pub fn contains(&self, id: Loop, block: Block) -> bool {
        let outer = &self.loops[id];
        self.of(block).is_some_and(|inner| self.loops[inner].start.wrapping_sub(outer.start) < outer.size)
    }
}
