//! `PSV0`: what the runtime checks when it builds a pipeline, so that it need not read bitcode.

mod view_id;

use crate::bytes::{Budget, Put, Reader};
use crate::{
    Binding, EntryPoint, Interpolation, Part, ResourceClass, ResourceKind, Result, SemanticKind, ShaderKind,
    SignatureElement, StageState, ValidatorVersion, registers_used,
};

plain_data! {
    /// A `PSV0` part. Each version adds fields, which earlier ones leave at their defaults.
    #[derive(Default)]
    pub struct PipelineState {
        /// The version of its layout, from 0 to 3.
        pub version: usize,
        /// Four words whose meaning depends on the stage.
        pub stage_info: [u32; 4],
        /// The fewest and the most lanes in a wave.
        pub wave_lanes: [u32; 2],
        /// For each resource: its type, space, first and last register, and from version 2 its kind and flags.
        pub resources: Vec<[u32; 6]>,
        /// From version 1: the [`ShaderKind`].
        pub stage: u8,
        /// Whether the shader reads `SV_ViewID`.
        pub uses_view_id: bool,
        /// A geometry shader's most vertices; or the registers of patch constants, and a mesh's topology.
        pub stage_counts: [u8; 2],
        /// The registers of the inputs.
        pub input_registers: u8,
        /// The registers of each stream's outputs.
        pub output_registers: [u8; 4],
        /// The inputs, outputs and patch constants.
        pub elements: [Vec<PipelineElement>; 3],
        /// The masks of outputs that depend on the view, then of those that depend on each input.
        pub dependencies: Vec<u32>,
        /// From version 2: the size of a thread group.
        pub threads: [u32; 3],
        /// From version 3: the name of the entry point.
        pub entry_name: String,
    }

    /// A signature element, as `PSV0` has it.
    pub struct PipelineElement {
        /// The semantic, unless it is a system value.
        pub name: String,
        /// The semantic's index for each row.
        pub indices: Vec<u32>,
        /// Its first row, columns, kind, scalar, interpolation, and dynamic mask with stream.
        pub packed: [u8; 6],
    }
}

/// What a `PSV0` part is made from.
#[derive(Clone, Copy, Debug)]
pub struct PipelineSource<'a> {
    /// The entry point.
    pub entry: &'a EntryPoint,
    /// The validator that the part is for.
    pub validator: ValidatorVersion,
    /// Whether the shader reads `SV_ViewID`.
    pub uses_view_id: bool,
    /// The bytes of groupshared memory of a mesh shader.
    pub groupshared_size: u32,
    /// The words of `!dx.viewIdState`.
    pub view_id_state: &'a [u32],
}

const INFO_BYTES: [u32; 4] = [24, 36, 48, 52];
const ELEMENT_BYTES: u32 = 16;

impl PipelineState {
    /// The part for a shader. `bindings` are its cbuffers, samplers, SRVs and UAVs, in that order.
    pub fn new(source: PipelineSource<'_>, bindings: impl Iterator<Item = Binding>) -> Self {
        let PipelineSource { entry, validator, .. } = source;
        let version = [(1, 1), (1, 6), (1, 8)].iter().filter(|&&first| validator >= first).count();
        let mut state = Self {
            version,
            stage_info: stage_info(source),
            wave_lanes: entry
                .wave_size
                .filter(|size| size.min != 0)
                .map_or([0, u32::MAX], |size| size.bounds()),
            resources: bindings.map(|binding| resource_record(binding, version)).collect(),
            ..Self::default()
        };
        if version >= 1 {
            let patch_registers = registers_used(&entry.patch_constants, 0) as u8;
            (state.stage, state.uses_view_id) = (entry.stage as u8, source.uses_view_id);
            state.stage_counts = match entry.state {
                Some(StageState::Geometry { max_vertices, .. }) => (max_vertices as u16).to_le_bytes(),
                Some(StageState::Mesh { output_topology, .. }) => [patch_registers, output_topology as u8],
                _ => [patch_registers, 0],
            };
            state.input_registers = registers_used(&entry.inputs, 0) as u8;
            state.output_registers = [0, 1, 2, 3].map(|stream| registers_used(&entry.outputs, stream) as u8);
            let convert = |element| PipelineElement::new(element, validator);
            state.elements = entry.signatures().map(|elements| elements.iter().map(convert).collect());
            state.dependencies = source.dependencies();
        }
        if version >= 2 {
            state.threads = entry.threads.unwrap_or_default();
        }
        if version >= 3 {
            state.entry_name.clone_from(&entry.name);
        }
        state
    }

