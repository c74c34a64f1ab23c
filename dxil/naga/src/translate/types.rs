//! Types and constants.

use dxil_ir::Type;
use dxil_ir::builder::{Scalar, Val};
use naga::proc::IndexableLength;
use naga::{ArraySize, Expression, Handle, Literal, ScalarKind, TypeInner};

use super::Translator;

pub(super) fn scalar(naga::Scalar { kind, width }: naga::Scalar) -> Scalar {
    match (kind, width) {
        (ScalarKind::Bool, _) => Scalar::Bool,
        (ScalarKind::Sint, 2) => Scalar::I16,
        (ScalarKind::Sint, 4) => Scalar::I32,
        (ScalarKind::Sint | ScalarKind::AbstractInt, _) => Scalar::I64,
        (ScalarKind::Uint, 2) => Scalar::U16,
        (ScalarKind::Uint, 4) => Scalar::U32,
        (ScalarKind::Uint, _) => Scalar::U64,
        (ScalarKind::Float, 2) => Scalar::F16,
        (ScalarKind::Float, 4) => Scalar::F32,
        (ScalarKind::Float | ScalarKind::AbstractFloat, _) => Scalar::F64,
    }
}

impl<'a> Translator<'a> {
    pub(super) fn inner(&self, ty: Handle<naga::Type>) -> &'a TypeInner {
        &self.module.types[ty].inner
    }

    /// The length of an array, unless it is only known at run time.
    pub(super) fn fixed_len(&self, size: ArraySize) -> Option<u32> {
        if let Ok(IndexableLength::Known(len)) = size.resolve(self.module.to_ctx()) {
            Some(len)
        } else {
            None
        }
    }

    pub(super) fn ty(&self, ty: Handle<naga::Type>) -> Type {
        let made = self.types[ty.index()].get().unwrap_or_else(|| self.lower(self.inner(ty)));
        self.types[ty.index()].set(Some(made));
        made
    }

    /// The type of a value or a variable. Buffers have a layout of their own, which no type describes.
    pub(super) fn lower(&self, inner: &TypeInner) -> Type {
        let b = self.b;
        match *inner {
            TypeInner::Scalar(element) | TypeInner::Atomic(element) => scalar(element).ty(),
            TypeInner::Vector { size, scalar: element } => b.vector_type(scalar(element).ty(), size as u32),
            TypeInner::Matrix { columns, rows, scalar: element } => {
                b.array_type(b.vector_type(scalar(element).ty(), rows as u32), columns as u32)
            }
            TypeInner::Array { base, size, .. } if let Some(len) = self.fixed_len(size) => {
                b.array_type(self.ty(base), len)
            }
            TypeInner::Struct { ref members, .. } => {
                b.struct_type(&members.iter().map(|member| self.ty(member.ty)).collect::<Vec<_>>())
            }
            TypeInner::Pointer { .. } | TypeInner::ValuePointer { .. } => Type::PTR,
            TypeInner::Image { .. } | TypeInner::Sampler { .. } => b.handle_type(self.handle_kind(inner)),
            _ => b.type_of(self.unsupported(describe(inner))),
        }
    }

    pub(super) fn constant(&self, handle: Handle<Expression>) -> Val {
        let made = self.constants[handle.index()].get().unwrap_or_else(|| {
            self.construct(&self.module.global_expressions[handle], |part| self.constant(part))
        });
        self.constants[handle.index()].set(Some(made));
        made
    }

    /// The expressions that constants are made of. `value` gives their operands.
    pub(super) fn construct(
        &self,
        expression: &Expression,
        value: impl Fn(Handle<Expression>) -> Val,
    ) -> Val {
        let b = self.b;
        match *expression {
            Expression::Literal(literal) => self.literal(literal),
            Expression::Constant(constant) => self.constant(self.module.constants[constant].init),
            Expression::ZeroValue(ty) => b.zero(self.ty(ty)),
            Expression::Compose { ty, ref components } => {
                b.compose(self.ty(ty), components.iter().map(|&part| value(part)))
            }
            Expression::Splat { size, value: lane } => {
                b.vector(std::iter::repeat_n(value(lane), size as usize))
            }
            Expression::RayQueryGetIntersection { .. } | Expression::RayQueryVertexPositions { .. } => {
                self.unsupported("a ray query")
            }
            Expression::CooperativeLoad { .. } | Expression::CooperativeMultiplyAdd { .. } => {
                self.unsupported("a cooperative matrix")
            }
            _ => self.unsupported("this expression"),
        }
    }

    fn literal(&self, literal: Literal) -> Val {
        let number: Val = match literal {
            Literal::Bool(truth) => truth.into(),
            Literal::F16(number) => number.to_f64().into(),
            Literal::F32(number) => number.into(),
            Literal::F64(number) | Literal::AbstractFloat(number) => number.into(),
            Literal::I16(number) => i32::from(number).into(),
            Literal::U16(number) => u32::from(number).into(),
            Literal::I32(number) => number.into(),
            Literal::U32(number) => number.into(),
            Literal::I64(number) | Literal::AbstractInt(number) => number.into(),
            Literal::U64(number) => number.into(),
        };
        self.b.constant(scalar(literal.scalar()).ty(), number)
    }

    /// The least and greatest `float` that convert to `int`.
    pub(super) fn convertible_range(&self, float: naga::Scalar, int: naga::Scalar) -> (Val, Val) {
        let (least, greatest) = naga::proc::min_max_float_representable_by(float, int);
        (self.literal(least), self.literal(greatest))
    }
}

/// Names a type that has no counterpart.
pub(super) fn describe(inner: &TypeInner) -> &'static str {
    match inner {
        TypeInner::RayQuery { .. } | TypeInner::AccelerationStructure { .. } => "a ray query",
        TypeInner::HitObject => "a hit object",
        TypeInner::CooperativeMatrix { .. } => "a cooperative matrix",
        TypeInner::Image { .. } => "`texture_external`",
        TypeInner::BindingArray { .. } => "a `binding_array` used as a value",
        _ => "a runtime-sized array used as a value",
    }
}
