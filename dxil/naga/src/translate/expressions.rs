//! Expressions. An `Emit` statement says when each is computed.

use dxil_ir::Intrinsic;
use dxil_ir::builder::{Scalar, Val};
use naga::{DerivativeAxis, DerivativeControl, Expression, Handle, RelationalFunction, TypeInner};

use super::Frame;
use super::memory::Step;
use super::types::scalar;

impl<'a> Frame<'a> {
    /// The value of an expression that has been emitted, or that needs no emitting.
    pub(super) fn value(&self, expression: Handle<Expression>) -> Val {
        self.values[expression.index()].get().unwrap_or_else(|| self.compute(expression))
    }

    /// The value of an integer expression, in 32 bits.
    pub(super) fn word_of(&self, expression: Handle<Expression>) -> Val {
        self.value_as(expression, Scalar::U32)
    }

    pub(super) fn value_as(&self, expression: Handle<Expression>, to: Scalar) -> Val {
        self.b.convert(self.value(expression), self.scalar_of(expression), to)
    }

    pub(super) fn type_of(&self, expression: Handle<Expression>) -> &'a TypeInner {
        self.facts[expression].ty.inner_with(&self.module.types)
    }

    /// The scalar of a scalar, vector or matrix.
    pub(super) fn scalar_of(&self, expression: Handle<Expression>) -> Scalar {
        self.type_of(expression).scalar().map_or(Scalar::U32, scalar)
    }

    pub(super) fn emit(&self, expression: Handle<Expression>) {
        self.at(self.function.expressions.get_span(expression));
        self.define(expression, self.compute(expression));
    }

    pub(super) fn define(&self, expression: Handle<Expression>, value: Val) {
        self.values[expression.index()].set(Some(value));
    }

    fn compute(&self, handle: Handle<Expression>) -> Val {
        let b = self.b;
        match self.function.expressions[handle] {
            Expression::FunctionArgument(index) => self.args[index as usize],
            Expression::LocalVariable(local) => self.locals[local.index()],
            Expression::GlobalVariable(_) if self.binding_array(handle).is_some() => Val::UNDEFINED,
            Expression::GlobalVariable(global) => *self
                .globals_here
                .borrow_mut()
                .entry(global)
                .or_insert_with(|| self.global_value(global, None)),
            Expression::Access { base, index } => self.access(base, Step::Computed(index)),
            Expression::AccessIndex { base, index } => self.access(base, Step::Known(index)),
            Expression::Swizzle { size, vector, pattern } => {
                b.swizzle(self.value(vector), pattern[..size as usize].iter().map(|&lane| lane as u32))
            }
            Expression::Load { pointer } => self.load(pointer),
            Expression::ArrayLength(pointer) => self.array_length(pointer),
            Expression::Unary { op, expr } => self.unary(op, expr),
            Expression::Binary { op, left, right } => self.binary(op, left, right),
            Expression::Select { condition, accept, reject } => {
                b.select(self.value(condition), self.value(accept), self.value(reject))
            }
            Expression::As { expr, target } => self.convert(expr, target),
            Expression::Bitcast { expr, ty } => b.bitcast(self.value(expr), self.ty(ty)),
            Expression::Relational { fun, argument } => {
                let intrinsic = match fun {
                    RelationalFunction::All => Intrinsic::All,
                    RelationalFunction::Any => Intrinsic::Any,
                    RelationalFunction::IsNan => Intrinsic::IsNan,
                    RelationalFunction::IsInf => Intrinsic::IsInf,
                };
                b.intrinsic(intrinsic, [self.value(argument)])
            }
            Expression::Derivative { axis, ctrl, expr } => self.derivative(axis, ctrl, self.value(expr)),
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let args = [Some(arg), arg1, arg2, arg3]
                    .map(|arg| arg.map_or(Val::UNDEFINED, |arg| self.value(arg)));
                self.math(fun, args, self.type_of(arg))
            }
            ref sample @ Expression::ImageSample { .. } => self.sample(sample),
            Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
                self.load_texel(image, self.texel_coordinates(coordinate, array_index), level.or(sample))
            }
            Expression::ImageQuery { image, query } => self.query(image, query),
            ref other => self.construct(other, |part| self.value(part)),
        }
    }

    fn derivative(&self, axis: DerivativeAxis, control: DerivativeControl, value: Val) -> Val {
        let b = self.b;
        let [x, y] = match control {
            DerivativeControl::Fine => [Intrinsic::DdxFine, Intrinsic::DdyFine],
            DerivativeControl::Coarse | DerivativeControl::None => {
                [Intrinsic::DdxCoarse, Intrinsic::DdyCoarse]
            }
        };
        let size = |along| b.intrinsic(Intrinsic::FAbs, [b.intrinsic(along, [value])]);
        match axis {
            DerivativeAxis::X => b.intrinsic(x, [value]),
            DerivativeAxis::Y => b.intrinsic(y, [value]),
            DerivativeAxis::Width => b.add(size(x), size(y)),
        }
    }
}
