//! Float arithmetic: computed as doubles, then rounded once to the result's width.

use std::cell::Cell;
use std::cmp::Ordering;

use dxil::ir::{BinOp, DxOp, FloatPredicate, Intrinsic};
use half::f16;

use super::scalar::{Fields, fields, mask, one, signed};

/// The value of a float of `width` bits.
pub fn float_from_bits(bits: u128, width: u32) -> f64 {
    match width {
        16 => f16::from_bits(bits as u16).to_f64(),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits as u64),
    }
}

/// The float of `width` bits that is nearest to `value`, with ties to even.
pub fn float_to_bits(value: f64, width: u32) -> u128 {
    match width {
        16 => {
            // `half` rounds in two steps, so it is given a value that needs none.
            let exponent = (value.to_bits() >> 52 & 0x7ff) as i32 - 1023;
            let unit = 2f64.powi(exponent.clamp(-14, 16) - 10);
            f16::from_f64((value / unit).round_ties_even() * unit).to_bits().into()
        }
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits().into(),
    }
}

/// `value * 2^exponent`. The power alone may not fit in a double, so it is applied in steps that do.
fn ldexp(value: f64, exponent: i32) -> f64 {
    const STEP: i32 = 1000;
    let (steps, rest) = (exponent / STEP, exponent % STEP);
    (0..steps.abs()).fold(value * 2f64.powi(rest), |value, _| value * 2f64.powi(STEP * steps.signum()))
}

/// Arithmetic on floats of one width.
#[derive(Clone, Copy)]
pub struct Floats<'a> {
    pub width: u32,
    /// Whether the operation may be regrouped, so that its rounding cannot be counted on.
    pub loose: bool,
    /// Set when a result is one of several that would be right.
    pub inexact: &'a Cell<bool>,
}

