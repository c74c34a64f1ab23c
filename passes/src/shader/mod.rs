//! What DXIL's metadata says about a shader, as typed data that can be read from a module and written to one.

mod entries;
pub(crate) mod fields;
mod flags;
pub(crate) mod layouts;
mod nodes;
mod requirements;
mod resources;
mod scan;
pub(crate) mod signatures;
mod subobjects;

pub use dxil_container::{ComponentType, FeedbackKind, ResourceClass, ResourceKind, SamplerKind};
use dxil_container::{ShaderKind, Subobject, ValidatorVersion};
use dxil_ir::{AddressSpace, Module, Result, Stage, Target};
pub use entries::Entry;
pub(crate) use entries::write_entries;
use fields::Fields;
pub use flags::ShaderFlags;
pub use layouts::{CBUFFER_ROW, LAYOUTS, Layouts, TYPE_ANNOTATIONS};
pub use requirements::Requirements;
pub(crate) use resources::scalar_type;
pub use resources::{Resource, read_resources, resource_lists, write_resources};
pub use subobjects::write_subobjects;

/// The named metadata that holds a root signature's bytes.
pub const ROOT_SIGNATURE: &str = "dx.rootSignature";
/// The named metadata that holds a library's subobjects.
pub const SUBOBJECTS: &str = "dx.subobjects";
/// The named metadata that says which outputs depend on which inputs.
pub const VIEW_ID_STATE: &str = "dx.viewIdState";

/// All that the metadata of a module in [`Form::Dxil`](dxil_ir::Form::Dxil) states.
#[derive(Clone, Debug)]
pub struct ShaderInfo {
    /// Its stage and shader model.
    pub target: Target,
    /// The validator that it is for. "None", which is 0.0, is read as the newest.
    pub validator: ValidatorVersion,
    /// Its flags, as stated. [`ShaderFlags::of_module`] computes them.
    pub flags: ShaderFlags,
    /// Its SRVs, UAVs, cbuffers and samplers, in that order.
    pub resources: Vec<Resource>,
    /// Its entry points: exactly one, outside a library.
    pub entries: Vec<Entry>,
    /// Which outputs depend on which inputs, and on the view.
    pub view_id_state: Vec<u32>,
    /// The bytes of its root signature.
    pub root_signature: Option<Vec<u8>>,
    /// A library's subobjects.
    pub subobjects: Vec<Subobject>,
}

impl ShaderInfo {
    /// Reads the metadata.
    ///
    /// # Errors
    /// It is missing or malformed.
    pub fn read(module: &Module) -> Result<Self> {
        let target = module.require_target()?;
        let (flags, entries) = entries::read_entries(module, target.stage)?;
        let first = |name, what| module.named_metadata(name).first().map(|&md| Fields::new(module, md, what));
        let view_id_state = first(VIEW_ID_STATE, "the view dependencies").map(|mut node| node.array());
        let root_signature = first(ROOT_SIGNATURE, "the root signature").map(|mut node| node.bytes());
        Ok(Self {
            target,
            validator: validator(module),
            flags,
            resources: read_resources(module)?,
            entries,
            view_id_state: view_id_state.transpose()?.unwrap_or_default(),
            root_signature: root_signature.transpose()?,
            subobjects: subobjects::read_subobjects(module)?,
        })
    }

    /// The entry point, unless this is a library.
    pub fn sole_entry(&self) -> Option<&Entry> {
        self.entries.first().filter(|_| self.target.stage != Stage::Library)
    }

    /// The resources in the order of a container's tables: cbuffers, samplers, SRVs, UAVs.
    pub fn resources_in_table_order(&self) -> impl Iterator<Item = &Resource> {
        let views = self.resources.partition_point(|resource| resource.class < ResourceClass::CBuffer);
        self.resources[views..].iter().chain(&self.resources[..views])
    }
}

pub(crate) fn validator(module: &Module) -> ValidatorVersion {
    match module.validator_version() {
        (0, 0) => Module::NEWEST_VALIDATOR,
        version => version,
    }
}

/// A stage, as the container's parts name it.
pub fn shader_kind(stage: Stage) -> ShaderKind {
    ShaderKind::ALL[stage as usize]
}

/// The bytes of all groupshared variables.
pub fn groupshared_size(module: &Module) -> u32 {
    let shared = module.live_globals().filter(|(_, global)| global.space == AddressSpace::GROUPSHARED);
    let size = shared.fold(0u64, |sum, (_, global)| sum.saturating_add(module.types.size(global.ty)));
    size.try_into().unwrap_or(u32::MAX)
}

/// Sets the root signature that the container will have.
pub fn write_root_signature(module: &mut Module, bytes: &[u8]) {
    let node = fields::node!(module; bytes);
    module.set_named_metadata(ROOT_SIGNATURE, vec![node]);
}
