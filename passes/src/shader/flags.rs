//! Shader flags. Microsoft's validator recomputes them and compares, so the rules here are exactly its own.

use dxil_container::{EntryPoint, Features, ResourceClass, ResourceKind, SemanticKind, ShaderKind};
use dxil_ir::{Module, ShaderModel, Stage, Target};

use super::scan::Scanner;
use super::{Entry, Resource};

/// Each row is a flag, its bit, and the feature that it asks of a device, if that has the same name.
macro_rules! shader_flags {
    (own { $(#[doc = $doc:literal] $own:ident = $own_bit:literal,)* } features { $($name:ident = $bit:literal,)* }) => {
        bitflags::bitflags! {
            /// What a shader uses, and how it was compiled.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct ShaderFlags: u64 {
                $(#[doc = $doc] const $own = 1 << $own_bit;)*
                $(#[doc = concat!("See [`Features::", stringify!($name), "`].")] const $name = 1 << $bit;)*
            }
        }

        const FEATURES: &[(ShaderFlags, Features)] = &[$((ShaderFlags::$name, Features::$name)),*];
    };
}

shader_flags! {
    own {
        /// The driver is asked not to optimise.
        DISABLE_OPTIMIZATIONS = 0,
        /// The driver may not reorder arithmetic.
        DISABLE_MATH_REFACTORING = 1,
        /// Depth and stencil are tested before the shader runs.
        EARLY_DEPTH_STENCIL = 3,
        /// A raw or structured buffer is bound.
        RAW_BUFFERS = 4,
        /// A 16-bit type is used.
        LOW_PRECISION = 5,
        /// The application binds every resource.
        ALL_RESOURCES_BOUND = 8,
        /// 16-bit types are exact instead of a minimum precision.
        NATIVE_LOW_PRECISION = 23,
        /// No two UAVs overlap.
        RESOURCES_DO_NOT_ALIAS = 33,
    }
    features {
        DOUBLES = 2,
        DOUBLE_EXTENSIONS = 6,
        MSAD = 7,
        ARRAY_INDEX_FROM_ANY_STAGE = 9,
        INNER_COVERAGE = 10,
        STENCIL_REF = 11,
        TILED_RESOURCES = 12,
        TYPED_UAV_LOAD_FORMATS = 13,
        LEVEL_9_COMPARISON_FILTERING = 14,
        MANY_UAVS = 15,
        UAVS_AT_EVERY_STAGE = 16,
        RAW_BUFFERS_IN_MODEL_4 = 17,
        RASTERIZER_ORDERED_VIEWS = 18,
        WAVE_OPS = 19,
        INT64 = 20,
        VIEW_ID = 21,
        BARYCENTRICS = 22,
        SHADING_RATE = 24,
        RAYTRACING_1_1 = 25,
        SAMPLER_FEEDBACK = 26,
        ATOMIC64_ON_TYPED = 27,
        ATOMIC64_ON_GROUPSHARED = 28,
        DERIVATIVES_IN_MESH_STAGES = 29,
        RESOURCE_HEAP = 30,
        SAMPLER_HEAP = 31,
        ATOMIC64_ON_HEAP = 32,
        ADVANCED_TEXTURE_OPS = 34,
        WRITEABLE_MSAA = 35,
        SAMPLE_CMP_GRADIENT_OR_BIAS = 37,
        EXTENDED_COMMAND_INFO = 38,
        USES_DERIVATIVES = 39,
        REQUIRES_GROUP = 40,
    }
}

impl ShaderFlags {
    /// The flags that are the compiler's choice. All others follow from the module.
    pub const CHOSEN: Self = Self::DISABLE_OPTIMIZATIONS
        .union(Self::DISABLE_MATH_REFACTORING)
        .union(Self::EARLY_DEPTH_STENCIL)
        .union(Self::ALL_RESOURCES_BOUND)
        .union(Self::NATIVE_LOW_PRECISION)
        .union(Self::RESOURCES_DO_NOT_ALIAS);

    /// The flags that a module must state. Its [`CHOSEN`](Self::CHOSEN) ones come from `chosen`.
    pub fn of_module(
        module: &Module,
        target: Target,
        resources: &[Resource],
        entries: &[Entry],
        chosen: Self,
    ) -> Self {
        let scanner = Scanner::new(module, target, resources, entries);
        let mut flags = module.bodies().fold(Self::empty(), |all, (id, body)| all | scanner.flags(id, body));
        if flags.contains(Self::USES_DERIVATIVES)
            && matches!(target.stage, Stage::Mesh | Stage::Amplification)
        {
            flags |= Self::DERIVATIVES_IN_MESH_STAGES;
        }
        let may_alias = !chosen.contains(Self::RESOURCES_DO_NOT_ALIAS);
        let must_say_so =
            may_alias && flags.contains(Self::RESOURCES_DO_NOT_ALIAS) && target.model >= ShaderModel(7);
        if may_alias || target.model < ShaderModel(7) {
            flags -= Self::RESOURCES_DO_NOT_ALIAS;
        }
        flags -= Self::USES_DERIVATIVES | Self::REQUIRES_GROUP;
        let chosen = chosen & (Self::CHOSEN - Self::RESOURCES_DO_NOT_ALIAS);
        flags |= chosen | Self::of_bindings(resources, target.stage, scanner.validator);
        // With no flag at all, the validator takes it that UAVs do not alias. This flag is always safe to add.
        flags | Self::DISABLE_MATH_REFACTORING.when(must_say_so && flags.is_empty())
    }

    fn of_bindings(resources: &[Resource], stage: Stage, validator: (u32, u32)) -> Self {
        let uavs = || resources.iter().filter(|resource| resource.class == ResourceClass::Uav);
        let slots: u64 =
            uavs().map(|uav| if validator < (1, 6) { 1 } else { u64::from(uav.range_size) }).sum();
        let stage_lacks_uavs = match stage {
            Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => true,
            Stage::Compute | Stage::Pixel => false,
            _ => validator < (1, 8),
        };
        let is_raw = |resource: &Resource| {
            matches!(resource.kind, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer)
        };
        Self::RAW_BUFFERS.when(resources.iter().any(is_raw))
            | Self::RASTERIZER_ORDERED_VIEWS.when(uavs().any(|uav| uav.rasterizer_ordered))
            | Self::MANY_UAVS.when(slots > 8)
            | Self::UAVS_AT_EVERY_STAGE.when(slots > 0 && stage_lacks_uavs)
    }

    pub(super) fn of_signatures(entry: &EntryPoint, validator: (u32, u32)) -> Self {
        use ShaderKind::{Domain, Geometry, Hull, Pixel, Vertex};
        let stage = entry.stage;
        let reads_index = stage == Geometry || validator >= (1, 4) && matches!(stage, Hull | Domain);
        let inputs = entry.inputs.iter().map(|input| (input.kind, reads_index));
        let outputs =
            entry.outputs.iter().map(|output| (output.kind, matches!(stage, Vertex | Hull | Domain)));
        let flags = inputs.chain(outputs).map(|(kind, index_is_optional)| match kind {
            SemanticKind::RenderTargetArrayIndex | SemanticKind::ViewportArrayIndex => {
                Self::ARRAY_INDEX_FROM_ANY_STAGE.when(index_is_optional)
            }
            SemanticKind::ShadingRate => Self::SHADING_RATE,
            SemanticKind::Barycentrics => Self::BARYCENTRICS,
            SemanticKind::StencilRef => Self::STENCIL_REF.when(stage == Pixel),
            _ => Self::empty(),
        });
        flags.collect()
    }

    /// These flags if `condition` holds, and else none.
    pub(crate) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }

    /// What a shader with these flags needs of a device.
    pub fn features(self) -> Features {
        let precision = match (self.contains(Self::LOW_PRECISION), self.contains(Self::NATIVE_LOW_PRECISION))
        {
            (false, _) => Features::empty(),
            (true, false) => Features::MIN_PRECISION,
            (true, true) => Features::NATIVE_16_BIT,
        };
        FEATURES
            .iter()
            .filter(|(flag, _)| self.contains(*flag))
            .fold(precision, |all, &(_, feature)| all | feature)
    }
}