impl Floats<'_> {
    pub fn value(self, bits: u128) -> f64 {
        float_from_bits(self.flush(bits), self.width)
    }

    /// Direct3D's arithmetic takes a 32-bit denormal for zero.
    fn flush(self, bits: u128) -> u128 {
        if self.width == 32 && bits & 0x7f80_0000 == 0 { bits & self.sign_bit() } else { bits }
    }

    pub fn round(self, value: f64) -> u128 {
        let bits = self.flush(float_to_bits(value, self.width));
        let may_vary = self.value(bits) != value || !value.is_normal() || self.width == 64;
        if value.is_nan() || (self.loose && may_vary) {
            self.inexact.set(true);
        }
        bits
    }

    pub fn loosely(self) -> Self {
        Self { loose: true, ..self }
    }

    fn exact(self, value: f64) -> Option<Fields> {
        one(self.round(value))
    }

    fn approximate(self, value: f64) -> Option<Fields> {
        self.inexact.set(true);
        self.exact(value)
    }

    fn sign_bit(self) -> u128 {
        1 << (self.width - 1)
    }

    pub fn binary(self, op: BinOp, x: u128, y: u128) -> u128 {
        let (x, y) = (self.value(x), self.value(y));
        self.round(match op {
            BinOp::FAdd => x + y,
            BinOp::FSub => x - y,
            BinOp::FMul => x * y,
            BinOp::FDiv => x / y,
            _ => x % y,
        })
    }

    pub fn compare(self, predicate: FloatPredicate, x: u128, y: u128) -> bool {
        let relation = match self.value(x).partial_cmp(&self.value(y)) {
            Some(Ordering::Equal) => 1,
            Some(Ordering::Greater) => 2,
            Some(Ordering::Less) => 4,
            None => 8,
        };
        predicate as u8 & relation != 0
    }

    /// The float nearest to an integer.
    pub fn of_int(self, magnitude: u128, negative: bool) -> u128 {
        let value = if self.width == 32 { (magnitude as f32).into() } else { magnitude as f64 };
        float_to_bits(if negative { -value } else { value }, self.width)
    }

    /// The nearest integer of `width` bits towards zero, and whether it had to be clamped.
    pub fn to_int(self, bits: u128, is_signed: bool, width: u32) -> (u128, bool) {
        let value = self.value(bits).trunc();
        let end = 2f64.powi((width - u32::from(is_signed)) as i32);
        let start = if is_signed { -end } else { 0.0 };
        let greatest = mask(width - u32::from(is_signed));
        let int = if value < 0.0 { value.max(start) as i128 as u128 } else { (value as u128).min(greatest) };
        (int, !(start..end).contains(&value))
    }

    /// `start + a · b`, rounding each step.
    pub fn dot(self, start: Option<u128>, a: &[u128], b: &[u128]) -> u128 {
        let this = self.loosely();
        let products = a.iter().zip(b).map(|(&a, &b)| this.binary(BinOp::FMul, a, b));
        start.into_iter().chain(products).reduce(|sum, next| this.binary(BinOp::FAdd, sum, next)).unwrap_or(0)
    }

    /// The bit that `llvm.is.fpclass` has for the class of a float.
    fn class(self, bits: u128) -> u32 {
        let fraction_bits = [10, 23, 52][self.width as usize / 32];
        let value = float_from_bits(bits, self.width);
        let size = match value {
            _ if value.is_nan() => return 1 << (bits >> (fraction_bits - 1) & 1),
            0.0 => 0,
            _ if (bits & !self.sign_bit()) >> fraction_bits == 0 => 1,
            _ if value.is_finite() => 2,
            _ => 3,
        };
        1 << if value.is_sign_negative() { 5 - size } else { 6 + size }
    }

    /// The lesser or the greater, of which a NaN is neither. Which of two zeros it is may vary.
    pub fn extreme(self, greater: bool, x: u128, y: u128) -> u128 {
        let (a, b) = (self.value(x), self.value(y));
        if a == b && x != y {
            self.inexact.set(true);
        }
        if a.is_nan() || (!b.is_nan() && a.total_cmp(&b).is_lt() == greater) { y } else { x }
    }

    /// One lane of an intrinsic on floats that no single DXIL operation does.
    pub fn intrinsic(self, intrinsic: Intrinsic, x: &[u128], widths: Widths) -> Option<Fields> {
        use Intrinsic::*;
        let f = |index: usize| self.value(x[index]);
        let exponent = || signed(x[1], widths.last_arg).clamp(-9999, 9999) as i32;
        match intrinsic {
            Fma => one(self.loosely().round(f(0).mul_add(f(1), f(2)))),
            Maximum | Minimum if f(0).is_nan() || f(1).is_nan() => self.exact(f64::NAN),
            Maximum | Minimum => one(self.extreme(intrinsic == Maximum, x[0], x[1])),
            Round => self.exact(f(0).round()),
            Exp => self.approximate(f(0).exp()),
            Exp10 => self.approximate(10f64.powf(f(0))),
            Log => self.approximate(f(0).ln()),
            Log10 => self.approximate(f(0).log10()),
            // HLSL's `pow` is defined through the logarithm, so a negative base gives NaN.
            Pow => self.approximate((f(0).log2() * f(1)).exp2()),
            PowI => self.approximate(f(0).powi(exponent())),
            Ldexp => self.approximate(ldexp(f(0), exponent())),
            Atan2 => self.approximate(f(0).atan2(f(1))),
            CopySign => one(x[0] & !self.sign_bit() | x[1] & self.sign_bit()),
            Canonicalize => one(x[0]),
            IsFpClass => one(self.class(x[0]) & x[1] as u32 != 0),
            SinCos => fields([f(0).sin(), f(0).cos()].map(|value| self.loosely().round(value))),
            Modf => {
                let fraction = if f(0).is_infinite() { 0.0 } else { f(0).fract() };
                fields([fraction.copysign(f(0)), f(0).trunc()].map(|value| self.loosely().round(value)))
            }
            FpToSiSat | FpToUiSat => one(self.to_int(x[0], intrinsic == FpToSiSat, widths.result).0),
            NClamp => one(self.extreme(false, self.extreme(true, x[0], x[1]), x[2])),
            Lerp => one(self.dot(Some(x[0]), &[x[2]], &[self.loosely().binary(BinOp::FSub, x[1], x[0])])),
            Step => self.exact(if f(1) < f(0) { 0.0 } else { 1.0 }),
            Degrees => self.approximate(f(0).to_degrees()),
            Radians => self.approximate(f(0).to_radians()),
            Sign => one((i32::from(f(0) > 0.0) - i32::from(f(0) < 0.0)) as u32),
            _ => None,
        }
    }

    /// A DXIL operation on floats.
    pub fn operation(self, op: DxOp, x: &[u128]) -> Option<Fields> {
        use DxOp::*;
        let f = |index: usize| self.value(x[index]);
        let (half, single) = (Self { width: 16, loose: true, ..self }, Self { width: 32, ..self });
        match op {
            FAbs => one(x[0] & !self.sign_bit()),
            Saturate => self.exact(if f(0) > 0.0 { f(0).min(1.0) } else { 0.0 }),
            IsNaN => one(f(0).is_nan()),
            IsInf => one(f(0).is_infinite()),
            IsFinite => one(f(0).is_finite()),
            IsNormal => one(self.class(x[0]) & 0x108 != 0),
            Cos => self.approximate(f(0).cos()),
            Sin => self.approximate(f(0).sin()),
            Tan => self.approximate(f(0).tan()),
            Acos => self.approximate(f(0).acos()),
            Asin => self.approximate(f(0).asin()),
            Atan => self.approximate(f(0).atan()),
            Hcos => self.approximate(f(0).cosh()),
            Hsin => self.approximate(f(0).sinh()),
            Htan => self.approximate(f(0).tanh()),
            Exp => self.approximate(f(0).exp2()),
            Log => self.approximate(f(0).log2()),
            Sqrt => self.approximate(f(0).sqrt()),
            Rsqrt => self.approximate(f(0).sqrt().recip()),
            Frc => self.exact(f(0) - f(0).floor()),
            RoundNe => self.exact(f(0).round_ties_even()),
            RoundNi => self.exact(f(0).floor()),
            RoundPi => self.exact(f(0).ceil()),
            RoundZ => self.exact(f(0).trunc()),
            FMax | FMin => one(self.extreme(op == FMax, x[0], x[1])),
            FMad => one(self.dot(Some(x[2]), &x[..1], &x[1..2])),
            Fma => self.exact(f(0).mul_add(f(1), f(2))),
            Dot2 | Dot3 | Dot4 => one(self.dot(None, &x[..x.len() / 2], &x[x.len() / 2..])),
            Dot2AddHalf => {
                let wide: Vec<u128> = x[1..].iter().map(|&bits| single.round(half.value(bits))).collect();
                one(single.dot(Some(x[0]), &wide[..2], &wide[2..]))
            }
            LegacyF32ToF16 => half.exact(f(0)),
            LegacyF16ToF32 => single.exact(half.value(x[0])),
            LegacyDoubleToFloat => single.exact(f(0)),
            LegacyDoubleToSInt32 | LegacyDoubleToUInt32 => {
                one(self.to_int(x[0], op == LegacyDoubleToSInt32, 32).0)
            }
            _ => None,
        }
    }
}

/// The widths in a call that differ from that of its first argument.
#[derive(Clone, Copy)]
pub struct Widths {
    pub last_arg: u32,
    pub result: u32,
}

#[test]
fn ldexp_overflows_only_when_its_result_does() {
    assert_eq!(ldexp(0.0, 9999), 0.0);
    assert_eq!(ldexp(f64::INFINITY, -9999), f64::INFINITY);
    assert_eq!(ldexp(f64::from_bits(1), 2097), 2f64.powi(1023));
    assert_eq!(ldexp(2f64.powi(1023), -2097), f64::from_bits(1));
    assert_eq!(ldexp(-1.0, 1024), f64::NEG_INFINITY);
}
