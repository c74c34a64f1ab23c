//! Identities of integer arithmetic and comparison. A constant operand is already on the right.

use std::cmp::Ordering;

use super::constants::holds;
use crate::BinOp::{self, *};
use crate::{CastOp, Cursor, IntPredicate, Op, Type, Value, low_bits};

impl Cursor<'_> {
    pub(super) fn simplify_integer(&mut self, op: BinOp, ty: Type, a: Value, b: Value) -> Option<Value> {
        if let Some(constant) = self.bits(b) {
            return self.simplify_with_constant(op, ty, a, constant);
        }
        if self.is_undefined(b) {
            let harmless = self.int(ty, u8::from(op.is_int_division()));
            return Some(self.binary(op, a, harmless));
        }
        match op {
            And | Or if a == b => Some(a),
            Sub | Xor if a == b => Some(self.zero(ty)),
            Add | Sub if ty == Type::I1 => Some(self.binary(Xor, a, b)),
            Mul if ty == Type::I1 => Some(self.binary(And, a, b)),
            Shl | LShr | AShr if self.bits(a) == Some(0) => Some(a),
            Sub => {
                let (sum, _) = self.def(a).filter(|&(_, op)| op == Op::Binary(Add))?;
                let (x, y) = (self.body.arg(sum, 0), self.body.arg(sum, 1));
                (x == b).then_some(y).or((y == b).then_some(x))
            }
            _ => None,
        }
    }

    fn simplify_with_constant(&mut self, op: BinOp, ty: Type, a: Value, constant: u128) -> Option<Value> {
        let width = self.module.types.int_bits(ty)?;
        let ones = low_bits(width);
        let log = constant.is_power_of_two().then(|| constant.trailing_zeros());
        Some(match (op, constant) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | UDiv | SDiv, 1) => a,
            (Mul | And, 0) | (URem | SRem, 1) => self.zero(ty),
            (UDiv | SDiv | URem | SRem, 0) => self.int(ty, -1),
            (Shl | LShr | AShr, amount) if amount >= width.into() => self.undef(ty),
            (Or, _) if constant == ones => self.int(ty, -1),
            (Add | Sub, _) if width == 1 => self.binary(Xor, a, Value::TRUE),
            (Sub, _) => self.binary_imm(Add, a, (constant as i128).wrapping_neg()),
            (Mul, _) if log.is_some() => self.binary_imm(Shl, a, log?),
            (UDiv, _) if log.is_some() => self.binary_imm(LShr, a, log?),
            (URem, _) if log.is_some() => self.binary_imm(And, a, (constant - 1) as i128),
            (And, _) => match self.possible_bits(a) {
                possible if possible & !constant == 0 => a,
                possible if possible & constant == 0 => self.zero(ty),
                _ => return self.merge_constants(op, ty, a, constant),
            },
            (Xor, 1) if width == 1 => match self.def(a)? {
                (test, Op::ICmp(predicate)) => {
                    self.icmp(predicate.inverse(), self.body.arg(test, 0), self.body.arg(test, 1))
                }
                (test, Op::FCmp(predicate)) => {
                    self.emit(Op::FCmp(predicate.inverse()), ty, self.body[test].flags, &self.body.args(test))
                }
                _ => return self.merge_constants(op, ty, a, constant),
            },
            _ => return self.merge_constants(op, ty, a, constant),
        })
    }

    /// `(x op inner) op outer` as one operation on `x`.
    fn merge_constants(&mut self, op: BinOp, ty: Type, a: Value, outer: u128) -> Option<Value> {
        let Some((_, Op::Binary(first))) = self.def(a) else { return None };
        let (x, inner) = self.with_constant(a, first)?;
        let width = self.module.types.int_bits(ty)?;
        if first.is_shift() && inner >= width.into() {
            return None;
        }
        let (op, constant) = match (first, op) {
            (Add, Add) => (Add, inner.wrapping_add(outer)),
            (Mul, Mul) => (Mul, inner.wrapping_mul(outer)),
            (Mul, Shl) => (Mul, inner << outer),
            (Shl, Mul) => (Mul, outer << inner),
            (And, And) => (And, inner & outer),
            (Or, Or) => (Or, inner | outer),
            (Xor, Xor) => (Xor, inner ^ outer),
            (Shl, Shl) | (LShr, LShr) if inner + outer >= width.into() => (And, 0),
            (Shl, Shl) | (LShr, LShr) | (AShr, AShr) => (op, (inner + outer).min(u128::from(width) - 1)),
            (Shl, LShr) if inner == outer => (And, low_bits(width) >> inner),
            (LShr | AShr, Shl) if inner == outer => (And, u128::MAX << inner),
            _ => return None,
        };
        Some(self.binary_imm(op, x, constant as i128))
    }

    pub(super) fn simplify_comparison(
        &mut self,
        predicate: IntPredicate,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        if a == b || self.is_undefined(b) {
            return Some(holds(predicate, Ordering::Equal).into());
        }
        let constant = self.bits(b)?;
        if !predicate.is_signed() && self.possible_bits(a) < constant {
            return Some(holds(predicate, Ordering::Less).into());
        }
        // Nothing lies beyond the end of the type's range.
        let sign = || 1u128 << (self.module.types.int_bits(self.ty(b)).unwrap_or(32) - 1);
        let is_at_end = match predicate {
            Ult | Uge => constant == 0,
            Ugt | Ule => constant == sign() - 1 + sign(),
            Slt | Sge => constant == sign(),
            Sgt | Sle => constant == sign() - 1,
            Eq | Ne => false,
        };
        let (condition, if_true, if_false) = match self.def(a) {
            _ if is_at_end => return Some(holds(predicate, Ordering::Equal).into()),
            _ if self.ty(a) == Type::I1 => (a, Value::TRUE, Value::FALSE),
            Some((cast, Op::Cast(op @ (CastOp::ZExt | CastOp::SExt))))
                if self.ty(self.body.arg(cast, 0)) == Type::I1 =>
            {
                let ty = self.ty(a);
                (self.body.arg(cast, 0), self.cast(op, Value::TRUE, ty), self.zero(ty))
            }
            Some((select, Op::Select)) => {
                (self.body.arg(select, 0), self.body.arg(select, 1), self.body.arg(select, 2))
            }
            Some((difference, Op::Binary(Sub | Xor))) if matches!(predicate, Eq | Ne) && constant == 0 => {
                return Some(self.icmp(
                    predicate,
                    self.body.arg(difference, 0),
                    self.body.arg(difference, 1),
                ));
            }
            _ => return None,
        };
        let if_true = self.evaluate(Op::ICmp(predicate), Type::I1, &[if_true, b])?;
        let if_false = self.evaluate(Op::ICmp(predicate), Type::I1, &[if_false, b])?;
        Some(self.select(condition, if_true, if_false))
    }
}
