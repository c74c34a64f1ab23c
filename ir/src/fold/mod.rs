//! The one folder: constant evaluation and algebraic simplification.
//!
//! `poison` is treated as `undef`, which is always allowed. Float results change only as the flags permit.

mod constants;
mod floats;
mod integers;
mod known_bits;

use crate::{
    BinOp, CastOp, Cursor, DxOp, Flags, FloatPredicate, Inst, InstData, Intrinsic, Op, Type, Value, Values,
};

impl Op {
    /// Whether the folder has any rule for this operation when it gives a `ty`.
    #[inline]
    fn may_fold(self, ty: Type) -> bool {
        match self {
            Self::Dx(_) => ty.is_builtin() && ty != Type::VOID,
            Self::Intrinsic(intrinsic) => intrinsic == Intrinsic::NonUniformIndex,
            Self::Alloca(..) | Self::Load(_) | Self::Store(_) | Self::Phi | Self::Call(_) => false,
            _ => ty != Type::VOID,
        }
    }
}

impl Cursor<'_> {
    /// A simpler value that equals the operation, if there is one. It may be a new instruction, added here.
    #[inline]
    pub fn fold(&mut self, op: Op, ty: Type, flags: Flags, args: &[Value]) -> Option<Value> {
        if op.may_fold(ty) { self.try_rules(op, ty, flags, args) } else { None }
    }

    /// As [`fold`](Self::fold), for a placed instruction. The cursor may move before it.
    #[inline]
    pub fn refold(&mut self, inst: Inst) -> Option<Value> {
        let InstData { op, ty, flags, .. } = self.body[inst];
        self.body.settle_args(inst);
        match (op, self.body.stored_args(inst)) {
            (Op::Binary(op), &[a, b]) => self.before(inst).fold_binary(op, ty, flags, a, b),
            (Op::ExtractValue, &[whole, ..]) if matches!(self.def(whole), Some((_, Op::Dx(_)))) => None,
            _ if !op.may_fold(ty) => None,
            // Most operations are this short, and copying a list costs as much as trying the rules.
            (_, &[a]) => self.before(inst).try_other_rules(op, ty, &[a]),
            (_, &[a, b]) => self.before(inst).try_other_rules(op, ty, &[a, b]),
            (_, &[a, b, c]) => self.before(inst).try_other_rules(op, ty, &[a, b, c]),
            (_, args) => {
                let args = Values::from_slice(args);
                self.before(inst).try_other_rules(op, ty, &args)
            }
        }
    }

    fn fold_binary(&mut self, op: BinOp, ty: Type, flags: Flags, a: Value, b: Value) -> Option<Value> {
        if !ty.is_builtin() {
            self.module.types.bits(ty)?;
        }
        match (a.as_const(), b.as_const()) {
            (Some(_), Some(_)) if let Some(value) = self.evaluate(Op::Binary(op), ty, &[a, b]) => Some(value),
            (Some(_), None) if op.is_commutative() => Some(self.emit(Op::Binary(op), ty, flags, &[b, a])),
            _ if op.is_float() => self.simplify_float(op, ty, flags, a, b),
            _ => self.simplify_integer(op, ty, a, b),
        }
    }

    #[inline]
    fn try_rules(&mut self, op: Op, ty: Type, flags: Flags, args: &[Value]) -> Option<Value> {
        match (op, args) {
            (Op::Binary(op), &[a, b]) => self.fold_binary(op, ty, flags, a, b),
            _ => self.try_other_rules(op, ty, args),
        }
    }

    fn try_other_rules(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        match (op, args) {
            (Op::ExtractElement | Op::ExtractValue, &[whole, index]) => self.fold_extract(ty, whole, index),
            (Op::Gep(_), [pointer, indices @ ..]) => {
                let stays = indices.iter().all(|&index| self.bits(index) == Some(0));
                (stays && self.ty(*pointer) == ty).then_some(*pointer)
            }
            (Op::Select, &[condition, a, b]) => self.fold_select(ty, condition, a, b),
            (Op::Intrinsic(Intrinsic::NonUniformIndex), &[index]) => index.as_const().map(Value::from),
            _ if self.module.types.bits(ty).is_none() => None,
            (Op::Freeze, &[value]) if self.is_undefined(value) => Some(self.zero(ty)),
            (Op::Freeze, &[value]) => value.as_const().map(Value::from),
            (Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Dx(_), [_, ..]) => {
                self.evaluate(op, ty, args).or_else(|| self.simplify_scalar(op, ty, args))
            }
            _ => None,
        }
    }

    fn simplify_scalar(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        match (op, args) {
            (Op::ICmp(predicate), &[a, b]) if a.as_const().is_some() && b.as_const().is_none() => {
                Some(self.icmp(predicate.swapped(), b, a))
            }
            (Op::ICmp(predicate), &[a, b]) => self.simplify_comparison(predicate, a, b),
            (Op::FCmp(FloatPredicate::True), _) => Some(Value::TRUE),
            (Op::FCmp(FloatPredicate::False), _) => Some(Value::FALSE),
            (Op::FNeg, &[value]) => self.operand_of(value, Op::FNeg),
            (Op::Cast(kind), &[value]) => self.simplify_cast(kind, ty, value),
            (Op::Dx(DxOp::IMax | DxOp::IMin | DxOp::UMax | DxOp::UMin), &[a, b]) => (a == b).then_some(a),
            (Op::Dx(DxOp::FAbs | DxOp::Saturate), &[value]) => self.operand_of(value, op).map(|_| value),
            _ => None,
        }
    }

    /// The first operand of `value`, if it is an `op`.
    fn operand_of(&self, value: Value, op: Op) -> Option<Value> {
        self.def(value).filter(|&(_, found)| found == op).map(|(inst, _)| self.body.arg(inst, 0))
    }

    /// The operands of `value`, if it is `x op constant`.
    #[inline]
    pub fn with_constant(&self, value: Value, op: BinOp) -> Option<(Value, u128)> {
        let (inst, _) = self.def(value).filter(|&(_, found)| found == Op::Binary(op))?;
        Some((self.body.arg(inst, 0), self.bits(self.body.arg(inst, 1))?))
    }

    fn fold_extract(&mut self, ty: Type, mut whole: Value, index: Value) -> Option<Value> {
        if let Some((_, Op::Dx(_))) = self.def(whole) {
            return None;
        }
        let mut index = u32::try_from(self.bits(index)?).unwrap_or(u32::MAX);
        let len = self.module.types.member_count(self.ty(whole))?;
        if index >= len {
            return Some(self.undef(ty));
        }
        // This covers a matrix that was built lane by lane, and keeps long chains linear. The scalarizer does the rest.
        const LONGEST_CHAIN: u32 = 32;
        for _ in 0..len.min(LONGEST_CHAIN) + 8 {
            if let Some(constant) = whole.as_const() {
                return self.module.member(constant, index).map(Value::from);
            }
            let (inst, op) = self.def(whole)?;
            match (op, self.body.stored_args(inst).len()) {
                (Op::InsertElement | Op::InsertValue, 3)
                    if self.bits(self.body.arg(inst, 2))? == index.into() =>
                {
                    return Some(self.body.arg(inst, 1));
                }
                (Op::InsertElement | Op::InsertValue, 3) => whole = self.body.arg(inst, 0),
                (Op::ShuffleVector, _) => {
                    let lane = self.module.member(self.body.arg(inst, 2).as_const()?, index)?;
                    let Some(lane) = self.as_u32(lane.into()) else { return Some(self.undef(ty)) };
                    let width = self.module.types.lanes(self.ty(self.body.arg(inst, 0)))?;
                    (whole, index) = (self.body.arg(inst, usize::from(lane >= width)), lane % width);
                }
                _ => return None,
            }
        }
        None
    }

    fn fold_select(&mut self, ty: Type, condition: Value, a: Value, b: Value) -> Option<Value> {
        if condition == Value::TRUE || a == b || self.is_undefined(b) || self.is_undefined(condition) {
            return Some(a);
        }
        if condition == Value::FALSE || self.is_undefined(a) {
            return Some(b);
        }
        if let Some((opposite, 1)) = self.with_constant(condition, BinOp::Xor) {
            return Some(self.select(opposite, b, a));
        }
        self.module.types.int_bits(ty)?;
        match (self.bits(a), self.bits(b)) {
            (Some(1), Some(0)) => Some(self.cast(CastOp::ZExt, condition, ty)),
            (Some(0), Some(1)) if ty == Type::I1 => Some(self.binary(BinOp::Xor, condition, Value::TRUE)),
            (Some(1), _) if ty == Type::I1 => Some(self.binary(BinOp::Or, condition, b)),
            (_, Some(0)) if ty == Type::I1 => Some(self.binary(BinOp::And, condition, a)),
            _ => None,
        }
    }

    fn simplify_cast(&mut self, outer: CastOp, ty: Type, value: Value) -> Option<Value> {
        use CastOp::*;
        let Some((inst, Op::Cast(inner))) = self.def(value) else { return None };
        let source = self.body.arg(inst, 0);
        self.module.types.bits(self.ty(source))?;
        match (inner, outer) {
            (ZExt | SExt | Trunc, Trunc) | (ZExt, ZExt | SExt) | (SExt, SExt) => {
                Some(self.resize(inner, source, ty))
            }
            (Bitcast, Bitcast) | (FpExt, FpExt) => Some(self.cast(outer, source, ty)),
            (ZExt, UiToFp | SiToFp) if self.ty(source) == Type::I1 => Some(self.cast(UiToFp, source, ty)),
            (FpExt, FpTrunc) if self.ty(source) == ty => Some(source),
            _ => None,
        }
    }
}
