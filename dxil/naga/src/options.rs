//! What the caller chooses: the entry point, the overrides, and where resources are bound.

use std::collections::BTreeMap;

use dxil_ir::ShaderModel;
use naga::{ResourceBinding, ShaderStage};

use crate::Register;

/// The register space of the constant buffers that have no `@group`, unless the caller moves them.
pub const RESERVED_SPACE: u32 = 255;

/// How to translate a shader. The default keeps all of WGSL's guarantees.
#[derive(Clone, Debug)]
pub struct Options {
    /// The name of the entry point. It is needed when there are several.
    pub entry: Option<String>,
    /// The stage of the entry point. It is needed when several share a name, as they can in SPIR-V.
    pub stage: Option<ShaderStage>,
    /// The least shader model to compile for, whose operations may then be used freely.
    pub shader_model: ShaderModel,
    /// Values for `override`s, by `@id` where they have one and otherwise by name.
    pub overrides: BTreeMap<String, f64>,
    /// Where resources are bound. One that is not here has its `@group` as space and `@binding` as register.
    pub bindings: BTreeMap<ResourceBinding, BindTarget>,
    /// The constant buffer of three words that holds what Direct3D does not supply: `num_workgroups`, or the
    /// first vertex and then the first instance. Without it, draws count from zero.
    pub special_constants: Option<Register>,
    /// The constant buffer that holds the `var<immediate>`.
    pub immediates: Register,
    /// Has samplers found through heaps, as wgpu binds them.
    pub sampler_heaps: Option<SamplerHeaps>,
    /// For each group, the constant buffer that holds its [dynamic offsets](BindTarget::dynamic_offset), and
    /// how many words that is.
    pub dynamic_offsets: BTreeMap<u32, (Register, u32)>,
    /// Whether workgroup memory starts as zero.
    pub zero_workgroup_memory: bool,
    /// Whether indices are kept in bounds.
    pub bounds_checks: bool,
    /// Whether every loop ends after 2⁶⁴ iterations, so that a driver cannot assume that an endless one is never
    /// reached. Without it, a loop that cannot end is refused.
    pub bound_loops: bool,
    /// Whether the pipeline draws to multisampled targets, where conservative depth is not used.
    pub multisampled: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            entry: None,
            stage: None,
            shader_model: ShaderModel(0),
            overrides: BTreeMap::new(),
            bindings: BTreeMap::new(),
            special_constants: Some(Register::new(0, RESERVED_SPACE)),
            immediates: Register::new(1, RESERVED_SPACE),
            sampler_heaps: None,
            dynamic_offsets: BTreeMap::new(),
            zero_workgroup_memory: true,
            bounds_checks: true,
            bound_loops: false,
            multisampled: false,
        }
    }
}

/// Where one `@group` and `@binding` is bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BindTarget {
    /// Its register. With [`SamplerHeaps`], a sampler's number here is its place in its group's index buffer.
    pub register: Register,
    /// The length of a `binding_array`, in place of what the shader says.
    pub array_size: Option<u32>,
    /// Which word of its group's [dynamic offsets](Options::dynamic_offsets) is added to every address in a
    /// storage buffer.
    pub dynamic_offset: Option<u32>,
}

/// Two arrays that each cover the whole sampler heap, and buffers that say where in it each sampler is.
#[derive(Clone, Debug, Default)]
pub struct SamplerHeaps {
    /// The first register of the array of plain samplers.
    pub standard: Register,
    /// The first register of the array of comparison samplers.
    pub comparison: Register,
    /// For each group, its `StructuredBuffer<uint>` of indices into the heap.
    pub index_buffers: BTreeMap<u32, Register>,
}
