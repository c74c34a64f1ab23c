//! `RTS0`: the root signature, which says how the application supplies a shader's resources.

mod check;

use crate::bytes::{Budget, Put, Reader};
use crate::{Part, ResourceClass, Result};

codes! {
    /// The version of a root signature.
    pub enum RootSignatureVersion {
        V1_1 = 2 "1.1",
        V1_0 = 1 "1.0",
    }

    /// The stages that see a parameter.
    pub enum Visibility {
        All = 0 "all",
        Vertex = 1 "vertex",
        Hull = 2 "hull",
        Domain = 3 "domain",
        Geometry = 4 "geometry",
        Pixel = 5 "pixel",
        Amplification = 6 "amplification",
        Mesh = 7 "mesh",
    }
}

plain_data! {
    /// A root signature. Flags and sampler modes are Direct3D 12's numbers.
    #[derive(Default)]
    pub struct RootSignature {
        /// Its version. 1.0 has no flags on descriptors and ranges.
        pub version: RootSignatureVersion,
        /// Its `D3D12_ROOT_SIGNATURE_FLAGS`.
        pub flags: u32,
        /// Its parameters.
        pub parameters: Vec<RootParameter>,
        /// Its static samplers.
        pub static_samplers: Vec<StaticSampler>,
    }

    /// A slot of a root signature.
    pub struct RootParameter {
        /// The stages that see it.
        pub visibility: Visibility,
        /// What it holds.
        pub content: RootContent,
    }

    /// What a root parameter holds.
    pub enum RootContent {
        /// A table of descriptors in a heap.
        Table(Vec<DescriptorRange>),
        /// The values of a cbuffer.
        Constants {
            /// Its `b` register.
            register: u32,
            /// Its register space.
            space: u32,
            /// The number of 32-bit values.
            count: u32,
        },
        /// The address of a buffer.
        Descriptor {
            /// Its register file, which is not that of samplers.
            class: ResourceClass,
            /// Its register.
            register: u32,
            /// Its register space.
            space: u32,
            /// Its `D3D12_ROOT_DESCRIPTOR_FLAGS`.
            flags: u32,
        },
    }

    /// Consecutive registers in a descriptor table.
    #[derive(Copy)]
    pub struct DescriptorRange {
        /// Their register file.
        pub class: ResourceClass,
        /// How many there are, or [`UNBOUNDED`](Self::UNBOUNDED).
        pub count: u32,
        /// The first.
        pub register: u32,
        /// Their register space.
        pub space: u32,
        /// Their `D3D12_DESCRIPTOR_RANGE_FLAGS`.
        pub flags: u32,
        /// Where they start in the table, or [`APPEND`](Self::APPEND).
        pub offset: u32,
    }

    /// A sampler that the root signature defines.
    #[derive(Copy)]
    pub struct StaticSampler {
        /// Its `D3D12_FILTER`.
        pub filter: u32,
        /// Its `D3D12_TEXTURE_ADDRESS_MODE` for U, V and W.
        pub address: [u32; 3],
        /// What it adds to the mip level.
        pub mip_lod_bias: f32,
        /// Its most anisotropy.
        pub max_anisotropy: u32,
        /// Its `D3D12_COMPARISON_FUNC`.
        pub comparison: u32,
        /// Its `D3D12_STATIC_BORDER_COLOR`.
        pub border_color: u32,
        /// Its lowest mip level.
        pub min_lod: f32,
        /// Its highest mip level.
        pub max_lod: f32,
        /// Its `s` register.
        pub register: u32,
        /// Its register space.
        pub space: u32,
        /// The stages that see it.
        pub visibility: Visibility,
    }
}

impl DescriptorRange {
    /// The [`count`](Self::count) of a range with no end.
    pub const UNBOUNDED: u32 = u32::MAX;
    /// The [`offset`](Self::offset) of a range that follows the one before it.
    pub const APPEND: u32 = u32::MAX;
}

const HEADER_BYTES: u32 = 24;
const PARAMETER_BYTES: u32 = 12;
const SAMPLER_BYTES: u32 = 52;
const TABLE: u32 = 0;
const CONSTANTS: u32 = 1;
/// The classes of the parameter types that follow those two.
const DESCRIPTORS: [ResourceClass; 3] = [ResourceClass::CBuffer, ResourceClass::Srv, ResourceClass::Uav];

