//! What an application needs to know of a shader to bind and run it.
//!
//! [`reflect`](crate::reflect()) reads it from any container, and [`Shader::reflection`](crate::Shader::reflection)
//! gives the same after a compile. The `serde` feature makes it serialisable, and it displays as tables.

mod listing;
mod part;

use cranelift_entity::EntitySet;
use dxil_container::{
    ComponentType, Container, EntryPoint, Features, Member, Part, PartName, Program, ResourceClass,
    ResourceKind, RootSignature, SamplerKind, ShaderHash, ShaderKind, Signing, Subobject, unmangled,
};
use dxil_ir::{Linkage, Module, Stage};
use dxil_passes::shader::{Layouts, Resource, ShaderInfo, groupshared_size, read_resources, shader_kind};
pub(crate) use part::reflection_bitcode;

use crate::Error;
use crate::disassemble::{read_module, read_program};

/// The interface of a shader or a library.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Reflection {
    /// Its stage.
    pub stage: ShaderKind,
    /// Its shader model, as major and minor.
    pub shader_model: (u32, u32),
    /// The validator that it is for, as major and minor.
    pub validator_version: (u32, u32),
    /// What it needs of a device.
    pub features: Features,
    /// The bytes of its groupshared variables.
    pub groupshared_size: u32,
    /// Its entry points: exactly one, outside a library.
    pub entry_points: Vec<EntryPoint>,
    /// The names of a library's other exported functions.
    pub exports: Vec<String>,
    /// Its cbuffers, samplers, SRVs and UAVs, in that order.
    pub bindings: Vec<ResourceBinding>,
    /// Its root signature.
    pub root_signature: Option<RootSignature>,
    /// A library's subobjects.
    pub subobjects: Vec<Subobject>,
    /// The hash by which tools know it, in hexadecimal.
    pub hash: Option<String>,
    /// What the container's digest says.
    pub signing: Signing,
    /// The parts of the container.
    pub parts: Vec<PartSummary>,
}

/// A resource, or an array of them, and its registers. Fields that its kind lacks keep their defaults.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ResourceBinding {
    /// Its name. A container that DXC has stripped of `STAT` has none.
    pub name: String,
    /// Its register file.
    pub class: ResourceClass,
    /// Its shape.
    pub kind: ResourceKind,
    /// Its position among the resources of its class.
    pub id: u32,
    /// Its register space.
    pub space: u32,
    /// Its first register.
    pub register: u32,
    /// How many registers it takes, or `None` for an unbounded array.
    pub count: Option<u32>,
    /// The scalar of a typed resource.
    pub component: Option<ComponentType>,
    /// The scalars in an element of a typed resource.
    pub component_count: u8,
    /// The samples of a multisampled texture, if the source says.
    pub sample_count: u32,
    /// The bytes in an element of a structured buffer.
    pub stride: u32,
    /// The bytes in a cbuffer.
    pub size: u32,
    /// Whether a sampler compares.
    pub is_comparison: bool,
    /// Whether a UAV's counter is used.
    pub has_counter: bool,
    /// Whether a UAV is `globallycoherent`.
    pub globally_coherent: bool,
    /// Whether a UAV is rasteriser-ordered.
    pub rasterizer_ordered: bool,
    /// The variables of a cbuffer or tbuffer, where they are known.
    pub members: Vec<Member>,
}

/// A part of a container.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PartSummary {
    /// Its four characters.
    pub name: String,
    /// Where its data starts.
    pub offset: usize,
    /// The bytes of its data.
    pub size: usize,
}

/// Reads the interface of the shader in a container, of any stage and from any compiler.
///
/// ```
/// # let text = r#"target triple = "dxil-pc-shadermodel6.0-compute"
/// #     define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,8,1" { ret void }"#;
/// # let container = dxil::Compiler::new(Default::default()).compile(text)?.into_bytes();
/// let reflection = dxil::reflect(&container)?;
/// assert_eq!(reflection.entry_points[0].threads, Some([8, 8, 1]));
/// # Ok::<(), dxil::Error>(())
/// ```
///
/// # Errors
/// The container is corrupt, or is not DXIL. The error gives the byte offset.
pub fn reflect(container: &[u8]) -> Result<Reflection, Error> {
    let container = Container::parse(container)?;
    Reflection::read(&container, &read_module(&container)?)
}

