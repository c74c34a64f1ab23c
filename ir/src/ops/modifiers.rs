//! What refines an instruction without changing its opcode: flags, hints and alignment.

use crate::Type;

bitflags::bitflags! {
    /// An instruction's flags. Those that are keywords are spelt as their name in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// Float operations may be regrouped.
        const REASSOC = 1 << 0;
        /// No float is NaN.
        const NNAN = 1 << 1;
        /// No float is infinite.
        const NINF = 1 << 2;
        /// The sign of a zero does not matter.
        const NSZ = 1 << 3;
        /// A division may multiply by the reciprocal.
        const ARCP = 1 << 4;
        /// A multiplication and an addition may be fused.
        const CONTRACT = 1 << 5;
        /// Functions may be approximated.
        const AFN = 1 << 6;
        /// An address stays inside its object.
        const INBOUNDS = 1 << 7;
        /// No unsigned overflow.
        const NUW = 1 << 8;
        /// No signed overflow.
        const NSW = 1 << 9;
        /// A division or shift drops no bits.
        const EXACT = 1 << 10;
        /// The operands of an `or` share no bits.
        const DISJOINT = 1 << 11;
        /// The operand of a conversion is not negative.
        const NNEG = 1 << 12;
        /// A memory access is never removed or merged.
        const VOLATILE = 1 << 13;
        /// `!dx.precise`: neither we nor the driver may refactor the operation.
        const PRECISE = 1 << 14;
        /// `!dx.nonuniform`: in a library, an index into a resource array differs between lanes.
        const NON_UNIFORM = 1 << 15;
    }
}

impl Flags {
    /// `fast`: every fast-math flag.
    pub const FAST: Self = Self::from_bits_retain(0x7f);

    /// Whether DXIL marks the instruction `fast`. clang gives HLSL every fast-math flag but `contract`.
    pub fn is_fast(self) -> bool {
        (self | Self::CONTRACT).contains(Self::FAST) && !self.contains(Self::PRECISE)
    }
}

/// An alignment: a power of two, or unstated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Align(u32);

impl Align {
    /// No alignment is stated.
    pub const NONE: Self = Self(0);

    /// The largest power of two that divides `bytes`. Zero is [`NONE`](Self::NONE).
    pub fn new(bytes: u64) -> Self {
        if bytes == 0 { Self::NONE } else { Self(bytes.trailing_zeros().min(29) + 1) }
    }

    /// The alignment in bytes, if one is stated.
    pub fn bytes(self) -> Option<u32> {
        self.0.checked_sub(1).map(|log| 1 << log)
    }

    /// The logarithm plus one, or zero: how bitcode holds it.
    pub fn encoded(self) -> u32 {
        self.0
    }
}

/// The type and alignment of a local variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Local(u32);

impl Local {
    const ALIGN_BITS: u32 = 5;

    /// A variable that holds a `ty`.
    #[inline]
    pub const fn new(ty: Type, align: Align) -> Self {
        assert!(ty.0.leading_zeros() >= Self::ALIGN_BITS, "the module has too many types");
        Self(ty.0 << Self::ALIGN_BITS | align.0)
    }

    /// What it holds.
    #[inline]
    pub fn ty(self) -> Type {
        Type(self.0 >> Self::ALIGN_BITS)
    }

    /// Its alignment.
    pub fn align(self) -> Align {
        Align(self.0 % (1 << Self::ALIGN_BITS))
    }
}

/// `[branch]` or `[flatten]`, numbered as in `!hlsl.controlflow.hint` and `!dx.controlflow.hints`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BranchHint {
    /// Keep the branch.
    Branch = 1,
    /// Run both sides and select.
    Flatten = 2,
}

/// What a loop's `!llvm.loop` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LoopHint {
    /// `[loop]`: `llvm.loop.unroll.disable`.
    Keep,
    /// `[unroll]`: `llvm.loop.unroll.enable` or `.full`.
    Unroll,
    /// `[unroll(n)]`: `llvm.loop.unroll.count`.
    UnrollBy(u32),
}

/// The hints on a terminator. A loop's hint is on the branch back to its header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hints(u16);

impl Hints {
    const LARGEST_COUNT: u32 = (1 << 14) - 3;

    /// No hints.
    pub const NONE: Self = Self(0);

    /// Packs both hints. An unroll count saturates at 16,381.
    pub fn new(branch: Option<BranchHint>, looping: Option<LoopHint>) -> Self {
        let looping = match looping {
            None => 0,
            Some(LoopHint::Keep) => 1,
            Some(LoopHint::Unroll) => 2,
            Some(LoopHint::UnrollBy(count)) => count.clamp(1, Self::LARGEST_COUNT) as u16 + 2,
        };
        Self(looping << 2 | branch.map_or(0, |hint| hint as u16))
    }

    /// The hint for the branch itself.
    pub fn branch(self) -> Option<BranchHint> {
        [None, Some(BranchHint::Branch), Some(BranchHint::Flatten), None][usize::from(self.0 & 3)]
    }

    /// The hint for the loop that the branch closes.
    pub fn looping(self) -> Option<LoopHint> {
        match self.0 >> 2 {
            0 => None,
            1 => Some(LoopHint::Keep),
            2 => Some(LoopHint::Unroll),
            count => Some(LoopHint::UnrollBy(u32::from(count) - 2)),
        }
    }
}