impl RootSignature {
    /// Reads the part.
    pub fn parse(part: Part<'_>) -> Result<Self> {
        let whole = part.reader("the root signature");
        let (mut header, mut budget) = (whole, Budget::for_part(&whole));
        let version = header.code("version", RootSignatureVersion::from_code)?;
        let has_flags = version == RootSignatureVersion::V1_1;
        let read_flags = |reader: &mut Reader<'_>| if has_flags { reader.u32() } else { Ok(0) };
        let [parameters, parameters_at, samplers, samplers_at, flags] = header.words()?;
        let parameters = whole.at(parameters_at)?.records(parameters, PARAMETER_BYTES, |record| {
            let ty = record.code("parameter type", |ty| (ty <= 4).then_some(ty))?;
            let visibility = record.code("visibility", Visibility::from_code)?;
            let mut data = whole.at(record.u32()?)?;
            let content = match (ty, data.words()?) {
                (TABLE, [count, ranges_at]) => {
                    let stride = if has_flags { 24 } else { 20 };
                    RootContent::Table(whole.at(ranges_at)?.records(count, stride, |range| {
                        budget.spend(range, size_of::<DescriptorRange>())?;
                        let class = range.code("range type", ResourceClass::from_code)?;
                        let ([count, register, space], flags) = (range.words()?, read_flags(range)?);
                        Ok(DescriptorRange { class, count, register, space, flags, offset: range.u32()? })
                    })?)
                }
                (CONSTANTS, [register, space]) => {
                    RootContent::Constants { register, space, count: data.u32()? }
                }
                (_, [register, space]) => {
                    let (class, flags) = (DESCRIPTORS[ty as usize - 2], read_flags(&mut data)?);
                    RootContent::Descriptor { class, register, space, flags }
                }
            };
            Ok(RootParameter { visibility, content })
        })?;
        let static_samplers = whole.at(samplers_at)?.records(samplers, SAMPLER_BYTES, |record| {
            Ok(StaticSampler::from_words(record.words()?, record.code("visibility", Visibility::from_code)?))
        })?;
        Ok(Self { version, flags, parameters, static_samplers })
    }

    /// The bytes of the part, which `CreateRootSignature` takes inside a container.
    pub fn to_bytes(&self) -> Vec<u8> {
        let flag_words = usize::from(self.version == RootSignatureVersion::V1_1);
        let (parameters, samplers) = (self.parameters.len() as u32, self.static_samplers.len() as u32);
        let mut out = Vec::with_capacity(512);
        out.words(&[self.version as u32, parameters, HEADER_BYTES, samplers, 0, self.flags]);
        out.resize((HEADER_BYTES + parameters * PARAMETER_BYTES) as usize, 0);
        for (index, parameter) in self.parameters.iter().enumerate() {
            let start = out.len();
            let ty = match parameter.content {
                RootContent::Table(ref ranges) => {
                    out.words(&[ranges.len() as u32, start as u32 + 8]);
                    for range in ranges {
                        let words =
                            [range.class as u32, range.count, range.register, range.space, range.flags];
                        out.words(&words[..4 + flag_words]);
                        out.words(&[range.offset]);
                    }
                    TABLE as usize
                }
                RootContent::Constants { register, space, count } => {
                    out.words(&[register, space, count]);
                    CONSTANTS as usize
                }
                RootContent::Descriptor { class, register, space, flags } => {
                    out.words(&[register, space, flags][..2 + flag_words]);
                    2 + DESCRIPTORS.iter().take_while(|&&other| other != class).count()
                }
            };
            let record = HEADER_BYTES as usize + index * PARAMETER_BYTES as usize;
            for (field, word) in [ty, parameter.visibility as usize, start].into_iter().enumerate() {
                out.set_word(record + field * 4, word);
            }
        }
        let samplers_at = out.len();
        out.set_word(16, samplers_at);
        for sampler in &self.static_samplers {
            out.words(&sampler.to_words());
            out.words(&[sampler.visibility as u32]);
        }
        out
    }
}

impl StaticSampler {
    /// The sampler whose other fields are these words, in the order of `D3D12_STATIC_SAMPLER_DESC`.
    pub fn from_words(words: [u32; 12], visibility: Visibility) -> Self {
        let [filter, u, v, w, bias, max_anisotropy, comparison, border_color, min, max, register, space] =
            words;
        let [mip_lod_bias, min_lod, max_lod] = [bias, min, max].map(f32::from_bits);
        let address = [u, v, w];
        Self {
            filter,
            address,
            mip_lod_bias,
            max_anisotropy,
            comparison,
            border_color,
            min_lod,
            max_lod,
            register,
            space,
            visibility,
        }
    }

    /// The words that [`from_words`](Self::from_words) takes.
    fn to_words(self) -> [u32; 12] {
        let Self { filter, address: [u, v, w], max_anisotropy, comparison, border_color, .. } = self;
        let [bias, min, max] = [self.mip_lod_bias, self.min_lod, self.max_lod].map(f32::to_bits);
        [filter, u, v, w, bias, max_anisotropy, comparison, border_color, min, max, self.register, self.space]
    }
}
