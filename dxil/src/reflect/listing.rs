//! Reflection as text for people. The signature and resource tables have the columns of DXC's.

use std::fmt::{self, Display, Formatter};

use dxil_container::{
    ComponentType, DescriptorRange, EntryPoint, Interpolation, Member, ResourceClass, ResourceKind,
    RootContent, RootSignature, SemanticKind, ShaderKind, SignatureElement, StageState, SubobjectContent,
    TessellatorDomain,
};

use super::{Reflection, ResourceBinding};

impl Display for Reflection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ((major, minor), (validator_major, validator_minor)) =
            (self.shader_model, self.validator_version);
        write!(f, "Shader model {major}.{minor}, {}, ", self.stage)?;
        writeln!(f, "for validator {validator_major}.{validator_minor}")?;
        if self.groupshared_size != 0 {
            writeln!(f, "Groupshared memory: {} bytes", self.groupshared_size)?;
        }
        section(
            f,
            "Note: shader requires additional functionality",
            self.features.descriptions(),
            |f, feature| writeln!(f, "      {feature}"),
        )?;
        self.entry_points.iter().try_for_each(|entry| entry_point(f, entry))?;
        section(f, "Exports", &self.exports, |f, name| writeln!(f, "  {}", plain(name)))?;
        section(
            f,
            "Buffer Definitions",
            self.bindings.iter().filter(|buffer| !buffer.members.is_empty()),
            buffer,
        )?;
        if !self.bindings.is_empty() {
            writeln!(f, "\nResource Bindings:\n")?;
            binding_row(f, ["Name", "Type", "Format", "Dim", "ID", "HLSL Bind", "Count"])?;
            writeln!(f, "{}", rule(&[30, 10, 7, 11, 7, 14, 9]))?;
            self.bindings.iter().try_for_each(|resource| binding(f, resource))?;
        }
        self.root_signature.iter().try_for_each(|signature| root_signature(f, signature))?;
        section(f, "Subobjects", &self.subobjects, |f, subobject| match &subobject.content {
            SubobjectContent::GlobalRootSignature(_) => {
                writeln!(f, "  {}: GlobalRootSignature", plain(&subobject.name))
            }
            SubobjectContent::LocalRootSignature(_) => {
                writeln!(f, "  {}: LocalRootSignature", plain(&subobject.name))
            }
            other => writeln!(f, "  {}: {other:?}", plain(&subobject.name)),
        })?;
        write!(f, "\nContainer, {}:", self.signing)?;
        self.parts.iter().try_for_each(|part| write!(f, " {} ({})", part.name, part.size))?;
        writeln!(f)?;
        self.hash.iter().try_for_each(|hash| writeln!(f, "shader hash: {hash}"))
    }
}

/// A name with no character that could end a comment or drive a terminal.
fn plain(name: &str) -> String {
    name.replace(char::is_control, "\u{fffd}")
}

fn rule(widths: &[usize]) -> String {
    widths.iter().map(|&width| "-".repeat(width)).collect::<Vec<_>>().join(" ")
}

