//! `!dx.entryPoints`: each entry point's function, signatures and properties.

use dxil_container::{EntryPoint, ShaderKind, Side, StageState, TessellatorDomain, WaveSize};
use dxil_ir::{FuncId, Md, Module, Result, ShaderModel, SourcePos, Stage, Target, bail};

use super::fields::{Fields, List, node};
use super::signatures::{read_signatures, write_signatures};
use super::{ShaderFlags, nodes, shader_kind};

/// An entry point and its functions.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its function.
    pub function: FuncId,
    /// A hull shader's patch constant function.
    pub patch_constant_function: Option<FuncId>,
    /// What the pipeline sees of it.
    pub interface: EntryPoint,
    /// Its own flags, in a library.
    pub flags: ShaderFlags,
    /// The bytes of its own root signature, in a library.
    pub root_signature: Option<Vec<u8>>,
}

const FLAGS: u32 = 0;
const GEOMETRY: u32 = 1;
const DOMAIN: u32 = 2;
const HULL: u32 = 3;
const THREADS: u32 = 4;
const PAYLOAD_SIZE: u32 = 6;
const ATTRIBUTE_SIZE: u32 = 7;
const KIND: u32 = 8;
const MESH: u32 = 9;
const AMPLIFICATION: u32 = 10;
const WAVE_SIZE: u32 = 11;
const ROOT_SIGNATURE: u32 = 12;
const WAVE_SIZE_RANGE: u32 = 23;

/// The module's flags, and its entry points.
pub(super) fn read_entries(module: &Module, stage: Stage) -> Result<(ShaderFlags, Vec<Entry>)> {
    let fields = |&node: &Md| Fields::new(module, node, "an entry point");
    let records = module.named_metadata("dx.entryPoints");
    match (stage, records) {
        // A library's first record is for the library itself.
        (Stage::Library, [own, rest @ ..]) => {
            let (mut own, mut flags) = (fields(own), ShaderFlags::empty());
            (0..4).try_for_each(|_| own.any().map(drop))?;
            own.node()?.tagged(|tag, value| {
                if tag == FLAGS {
                    flags = ShaderFlags::from_bits_retain(value.u64()?);
                }
                Ok(())
            })?;
            Ok((flags, rest.iter().map(|node| Entry::read(fields(node), stage)).collect::<Result<_>>()?))
        }
        (_, [only]) => Entry::read(fields(only), stage).map(|entry| (entry.flags, vec![entry])),
        (_, all) => bail!(SourcePos::NONE, "`!dx.entryPoints` lists {} entry points, not one", all.len()),
    }
}

impl Entry {
    /// An entry point with no signatures or properties yet.
    pub fn new(function: FuncId, name: &str, stage: Stage) -> Self {
        let interface =
            EntryPoint { name: name.to_owned(), stage: shader_kind(stage), ..EntryPoint::default() };
        Self {
            function,
            patch_constant_function: None,
            interface,
            flags: ShaderFlags::empty(),
            root_signature: None,
        }
    }

    /// Its stage.
    pub fn stage(&self) -> Stage {
        Stage::ALL[self.interface.stage as usize]
    }

    fn read(mut fields: Fields<'_>, stage: Stage) -> Result<Self> {
        let mut entry = Self::new(fields.function()?, &fields.module.symbols[fields.symbol()?], stage);
        read_signatures(fields.node()?, &mut entry.interface)?;
        fields.any()?;
        fields.node()?.tagged(|tag, value| entry.read_property(tag, value))?;
        let EntryPoint { stage, inputs, outputs, patch_constants, .. } = &mut entry.interface;
        for (side, elements) in
            [(Side::Input, inputs), (Side::Output, outputs), (Side::Patch, patch_constants)]
        {
            elements.iter_mut().for_each(|element| element.kind = element.kind.meaning(*stage, side));
        }
        Ok(entry)
    }

