//! Direct3D's rules for a root signature, alone and with a shader.

use std::collections::BinaryHeap;
use std::fmt;

use super::{DescriptorRange, RootContent, RootSignature, StaticSampler, Visibility};
use crate::{Binding, ResourceClass, ShaderKind};

const DESCRIPTORS_VOLATILE: u32 = 1;
const DATA_STATIC: u32 = 8;
const DATA_FLAGS: u32 = 2 | 4 | DATA_STATIC;
const KEEPING_BOUNDS_CHECKS: u32 = 0x10000;
/// The top bit allows a cbuffer limit that low tiers of hardware reserve.
const ROOT_FLAGS: u32 = 0x8000_0fff;
const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;

type Verdict = Result<(), String>;

macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        match $holds {
            true => {}
            false => return Err(format!($($message)+)),
        }
    };
}

/// Registers that a root signature supplies. Spans are ordered by where they start.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    class: ResourceClass,
    space: u32,
    first: u32,
    last: u32,
    visibility: Visibility,
    is_root_descriptor: bool,
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = self.class.register_letter();
        write!(f, "{letter}{}", self.first)?;
        match self.last {
            last if last == self.first => {}
            u32::MAX => f.write_str(" and up")?,
            last => write!(f, " to {letter}{last}")?,
        }
        write!(f, " in space {}", self.space)
    }
}

impl RootSignature {
    /// Checks it alone. The error says what is wrong with it.
    pub fn check(&self) -> Verdict {
        ensure!(self.flags & !ROOT_FLAGS == 0, "its flags {:#x} have an unknown bit", self.flags);
        for (index, parameter) in self.parameters.iter().enumerate() {
            let verdict = match parameter.content {
                RootContent::Table(ref ranges) => check_table(ranges),
                RootContent::Constants { .. } => Ok(()),
                RootContent::Descriptor { class, flags, .. } => check_descriptor(class, flags),
            };
            verdict.map_err(|fault| format!("parameter {index} {fault}"))?;
        }
        for (index, sampler) in self.static_samplers.iter().enumerate() {
            check_sampler(sampler).map_err(|fault| format!("static sampler {index} {fault}"))?;
        }
        // For each visibility, the newest span that it sees, which reaches furthest as none overlap.
        let mut newest = [None::<Span>; Visibility::ALL.len()];
        for span in self.spans() {
            ensure!(span.space < FIRST_RESERVED_SPACE, "{span} is in a space reserved for the system");
            for (&viewer, newest) in Visibility::ALL.iter().zip(&mut newest) {
                if span.is_seen_by(viewer)
                    && let Some(other) = newest.replace(span)
                {
                    let is_apart =
                        (other.class, other.space, other.last) < (span.class, span.space, span.first);
                    ensure!(is_apart, "{span} overlaps {other}");
                }
            }
        }
        Ok(())
    }

    /// Checks that it supplies a shader's named `bindings`. The error names the first that it does not.
    pub fn check_bindings<'a>(
        &self,
        stage: ShaderKind,
        bindings: impl IntoIterator<Item = (&'a str, Binding)>,
    ) -> Verdict {
        let (viewer, deny_flag) = match stage {
            ShaderKind::Vertex => (Visibility::Vertex, 0x2),
            ShaderKind::Hull => (Visibility::Hull, 0x4),
            ShaderKind::Domain => (Visibility::Domain, 0x8),
            ShaderKind::Geometry => (Visibility::Geometry, 0x10),
            ShaderKind::Pixel => (Visibility::Pixel, 0x20),
            ShaderKind::Amplification => (Visibility::Amplification, 0x100),
            ShaderKind::Mesh => (Visibility::Mesh, 0x200),
            _ => (Visibility::All, 0),
        };
        let mut spans = self.spans();
        spans.retain(|span| span.is_seen_by(viewer));
        for (name, binding) in bindings {
            let Binding { class, space, lower_bound: first, upper_bound: last, .. } = binding;
            let wanted = Span { class, space, first, last, visibility: viewer, is_root_descriptor: false };
            ensure!(self.flags & deny_flag == 0, "it denies {stage} shaders access, but `{name}` is used");
            // An unbounded array needs only its first register.
            let last = if last == u32::MAX { first } else { last };
            let before = &spans[..spans.partition_point(|span| span.start() <= wanted.start())];
            let covers = |span: &&Span| (span.class, span.space) == (class, space) && span.last >= last;
            let Some(span) = before.last().filter(covers) else {
                return Err(format!("it does not give {stage} shaders `{name}`, which is bound to {wanted}"));
            };
            if span.is_root_descriptor && class != ResourceClass::CBuffer {
                let kind = binding.kind;
                ensure!(binding.is_untyped_buffer(), "`{name}` is a {kind}, which needs a descriptor table");
                ensure!(!binding.has_counter, "`{name}` has a counter, which needs a descriptor table");
            }
        }
        Ok(())
    }