impl Reflection {
    /// Takes names from the container's `STAT` part, if it has one.
    pub(crate) fn read(container: &Container<'_>, module: &Module) -> Result<Self, Error> {
        let names = container.part(PartName::REFLECTION).map(|part| read_program(Program::parse(part)?));
        Self::new(container, module, names.transpose()?.as_ref().unwrap_or(module))
    }

    /// `names` is `module`, or a module with the same resources that has kept their names and members.
    pub(crate) fn new(container: &Container<'_>, module: &Module, names: &Module) -> Result<Self, Error> {
        let shader = ShaderInfo::read(module)?;
        let (named, mut layouts) = (read_resources(names)?, Layouts::new(names)?);
        let bindings = shader.resources_in_table_order().map(|resource| {
            let key = |resource: &Resource| (resource.class, resource.id);
            let named = named.binary_search_by_key(&key(resource), key).ok().map(|index| &named[index]);
            let has_members = matches!(resource.kind, ResourceKind::CBuffer | ResourceKind::TBuffer);
            let layout = named.filter(|_| has_members).and_then(|named| layouts.struct_of(named));
            let members = layout.map(|ty| layouts.members(ty)).transpose()?.unwrap_or_default();
            Ok(ResourceBinding::new(resource, named.map_or("", |named| &names.symbols[named.name]), members))
        });
        let bindings = bindings.collect::<Result<_, Error>>()?;
        let summary = |part: &Part<'_>| PartSummary {
            name: part.name.to_string(),
            offset: part.offset,
            size: part.data.len(),
        };
        Ok(Self {
            stage: shader_kind(shader.target.stage),
            shader_model: (6, shader.target.model.0.into()),
            validator_version: module.validator_version(),
            features: shader.flags.features(),
            groupshared_size: groupshared_size(module),
            exports: exports(module, &shader),
            bindings,
            root_signature: container.part(PartName::ROOT_SIGNATURE).map(RootSignature::parse).transpose()?,
            hash: container
                .part(PartName::HASH)
                .map(ShaderHash::parse)
                .transpose()?
                .map(|hash| hash.to_string()),
            signing: container.signing(),
            parts: container.parts().iter().map(summary).collect(),
            entry_points: shader.entries.into_iter().map(|entry| source_named(entry.interface)).collect(),
            subobjects: shader.subobjects,
        })
    }
}

fn source_named(entry: EntryPoint) -> EntryPoint {
    EntryPoint { name: unmangled(&entry.name).to_owned(), ..entry }
}

fn exports(module: &Module, shader: &ShaderInfo) -> Vec<String> {
    let mut entries = EntitySet::new();
    entries.extend(shader.entries.iter().map(|entry| entry.function));
    let others =
        module.bodies().filter(|&(id, _)| shader.target.stage == Stage::Library && !entries.contains(id));
    let visible =
        others.map(|(id, _)| &module.functions[id]).filter(|function| function.linkage == Linkage::External);
    visible.map(|function| unmangled(&module.symbols[function.name]).to_owned()).collect()
}

impl ResourceBinding {
    fn new(resource: &Resource, name: &str, members: Vec<Member>) -> Self {
        Self {
            name: name.to_owned(),
            class: resource.class,
            kind: resource.kind,
            id: resource.id,
            space: resource.space,
            register: resource.lower_bound,
            count: Some(resource.range_size).filter(|&count| count != Resource::UNBOUNDED),
            component: resource.kind.is_typed().then_some(resource.component),
            component_count: resource.component_count,
            sample_count: resource.sample_count,
            stride: resource.stride,
            size: resource.size,
            is_comparison: resource.sampler == SamplerKind::Comparison,
            has_counter: resource.has_counter,
            globally_coherent: resource.globally_coherent,
            rasterizer_ordered: resource.rasterizer_ordered,
            members,
        }
    }
}
