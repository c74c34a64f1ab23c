//! What a body is known not to hold, so that a pass with nothing to do need not walk it.

use super::Body;
use crate::{Intrinsic, Op};

bitflags::bitflags! {
    /// Families of operations.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Kinds: u16 {
        /// `alloca`
        const VARIABLE = 1 << 0;
        /// Loads, stores and atomics.
        const ACCESS = 1 << 1;
        /// `getelementptr`, and intrinsics that give an address.
        const ADDRESS = 1 << 2;
        /// `phi`, `select` and `freeze`.
        const MERGE = 1 << 3;
        /// Terminators with a target.
        const BRANCH = 1 << 4;
        /// Calls of functions.
        const CALL = 1 << 5;
        /// `icmp`
        const COMPARISON = 1 << 6;
        /// Casts.
        const CAST = 1 << 7;
        /// `memcpy`, `memmove` and `memset`.
        const BLOCK_MOVE = 1 << 8;
        /// Lifetime markers.
        const LIFETIME = 1 << 9;
        /// Intrinsics that give a convergence token.
        const TOKEN = 1 << 10;
        /// `nonuniformindex`
        const NON_UNIFORM = 1 << 11;
        /// Any other intrinsic, but those that make a handle from a register or a heap.
        const INTRINSIC = 1 << 12;
    }
}

impl Op {
    /// Its family, if it is in one.
    #[inline]
    pub fn kind(self) -> Kinds {
        match self {
            Self::Alloca(_) => Kinds::VARIABLE,
            Self::Load(_) | Self::Store(_) | Self::AtomicRmw(_) | Self::CmpXchg => Kinds::ACCESS,
            Self::Gep(_) => Kinds::ADDRESS,
            Self::Phi | Self::Select | Self::Freeze => Kinds::MERGE,
            Self::Br | Self::CondBr | Self::Switch => Kinds::BRANCH,
            Self::Call(_) => Kinds::CALL,
            Self::ICmp(_) => Kinds::COMPARISON,
            Self::Cast(_) => Kinds::CAST,
            _ => Kinds::empty(),
        }
        // Apart, so that the match above is a table and not a jump.
        .union(if let Self::Intrinsic(intrinsic) = self {
            intrinsic_kind(intrinsic)
        } else {
            Kinds::empty()
        })
    }
}

#[inline]
fn intrinsic_kind(intrinsic: Intrinsic) -> Kinds {
    use Intrinsic::*;
    match intrinsic {
        InterlockedAdd | InterlockedOr => Kinds::ACCESS | Kinds::INTRINSIC,
        GetPointer | GetBasePointer => Kinds::ADDRESS | Kinds::INTRINSIC,
        MemCpy | MemMove | MemSet => Kinds::BLOCK_MOVE,
        LifetimeStart | LifetimeEnd => Kinds::LIFETIME,
        ConvergenceEntry | ConvergenceAnchor | ConvergenceLoop => Kinds::TOKEN,
        NonUniformIndex => Kinds::NON_UNIFORM,
        HandleFromBinding | HandleFromHeap | Break => Kinds::empty(),
        _ => Kinds::INTRINSIC,
    }
}

/// A state that a cleaning pass leaves a body in, and that any edit ends.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Tidy {
    /// Nothing folds, and no value is computed twice.
    Simplified,
    /// No instruction is dead.
    Swept,
    /// No block can be merged or skipped, and no branch be traded for selects.
    Merged,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Census {
    pub(super) kinds: Kinds,
    /// Counts the changes to instructions. The layout counts its own.
    edits: u32,
    tidy_at: [Option<u32>; 3],
}

impl Census {
    #[inline]
    pub(super) fn note_edit(&mut self) {
        self.edits = self.edits.wrapping_add(1);
    }
}

impl Body {
    /// Whether the body may hold any of `kinds`. `false` is certain.
    #[inline]
    pub fn may_have(&self, kinds: Kinds) -> bool {
        self.census.kinds.intersects(kinds)
    }
}

// What lets the built-in passes skip work. A false claim here would miscompile, so it is not for users.
#[doc(hidden)]
impl Body {
    /// Forgets the kinds of the instructions that have been removed.
    pub fn retake_census(&mut self) {
        self.census.kinds =
            self.layout.insts().fold(Kinds::empty(), |kinds, inst| kinds | self[inst].op.kind());
    }

    /// Records that the body holds none but `kinds`, as a caller knows who has just seen every instruction.
    pub fn limit_census(&mut self, kinds: Kinds) {
        self.census.kinds = kinds;
    }

    /// Whether nothing has changed since the body was [marked](Self::mark) `state`.
    pub fn is(&self, state: Tidy) -> bool {
        self.census.tidy_at[state as usize] == Some(self.revision())
    }

    /// Records that the body is in `state`.
    pub fn mark(&mut self, state: Tidy) {
        self.census.tidy_at[state as usize] = Some(self.revision());
    }

    /// A number that every edit changes.
    pub fn revision(&self) -> u32 {
        self.census.edits.wrapping_add(self.layout.edits)
    }
}
