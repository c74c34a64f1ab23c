//! What instructions do: LLVM's opcodes, its intrinsics, and DXIL's operations, each in one table.

mod dx;
mod dx_table;
mod intrinsic;
mod intrinsic_table;
mod modifiers;

pub use dx::*;
pub use dx_table::DxOp;
pub use intrinsic::*;
pub use intrinsic_table::Intrinsic;
pub use modifiers::*;

use crate::{FuncId, Type};

/// What an instruction does. Each variant lists its operands, in order.
///
/// A call, intrinsic or DXIL operation may have one more operand, last and of type `token`: its
/// `"convergencectrl"` bundle. [`Body::call_args`](crate::Body::call_args) leaves it out.
// Each variant has one 32-bit field at most, so that an `Op` travels in two registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `a, b`
    Binary(BinOp),
    /// `value`
    FNeg,
    /// `value`
    Freeze,
    /// `value`
    Cast(CastOp),
    /// `a, b`
    ICmp(IntPredicate),
    /// `a, b`
    FCmp(FloatPredicate),
    /// `condition, if_true, if_false`
    Select,
    /// `vector, index`
    ExtractElement,
    /// `vector, element, index`
    InsertElement,
    /// `a, b, constant mask`
    ShuffleVector,
    /// `aggregate, constant i32 indices…`
    ExtractValue,
    /// `aggregate, member, constant i32 indices…`
    InsertValue,
    /// No operands. Readers make `alloca T, i32 n` an array.
    Alloca(Local),
    /// `pointer`
    Load(Align),
    /// `value, pointer`
    Store(Align),
    /// `pointer, indices…`, where the first index steps over values of this type.
    Gep(Type),
    /// `pointer, value`. Sequentially consistent, as all of DXIL's atomics are.
    AtomicRmw(RmwOp),
    /// `pointer, expected, new`. Gives `{ old, i1 }`.
    CmpXchg,
    /// The members of a vector, array or struct. It is never placed in a block: it stands for a value whose
    /// members are at hand, while [`Cursor::makes_bundles`](crate::Cursor::makes_bundles) is set.
    Bundle,
    /// `value, block` for each edge into the block.
    Phi,
    /// The arguments.
    Call(FuncId),
    /// The arguments.
    Intrinsic(Intrinsic),
    /// The arguments, without the opcode that DXIL puts first.
    Dx(DxOp),
    /// `block`
    Br,
    /// `condition, if_true, if_false`
    CondBr,
    /// `value, default`, then `constant, block` for each case.
    Switch,
    /// `value`, or nothing.
    Ret,
    /// No operands.
    Unreachable,
}

impl Op {
    /// Whether it ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Br | Self::CondBr | Self::Switch | Self::Ret | Self::Unreachable)
    }

    /// What it does besides computing its result.
    #[inline]
    pub fn effects(self) -> Effects {
        match self {
            Self::Load(_) => Effects::READS,
            Self::Store(_) => Effects::WRITES,
            Self::AtomicRmw(_) | Self::CmpXchg => Effects::READS | Effects::WRITES,
            Self::Call(_) => Effects::all(),
            Self::Intrinsic(intrinsic) => intrinsic.info().effects,
            Self::Dx(op) => op.info().effects,
            _ => Effects::empty(),
        }
    }
}

bitflags::bitflags! {
    /// What an operation does besides computing its result.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Effects: u8 {
        /// Its result depends on memory or other state.
        const READS = 1;
        /// It changes memory or other state, so it stays even when its result is unused.
        const WRITES = 2;
        /// It depends on which lanes run it, so it is never moved or merged across control flow.
        const CONVERGENT = 4;
    }
}

keywords! {
    /// An arithmetic or bitwise operation on two values of one type.
    #[repr(u32)]
    pub enum BinOp {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        UDiv = "udiv",
        SDiv = "sdiv",
        URem = "urem",
        SRem = "srem",
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        And = "and",
        Or = "or",
        Xor = "xor",
        FAdd = "fadd",
        FSub = "fsub",
        FMul = "fmul",
        FDiv = "fdiv",
        FRem = "frem",
    }
}

impl BinOp {
    /// Whether its operands are floats.
    pub fn is_float(self) -> bool {
        self >= Self::FAdd
    }

    /// Whether it divides integers.
    pub fn is_int_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }

    /// Whether it shifts.
    pub(crate) fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::LShr | Self::AShr)
    }

    /// Whether its operands can be swapped.
    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor | Self::FAdd | Self::FMul)
    }
}

keywords! {
    /// A conversion, numbered as in bitcode.
    #[repr(u32)]
    pub enum CastOp {
        Trunc = "trunc",
        ZExt = "zext",
        SExt = "sext",
        FpToUi = "fptoui",
        FpToSi = "fptosi",
        UiToFp = "uitofp",
        SiToFp = "sitofp",
        FpTrunc = "fptrunc",
        FpExt = "fpext",
        PtrToInt = "ptrtoint",
        IntToPtr = "inttoptr",
        Bitcast = "bitcast",
        AddrSpaceCast = "addrspacecast",
    }
}

keywords! {
    /// A comparison of integers, numbered as in bitcode less 32.
    #[repr(u32)]
    pub enum IntPredicate {
        Eq = "eq",
        Ne = "ne",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        Sgt = "sgt",
        Sge = "sge",
        Slt = "slt",
        Sle = "sle",
    }
}

impl IntPredicate {
    /// Whether it reads its operands as signed.
    pub fn is_signed(self) -> bool {
        self >= Self::Sgt
    }

    /// The predicate that gives the opposite answer.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The predicate that gives the same answer when the operands are swapped.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }
}

keywords! {
    /// A comparison of floats, numbered as in bitcode: bits for equal, greater, less and unordered.
    #[repr(u32)]
    pub enum FloatPredicate {
        False = "false",
        Oeq = "oeq",
        Ogt = "ogt",
        Oge = "oge",
        Olt = "olt",
        Ole = "ole",
        One = "one",
        Ord = "ord",
        Uno = "uno",
        Ueq = "ueq",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        Une = "une",
        True = "true",
    }
}

impl FloatPredicate {
    /// The predicate that gives the opposite answer.
    pub fn inverse(self) -> Self {
        Self::ALL[15 - self as usize]
    }
}

keywords! {
    /// What an `atomicrmw` does, numbered as in bitcode.
    #[repr(u32)]
    pub enum RmwOp {
        Xchg = "xchg",
        Add = "add",
        Sub = "sub",
        And = "and",
        Nand = "nand",
        Or = "or",
        Xor = "xor",
        Max = "max",
        Min = "min",
        UMax = "umax",
        UMin = "umin",
    }
}
