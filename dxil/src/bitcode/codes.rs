//! The numbers and names that LLVM 3.7 gives to blocks, records and their operands.

use dxil_ir::{Attributes, BinOp, Flags, Linkage};

pub const TRIPLE: &str = "dxil-ms-dx";

pub mod block {
    pub const MODULE: u32 = 8;
    pub const ATTRIBUTE_LISTS: u32 = 9;
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const SYMBOLS: u32 = 14;
    pub const METADATA: u32 = 15;
    pub const ATTACHMENTS: u32 = 16;
    pub const TYPES: u32 = 17;
}

pub mod module {
    pub const VERSION: u32 = 1;
    pub const TRIPLE: u32 = 2;
    pub const DATA_LAYOUT: u32 = 3;
    pub const GLOBAL: u32 = 7;
    pub const FUNCTION: u32 = 8;
    pub const ALIASES: [u32; 2] = [9, 14];

    /// The version in which operands count back from their user, and names are in a block of symbols.
    pub const RELATIVE_IDS: u64 = 1;
    /// In a global's second operand: the first is the type of its contents, not of its address.
    pub const EXPLICIT_TYPE: u64 = 2;
}

pub mod attribute {
    pub const LIST: u32 = 2;
    pub const GROUP: u32 = 3;

    /// The slot of a function's own attributes. The result's is 0, and parameters count from 1.
    pub const FUNCTION_SLOT: u64 = u32::MAX as u64;
    pub const KEYWORD: u64 = 0;
    pub const KEYWORD_AND_NUMBER: u64 = 1;
    pub const KEY: u64 = 3;
    pub const KEY_AND_VALUE: u64 = 4;
    pub const LAST_KEYWORD: u64 = 45;
}

pub mod ty {
    pub const COUNT: u32 = 1;
    pub const VOID: u32 = 2;
    pub const FLOAT: u32 = 3;
    pub const DOUBLE: u32 = 4;
    pub const LABEL: u32 = 5;
    pub const OPAQUE: u32 = 6;
    pub const INTEGER: u32 = 7;
    pub const POINTER: u32 = 8;
    pub const HALF: u32 = 10;
    pub const ARRAY: u32 = 11;
    pub const VECTOR: u32 = 12;
    pub const X86_FP80: u32 = 13;
    pub const FP128: u32 = 14;
    pub const PPC_FP128: u32 = 15;
    pub const METADATA: u32 = 16;
    pub const LITERAL_STRUCT: u32 = 18;
    pub const NAME: u32 = 19;
    pub const NAMED_STRUCT: u32 = 20;
    pub const FUNCTION: u32 = 21;
}

pub mod constant {
    pub const SET_TYPE: u32 = 1;
    pub const ZERO: u32 = 2;
    pub const UNDEF: u32 = 3;
    pub const INTEGER: u32 = 4;
    pub const WIDE_INTEGER: u32 = 5;
    pub const FLOAT: u32 = 6;
    pub const AGGREGATE: u32 = 7;
    pub const STRING: u32 = 8;
    pub const ZERO_ENDED_STRING: u32 = 9;
    pub const CAST: u32 = 11;
    pub const GEP: u32 = 12;
    pub const INBOUNDS_GEP: u32 = 20;
    pub const DATA: u32 = 22;
}

pub mod metadata {
    pub const STRING: u32 = 1;
    pub const VALUE: u32 = 2;
    pub const NODE: u32 = 3;
    pub const NAME: u32 = 4;
    pub const DISTINCT_NODE: u32 = 5;
    pub const KIND: u32 = 6;
    pub const DEBUG_LOCATION: u32 = 7;
    pub const NAMED_NODE: u32 = 10;
    pub const ATTACHMENT: u32 = 11;
    pub const FIRST_DEBUG_NODE: u32 = 12;
    pub const LAST_DEBUG_NODE: u32 = 32;
}

pub mod symbol {
    pub const VALUE: u32 = 1;
}

