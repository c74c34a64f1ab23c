//! The properties of an entry point: its parameters, thread counts, wave size and those of its stage.

use std::ops::RangeInclusive;

use dxil_container::{
    ComponentType, EntryPoint, Node, NodeLaunch, SIGNATURE_REGISTERS, SemanticKind, SignatureElement,
    StageState, TessellatorDomain, WaveSize,
};
use dxil_ir::*;

use super::{Validator, refuse};

const MOST_CONTROL_POINTS: u32 = 32;
const MOST_GEOMETRY_SCALARS: u32 = 1024;
pub const MOST_MESH_PAYLOAD_BYTES: u32 = 16 << 10;
const MOST_MESH_OUTPUT_BYTES: u32 = 32 << 10;
const MOST_MESH_OUTPUT_AND_PAYLOAD_BYTES: u32 = 47 << 10;

// `D3D_PRIMITIVE_TOPOLOGY`
const POINT_LIST: u32 = 1;
const LINE_STRIP: u32 = 3;
const TRIANGLE_STRIP: u32 = 5;

// `D3D_TESSELLATOR_OUTPUT_PRIMITIVE`
const NO_PRIMITIVES: [u32; 2] = [0, 5];
const LINES: u32 = 2;
const TRIANGLES: [u32; 2] = [3, 4];

// The flags of a node's input.
const EMPTY_RECORD: u32 = 0x08;
const GRANULARITY: u32 = 0x60;

impl Validator<'_> {
    pub(super) fn entry(&mut self, function: FuncId, stage: Stage, entry: &EntryPoint) -> Result<()> {
        self.parameters(&self.module.functions[function], stage, entry)?;
        let first_model = match stage {
            Stage::Node => 8,
            Stage::Mesh | Stage::Amplification => 5,
            _ if stage > Stage::Library => 3,
            _ => 0,
        };
        self.needs_model(format_args!("a {stage} shader"), first_model)?;
        if let Some(size) = entry.wave_size {
            self.wave_size(stage, size)?;
        }
        match stage {
            Stage::Compute | Stage::Node => threads(entry, [1024, 1024, 64], 1024)?,
            Stage::Mesh | Stage::Amplification => threads(entry, [128; 3], 128)?,
            _ => {}
        }
        self.signatures(stage, entry)?;
        match &entry.state {
            Some(StageState::Geometry { .. }) => geometry(entry, self.is_strict),
            Some(StageState::Hull { .. } | StageState::Domain { .. }) => tessellation(entry),
            Some(StageState::Mesh { .. }) => mesh(entry, self.is_strict),
            Some(StageState::Node(properties)) => node(properties, self.is_strict),
            None if matches!(stage, Stage::Geometry | Stage::Hull | Stage::Domain) => {
                refuse!("the metadata lacks the properties of a {stage} shader")
            }
            None => Ok(()),
        }
    }

    pub(super) fn parameters(&self, function: &Function, stage: Stage, entry: &EntryPoint) -> Result<()> {
        let declared: &[(&str, u32)] = match stage {
            Stage::AnyHit | Stage::ClosestHit => {
                &[("payload", entry.payload_size), ("attributes", entry.attribute_size)]
            }
            Stage::Miss | Stage::Callable => &[("payload", entry.payload_size)],
            _ => &[],
        };
        if function.result != Type::VOID || function.params.len() != declared.len() {
            refuse!("a {stage} shader must return `void` and take {} parameters", declared.len());
        }
        for (param, &(name, size)) in function.params.iter().zip(declared) {
            let ty = self.module.types.pointee(param.ty).unwrap_or(param.ty);
            if self.struct_name(ty).is_none() || self.module.types.size(ty) > size.into() {
                refuse!(
                    "the {name} of this {stage} shader must be a struct of at most the declared {size} bytes"
                );
            }
        }
        Ok(())
    }

    fn wave_size(&self, stage: Stage, WaveSize { min, max, preferred }: WaveSize) -> Result<()> {
        if [min, max, preferred] == [0; 3] && !self.is_strict {
            return Ok(());
        }
        if !matches!(stage, Stage::Compute | Stage::Node) {
            refuse!("a {stage} shader cannot ask for a wave size");
        }
        let stated = [Some(min), (max != 0).then_some(max), (preferred != 0).then_some(preferred)];
        if let Some(size) =
            stated.into_iter().flatten().find(|size| !size.is_power_of_two() || !(4..=128).contains(size))
        {
            refuse!("a wave size must be a power of two from 4 to 128, not {size}");
        }
        if max != 0 && max < min || preferred != 0 && !(min..=max).contains(&preferred) {
            refuse!(
                "wave sizes must be in order: the least ({min}), the preferred ({preferred}), the most ({max})"
            );
        }
        Ok(())
    }
}

