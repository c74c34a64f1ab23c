//! Identities of float arithmetic, each under the flags that make it true.

use crate::BinOp::{self, FAdd, FDiv, FMul, FSub};
use crate::{Cursor, Flags, Op, Type, Value, float_value};

impl Cursor<'_> {
    /// The value of a constant float.
    pub fn as_float(&self, value: Value) -> Option<f64> {
        self.bits(value).map(|bits| float_value(self.ty(value), bits))
    }

    pub(super) fn simplify_float(
        &mut self,
        op: BinOp,
        ty: Type,
        flags: Flags,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        let allows = |needed: Flags| flags.contains(needed) && !flags.contains(Flags::PRECISE);
        let Some(constant) = self.as_float(b) else {
            let (op, args) = match (op, self.operand_of(a, Op::FNeg), self.operand_of(b, Op::FNeg)) {
                (FAdd, _, Some(b)) => (FSub, [a, b]),
                (FAdd, Some(a), _) => (FSub, [b, a]),
                (FSub, _, Some(b)) => (FAdd, [a, b]),
                (FMul | FDiv, Some(a), Some(b)) => (op, [a, b]),
                (FSub, ..) if a == b && allows(Flags::NNAN) => return Some(self.zero(ty)),
                _ => return None,
            };
            return Some(self.emit(Op::Binary(op), ty, flags, &args));
        };
        match op {
            FAdd | FSub if constant == 0.0 => {
                let keeps_sign = constant.is_sign_negative() == (op == FAdd);
                (keeps_sign || allows(Flags::NSZ)).then_some(a)
            }
            FMul | FDiv if constant == 1.0 => Some(a),
            FMul if constant == 0.0 => allows(Flags::NNAN | Flags::NSZ).then_some(b),
            FDiv if allows(Flags::ARCP) => {
                let reciprocal = self.normal_float(ty, constant.recip())?;
                Some(self.emit(Op::Binary(FMul), ty, flags, &[a, reciprocal]))
            }
            FAdd | FMul if allows(Flags::REASSOC | Flags::NSZ) => {
                let (x, inner) = self.with_constant(a, op)?;
                let shared = self.body[a.as_inst()?].flags & (flags | Flags::PRECISE);
                let inner = float_value(ty, inner);
                let merged =
                    self.normal_float(ty, if op == FAdd { inner + constant } else { inner * constant })?;
                let regroups = shared.contains(Flags::REASSOC) && !shared.contains(Flags::PRECISE);
                regroups.then(|| self.emit(Op::Binary(op), ty, shared, &[x, merged]))
            }
            _ => None,
        }
    }

    /// `value` as a `ty`, unless it overflows, or is so small that a device may flush it to zero.
    fn normal_float(&mut self, ty: Type, value: f64) -> Option<Value> {
        let constant = self.float(ty, value);
        let is_normal = match ty {
            Type::F16 => half::f16::from_f64(value).is_normal(),
            Type::F32 => (value as f32).is_normal(),
            _ => value.is_normal(),
        };
        is_normal.then_some(constant)
    }
}