    fn read_property(&mut self, tag: u32, value: &mut Fields<'_>) -> Result<()> {
        let entry = &mut self.interface;
        match tag {
            FLAGS => self.flags = ShaderFlags::from_bits_retain(value.u64()?),
            KIND if entry.stage == ShaderKind::Library => entry.stage = value.code(ShaderKind::from_code)?,
            THREADS => entry.threads = Some(value.node()?.words()?),
            PAYLOAD_SIZE => entry.payload_size = value.u32()?,
            ATTRIBUTE_SIZE => entry.attribute_size = value.u32()?,
            ROOT_SIGNATURE => self.root_signature = Some(value.node()?.bytes()?),
            WAVE_SIZE => {
                entry.wave_size = Some(WaveSize { min: value.node()?.u32()?, ..WaveSize::default() })
            }
            WAVE_SIZE_RANGE => {
                let [min, max, preferred] = value.node()?.words()?;
                entry.wave_size = Some(WaveSize { min, max, preferred });
            }
            GEOMETRY => {
                let [input_primitive, max_vertices, stream_mask, output_topology, instances] =
                    value.node()?.words()?;
                entry.state = Some(StageState::Geometry {
                    input_primitive,
                    max_vertices,
                    stream_mask,
                    output_topology,
                    instances,
                });
            }
            DOMAIN => {
                let mut state = value.node()?;
                let domain = state.code(TessellatorDomain::from_code)?;
                entry.state = Some(StageState::Domain { domain, input_control_points: state.u32()? });
            }
            HULL => {
                let mut state = value.node()?;
                self.patch_constant_function = Some(state.function()?);
                entry.state = Some(StageState::Hull {
                    input_control_points: state.u32()?,
                    output_control_points: state.u32()?,
                    domain: state.code(TessellatorDomain::from_code)?,
                    partitioning: state.u32()?,
                    output_primitive: state.u32()?,
                    max_tess_factor: f32::from_bits(state.u32()?),
                });
            }
            MESH => {
                let mut state = value.node()?;
                entry.threads = Some(state.node()?.words()?);
                let [max_vertices, max_primitives, output_topology] = state.words()?;
                entry.state = Some(StageState::Mesh { max_vertices, max_primitives, output_topology });
                entry.payload_size = state.u32()?;
            }
            AMPLIFICATION => {
                let mut state = value.node()?;
                (entry.threads, entry.payload_size) = (Some(state.node()?.words()?), state.u32()?);
            }
            _ if entry.stage == ShaderKind::Node => {
                if let StageState::Node(node) =
                    entry.state.get_or_insert_with(|| StageState::Node(Box::default()))
                {
                    nodes::read_property(node, tag, value)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Writes the record of a stage that has no [`StageState`].
    fn write(&self, module: &mut Module, target: Target, flags: ShaderFlags, resources: Md) -> Md {
        let (entry, mut tags) = (&self.interface, flag_tags(module, flags | self.flags));
        if target.stage == Stage::Library {
            tags.tag(module, KIND, entry.stage as u32);
        }
        if let Some(threads) = entry.threads {
            tags.tag(module, THREADS, &threads[..]);
        }
        match entry.wave_size {
            Some(size) if target.model < ShaderModel(8) => tags.tag(module, WAVE_SIZE, &[size.min][..]),
            Some(size) => tags.tag(module, WAVE_SIZE_RANGE, &[size.min, size.max, size.preferred][..]),
            None => {}
        }
        if let Some(bytes) = self.root_signature.as_deref().filter(|_| super::validator(module) >= (1, 7)) {
            let node = node!(module; bytes);
            tags.tag(module, ROOT_SIGNATURE, node);
        }
        node!(module; self.function, entry.name.as_str(), write_signatures(module, entry), resources, tags.finish(module))
    }
}

fn flag_tags(module: &mut Module, flags: ShaderFlags) -> List {
    let mut tags = List::default();
    if !flags.is_empty() {
        tags.tag(module, FLAGS, flags.bits());
    }
    tags
}

/// Sets `!dx.entryPoints`, which also points at `!dx.resources`.
pub(crate) fn write_entries(module: &mut Module, target: Target, flags: ShaderFlags, entries: &[Entry]) {
    let resources = module.named_metadata("dx.resources").first().copied().unwrap_or(Md::NULL);
    let nodes = if target.stage == Stage::Library {
        let own = node!(module; Md::NULL, "", Md::NULL, resources, flag_tags(module, flags).finish(module));
        let rest = entries.iter().map(|entry| entry.write(module, target, ShaderFlags::empty(), Md::NULL));
        [own].into_iter().chain(rest).collect()
    } else {
        entries.iter().map(|entry| entry.write(module, target, flags, resources)).collect()
    };
    module.set_named_metadata("dx.entryPoints", nodes);
}
