//! The `case.json` format: the buffers to bind before a dispatch, and what they must hold after it.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::interpreter::{Outcome, float_from_bits};

/// A dispatch, its inputs and its expected outputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    /// The number of thread groups along each axis.
    pub groups: [u32; 3],
    /// What is bound.
    pub resources: Vec<Resource>,
    /// What is expected.
    pub checks: Vec<Check>,
}

/// A buffer, or an array of buffers in consecutive registers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Resource {
    /// Its name in the source.
    pub name: String,
    /// Its type in HLSL.
    pub kind: Kind,
    /// Its first register.
    pub register: u32,
    /// Its register space.
    pub space: u32,
    /// The format of a typed buffer's channels.
    pub format: Format,
    /// The channels in a typed buffer's texel.
    #[serde(default = "one")]
    pub channels: u32,
    /// Whether it has a counter, which starts at zero.
    #[serde(default)]
    pub has_counter: bool,
    /// The first contents of each buffer.
    pub elements: Vec<Bytes>,
}

fn one() -> u32 {
    1
}

/// The contents of a buffer, which the file holds in hexadecimal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bytes(#[serde(with = "hex")] pub Vec<u8>);

/// A buffer's type, named as in HLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub enum Kind {
    Buffer,
    StructuredBuffer,
    ByteAddressBuffer,
    RWBuffer,
    RWStructuredBuffer,
    RWByteAddressBuffer,
    ConstantBuffer,
}

impl Kind {
    /// Its resource class as DXIL numbers them: 0 for `t`, 1 for `u` and 2 for `b` registers.
    pub fn class(self) -> u32 {
        match self {
            Self::Buffer | Self::StructuredBuffer | Self::ByteAddressBuffer => 0,
            Self::RWBuffer | Self::RWStructuredBuffer | Self::RWByteAddressBuffer => 1,
            Self::ConstantBuffer => 2,
        }
    }
}

/// A scalar format: a family and a width, such as `Float32`, or `Bool`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Format(pub String);

impl Format {
    /// The bytes in one scalar.
    pub fn size(&self) -> usize {
        self.0.trim_start_matches(char::is_alphabetic).parse().map_or(4, |bits: usize| bits.div_ceil(8))
    }
}

/// What one resource must hold.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    /// The resource's name.
    pub resource: String,
    /// How scalars are compared.
    pub rule: Rule,
    /// How far a scalar may be off, in the rule's unit.
    #[serde(default)]
    pub tolerance: f64,
    /// The format of the scalars.
    pub format: Format,
    /// The last contents of each buffer.
    pub expected: Vec<Bytes>,
}

/// How scalars are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// The bits are equal.
    Exact,
    /// Floats are at most the tolerance apart, in units in the last place.
    Ulp,
    /// Floats differ by less than the tolerance.
    Epsilon,
}

impl Case {
    /// One thread group, with nothing bound or expected.
    pub fn empty() -> Self {
        Self { groups: [1; 3], resources: Vec::new(), checks: Vec::new() }
    }

    /// Fails at the first scalar of `outcome` that is not as expected.
    pub fn judge(&self, outcome: &Outcome) -> Result<()> {
        for check in &self.checks {
            let (name, size) = (&check.resource, check.format.size());
            let buffers = outcome.buffers(name).with_context(|| format!("no resource is named {name}"))?;
            ensure!(buffers.len() == check.expected.len(), "{name} has {} buffers", buffers.len());
            for (buffer, expected) in buffers.iter().zip(&check.expected) {
                ensure!(buffer.len() == expected.0.len(), "{name} has {} bytes", buffer.len());
                for (index, (got, wanted)) in buffer.chunks(size).zip(expected.0.chunks(size)).enumerate() {
                    let got = little_endian(got.iter().map(|byte| byte.value));
                    let wanted = little_endian(wanted.iter().copied());
                    ensure!(check.accepts(got, wanted), "{name}[{index}] is {got:#x}, not {wanted:#x}");
                }
            }
        }
        Ok(())
    }

    /// Expects every writable buffer to end exactly as in `outcome`.
    pub fn expect(&mut self, outcome: &Outcome) {
        let writable = self.resources.iter().filter(|resource| resource.kind.class() == 1);
        let checks = writable.map(|resource| Check {
            resource: resource.name.clone(),
            rule: Rule::Exact,
            tolerance: 0.0,
            format: Format("Hex32".into()),
            expected: (outcome.buffers(&resource.name).into_iter().flatten())
                .map(|buffer| Bytes(buffer.iter().map(|byte| byte.value).collect()))
                .collect(),
        });
        self.checks = checks.collect();
    }
}

impl Check {
    fn accepts(&self, got: u128, wanted: u128) -> bool {
        if got == wanted || self.rule == Rule::Exact {
            return got == wanted;
        }
        let width = self.format.size() as u32 * 8;
        let (a, b) = (float_from_bits(got, width), float_from_bits(wanted, width));
        let sign = 1 << (width - 1);
        let is_denormal = match width {
            32 => (b as f32).is_subnormal(),
            _ => b.is_subnormal(),
        };
        let rank = |bits: u128| if bits & sign == 0 { bits as i128 } else { -((bits ^ sign) as i128) };
        match self.rule {
            _ if a.is_nan() || b.is_nan() => a.is_nan() && b.is_nan(),
            _ if a == b || (is_denormal && got == wanted & sign) => true,
            Rule::Ulp => rank(got).abs_diff(rank(wanted)) as f64 <= self.tolerance,
            _ => (a - b).abs() < self.tolerance,
        }
    }
}

/// The number whose bytes these are, lowest first.
pub(crate) fn little_endian(bytes: impl DoubleEndedIterator<Item = u8>) -> u128 {
    bytes.rev().fold(0, |number, byte| number << 8 | u128::from(byte))
}
