//! The built-in functions. Most are one intrinsic; the rest follow their definitions in the WGSL standard.

use dxil_ir::builder::{Scalar, Val};
use dxil_ir::{BinOp, FloatPredicate, IntPredicate, Intrinsic};
use naga::{MathFunction, TypeInner};

use super::operators::{by_kind, width};
use super::types::scalar;
use super::{Translator, matrices};

/// The intrinsic that does `fun` on its arguments as they stand.
fn direct(fun: MathFunction, element: Scalar) -> Option<Intrinsic> {
    use {Intrinsic as I, MathFunction as M};
    Some(match fun {
        M::Abs => by_kind(element, Some(I::FAbs), Some(I::Abs), None)?,
        M::Min => by_kind(element, I::MinNum, I::SMin, I::UMin),
        M::Max => by_kind(element, I::MaxNum, I::SMax, I::UMax),
        M::Dot => by_kind(element, I::FDot, I::SDot, I::UDot),
        M::Saturate => I::Saturate,
        M::Cos => I::Cos,
        M::Cosh => I::Cosh,
        M::Sin => I::Sin,
        M::Sinh => I::Sinh,
        M::Tan => I::Tan,
        M::Tanh => I::Tanh,
        M::Acos => I::Acos,
        M::Asin => I::Asin,
        M::Atan => I::Atan,
        M::Atan2 => I::Atan2,
        M::Radians => I::Radians,
        M::Degrees => I::Degrees,
        M::Ceil => I::Ceil,
        M::Floor => I::Floor,
        M::Round => I::RoundEven,
        M::Fract => I::Frac,
        M::Trunc => I::Trunc,
        M::Ldexp => I::Ldexp,
        M::Exp => I::Exp,
        M::Exp2 => I::Exp2,
        M::Log => I::Log,
        M::Log2 => I::Log2,
        M::Pow => I::Pow,
        M::Cross => I::Cross,
        M::Normalize => I::Normalize,
        M::Fma if element == Scalar::F64 => I::Fma,
        M::Fma => I::FMulAdd,
        M::Mix => I::Lerp,
        M::Sqrt => I::Sqrt,
        M::InverseSqrt => I::Rsqrt,
        M::CountOneBits => I::CtPop,
        M::ReverseBits => I::BitReverse,
        _ => return None,
    })
}