fn section<T>(
    f: &mut Formatter<'_>,
    title: &str,
    items: impl IntoIterator<Item = T>,
    mut show: impl FnMut(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    for (index, item) in items.into_iter().enumerate() {
        if index == 0 {
            writeln!(f, "\n{title}:")?;
        }
        show(f, item)?;
    }
    Ok(())
}

fn entry_point(f: &mut Formatter<'_>, entry: &EntryPoint) -> fmt::Result {
    writeln!(f, "\nEntry point {}: {}", plain(&entry.name), entry.stage)?;
    if let Some([x, y, z]) = entry.threads {
        writeln!(f, "  NumThreads=({x},{y},{z})")?;
    }
    match entry.wave_size {
        Some(size) if size.max == 0 => writeln!(f, "  WaveSize={}", size.min)?,
        Some(size) => writeln!(f, "  WaveSize=({},{},{})", size.min, size.max, size.preferred)?,
        None => {}
    }
    for (what, size) in [("PayloadSize", entry.payload_size), ("AttributeSize", entry.attribute_size)] {
        if size != 0 {
            writeln!(f, "  {what}={size}")?;
        }
    }
    match &entry.state {
        Some(StageState::Node(node)) => {
            writeln!(
                f,
                "  {} launch, inputs: {}, outputs: {}",
                node.launch,
                node.inputs.len(),
                node.outputs.len()
            )?;
        }
        Some(state) => writeln!(f, "  {state:?}")?,
        None => {}
    }
    let third = if entry.stage == ShaderKind::Mesh { "Primitive" } else { "Patch Constant" };
    for (side, elements) in ["Input", "Output", third].into_iter().zip(entry.signatures()) {
        if !elements.is_empty() {
            writeln!(f, "\n{side} signature:\n")?;
            element_row(
                f,
                ["Name", "Index", "Mask", "Register", "SysValue", "Format", "Used", "InterpMode"],
            )?;
            writeln!(f, "{}", rule(&[20, 5, 6, 8, 8, 7, 6, 22]))?;
            elements.iter().try_for_each(|each| element(f, each, entry.domain()))?;
        }
    }
    Ok(())
}

fn element_row(f: &mut Formatter<'_>, cells: [&str; 8]) -> fmt::Result {
    let [name, index, mask, register, system, format, used, mode] = cells;
    let row =
        format!("{name:20} {index:>5} {mask:>6} {register:>8} {system:>8} {format:>7} {used:>6} {mode}");
    writeln!(f, "{}", row.trim_end())
}

fn element(f: &mut Formatter<'_>, element: &SignatureElement, domain: TessellatorDomain) -> fmt::Result {
    let letters = |mask: u8| -> String {
        "xyzw"
            .chars()
            .zip(0..)
            .map(|(letter, column)| if mask >> column & 1 != 0 { letter } else { ' ' })
            .collect()
    };
    let name = match element.stream {
        0 => plain(&element.name),
        stream => format!("m{stream}:{}", plain(&element.name)),
    };
    let (mask, used) = (letters(element.mask()), letters(element.in_register(element.usage_mask)));
    let mode =
        if element.interpolation == Interpolation::Undefined { "" } else { element.interpolation.name() };
    for (index, row) in element.indices.iter().zip(0..) {
        let register = element.register.map_or("N/A".into(), |first| (first + row).to_string());
        let (system, format) = (system_value(element.kind, domain, row), element.component.name());
        element_row(f, [&name, &index.to_string(), &mask, &register, system, format, &used, mode])?;
    }
    Ok(())
}

fn system_value(kind: SemanticKind, domain: TessellatorDomain, row: u32) -> &'static str {
    use SemanticKind::*;
    match (kind, domain) {
        (TessFactor, TessellatorDomain::IsoLine) => {
            if row == 0 {
                "LINEDEN"
            } else {
                "LINEDET"
            }
        }
        (TessFactor, TessellatorDomain::Triangle) => "TRIEDGE",
        (TessFactor, _) => "QUADEDGE",
        (InsideTessFactor, TessellatorDomain::Triangle) => "TRIINT",
        (InsideTessFactor, _) => "QUADINT",
        (Position, _) => "POS",
        (ClipDistance, _) => "CLIPDST",
        (CullDistance, _) => "CULLDST",
        (RenderTargetArrayIndex, _) => "RTINDEX",
        (ViewportArrayIndex, _) => "VPINDEX",
        (VertexId, _) => "VERTID",
        (PrimitiveId, _) => "PRIMID",
        (InstanceId, _) => "INSTID",
        (IsFrontFace, _) => "FFACE",
        (SampleIndex, _) => "SAMPLE",
        (Target, _) => "TARGET",
        (Depth, _) => "DEPTH",
        (DepthGreaterEqual, _) => "DEPTHGE",
        (DepthLessEqual, _) => "DEPTHLE",
        (Coverage, _) => "COVERAGE",
        (InnerCoverage, _) => "INNERCOV",
        (StencilRef, _) => "STENCILREF",
        (Barycentrics, _) => "BARYCEN",
        (ShadingRate, _) => "SHDINGRATE",
        (CullPrimitive, _) => "CULLPRIM",
        _ => "NONE",
    }
}

fn buffer(f: &mut Formatter<'_>, buffer: &ResourceBinding) -> fmt::Result {
    let keyword = if buffer.kind == ResourceKind::TBuffer { "tbuffer" } else { "cbuffer" };
    writeln!(f, "\n{keyword} {}", plain(&buffer.name))?;
    members(f, &buffer.members, 2)
}

fn members(f: &mut Formatter<'_>, all: &[Member], indent: usize) -> fmt::Result {
    all.iter().try_for_each(|member| {
        let declaration = plain(&format!("{:indent$}{member};", ""));
        writeln!(f, "{declaration:51} ; Offset: {:4} Size: {:4}", member.offset, member.size)?;
        members(f, &member.members, indent + 2)
    })
}

