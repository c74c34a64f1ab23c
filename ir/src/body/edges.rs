//! The edges between blocks: terminators at one end, phis at the other.

use smallvec::SmallVec;

use super::{Block, Body, Inst, InstData, Value, Values};
use crate::{Op, Type};

impl Body {
    /// The last instruction of a finished `block`.
    #[inline]
    pub fn terminator(&self, block: Block) -> Inst {
        self.layout.last_inst(block).expect("a finished block has a terminator")
    }

    /// The target of each edge out of `block`. A block that two edges reach comes twice.
    #[inline]
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone {
        let terminator = self.layout.last_inst(block).filter(|&last| self[last].op.is_terminator());
        terminator.map_or(&[][..], |last| self.stored_args(last)).iter().filter_map(|arg| arg.as_block())
    }

    /// The phis at the start of `block`.
    pub fn phis(&self, block: Block) -> SmallVec<[Inst; 8]> {
        let mut phis = SmallVec::new();
        self.layout
            .block_insts(block)
            .take_while(|&inst| self[inst].op == Op::Phi)
            .for_each(|phi| phis.push(phi));
        phis
    }

    /// Whether `block` starts with a phi.
    pub fn has_phis(&self, block: Block) -> bool {
        self.layout.first_inst(block).is_some_and(|first| self[first].op == Op::Phi)
    }

    /// The value and the source of each edge of `phi`.
    #[inline]
    pub fn incoming(&self, phi: Inst) -> impl Iterator<Item = (Value, Block)> + Clone {
        self.stored_args(phi)
            .chunks_exact(2)
            .filter_map(|edge| Some((self.resolve(edge[0]), edge[1].as_block()?)))
    }

    /// The value that `phi` takes when control comes from `source`.
    pub fn incoming_from(&self, phi: Inst, source: Block) -> Option<Value> {
        self.incoming(phi).find_map(|(value, block)| (block == source).then_some(value))
    }

    /// A new phi at the start of `block`, with no edges yet.
    pub fn add_phi(&mut self, block: Block, ty: Type) -> Inst {
        let phi = self.create(InstData::new(Op::Phi, ty), &[]);
        match self.layout.first_inst(block) {
            Some(first) => {
                self.insts[phi].pos = self[first].pos;
                self.layout.insert_inst(phi, first);
            }
            None => self.layout.append_inst(phi, block),
        }
        phi
    }

    /// Drops the edges of the phis in `block` whose source `keep` turns down.
    pub fn retain_incoming(&mut self, block: Block, keep: impl FnMut(Block) -> bool + Clone) {
        for phi in self.phis(block) {
            let mut keep = keep.clone();
            let kept = self.incoming(phi).filter(|&(_, source)| keep(source));
            let args: Values = kept.flat_map(|(value, source)| [value, source.into()]).collect();
            self.set_args(phi, &args);
        }
    }

    /// Changes each operand of `inst` that is the block `old` to `new`.
    pub fn retarget(&mut self, inst: Inst, old: Block, new: Block) {
        self.args_mut(inst).iter_mut().filter(|arg| **arg == old.into()).for_each(|arg| *arg = new.into());
    }

    /// Tells the phis after `new` that its terminator has moved there from `old`.
    pub fn rename_source(&mut self, old: Block, new: Block) {
        let mut targets: Vec<Block> = self.successors(new).collect();
        crate::sort_unique(&mut targets);
        for target in targets {
            for phi in self.phis(target) {
                self.retarget(phi, old, new);
            }
        }
    }

    /// A new, empty block after `after`.
    pub fn add_block_after(&mut self, after: Block) -> Block {
        let block = self.layout.create_block();
        self.layout.insert_block_after(block, after);
        block
    }

    /// Moves `first` and what follows it to a new block. Returns the old block, which has no terminator now,
    /// and the new one.
    pub fn split_block(&mut self, first: Inst) -> (Block, Block) {
        let head = self.layout.block_of(first).expect("the instruction to split at is placed");
        let tail = self.add_block_after(head);
        self.layout.move_tail(first, tail);
        self.rename_source(head, tail);
        (head, tail)
    }
}
