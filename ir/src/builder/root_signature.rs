//! Root signatures, of version 1.1. Flags and sampler states are the numbers of `d3d12.h`.

use super::{Builder, Register};
use crate::{Md, Module, Type};

/// The stages that see a root parameter: `D3D12_SHADER_VISIBILITY`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Visibility {
    /// Every stage.
    All = 0,
    /// The vertex shader.
    Vertex = 1,
    /// The pixel shader.
    Pixel = 5,
}

/// A class of descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Descriptor {
    /// A constant buffer, in a `b` register.
    Cbv,
    /// A read-only view, in a `t` register.
    Srv,
    /// A writable view, in a `u` register.
    Uav,
    /// A sampler, in an `s` register. It can only be in a table.
    Sampler,
}

/// A run of descriptors in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DescriptorRange {
    /// Their class.
    pub class: Descriptor,
    /// The register of the first.
    pub first: Register,
    /// How many there are, or `None` for no bound.
    pub count: Option<u32>,
    /// Where they start in the table, or `None` to follow the range before.
    pub offset: Option<u32>,
    /// `D3D12_DESCRIPTOR_RANGE_FLAGS`
    pub flags: u32,
}

impl DescriptorRange {
    /// `count` descriptors that follow the range before, with no flags.
    pub fn new(class: Descriptor, first: Register, count: u32) -> Self {
        Self { class, first, count: Some(count), offset: None, flags: 0 }
    }
}

/// The state of a static sampler. The default is HLSL's: anisotropic and wrapping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SamplerState {
    /// `D3D12_FILTER`
    pub filter: u32,
    /// The `D3D12_TEXTURE_ADDRESS_MODE` of each axis.
    pub address: [u32; 3],
    /// What is added to the mip level.
    pub mip_bias: f32,
    /// The most samples that an anisotropic filter takes.
    pub max_anisotropy: u32,
    /// `D3D12_COMPARISON_FUNC`
    pub comparison: u32,
    /// `D3D12_STATIC_BORDER_COLOR`
    pub border: u32,
    /// The least and the greatest mip level.
    pub levels: [f32; 2],
}

impl Default for SamplerState {
    fn default() -> Self {
        let levels = [0.0, f32::MAX];
        Self {
            filter: 0x55,
            address: [1; 3],
            mip_bias: 0.0,
            max_anisotropy: 16,
            comparison: 4,
            border: 2,
            levels,
        }
    }
}

/// An element of a root signature. Parameters are numbered in the order of their elements.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum RootElement<'a> {
    /// `D3D12_ROOT_SIGNATURE_FLAGS`
    Flags(u32),
    /// This many 32-bit values, which shaders see as a constant buffer.
    Constants(Visibility, Register, u32),
    /// A root descriptor, with its `D3D12_ROOT_DESCRIPTOR_FLAGS`.
    Descriptor(Visibility, Descriptor, Register, u32),
    /// A descriptor table.
    Table(Visibility, &'a [DescriptorRange]),
    /// A static sampler.
    StaticSampler(Visibility, Register, SamplerState),
}

impl RootElement<'_> {
    /// The flag that a vertex shader needs to read vertex buffers.
    pub const ALLOW_INPUT_LAYOUT: Self = Self::Flags(1);
}

/// Root signatures.
impl Builder {
    /// Gives the current entry point a root signature, which is checked and put in its container.
    pub fn root_signature(&self, elements: &[RootElement<'_>]) {
        self.attempt(|state| {
            let Some(entry) = state.code.entry.as_mut().filter(|entry| entry.root_signature.is_none()) else {
                misuse!("a root signature is declared once, in the body of an entry point")
            };
            let nodes: Vec<Md> = elements.iter().map(|element| element.describe(&mut state.module)).collect();
            let node = state.module.metadata.reserve();
            state.module.metadata.define(node, &nodes, state.pos);
            entry.root_signature = Some(node);
            Ok(())
        });
    }
}

impl Descriptor {
    fn tag(self) -> &'static str {
        ["CBV", "SRV", "UAV", "Sampler"][self as usize]
    }
}

impl RootElement<'_> {
    fn describe(self, module: &mut Module) -> Md {
        let fields = match self {
            Self::Flags(flags) => tagged(module, "RootFlags", &[flags]),
            Self::Constants(seen, at, count) => {
                tagged(module, "RootConstants", &[seen as u32, at.index, at.space, count])
            }
            Self::Descriptor(seen, class, at, flags) => {
                tagged(module, &format!("Root{}", class.tag()), &[seen as u32, at.index, at.space, flags])
            }
            Self::Table(seen, ranges) => {
                let mut fields = tagged(module, "DescriptorTable", &[seen as u32]);
                fields.extend(ranges.iter().map(
                    |&DescriptorRange { class, first, count, offset, flags }| {
                        let [count, offset] = [count, offset].map(|number| number.unwrap_or(u32::MAX));
                        let range =
                            tagged(module, class.tag(), &[count, first.index, first.space, offset, flags]);
                        module.metadata.node(&range)
                    },
                ));
                fields
            }
            Self::StaticSampler(seen, at, state) => {
                let ([u, v, w], [least, greatest]) = (state.address, state.levels);
                let mut fields = tagged(module, "StaticSampler", &[state.filter, u, v, w]);
                fields.push(float(module, state.mip_bias));
                fields
                    .extend([state.max_anisotropy, state.comparison, state.border].map(|n| module.md_i32(n)));
                fields.extend([least, greatest].map(|level| float(module, level)));
                fields.extend([at.index, at.space, seen as u32, 0].map(|n| module.md_i32(n)));
                fields
            }
        };
        module.metadata.node(&fields)
    }
}

fn tagged(module: &mut Module, tag: &str, numbers: &[u32]) -> Vec<Md> {
    [module.md_string(tag)].into_iter().chain(numbers.iter().map(|&number| module.md_i32(number))).collect()
}

fn float(module: &mut Module, value: f32) -> Md {
    let constant = module.float(Type::F32, value.into());
    module.metadata.value(constant)
}
