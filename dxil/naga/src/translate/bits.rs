//! The built-in functions that count, move and pack bits.

use dxil_ir::builder::{Scalar, Val};
use dxil_ir::{BinOp, IntPredicate, Intrinsic};
use naga::BinaryOperator::{ShiftLeft, ShiftRight};
use naga::MathFunction;

use super::Translator;
use super::operators::width;

impl Translator<'_> {
    pub(super) fn bit_function(&self, fun: MathFunction, [x, y, z, w]: [Val; 4], element: Scalar) -> Val {
        use MathFunction as M;
        let (b, bits) = (self.b, width(element));
        let shift = |op, value, by| self.arithmetic(op, element, value, by);
        let leading_zeros = |value| b.intrinsic(Intrinsic::Ctlz, [value, false.into()]);
        match fun {
            M::CountLeadingZeros => leading_zeros(x),
            M::CountTrailingZeros => b.intrinsic(Intrinsic::Cttz, [x, false.into()]),
            M::FirstTrailingBit => b.convert(b.intrinsic(Intrinsic::FirstBitLow, [x]), Scalar::I32, element),
            M::FirstLeadingBit if element.is_signed() => {
                b.sub(bits - 1, leading_zeros(b.xor(x, b.binary(BinOp::AShr, x, bits - 1))))
            }
            M::FirstLeadingBit => b.sub(bits - 1, leading_zeros(x)),
            M::ExtractBits => {
                let (offset, count) = self.bit_field(element, y, z);
                let rest = b.sub(bits, count);
                let field = shift(ShiftRight, shift(ShiftLeft, x, b.sub(rest, offset)), rest);
                b.select(b.icmp(IntPredicate::Eq, count, 0), 0, field)
            }
            M::InsertBits => {
                let (offset, count) = self.bit_field(element, z, w);
                let ones = b.sub(shift(ShiftLeft, 1.into(), count), 1);
                let mask =
                    shift(ShiftLeft, b.select(b.icmp(IntPredicate::Eq, count, bits), -1, ones), offset);
                b.or(b.and(shift(ShiftLeft, y, offset), mask), b.and(x, b.not(mask)))
            }
            M::Dot4I8Packed => self.packed_dot(Intrinsic::Dot4AddI8, Scalar::I32, x, y),
            M::Dot4U8Packed => self.packed_dot(Intrinsic::Dot4AddU8, Scalar::U32, x, y),
            M::Pack4x8snorm => self.pack(self.quantize(x, -1, 127)),
            M::Pack4x8unorm => self.pack(self.quantize(x, 0, 255)),
            M::Pack2x16snorm => self.pack(self.quantize(x, -1, 32767)),
            M::Pack2x16unorm => self.pack(self.quantize(x, 0, 65535)),
            M::Pack2x16float => self.pack(b.intrinsic(Intrinsic::F32ToF16, [x])),
            M::Pack4xI8 | M::Pack4xU8 => self.pack(x),
            M::Pack4xI8Clamp => self.pack(self.clamp(element, x, -128, 127)),
            M::Pack4xU8Clamp => self.pack(self.clamp(element, x, 0, 255)),
            M::Unpack4x8snorm => self.unpack_normalized(x, 4, Scalar::I32, 127),
            M::Unpack4x8unorm => self.unpack_normalized(x, 4, Scalar::U32, 255),
            M::Unpack2x16snorm => self.unpack_normalized(x, 2, Scalar::I32, 32767),
            M::Unpack2x16unorm => self.unpack_normalized(x, 2, Scalar::U32, 65535),
            M::Unpack2x16float => b.intrinsic(Intrinsic::F16ToF32, [self.unpack(x, 2, Scalar::U32)]),
            M::Unpack4xI8 => self.unpack(x, 4, Scalar::I32),
            M::Unpack4xU8 => self.unpack(x, 4, Scalar::U32),
            _ => self.unsupported(format_args!("`{fun:?}`")),
        }
    }

    /// The offset and count of a field, cut to fit in an `element`.
    fn bit_field(&self, element: Scalar, offset: Val, count: Val) -> (Val, Val) {
        let b = self.b;
        let offset = b.intrinsic(Intrinsic::UMin, [offset, width(element).into()]);
        let count = b.intrinsic(Intrinsic::UMin, [count, b.sub(width(element), offset)]);
        (b.convert(offset, Scalar::U32, element), b.convert(count, Scalar::U32, element))
    }

    /// The one operation needs shader model 6.4, which a shader does not ask for on its account.
    fn packed_dot(&self, native: Intrinsic, element: Scalar, x: Val, y: Val) -> Val {
        if native.info().direct.is_some_and(|(op, _)| op.info().model <= self.options.shader_model) {
            return self.b.intrinsic(native, [0.into(), x, y]);
        }
        self.b.intrinsic(Intrinsic::UDot, [self.unpack(x, 4, element), self.unpack(y, 4, element)])
    }

    fn quantize(&self, value: Val, least: i32, scale: i32) -> Val {
        let b = self.b;
        let scaled = b.add(b.mul(self.clamp(Scalar::F32, value, least, 1), scale), 0.5);
        b.convert(b.intrinsic(Intrinsic::Floor, [scaled]), Scalar::F32, Scalar::I32)
    }

    /// The low bits of each lane, side by side in one word.
    fn pack(&self, lanes: Val) -> Val {
        let (b, bits) = (self.b, 32 / self.b.lane_count(lanes));
        let fields = b.lanes(b.and(lanes, u32::MAX >> (32 - bits))).zip(0..);
        fields.fold(0.into(), |word, (field, index)| b.or(word, b.binary(BinOp::Shl, field, index * bits)))
    }

    fn unpack(&self, word: Val, lanes: u32, element: Scalar) -> Val {
        let (b, bits) = (self.b, 32 / lanes);
        let at_top = b.vector((1..=lanes).map(|lane| b.binary(BinOp::Shl, word, 32 - lane * bits)));
        b.binary(if element.is_signed() { BinOp::AShr } else { BinOp::LShr }, at_top, 32 - bits)
    }

    fn unpack_normalized(&self, word: Val, lanes: u32, element: Scalar, scale: i32) -> Val {
        let b = self.b;
        let value = b.div(b.convert(self.unpack(word, lanes, element), element, Scalar::F32), scale);
        if element.is_signed() { b.intrinsic(Intrinsic::MaxNum, [value, (-1).into()]) } else { value }
    }
}