    /// Reads the part. Fields of versions after 3 are skipped.
    pub fn parse(part: Part<'_>) -> Result<Self> {
        let mut reader = part.reader("the pipeline state");
        let mut budget = Budget::for_part(&reader);
        let info_size = reader.u32()?;
        let mut info = reader.take(info_size as usize)?;
        let version = INFO_BYTES.iter().rposition(|&size| size <= info_size).unwrap_or(0);
        let mut state =
            Self { version, stage_info: info.words()?, wave_lanes: info.words()?, ..Self::default() };
        if let count @ 1.. = reader.u32()? {
            let stride = reader.u32()?;
            state.resources = reader.records(count, stride, |record| {
                let [ty, space, first, last] = record.words()?;
                let [kind, flags] = record.words().unwrap_or_default();
                Ok([ty, space, first, last, kind, flags])
            })?;
        }
        if version == 0 {
            return Ok(state);
        }
        let [stage, uses_view_id] = info.bytes()?;
        (state.stage, state.uses_view_id, state.stage_counts) = (stage, uses_view_id != 0, info.bytes()?);
        let counts: [u8; 3] = info.bytes()?;
        ([state.input_registers], state.output_registers) = (info.bytes()?, info.bytes()?);
        let strings = reader.u32().and_then(|size| reader.take(size as usize))?;
        let indices = reader.u32().and_then(|count| reader.take((count as usize).saturating_mul(4)))?;
        if version >= 2 {
            state.threads = info.words()?;
        }
        if version >= 3 {
            state.entry_name = budget.string(strings, info.u32()?)?;
        }
        let stride = if counts == [0; 3] { 0 } else { reader.u32()? };
        for (elements, count) in state.elements.iter_mut().zip(counts) {
            *elements = reader.records(count.into(), stride, |record| {
                let ([name, first], [rows]) = (record.words()?, record.bytes()?);
                let indices = indices.at(first.saturating_mul(4))?.records(rows.into(), 4, Reader::u32)?;
                Ok(PipelineElement { name: budget.string(strings, name)?, indices, packed: record.bytes()? })
            })?;
        }
        state.dependencies = reader.records(reader.rest().len() as u32 / 4, 4, Reader::u32)?;
        Ok(state)
    }

    /// Appends the part.
    pub fn write(&self, out: &mut Vec<u8>) {
        let (mut strings, mut indices, mut elements) = (Vec::with_capacity(32), Vec::new(), Vec::new());
        strings.push(0);
        for element in self.elements.iter().flatten() {
            element.write(&mut strings, &mut indices, &mut elements);
        }
        let entry_name = if self.version >= 3 { strings.string(&self.entry_name) } else { 0 };
        strings.pad_to_word();

        let info_size = INFO_BYTES[self.version.min(3)];
        out.words(&[info_size]);
        let info_end = out.len() + info_size as usize;
        out.words(&self.stage_info);
        out.words(&self.wave_lanes);
        out.extend([self.stage, self.uses_view_id.into(), self.stage_counts[0], self.stage_counts[1]]);
        out.extend(self.elements.each_ref().map(|elements| elements.len() as u8));
        out.push(self.input_registers);
        out.extend(self.output_registers);
        out.words(&self.threads);
        out.words(&[entry_name]);
        out.truncate(info_end);

        out.words(&[self.resources.len() as u32]);
        if !self.resources.is_empty() {
            let words = if self.version >= 2 { 6 } else { 4 };
            out.words(&[words as u32 * 4]);
            self.resources.iter().for_each(|record| out.words(&record[..words]));
        }
        if self.version >= 1 {
            out.words(&[strings.len() as u32]);
            out.extend_from_slice(&strings);
            out.words(&[indices.len() as u32]);
            out.words(&indices);
            if !elements.is_empty() {
                out.words(&[ELEMENT_BYTES]);
                out.extend_from_slice(&elements);
            }
            out.words(&self.dependencies);
        }
    }
}

