//! Where instructions are: a linked list of blocks, each a linked list of instructions.

use std::iter::successors;

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;

use super::{Block, Inst};

#[derive(Clone, Copy, Debug, Default)]
struct InstLinks {
    block: PackedOption<Block>,
    prev: PackedOption<Inst>,
    next: PackedOption<Inst>,
}

#[derive(Clone, Copy, Debug, Default)]
struct BlockLinks {
    placed: bool,
    prev: PackedOption<Block>,
    next: PackedOption<Block>,
    first: PackedOption<Inst>,
    last: PackedOption<Inst>,
}

/// The order of a function's blocks and instructions. What is not placed here is not part of the function.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    insts: PrimaryMap<Inst, InstLinks>,
    blocks: PrimaryMap<Block, BlockLinks>,
    first: PackedOption<Block>,
    last: PackedOption<Block>,
    inst_count: u32,
    /// Counts the instructions that have been placed or removed.
    pub(super) edits: u32,
}

impl Layout {
    pub(super) fn reserve(&mut self, insts: usize) {
        self.insts.reserve(insts);
    }

    #[inline]
    pub(super) fn register_inst(&mut self) {
        self.insts.push(InstLinks::default());
    }

    /// A new block, which is not placed yet.
    pub fn create_block(&mut self) -> Block {
        self.blocks.push(BlockLinks::default())
    }

    /// The number of block ids in use, to size a side table.
    pub fn block_id_count(&self) -> usize {
        self.blocks.len()
    }

    /// The first block, where the function starts.
    #[inline]
    pub fn entry(&self) -> Option<Block> {
        self.first.expand()
    }

    /// The block after `block`.
    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].next.expand()
    }

    /// The blocks, from the last to the first.
    #[inline]
    pub fn blocks_backwards(&self) -> impl Iterator<Item = Block> {
        successors(self.last.expand(), |&block| self.blocks[block].prev.expand())
    }

    /// Whether `block` is part of the function.
    #[inline]
    pub fn has_block(&self, block: Block) -> bool {
        self.blocks.get(block).is_some_and(|links| links.placed)
    }

    /// The blocks, in order.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        successors(self.entry(), |&block| self.next_block(block))
    }

    /// Places `block` last.
    pub fn append_block(&mut self, block: Block) {
        self.link_block(block, self.last.expand(), None);
    }

    /// Places `block` after `after`.
    pub fn insert_block_after(&mut self, block: Block, after: Block) {
        self.link_block(block, Some(after), self.next_block(after));
    }

    fn link_block(&mut self, block: Block, prev: Option<Block>, next: Option<Block>) {
        let links = &mut self.blocks[block];
        debug_assert!(!links.placed, "{block} is placed twice");
        (links.placed, links.prev, links.next) = (true, prev.into(), next.into());
        *prev.map_or(&mut self.first, |prev| &mut self.blocks[prev].next) = block.into();
        *next.map_or(&mut self.last, |next| &mut self.blocks[next].prev) = block.into();
    }

    /// Takes `block` out of the order. It keeps its instructions, and can be placed again.
    pub fn remove_block(&mut self, block: Block) {
        let BlockLinks { prev, next, .. } = self.blocks[block];
        self.blocks[block].placed = false;
        self.edits = self.edits.wrapping_add(1);
        *prev.expand().map_or(&mut self.first, |prev| &mut self.blocks[prev].next) = next;
        *next.expand().map_or(&mut self.last, |next| &mut self.blocks[next].prev) = prev;
    }

    /// The block that holds `inst`, unless it has been removed.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Option<Block> {
        self.insts[inst].block.expand()
    }

    /// The first instruction of `block`.
    #[inline]
    pub fn first_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].first.expand()
    }

    /// The last instruction of `block`.
    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].last.expand()
    }

    /// The instruction after `inst` in its block.
    #[inline]
    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].next.expand()
    }

    /// The instruction before `inst` in its block.
    #[inline]
    pub fn prev_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].prev.expand()
    }

    /// The instructions of `block`, in order.
    #[inline]
    pub fn block_insts(&self, block: Block) -> impl Iterator<Item = Inst> {
        successors(self.first_inst(block), |&inst| self.next_inst(inst))
    }

    /// Every instruction, in order.
    #[inline]
    pub fn insts(&self) -> impl Iterator<Item = Inst> {
        let (mut next, mut block) = (None, self.entry());
        std::iter::from_fn(move || {
            loop {
                if let Some(inst) = next {
                    next = self.next_inst(inst);
                    return Some(inst);
                }
                (next, block) = (self.first_inst(block?), self.next_block(block?));
            }
        })
    }

    /// How many instructions are in blocks, whether or not those are placed.
    pub fn inst_count(&self) -> usize {
        self.inst_count as usize
    }

    /// Places `inst` last in `block`.
    #[inline]
    pub fn append_inst(&mut self, inst: Inst, block: Block) {
        self.link_inst(inst, block, self.last_inst(block), None);
    }

    /// Places `inst` before `before`, which must be placed.
    #[inline]
    pub fn insert_inst(&mut self, inst: Inst, before: Inst) {
        let block = self.block_of(before).expect("the instruction to insert before is placed");
        self.link_inst(inst, block, self.prev_inst(before), Some(before));
    }

    fn link_inst(&mut self, inst: Inst, block: Block, prev: Option<Inst>, next: Option<Inst>) {
        debug_assert!(self.block_of(inst).is_none(), "{inst} is placed twice");
        (self.edits, self.inst_count) = (self.edits.wrapping_add(1), self.inst_count + 1);
        self.insts[inst] = InstLinks { block: block.into(), prev: prev.into(), next: next.into() };
        *prev.map_or(&mut self.blocks[block].first, |prev| &mut self.insts[prev].next) = inst.into();
        *next.map_or(&mut self.blocks[block].last, |next| &mut self.insts[next].prev) = inst.into();
    }

    /// Takes `inst` out of its block, if it is in one. It can be placed again.
    pub fn remove_inst(&mut self, inst: Inst) {
        let InstLinks { block, prev, next } = std::mem::take(&mut self.insts[inst]);
        let Some(block) = block.expand() else { return };
        (self.edits, self.inst_count) = (self.edits.wrapping_add(1), self.inst_count - 1);
        *prev.expand().map_or(&mut self.blocks[block].first, |prev| &mut self.insts[prev].next) = next;
        *next.expand().map_or(&mut self.blocks[block].last, |next| &mut self.insts[next].prev) = prev;
    }

    /// Moves `first` and the instructions after it to the end of another `block`.
    pub fn move_tail(&mut self, first: Inst, block: Block) {
        let old = self.block_of(first).expect("the instruction to move is placed");
        let (kept, joint, last) = (self.insts[first].prev, self.blocks[block].last, self.blocks[old].last);
        *kept.expand().map_or(&mut self.blocks[old].first, |kept| &mut self.insts[kept].next) = None.into();
        *joint.expand().map_or(&mut self.blocks[block].first, |joint| &mut self.insts[joint].next) =
            first.into();
        (self.blocks[old].last, self.blocks[block].last, self.insts[first].prev) = (kept, last, joint);
        let mut moving = Some(first);
        while let Some(links) = moving.map(|inst| &mut self.insts[inst]) {
            (links.block, moving) = (block.into(), links.next.expand());
        }
        self.edits = self.edits.wrapping_add(1);
    }
}
