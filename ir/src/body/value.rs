//! The ids inside a function, and the operand that can name any of them.

use std::fmt;

use cranelift_entity::packed_option::ReservedValue;
use cranelift_entity::{EntityRef, entity_impl};

use crate::Const;

/// An instruction, and the value that it gives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inst(u32);
entity_impl!(Inst, "inst");

/// A basic block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(u32);
entity_impl!(Block, "block");

/// An operand: a [`ValueKind`] packed in 32 bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

/// What a [`Value`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// The result of an instruction.
    Inst(Inst),
    /// A constant, or the address of a global.
    Const(Const),
    /// A parameter of the function, by position.
    Param(u32),
    /// A block, as the target of a branch or the source of a phi's edge.
    Block(Block),
}

const TAG_SHIFT: u32 = 30;
const CONSTANTS: u32 = 1 << TAG_SHIFT;
const PARAMS: u32 = 2 << TAG_SHIFT;
const BLOCKS: u32 = 3 << TAG_SHIFT;

impl Value {
    /// `i1 false`
    pub const FALSE: Self = Self(CONSTANTS | Const::FALSE.0);
    /// `i1 true`
    pub const TRUE: Self = Self(CONSTANTS | Const::TRUE.0);

    /// The function's parameter at `index`.
    pub fn param(index: u32) -> Self {
        Self(PARAMS | index)
    }

    /// What it names.
    #[inline]
    pub fn kind(self) -> ValueKind {
        // Ranges become comparisons, the commonest first. Matching the tag would jump through a table.
        match self.0 {
            ..CONSTANTS => ValueKind::Inst(Inst(self.0)),
            CONSTANTS..PARAMS => ValueKind::Const(Const(self.0 - CONSTANTS)),
            PARAMS..BLOCKS => ValueKind::Param(self.0 - PARAMS),
            BLOCKS.. => ValueKind::Block(Block(self.0 - BLOCKS)),
        }
    }

    /// The position of its [kind](ValueKind) in that enum, and its index among those of that kind. Tables that
    /// these index need no branch.
    #[inline]
    #[doc(hidden)]
    pub fn split(self) -> (usize, usize) {
        ((self.0 >> TAG_SHIFT) as usize, (self.0 & ((1 << TAG_SHIFT) - 1)) as usize)
    }

    /// The instruction that it names.
    #[inline]
    pub fn as_inst(self) -> Option<Inst> {
        (self.0 < CONSTANTS).then_some(Inst(self.0))
    }

    /// The constant that it names.
    #[inline]
    pub fn as_const(self) -> Option<Const> {
        Some(Const(self.0.wrapping_sub(CONSTANTS))).filter(|constant| constant.0 < CONSTANTS)
    }

    /// The block that it names.
    #[inline]
    pub fn as_block(self) -> Option<Block> {
        self.0.checked_sub(BLOCKS).map(Block)
    }
}

impl From<Inst> for Value {
    #[inline]
    fn from(inst: Inst) -> Self {
        Self(inst.0)
    }
}

impl From<Const> for Value {
    #[inline]
    fn from(constant: Const) -> Self {
        Self(CONSTANTS | constant.0)
    }
}

impl From<Block> for Value {
    #[inline]
    fn from(block: Block) -> Self {
        Self(BLOCKS | block.0)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }
}

impl EntityRef for Value {
    #[inline]
    fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

impl ReservedValue for Value {
    #[inline]
    fn reserved_value() -> Self {
        Self(u32::MAX)
    }

    #[inline]
    fn is_reserved_value(&self) -> bool {
        self.0 == u32::MAX
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}
