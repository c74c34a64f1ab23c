//! Which bits of an integer can be set.

use crate::{BinOp, CastOp, Cursor, Op, Value, low_bits};

/// How many instructions back the search looks, which bounds its cost.
const DEPTH: u32 = 3;

impl Cursor<'_> {
    /// A mask outside which every bit of the scalar integer `value` is zero.
    pub fn possible_bits(&self, value: Value) -> u128 {
        self.possible_bits_within(value, DEPTH)
    }

    fn possible_bits_within(&self, value: Value, depth: u32) -> u128 {
        if let Some(bits) = self.bits(value) {
            return bits;
        }
        let width = self.module.types.int_bits(self.ty(value)).unwrap_or(128);
        let Some((inst, op)) = self.def(value).filter(|_| depth > 0) else { return low_bits(width) };
        let operand = |index| self.possible_bits_within(self.body.arg(inst, index), depth - 1);
        let amount = || self.bits(self.body.arg(inst, 1)).filter(|&amount| amount < width.into());
        let up_to = |bits: u128| low_bits(128 - bits.leading_zeros());
        let possible = match op {
            Op::Binary(BinOp::And) => operand(0) & operand(1),
            Op::Binary(BinOp::Or | BinOp::Xor) => operand(0) | operand(1),
            Op::Binary(BinOp::Shl) => amount().map_or(u128::MAX, |amount| operand(0) << amount),
            Op::Binary(BinOp::LShr) => {
                amount().map_or_else(|| up_to(operand(0)), |amount| operand(0) >> amount)
            }
            Op::Binary(BinOp::Add) => {
                let (a, b) = (operand(0), operand(1));
                up_to(a.saturating_add(b)) & !low_bits((a | b).trailing_zeros())
            }
            Op::Binary(BinOp::Mul) => {
                let (a, b) = (operand(0), operand(1));
                up_to(a.saturating_mul(b)) & !low_bits(a.trailing_zeros() + b.trailing_zeros())
            }
            Op::Cast(CastOp::ZExt | CastOp::Trunc) => operand(0),
            Op::Select => operand(1) | operand(2),
            _ => u128::MAX,
        };
        possible & low_bits(width)
    }
}