pub mod inst {
    pub const BLOCK_COUNT: u32 = 1;
    pub const BINARY: u32 = 2;
    pub const CAST: u32 = 3;
    pub const EXTRACT_ELEMENT: u32 = 6;
    pub const INSERT_ELEMENT: u32 = 7;
    pub const SHUFFLE_VECTOR: u32 = 8;
    pub const RET: u32 = 10;
    pub const BR: u32 = 11;
    pub const SWITCH: u32 = 12;
    pub const UNREACHABLE: u32 = 15;
    pub const PHI: u32 = 16;
    pub const ALLOCA: u32 = 19;
    pub const LOAD: u32 = 20;
    pub const EXTRACT_VALUE: u32 = 26;
    pub const INSERT_VALUE: u32 = 27;
    pub const COMPARE: u32 = 28;
    pub const SELECT: u32 = 29;
    pub const SAME_DEBUG_LOCATION: u32 = 33;
    pub const CALL: u32 = 34;
    pub const DEBUG_LOCATION: u32 = 35;
    pub const ATOMIC_RMW: u32 = 38;
    pub const ATOMIC_LOAD: u32 = 41;
    pub const GEP: u32 = 43;
    pub const STORE: u32 = 44;
    pub const ATOMIC_STORE: u32 = 45;
    pub const CMPXCHG: u32 = 46;

    /// In a call's convention: the next operand is the callee's type.
    pub const CALL_EXPLICIT_TYPE: u64 = 1 << 15;
    /// In an `alloca`'s alignment: the first operand is the type of its contents.
    pub const ALLOCA_EXPLICIT_TYPE: u64 = 1 << 6;
    pub const FIRST_INT_PREDICATE: u64 = 32;
    pub const SEQ_CST: u64 = 6;
    pub const ALL_THREADS: u64 = 1;
}

/// The attachments that an instruction's flags and hints stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    /// The ids below this one belong to LLVM's built-in kinds.
    Precise = 14,
    NonUniform,
    BranchHint,
    LoopHint,
}

impl Attachment {
    pub const ALL: [Self; 4] = [Self::Precise, Self::NonUniform, Self::BranchHint, Self::LoopHint];

    pub fn name(self) -> &'static str {
        match self {
            Self::Precise => "dx.precise",
            Self::NonUniform => "dx.nonuniform",
            Self::BranchHint => "dx.controlflow.hints",
            Self::LoopHint => "llvm.loop",
        }
    }
}

pub const ATTRIBUTES: [(Attributes, u64); 14] = [
    (Attributes::ALWAYSINLINE, 2),
    (Attributes::BYVAL, 3),
    (Attributes::NOALIAS, 9),
    (Attributes::NOCAPTURE, 11),
    (Attributes::NODUPLICATE, 12),
    (Attributes::NOINLINE, 14),
    (Attributes::NORETURN, 17),
    (Attributes::NOUNWIND, 18),
    (Attributes::READNONE, 20),
    (Attributes::READONLY, 21),
    (Attributes::SIGNEXT, 24),
    (Attributes::SRET, 29),
    (Attributes::ZEROEXT, 34),
    (Attributes::ARGMEMONLY, 45),
];

pub fn linkage(linkage: Linkage) -> u64 {
    match linkage {
        Linkage::External => 0,
        Linkage::Appending => 2,
        Linkage::Internal => 3,
        Linkage::Common => 8,
        Linkage::Private => 9,
        Linkage::AvailableExternally => 12,
        Linkage::Weak => 16,
        Linkage::WeakOdr => 17,
        Linkage::LinkOnce => 18,
        Linkage::LinkOnceOdr => 19,
    }
}

/// A float operation has the code of the signed integer one.
pub fn binary(op: BinOp) -> u64 {
    match op {
        BinOp::FAdd => BinOp::Add as u64,
        BinOp::FSub => BinOp::Sub as u64,
        BinOp::FMul => BinOp::Mul as u64,
        BinOp::FDiv => BinOp::SDiv as u64,
        BinOp::FRem => BinOp::SRem as u64,
        _ => op as u64,
    }
}

/// `fast`, and the four flags that it implies.
pub const FAST: u64 = 0x1f;

/// The flags of an integer operation, from the lowest bit up.
pub fn integer_flags(op: BinOp) -> &'static [Flags] {
    match op {
        BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Shl => &[Flags::NUW, Flags::NSW],
        BinOp::UDiv | BinOp::SDiv | BinOp::LShr | BinOp::AShr => &[Flags::EXACT],
        _ => &[],
    }
}

/// Moves the sign to the lowest bit, so that a small negative number is short.
pub fn fold_sign(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

/// Undoes [`fold_sign`]. "Minus zero" stands for the least number.
pub fn unfold_sign(folded: u64) -> i64 {
    match folded {
        1 => i64::MIN,
        _ if folded & 1 == 1 => -((folded >> 1) as i64),
        _ => (folded >> 1) as i64,
    }
}
