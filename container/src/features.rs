//! `SFI0`: the optional features that a shader needs of its device.

use crate::{Part, Result};

macro_rules! features {
    ($($name:ident = $bit:literal $description:literal,)*) => {
        bitflags::bitflags! {
            /// The optional features that a shader needs of its device.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct Features: u64 {
                $(#[doc = $description] const $name = 1 << $bit;)*
            }
        }

        impl Features {
            /// Each feature, described for people.
            pub fn descriptions(self) -> impl Iterator<Item = &'static str> {
                let all = [$((Self::$name, $description)),*];
                all.into_iter().filter(move |(feature, _)| self.contains(*feature)).map(|(_, text)| text)
            }
        }
    };
}

features! {
    DOUBLES = 0 "Double-precision floating point",
    RAW_BUFFERS_IN_MODEL_4 = 1 "Raw and Structured buffers",
    UAVS_AT_EVERY_STAGE = 2 "UAVs at every shader stage",
    MANY_UAVS = 3 "64 UAV slots",
    MIN_PRECISION = 4 "Minimum-precision data types",
    DOUBLE_EXTENSIONS = 5 "Double-precision extensions for 11.1",
    MSAD = 6 "Shader extensions for 11.1",
    LEVEL_9_COMPARISON_FILTERING = 7 "Comparison filtering for feature level 9",
    TILED_RESOURCES = 8 "Tiled resources",
    STENCIL_REF = 9 "PS Output Stencil Ref",
    INNER_COVERAGE = 10 "PS Inner Coverage",
    TYPED_UAV_LOAD_FORMATS = 11 "Typed UAV Load Additional Formats",
    RASTERIZER_ORDERED_VIEWS = 12 "Raster Ordered UAVs",
    ARRAY_INDEX_FROM_ANY_STAGE = 13 "SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer",
    WAVE_OPS = 14 "Wave level operations",
    INT64 = 15 "64-Bit integer",
    VIEW_ID = 16 "View Instancing",
    BARYCENTRICS = 17 "Barycentrics",
    NATIVE_16_BIT = 18 "Use native low precision",
    SHADING_RATE = 19 "Shading Rate",
    RAYTRACING_1_1 = 20 "Raytracing tier 1.1 features",
    SAMPLER_FEEDBACK = 21 "Sampler feedback",
    ATOMIC64_ON_TYPED = 22 "64-bit Atomics on Typed Resources",
    ATOMIC64_ON_GROUPSHARED = 23 "64-bit Atomics on Group Shared",
    DERIVATIVES_IN_MESH_STAGES = 24 "Derivatives in mesh and amplification shaders",
    RESOURCE_HEAP = 25 "Resource descriptor heap indexing",
    SAMPLER_HEAP = 26 "Sampler descriptor heap indexing",
    ATOMIC64_ON_HEAP = 28 "64-bit Atomics on Heap Resources",
    ADVANCED_TEXTURE_OPS = 29 "Advanced Texture Ops",
    WRITEABLE_MSAA = 30 "Writeable MSAA Textures",
    SAMPLE_CMP_GRADIENT_OR_BIAS = 31 "SampleCmp with gradient or bias",
    EXTENDED_COMMAND_INFO = 32 "Extended command info",
    USES_DERIVATIVES = 40 "Derivatives, in a library function",
    REQUIRES_GROUP = 41 "A thread group, in a library function",
}

impl Features {
    /// Reads an `SFI0` part.
    pub fn parse(part: Part<'_>) -> Result<Self> {
        Ok(Self::from_bits_retain(u64::from_le_bytes(part.reader("the feature list").bytes()?)))
    }

    /// Appends the part.
    pub fn write(self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.bits().to_le_bytes());
    }
}

/// A list of names, such as `["WAVE_OPS"]`.
#[cfg(feature = "serde")]
impl serde::Serialize for Features {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter_names().map(|(name, _)| name))
    }
}
