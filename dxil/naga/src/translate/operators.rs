//! Operators and conversions, which WGSL defines for every operand and DXIL does not.

use dxil_ir::builder::{Scalar, Val};
use dxil_ir::{BinOp, FloatPredicate, IntPredicate, Intrinsic};
use naga::{BinaryOperator, Expression, Handle, ScalarKind, TypeInner, UnaryOperator};

use super::types::scalar;
use super::{Frame, Translator};

/// The number of bits in an integer or float.
pub(super) fn width(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::I16 | Scalar::U16 | Scalar::F16 => 16,
        Scalar::I64 | Scalar::U64 | Scalar::F64 => 64,
        _ => 32,
    }
}

/// The one of three that suits a float, a signed integer or an unsigned one.
pub(super) fn by_kind<T>(scalar: Scalar, float: T, signed: T, unsigned: T) -> T {
    match scalar {
        _ if scalar.ty().is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

impl Frame<'_> {
    pub(super) fn unary(&self, op: UnaryOperator, operand: Handle<Expression>) -> Val {
        match op {
            UnaryOperator::Negate => {
                self.by_column(self.value(operand), self.type_of(operand), |x, _| self.b.neg(x))
            }
            UnaryOperator::LogicalNot | UnaryOperator::BitwiseNot => self.b.not(self.value(operand)),
        }
    }

    pub(super) fn binary(
        &self,
        op: BinaryOperator,
        left: Handle<Expression>,
        right: Handle<Expression>,
    ) -> Val {
        let (b, element, x, y) = (self.b, self.scalar_of(left), self.value(left), self.value(right));
        match (op, self.type_of(left), self.type_of(right)) {
            (BinaryOperator::Multiply, left, right) => self.product((x, left), (y, right)),
            (_, matrix @ TypeInner::Matrix { .. }, _) => {
                self.by_column(x, matrix, |x, column| self.arithmetic(op, element, x, b.extract(y, column)))
            }
            (BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight, ..) => {
                self.arithmetic(op, element, x, self.value_as(right, element))
            }
            _ => self.arithmetic(op, element, x, y),
        }
    }

    /// A float is clamped to what its new integer type can hold.
    pub(super) fn convert(&self, operand: Handle<Expression>, target: naga::Scalar) -> Val {
        let (inner, from) = (self.type_of(operand), self.scalar_of(operand));
        self.by_column(self.value(operand), inner, |mut value, _| {
            if let Some(float) = inner.scalar().filter(|source| source.kind == ScalarKind::Float)
                && matches!(target.kind, ScalarKind::Sint | ScalarKind::Uint)
            {
                let (least, greatest) = self.convertible_range(float, target);
                value = self.clamp(from, value, least, greatest);
            }
            self.b.convert(value, from, scalar(target))
        })
    }
}

impl Translator<'_> {
    pub(super) fn arithmetic(&self, op: BinaryOperator, element: Scalar, x: Val, y: Val) -> Val {
        use {FloatPredicate as F, IntPredicate as I};
        let (b, is_float, is_signed) = (self.b, element.ty().is_float(), element.is_signed());
        let compare = |float, signed, unsigned| match is_float {
            true => b.fcmp(float, x, y),
            false => b.icmp(if is_signed { signed } else { unsigned }, x, y),
        };
        let divide = |signed, unsigned| {
            b.binary(if is_signed { signed } else { unsigned }, x, self.divisor(element, x, y))
        };
        let shift = |op| b.binary(op, x, b.and(y, width(element) - 1));
        match op {
            BinaryOperator::Add => b.add(x, y),
            BinaryOperator::Subtract => b.sub(x, y),
            BinaryOperator::Multiply => b.mul(x, y),
            BinaryOperator::Divide if is_float => b.div(x, y),
            BinaryOperator::Divide => divide(BinOp::SDiv, BinOp::UDiv),
            BinaryOperator::Modulo if is_float => {
                b.sub(x, b.mul(y, b.intrinsic(Intrinsic::Trunc, [b.div(x, y)])))
            }
            BinaryOperator::Modulo => divide(BinOp::SRem, BinOp::URem),
            BinaryOperator::Equal => compare(F::Oeq, I::Eq, I::Eq),
            BinaryOperator::NotEqual => compare(F::Une, I::Ne, I::Ne),
            BinaryOperator::Less => compare(F::Olt, I::Slt, I::Ult),
            BinaryOperator::LessEqual => compare(F::Ole, I::Sle, I::Ule),
            BinaryOperator::Greater => compare(F::Ogt, I::Sgt, I::Ugt),
            BinaryOperator::GreaterEqual => compare(F::Oge, I::Sge, I::Uge),
            BinaryOperator::And | BinaryOperator::LogicalAnd => b.and(x, y),
            BinaryOperator::InclusiveOr | BinaryOperator::LogicalOr => b.or(x, y),
            BinaryOperator::ExclusiveOr => b.xor(x, y),
            BinaryOperator::ShiftLeft => shift(BinOp::Shl),
            BinaryOperator::ShiftRight => shift(if is_signed { BinOp::AShr } else { BinOp::LShr }),
        }
    }

    /// `y`, or 1 where dividing `x` by it is undefined. WGSL's quotient is then `x`, and its remainder 0.
    fn divisor(&self, element: Scalar, x: Val, y: Val) -> Val {
        let b = self.b;
        let mut undefined = b.icmp(IntPredicate::Eq, y, 0);
        if element.is_signed() {
            let is_least = b.icmp(IntPredicate::Eq, x, -1i64 << (width(element) - 1));
            undefined = b.or(undefined, b.and(is_least, b.icmp(IntPredicate::Eq, y, -1)));
        }
        b.select(undefined, 1, y)
    }
}