fn within(what: &str, value: impl Into<u64>, range: RangeInclusive<u32>) -> Result<()> {
    let (value, (least, most)) = (value.into(), range.into_inner());
    if value < least.into() || value > most.into() {
        refuse!("{what} is {value}, but must be from {least} to {most}");
    }
    Ok(())
}

fn threads(entry: &EntryPoint, most: [u32; 3], most_in_all: u32) -> Result<()> {
    let [x, y, z] = entry.threads.unwrap_or_default();
    within("the number of threads in X", x, 1..=most[0])?;
    within("the number of threads in Y", y, 1..=most[1])?;
    within("the number of threads in Z", z, 1..=most[2])?;
    within("the number of threads in a group", x * y * z, 1..=most_in_all)
}

/// The vertices of a `D3D_PRIMITIVE`, or 0 for a gap in their numbers. Past the last, Microsoft's validator reads
/// beyond its table, and so accepts most numbers.
pub fn primitive_vertices(primitive: u32) -> Option<u32> {
    match primitive {
        0 | 4 | 5 => Some(0),
        1..=3 => Some(primitive),
        6 => Some(4),
        7 => Some(6),
        patch @ 8..=39 => Some(patch - 7),
        _ => None,
    }
}

fn scalars(elements: &[SignatureElement]) -> u64 {
    elements.iter().map(|element| u64::from(element.rows()) * u64::from(element.columns)).sum()
}

fn geometry(entry: &EntryPoint, is_strict: bool) -> Result<()> {
    let Some(StageState::Geometry { input_primitive, max_vertices, stream_mask, output_topology, instances }) =
        entry.state
    else {
        return Ok(());
    };
    within("the most vertices", max_vertices, 0..=MOST_GEOMETRY_SCALARS)?;
    within("the number of instances", instances, 1..=32)?;
    within(
        "the most scalars to emit",
        scalars(&entry.outputs) * u64::from(max_vertices),
        0..=MOST_GEOMETRY_SCALARS,
    )?;
    if input_primitive != 0 && primitive_vertices(input_primitive).map_or(is_strict, |count| count == 0) {
        refuse!("there is no input primitive {input_primitive}");
    }
    if stream_mask == 0 || !matches!(output_topology, POINT_LIST | LINE_STRIP | TRIANGLE_STRIP) {
        refuse!("a geometry shader must emit a stream of points, line strips or triangle strips");
    }
    if output_topology != POINT_LIST && entry.outputs.iter().any(|output| output.stream != 0) {
        refuse!("a geometry shader with several streams must emit points");
    }
    Ok(())
}

