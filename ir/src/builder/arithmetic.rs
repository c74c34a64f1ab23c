//! Arithmetic, comparisons and conversions. Each works lane by lane on vectors.

use super::{Builder, Scalar, State, Val};
use crate::{BinOp, CastOp, FloatPredicate, IntPredicate, Op, Result, Type, Value};

macro_rules! operators {
    ($($(#[$doc:meta])* $name:ident $on_ints:ident $on_floats:ident;)*) => {
        $($(#[$doc])*
        pub fn $name(&self, a: impl Into<Val>, b: impl Into<Val>) -> Val {
            self.operator([BinOp::$on_ints, BinOp::$on_floats], [a.into(), b.into()])
        })*
    };
}

/// Arithmetic.
impl Builder {
    operators! {
        /// `a + b`, of floats or wrapping integers.
        add Add FAdd;
        /// `a - b`, of floats or wrapping integers.
        sub Sub FSub;
        /// `a * b`, of floats or wrapping integers.
        mul Mul FMul;
        /// `a / b`, of floats. For integers, [`binary`](Self::binary) takes the signedness.
        div FDiv FDiv;
        /// `a & b`, of integers or truths.
        and And And;
        /// `a | b`, of integers or truths.
        or Or Or;
        /// `a ^ b`, of integers or truths.
        xor Xor Xor;
    }

    /// Any operation on two values of one type. As in LLVM, dividing an integer by zero and shifting by its
    /// width or more are undefined.
    pub fn binary(&self, op: BinOp, a: impl Into<Val>, b: impl Into<Val>) -> Val {
        self.operator([op; 2], [a.into(), b.into()])
    }

    fn operator(&self, on_ints_and_floats: [BinOp; 2], operands: [Val; 2]) -> Val {
        self.compute_value(|state| {
            let ([a, b], ty) = state.alike(operands)?;
            let op = on_ints_and_floats[usize::from(state.module.types.scalar(ty).is_float())];
            state.expect_numbers(ty, op.is_float(), op)?;
            Ok(state.cursor().binary(op, a, b))
        })
    }

    /// `-value`, of floats or wrapping integers.
    pub fn neg(&self, value: Val) -> Val {
        self.compute_value(|state| {
            let (value, ty) = state.operand(value)?;
            if state.module.types.scalar(ty).is_float() {
                let math = state.math;
                return Ok(state.cursor().emit(Op::FNeg, ty, math, &[value]));
            }
            state.expect_numbers(ty, false, "neg")?;
            let zero = state.operand_as(0.into(), ty)?;
            Ok(state.cursor().binary(BinOp::Sub, zero, value))
        })
    }

    /// The opposite of a truth, or an integer with every bit flipped.
    pub fn not(&self, value: Val) -> Val {
        self.xor(value, -1)
    }

    /// Compares integers or truths.
    pub fn icmp(&self, predicate: IntPredicate, a: impl Into<Val>, b: impl Into<Val>) -> Val {
        let operands = [a.into(), b.into()];
        self.compute_value(|state| {
            let ([a, b], ty) = state.alike(operands)?;
            state.expect_numbers(ty, false, "icmp")?;
            Ok(state.cursor().icmp(predicate, a, b))
        })
    }

    /// Compares floats.
    pub fn fcmp(&self, predicate: FloatPredicate, a: impl Into<Val>, b: impl Into<Val>) -> Val {
        let operands = [a.into(), b.into()];
        self.compute_value(|state| {
            let ([a, b], ty) = state.alike(operands)?;
            state.expect_numbers(ty, true, "fcmp")?;
            Ok(state.cursor().fcmp(predicate, a, b))
        })
    }

    /// `condition ? a : b`, where both are already computed. A vector of truths chooses lane by lane.
    pub fn select(&self, condition: Val, a: impl Into<Val>, b: impl Into<Val>) -> Val {
        let (a, b) = (a.into(), b.into());
        self.compute_value(|state| {
            let (shape, mut ty) = (state.common_type([condition])?, state.common_type([a, b])?);
            if let Some(lanes) = state.module.types.lanes(shape) {
                ty = state.vector_type(state.module.types.scalar(ty), lanes)?;
            }
            let truths = state.module.types.shaped_like(shape, Type::I1);
            let condition = state.operand_as(condition, truths)?;
            let (a, b) = (state.operand_as(a, ty)?, state.operand_as(b, ty)?);
            Ok(state.cursor().select(condition, a, b))
        })
    }
}

/// Conversions.
impl Builder {
    /// Converts each lane of `value` as C does. A float that its new integer type cannot hold is undefined.
    pub fn convert(&self, value: Val, from: Scalar, to: Scalar) -> Val {
        let value = self.compute_value(|state| {
            let shape = state.common_type([value])?;
            let ty = state.module.types.shaped_like(shape, from.ty());
            state.operand_as(value, ty)
        });
        match (to, from.ty().is_float()) {
            (Scalar::Bool, true) => self.fcmp(FloatPredicate::Une, value, 0),
            (Scalar::Bool, false) => self.icmp(IntPredicate::Ne, value, 0),
            _ => self.compute_value(|state| state.convert(value, from, to)),
        }
    }

    /// Reads the bits of a scalar or vector as another of the same size. Lane 0 is the lowest.
    pub fn bitcast(&self, value: Val, ty: Type) -> Val {
        self.compute_value(|state| {
            let (value, from) = state.operand(value)?;
            let types = &state.module.types;
            let bits = |ty| Some(types.bits(types.scalar(ty))? * types.lanes(ty).unwrap_or(1));
            if bits(state.known(ty)?).is_none() || bits(from) != bits(ty) {
                misuse!("the bits of `{}` cannot be read as `{}`", state.spell(from), state.spell(ty));
            }
            Ok(state.cursor().cast(CastOp::Bitcast, value, ty))
        })
    }
}

impl State {
    fn convert(&mut self, value: Val, from: Scalar, to: Scalar) -> Result<Value> {
        let (value, shape) = self.operand(value)?;
        let narrows = self.module.types.bits(to.ty()) < self.module.types.bits(from.ty());
        let op = match (from.ty().is_float(), to.ty().is_float()) {
            (true, true) if narrows => CastOp::FpTrunc,
            (true, true) => CastOp::FpExt,
            (true, false) if to.is_signed() => CastOp::FpToSi,
            (true, false) => CastOp::FpToUi,
            (false, true) if from.is_signed() => CastOp::SiToFp,
            (false, true) => CastOp::UiToFp,
            (false, false) if narrows => CastOp::Trunc,
            (false, false) if from.is_signed() => CastOp::SExt,
            (false, false) => CastOp::ZExt,
        };
        let ty = self.module.types.shaped_like(shape, to.ty());
        Ok(self.cursor().cast(op, value, ty))
    }
}
