//! What a dispatch leaves behind, and whether another dispatch may stand in for it.

use anyhow::{Result, bail, ensure};

use super::{Byte, float_from_bits};
use crate::case::little_endian;

/// The result of a dispatch.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(super) resources: Vec<(String, Vec<Vec<Byte>>)>,
    pub(super) counters: Vec<u32>,
    /// Whether a float was computed that a right compiler or device may compute a little differently.
    pub inexact: bool,
    /// The first thing that the shader did which has no defined meaning.
    pub undefined_behaviour: Option<&'static str>,
}

impl Outcome {
    /// The last contents of each buffer of the resource called `name`.
    pub fn buffers(&self, name: &str) -> Option<&[Vec<Byte>]> {
        self.resources.iter().find(|(known, _)| known == name).map(|(_, buffers)| &buffers[..])
    }

    /// Whether the behaviour, and every bit of the result, is defined.
    pub fn is_defined(&self) -> bool {
        let mut bytes = self.resources.iter().flat_map(|(_, buffers)| buffers).flatten();
        self.undefined_behaviour.is_none() && bytes.all(|byte| byte.undefined == 0)
    }

    /// Fails if something that is defined in `original`, a run of the same case, is undefined here.
    pub fn is_as_defined_as(&self, original: &Self) -> Result<()> {
        if original.undefined_behaviour.is_some() {
            return Ok(());
        }
        if let Some(what) = self.undefined_behaviour {
            bail!("the shader now {what}");
        }
        for (name, new, old) in self.beside(original) {
            let lost = new.iter().zip(old).position(|(new, old)| new.undefined & !old.undefined != 0);
            lost.map_or(Ok(()), |offset| bail!("{name}[{}] is now undefined", offset / 4))?;
        }
        Ok(())
    }

    /// Fails unless all that is defined in `original`, a run of the same case, has the same value here. Floats
    /// may be a little off if the original is [`inexact`](Self::inexact).
    pub fn refines(&self, original: &Self) -> Result<()> {
        self.is_as_defined_as(original)?;
        ensure!(self.counters == original.counters, "a buffer's counter has changed");
        for (name, new, old) in self.beside(original) {
            let differs = |&at: &usize| (new[at].value ^ old[at].value) & !old[at].undefined != 0;
            for at in (0..old.len()).filter(differs) {
                let close = |size: usize| {
                    are_close(scalar_at(new, at, size), scalar_at(old, at, size), size as u32 * 8)
                };
                let (got, wanted) = (scalar_at(new, at, 4), scalar_at(old, at, 4));
                ensure!(
                    original.inexact && [2, 4, 8].into_iter().any(close),
                    "{name}[{}] is {got:#x}, not {wanted:#x}",
                    at / 4
                );
            }
        }
        Ok(())
    }

    fn beside<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a str, &'a [Byte], &'a [Byte])> {
        self.resources.iter().zip(&other.resources).flat_map(|((name, ours), (_, theirs))| {
            ours.iter().zip(theirs).map(|(ours, theirs)| (name.as_str(), &ours[..], &theirs[..]))
        })
    }
}

/// The aligned scalar of `size` bytes that holds the byte `at`.
fn scalar_at(buffer: &[Byte], at: usize, size: usize) -> u128 {
    little_endian(buffer[at - at % size..].iter().take(size).map(|byte| byte.value))
}

fn are_close(a: u128, b: u128, width: u32) -> bool {
    let (a, b) = (float_from_bits(a, width), float_from_bits(b, width));
    let tolerance = if width == 16 { 1e-2 } else { 1e-4 };
    a == b || (a.is_nan() && b.is_nan()) || (a - b).abs() < tolerance * a.abs().max(b.abs())
}