    /// What it supplies, in order.
    fn spans(&self) -> Vec<Span> {
        let one = |class, first, space, visibility, is_root_descriptor| Span {
            class,
            space,
            first,
            last: first,
            visibility,
            is_root_descriptor,
        };
        let mut spans = Vec::with_capacity(16);
        for parameter in &self.parameters {
            let visibility = parameter.visibility;
            match parameter.content {
                RootContent::Table(ref ranges) => spans.extend(ranges.iter().map(|range| Span {
                    last: range.last_register().unwrap_or(u32::MAX),
                    ..one(range.class, range.register, range.space, visibility, false)
                })),
                RootContent::Constants { register, space, .. } => {
                    spans.push(one(ResourceClass::CBuffer, register, space, visibility, false));
                }
                RootContent::Descriptor { class, register, space, .. } => {
                    spans.push(one(class, register, space, visibility, true));
                }
            }
        }
        for sampler in &self.static_samplers {
            spans.push(one(
                ResourceClass::Sampler,
                sampler.register,
                sampler.space,
                sampler.visibility,
                false,
            ));
        }
        // A heap sorts with a tenth of the machine code.
        BinaryHeap::from(spans).into_sorted_vec()
    }
}

impl Span {
    fn start(&self) -> (ResourceClass, u32, u32) {
        (self.class, self.space, self.first)
    }

    fn is_seen_by(&self, viewer: Visibility) -> bool {
        self.visibility == Visibility::All || self.visibility == viewer
    }
}

impl DescriptorRange {
    fn last_register(&self) -> Option<u32> {
        match self.count {
            Self::UNBOUNDED => Some(u32::MAX),
            count => self.register.checked_add(count.checked_sub(1)?),
        }
    }
}

fn check_descriptor(class: ResourceClass, flags: u32) -> Verdict {
    ensure!(class != ResourceClass::Sampler, "is a sampler, which needs a descriptor table");
    ensure!(flags & !DATA_FLAGS == 0 && flags.count_ones() <= 1, "has the invalid flags {flags:#x}");
    Ok(())
}

fn check_table(ranges: &[DescriptorRange]) -> Verdict {
    let samplers = ranges.iter().filter(|range| range.class == ResourceClass::Sampler).count();
    ensure!(samplers == 0 || samplers == ranges.len(), "mixes samplers with other descriptors");
    let mut next = 0u64;
    for range in ranges {
        ensure!(range.count != 0, "has a range of no descriptors");
        ensure!(range.last_register().is_some(), "has a range that runs past the last register");
        let start = if range.offset == DescriptorRange::APPEND { next } else { range.offset.into() };
        ensure!(start < 1 << 32, "appends a range after an unbounded one");
        next =
            if range.count == DescriptorRange::UNBOUNDED { 1 << 32 } else { start + u64::from(range.count) };
        ensure!(next <= 1 << 32, "has a range that runs past the end of the table");

        let (flags, data) = (range.flags, if samplers == 0 { DATA_FLAGS } else { 0 });
        let is_valid = flags & !(data | DESCRIPTORS_VOLATILE | KEEPING_BOUNDS_CHECKS) == 0
            && (flags & DATA_FLAGS).count_ones() <= 1
            && (flags & DESCRIPTORS_VOLATILE == 0 || flags & DATA_STATIC == 0);
        ensure!(is_valid, "has a range with the invalid flags {flags:#x}");
    }
    Ok(())
}

fn check_sampler(sampler: &StaticSampler) -> Verdict {
    // A filter has a bit each for linear mip, mag and min, one for anisotropy, and two for its reduction.
    let StaticSampler { filter, comparison, mip_lod_bias, .. } = *sampler;
    ensure!(filter & !0x195 == 0 || filter & !0x180 == 0x55, "has the unknown filter {filter:#x}");
    ensure!(sampler.address.iter().all(|mode| (1..=5).contains(mode)), "has an unknown address mode");
    ensure!((-16.0..=15.99).contains(&mip_lod_bias), "has a mip bias outside -16 to 15.99");
    ensure!(sampler.max_anisotropy <= 16, "has an anisotropy above 16");
    ensure!(filter & 0x180 != 0x80 || (1..=8).contains(&comparison), "has an unknown comparison");
    ensure!(sampler.border_color <= 4, "has an unknown border colour");
    ensure!(!sampler.min_lod.is_nan() && !sampler.max_lod.is_nan(), "has a mip limit that is not a number");
    Ok(())
}
