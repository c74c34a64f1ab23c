//! The bits of a float literal.

use dxil_ir::Type;
use half::f16;

/// The bits of `literal` as a float of type `ty`, if it can be one.
pub(super) fn bits(literal: &str, ty: Type) -> Option<u64> {
    let format = Format::of(ty)?;
    let hex = |digits| u64::from_str_radix(digits, 16).ok();
    let (negative, magnitude) = (literal.starts_with('-'), literal.trim_start_matches(['-', '+']));
    let payload =
        |prefix| hex(magnitude.strip_prefix(prefix)?.strip_suffix(')')?).filter(|&p| p < format.quiet());
    match magnitude.as_bytes() {
        [b'0', b'x', b'H', ..] => hex(&magnitude[3..]).filter(|&bits| ty == Type::F16 && bits >> 16 == 0),
        [b'0', b'x', ..] => Some(format.narrow(f64::from_bits(hex(&magnitude[2..])?))),
        [b'f', ..] => hex(&magnitude[3..]).filter(|bits| bits >> (format.width - 1) <= 1),
        [b'i', ..] => Some(format.special(negative, 0)),
        [b'q', ..] => Some(format.special(negative, format.quiet())),
        [b'n', ..] => Some(format.special(negative, format.quiet() | payload("nan(0x")?)),
        [b's', ..] => Some(format.special(negative, payload("snan(0x").filter(|&payload| payload != 0)?)),
        // Going through a `double` would round twice.
        _ if ty == Type::F32 => literal.parse().ok().map(|value: f32| value.to_bits().into()),
        _ => literal.parse().ok().map(|value| format.narrow(value)),
    }
}

#[derive(Clone, Copy)]
struct Format {
    width: u32,
    fraction: u32,
}

impl Format {
    const DOUBLE: Self = Self { width: 64, fraction: 52 };

    fn of(ty: Type) -> Option<Self> {
        match ty {
            Type::F16 => Some(Self { width: 16, fraction: 10 }),
            Type::F32 => Some(Self { width: 32, fraction: 23 }),
            Type::F64 => Some(Self::DOUBLE),
            _ => None,
        }
    }

    fn quiet(self) -> u64 {
        1 << (self.fraction - 1)
    }

    /// An infinity or a NaN.
    fn special(self, negative: bool, fraction: u64) -> u64 {
        let sign = 1 << (self.width - 1);
        (u64::from(negative) * sign) | (sign - (1 << self.fraction)) | fraction
    }

    /// The nearest value. A NaN keeps the top of its payload.
    fn narrow(self, value: f64) -> u64 {
        if value.is_nan() {
            let fraction =
                (value.to_bits() >> (Self::DOUBLE.fraction - self.fraction)) % (1 << self.fraction);
            return self
                .special(value.is_sign_negative(), if fraction == 0 { self.quiet() } else { fraction });
        }
        match self.width {
            16 => f16::from_f64(value).to_bits().into(),
            32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }
}