fn stage_info(source: PipelineSource<'_>) -> [u32; 4] {
    use {Interpolation::*, SemanticKind::*};
    let entry = source.entry;
    let writes =
        |kinds: &[SemanticKind]| entry.outputs.iter().any(|output| kinds.contains(&output.kind)).into();
    match (entry.stage, &entry.state) {
        (ShaderKind::Vertex, _) => [writes(&[Position]), 0, 0, 0],
        (ShaderKind::Pixel, _) => {
            let runs_per_sample = entry.inputs.iter().any(|input| {
                input.kind == SampleIndex || matches!(input.interpolation, Sample | NoPerspectiveSample)
            });
            [writes(&[Depth, DepthLessEqual, DepthGreaterEqual]) | u32::from(runs_per_sample) << 8, 0, 0, 0]
        }
        (ShaderKind::Amplification, _) => [entry.payload_size, 0, 0, 0],
        (_, &Some(StageState::Geometry { input_primitive, output_topology, stream_mask, .. })) => {
            [input_primitive, output_topology, (stream_mask & 15).max(1), writes(&[Position])]
        }
        (
            _,
            &Some(StageState::Hull { input_control_points, output_control_points, output_primitive, .. }),
        ) => [input_control_points, output_control_points, entry.domain() as u32, output_primitive],
        (_, &Some(StageState::Domain { domain, input_control_points })) => {
            [input_control_points, writes(&[Position]), domain as u32, 0]
        }
        (_, &Some(StageState::Mesh { max_vertices, max_primitives, .. })) => {
            [source.groupshared_size, 0, entry.payload_size, max_vertices & 0xffff | max_primitives << 16]
        }
        _ => [0; 4],
    }
}

fn resource_record(binding: Binding, version: usize) -> [u32; 6] {
    // SRVs and UAVs each have three types: typed, raw and structured.
    let layout =
        u32::from(binding.is_untyped_buffer()) + u32::from(binding.kind == ResourceKind::StructuredBuffer);
    let ty = match binding.class {
        ResourceClass::Sampler => 1,
        ResourceClass::CBuffer => 2,
        ResourceClass::Srv => 3 + layout,
        ResourceClass::Uav => 6 + layout + u32::from(layout == 2 && binding.has_counter),
    };
    let [kind, flags] = if version >= 2 { [binding.kind as u32, binding.atomic64.into()] } else { [0; 2] };
    [ty, binding.space, binding.lower_bound, binding.upper_bound, kind, flags]
}

impl PipelineElement {
    fn new(element: &SignatureElement, validator: ValidatorVersion) -> Self {
        let place = element.register.map_or(0, |_| 0x40 | (element.first_column & 3) << 4);
        Self {
            name: if element.kind == SemanticKind::Arbitrary { element.name.clone() } else { String::new() },
            indices: (0..element.rows() as usize)
                .map(|row| element.indices.get(row).copied().unwrap_or(0))
                .collect(),
            packed: [
                element.register.unwrap_or(0) as u8,
                element.columns & 15 | place,
                element.kind as u8,
                element.register_component(validator),
                element.interpolation as u8,
                element.dynamic_mask & 15 | (element.stream as u8 & 3) << 4,
            ],
        }
    }

    fn write(&self, strings: &mut Vec<u8>, indices: &mut Vec<u32>, out: &mut Vec<u8>) {
        let name = if self.name.is_empty() { 0 } else { strings.string(&self.name) };
        let known = (0..indices.len()).find(|&start| indices[start..].starts_with(&self.indices));
        let first = known.unwrap_or_else(|| {
            indices.extend(&self.indices);
            indices.len() - self.indices.len()
        });
        out.words(&[name, first as u32]);
        out.push(self.indices.len() as u8);
        out.extend(self.packed);
        out.push(0);
    }
}