fn binding_row(
    f: &mut Formatter<'_>,
    [name, ty, format, dimension, id, bind, count]: [&str; 7],
) -> fmt::Result {
    writeln!(f, "{name:30} {ty:>10} {format:>7} {dimension:>11} {id:>7} {bind:>14} {count:>9}")
}

fn binding(f: &mut Formatter<'_>, resource: &ResourceBinding) -> fmt::Result {
    let (ty, prefix) = match resource.class {
        _ if resource.kind == ResourceKind::TBuffer => ("tbuffer", "t"),
        ResourceClass::Srv => ("texture", "t"),
        ResourceClass::Uav => ("UAV", "u"),
        ResourceClass::CBuffer => ("cbuffer", "cb"),
        ResourceClass::Sampler => ("sampler", "s"),
    };
    let format = match resource.kind {
        ResourceKind::StructuredBuffer => "struct",
        ResourceKind::RawBuffer => "byte",
        _ => resource.component.map_or("NA", format_name),
    };
    let id = format!("{}{}", prefix.to_uppercase(), resource.id);
    let bind = match (resource.register, resource.space) {
        (u32::MAX, _) => "unbound".into(),
        (register, 0) => format!("{prefix}{register}"),
        (register, space) => format!("{prefix}{register},space{space}"),
    };
    let count = resource.count.map_or("unbounded".into(), |count| count.to_string());
    binding_row(f, [&plain(&resource.name), ty, format, &dimension(resource), &id, &bind, &count])
}

fn format_name(component: ComponentType) -> &'static str {
    const NAMES: [&str; 19] = [
        "invalid",
        "i1",
        "i16",
        "u16",
        "i32",
        "u32",
        "i64",
        "u64",
        "f16",
        "f32",
        "f64",
        "snorm_f16",
        "unorm_f16",
        "snorm_f32",
        "unorm_f32",
        "snorm_f64",
        "unorm_f64",
        "p32i8",
        "p32u8",
    ];
    NAMES[component as usize]
}

fn dimension(resource: &ResourceBinding) -> String {
    const NAMES: [&str; 19] = [
        "invalid",
        "1d",
        "2d",
        "2dMS",
        "3d",
        "cube",
        "1darray",
        "2darray",
        "2darrayMS",
        "cubearray",
        "buf",
        "r/o",
        "r/o",
        "NA",
        "NA",
        "NA",
        "ras",
        "fbtex2d",
        "fbtex2darray",
    ];
    match NAMES[resource.kind as usize] {
        "r/o" if resource.has_counter => "r/w+cnt".into(),
        "r/o" if resource.class == ResourceClass::Uav => "r/w".into(),
        name if resource.sample_count != 0 => format!("{name}{}", resource.sample_count),
        name => name.into(),
    }
}

fn root_signature(f: &mut Formatter<'_>, signature: &RootSignature) -> fmt::Result {
    writeln!(f, "\nRoot signature {}, flags {:#x}:", signature.version, signature.flags)?;
    let place = |class: ResourceClass, register, space| {
        format!("{}{register}, space{space}", class.register_letter())
    };
    for (index, parameter) in signature.parameters.iter().enumerate() {
        write!(f, "  {index}: for {} shaders, ", parameter.visibility)?;
        match parameter.content {
            RootContent::Constants { register, space, count } => {
                writeln!(f, "{count} constants at {}", place(ResourceClass::CBuffer, register, space))?;
            }
            RootContent::Descriptor { class, register, space, flags } => {
                writeln!(f, "{class} at {}, flags {flags:#x}", place(class, register, space))?;
            }
            RootContent::Table(ref ranges) => {
                writeln!(f, "a table")?;
                for &DescriptorRange { class, count, register, space, flags, offset } in ranges {
                    let count = if count == DescriptorRange::UNBOUNDED {
                        "unbounded".into()
                    } else {
                        count.to_string()
                    };
                    let offset = if offset == DescriptorRange::APPEND {
                        "appended".into()
                    } else {
                        format!("offset {offset}")
                    };
                    writeln!(
                        f,
                        "       {count} {class} from {}, {offset}, flags {flags:#x}",
                        place(class, register, space)
                    )?;
                }
            }
        }
    }
    signature.static_samplers.iter().try_for_each(|sampler| {
        let (at, [u, v, w]) =
            (place(ResourceClass::Sampler, sampler.register, sampler.space), sampler.address);
        write!(f, "  for {} shaders, a static sampler at {at}, ", sampler.visibility)?;
        writeln!(f, "filter {:#x}, address modes {u} {v} {w}", sampler.filter)
    })
}