impl Translator<'_> {
    /// Calls `fun`, whose first argument has the type `first`.
    pub(super) fn math(&self, fun: MathFunction, args: [Val; 4], first: &TypeInner) -> Val {
        use MathFunction as M;
        let (b, [x, y, z, _]) = (self.b, args);
        let element = first.scalar().map_or(Scalar::U32, scalar);
        if let Some(intrinsic) = direct(fun, element) {
            return b.intrinsic(intrinsic, &args[..fun.argument_count()]);
        }
        let call = |intrinsic, value| b.intrinsic(intrinsic, [value]);
        let number = |value: i32| b.constant(b.type_of(x), value);
        let (columns, rows) = matrices::size(first).unwrap_or((1, 1));
        match fun {
            M::Abs => x,
            M::Clamp => self.clamp(element, x, y, z),
            M::Sign if element.is_signed() => self.clamp(element, x, -1, 1),
            M::Sign => b.convert(call(Intrinsic::Sign, x), Scalar::I32, element),
            M::Step => b.select(b.fcmp(FloatPredicate::Ole, x, y), number(1), 0),
            M::SmoothStep => {
                let t = call(Intrinsic::Saturate, b.div(b.sub(z, x), b.sub(y, x)));
                b.mul(b.mul(t, t), b.sub(3, b.mul(2, t)))
            }
            M::Asinh => call(Intrinsic::Log, b.add(x, call(Intrinsic::Sqrt, b.add(b.mul(x, x), 1)))),
            M::Acosh => call(Intrinsic::Log, b.add(x, call(Intrinsic::Sqrt, b.sub(b.mul(x, x), 1)))),
            M::Atanh => b.mul(0.5, call(Intrinsic::Log, b.div(b.add(1, x), b.sub(1, x)))),
            M::Modf => {
                let whole = call(Intrinsic::Trunc, x);
                self.pair(b.sub(x, whole), whole)
            }
            M::Frexp => self.frexp(x, element),
            M::QuantizeToF16 => call(Intrinsic::F16ToF32, call(Intrinsic::F32ToF16, x)),
            M::Length => self.length(x),
            M::Distance => self.length(b.sub(x, y)),
            M::FaceForward => b.select(b.fcmp(FloatPredicate::Olt, self.dot(y, z), 0), x, b.neg(x)),
            M::Reflect => b.sub(x, b.mul(b.mul(2, self.dot(y, x)), y)),
            M::Refract => {
                let cosine = self.dot(y, x);
                let k = b.sub(1, b.mul(b.mul(z, z), b.sub(1, b.mul(cosine, cosine))));
                let bent = b.sub(b.mul(z, x), b.mul(b.add(b.mul(z, cosine), call(Intrinsic::Sqrt, k)), y));
                b.select(b.fcmp(FloatPredicate::Olt, k, 0), 0, bent)
            }
            M::Outer => self.matrix(b.lane_count(y), |column| b.mul(x, b.extract(y, column))),
            M::Transpose => self.transpose(x, (columns, rows)),
            M::Determinant => self.determinant(x, columns),
            M::Inverse => self.inverse(x, columns),
            _ => self.bit_function(fun, args, element),
        }
    }

    pub(super) fn clamp(
        &self,
        element: Scalar,
        value: Val,
        least: impl Into<Val>,
        greatest: impl Into<Val>,
    ) -> Val {
        use Intrinsic::{MaxNum, MinNum, SMax, SMin, UMax, UMin};
        let raised = self.b.intrinsic(by_kind(element, MaxNum, SMax, UMax), [value, least.into()]);
        self.b.intrinsic(by_kind(element, MinNum, SMin, UMin), [raised, greatest.into()])
    }

    pub(super) fn dot(&self, x: Val, y: Val) -> Val {
        if self.b.lane_count(x) == 1 { self.b.mul(x, y) } else { self.b.intrinsic(Intrinsic::FDot, [x, y]) }
    }

    fn length(&self, x: Val) -> Val {
        match self.b.lane_count(x) {
            1 => self.b.intrinsic(Intrinsic::FAbs, [x]),
            _ => self.b.intrinsic(Intrinsic::Sqrt, [self.dot(x, x)]),
        }
    }

    fn pair(&self, first: Val, second: Val) -> Val {
        let b = self.b;
        b.compose(b.struct_type(&[b.type_of(first), b.type_of(second)]), [first, second])
    }

    /// Takes a float's exponent out of its bits. A `half` goes through `float`, where none is subnormal.
    fn frexp(&self, x: Val, element: Scalar) -> Val {
        let b = self.b;
        let (float, int, fraction_bits) =
            if element == Scalar::F64 { (element, Scalar::I64, 52) } else { (Scalar::F32, Scalar::I32, 23) };
        let all_ones = (1i64 << (width(float) - 1 - fraction_bits)) - 1;
        let of_one_half = all_ones / 2 - 1;
        let wide = b.convert(x, element, float);
        let bits = b.bitcast(wide, b.vector_type(int.ty(), b.lane_count(x)));
        let field = b.and(b.binary(BinOp::LShr, bits, fraction_bits), all_ones);
        let exponent = b.select(b.icmp(IntPredicate::Eq, field, 0), 0, b.sub(field, of_one_half));
        let fraction = b.bitcast(b.sub(bits, b.binary(BinOp::Shl, exponent, fraction_bits)), b.type_of(wide));
        self.pair(b.convert(fraction, float, element), b.convert(exponent, int, Scalar::I32))
    }
}