fn tessellation(entry: &EntryPoint) -> Result<()> {
    let (edges, insides) = match entry.domain() {
        TessellatorDomain::Undefined => refuse!("the domain must be `isoline`, `tri` or `quad`"),
        TessellatorDomain::IsoLine => (2, 0),
        TessellatorDomain::Triangle => (3, 1),
        TessellatorDomain::Quad => (4, 2),
    };
    let is_hull = matches!(entry.state, Some(StageState::Hull { .. }));
    for (kind, rows) in [(SemanticKind::TessFactor, edges), (SemanticKind::InsideTessFactor, insides)] {
        let factors = entry.patch_constants.iter().find(|element| element.kind == kind);
        if !factors.map_or(rows == 0 || !is_hull, |factors| factors.rows() == rows && factors.columns <= 1) {
            refuse!("the `{}` domain needs `{}` to be {rows} scalars", entry.domain().name(), kind.name());
        }
    }
    match entry.state {
        Some(StageState::Domain { input_control_points, .. }) => {
            within("the number of input control points", input_control_points, 0..=MOST_CONTROL_POINTS)
        }
        Some(StageState::Hull {
            input_control_points,
            output_control_points,
            domain,
            partitioning,
            output_primitive,
            max_tess_factor,
        }) => {
            let least_inputs = u32::from(!entry.inputs.is_empty());
            within(
                "the number of input control points",
                input_control_points,
                least_inputs..=MOST_CONTROL_POINTS,
            )?;
            within("the number of output control points", output_control_points, 1..=MOST_CONTROL_POINTS)?;
            let unfit: &[u32] = if domain == TessellatorDomain::IsoLine { &TRIANGLES } else { &[LINES] };
            if NO_PRIMITIVES.contains(&output_primitive) || unfit.contains(&output_primitive) {
                refuse!("the `{}` domain cannot give the output primitive {output_primitive}", domain.name());
            }
            if partitioning == 0 {
                refuse!("a hull shader needs a partitioning");
            }
            if !(1.0..=64.0).contains(&max_tess_factor) {
                refuse!("the largest tessellation factor is {max_tess_factor}, but must be from 1 to 64");
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

fn mesh(entry: &EntryPoint, is_strict: bool) -> Result<()> {
    let Some(StageState::Mesh { max_vertices, max_primitives, .. }) = entry.state else { return Ok(()) };
    within("the most vertices", max_vertices, 0..=256)?;
    within("the most primitives", max_primitives, 0..=256)?;
    let rows = |elements: &[SignatureElement]| {
        elements.iter().filter_map(|element| Some(element.register? + element.rows())).max().unwrap_or(0)
    };
    within(
        "the number of output registers",
        rows(&entry.outputs) + rows(&entry.patch_constants),
        0..=SIGNATURE_REGISTERS,
    )?;
    let bytes = |elements, count: u32| 4 * scalars(elements) * u64::from(count.next_multiple_of(32));
    let output = bytes(&entry.outputs, max_vertices) + bytes(&entry.patch_constants, max_primitives);
    within("the size of the output in bytes", output, 0..=MOST_MESH_OUTPUT_BYTES)?;
    // In Microsoft's validator, the sum wraps.
    let total = (output + u64::from(entry.payload_size)) & if is_strict { u64::MAX } else { u32::MAX.into() };
    within("the size of the output and the payload in bytes", total, 0..=MOST_MESH_OUTPUT_AND_PAYLOAD_BYTES)
}

fn node(node: &Node, is_strict: bool) -> Result<()> {
    let mut grids = node.inputs.iter().chain(&node.outputs).filter_map(|port| port.dispatch_grid);
    if is_strict && grids.any(|[_, scalar, _]| ComponentType::from_code(scalar).is_none()) {
        refuse!("a record's `SV_DispatchGrid` has a scalar that DXIL does not define");
    }
    let granularity = match node.launch {
        NodeLaunch::Thread => 0x20,
        NodeLaunch::Coalescing => 0x40,
        _ => 0x60,
    };
    match &node.inputs[..] {
        [_, _, ..] => refuse!("a node can have only one input"),
        [input] if input.flags & EMPTY_RECORD == 0 && input.flags & GRANULARITY != granularity => {
            refuse!("the input record is not of the kind that the {} launch needs", node.launch.name())
        }
        _ => Ok(()),
    }
}
