//! Seeded faults in a module's metadata and in a container's parts. Many turn out to be harmless, which tests
//! that we are no stricter than Microsoft.

use std::collections::BTreeSet;

use dxil::container::{Container, ContainerWriter, PartName};
use dxil::ir::*;
use fastrand::Rng;

use super::{Sample, code_faults};

/// Containers to try for one that a fault applies to.
const ATTEMPTS: usize = 2000;

pub struct Family {
    pub name: &'static str,
    plant: Plant,
}

/// Makes a fault, or gives `None` where there is no place for one.
enum Plant {
    Module(fn(&mut Module, &mut Rng) -> Option<()>),
    Code(fn(&mut Cursor<'_>, &mut Rng) -> Option<()>),
    Parts,
}

pub const FAMILIES: &[Family] = &[
    Family { name: "types", plant: Plant::Code(code_faults::variable) },
    Family { name: "instructions", plant: Plant::Code(code_faults::instruction) },
    Family { name: "operations", plant: Plant::Code(code_faults::operation) },
    Family { name: "operands", plant: Plant::Code(code_faults::operand) },
    Family { name: "control flow", plant: Plant::Code(code_faults::control_flow) },
    Family { name: "globals", plant: Plant::Code(code_faults::global) },
    Family { name: "resources", plant: Plant::Module(resource) },
    Family { name: "entry properties", plant: Plant::Module(property) },
    Family { name: "signatures", plant: Plant::Module(signature) },
    Family { name: "shader model", plant: Plant::Module(shader_model) },
    Family { name: "parts", plant: Plant::Parts },
];

type Parts = Vec<(PartName, Vec<u8>)>;

impl Family {
    /// The name of the container that it was made from, and the variant.
    pub fn variant<'a>(&self, samples: &'a [Sample], seed: u64) -> Option<(&'a str, Vec<u8>)> {
        let mut rng =
            Rng::with_seed(self.name.bytes().fold(seed, |seed, byte| seed.rotate_left(7) ^ u64::from(byte)));
        // Each stage is as likely as any other, though most of the corpus is pixel shaders.
        let stages: Vec<_> =
            samples.chunk_by(|a, b| a.0.split('/').nth(1) == b.0.split('/').nth(1)).collect();
        (0..ATTEMPTS).find_map(|_| {
            let stage = *rng.choice(&stages)?;
            let (name, bytes) = rng.choice(stage)?;
            Some((name.as_str(), self.plant(&Container::parse(bytes).ok()?, &mut rng)?))
        })
    }

    fn plant(&self, container: &Container<'_>, rng: &mut Rng) -> Option<Vec<u8>> {
        let mut parts: Parts = container.parts().iter().map(|part| (part.name, part.data.to_vec())).collect();
        let mut module = dxil::bitcode::read(container.program().ok()?.bitcode).ok()?;
        match self.plant {
            Plant::Parts => return damage(&mut parts, rng).map(|()| join(&parts)),
            Plant::Module(plant) => plant(&mut module, rng)?,
            Plant::Code(plant) => {
                let function = rng.choice(module.bodies().map(|(id, _)| id).collect::<Vec<_>>())?;
                module.edit(function, |cursor| plant(cursor, rng))??;
            }
        }
        verify(&mut module).ok()?;
        // Where the other parts can be derived, they agree with the module, so they cannot give the fault away.
        dxil::assemble(&mut module).ok().or_else(|| {
            let mut bitcode = Vec::new();
            dxil::bitcode::write(&mut module, &mut bitcode).ok()?;
            let mut program = container.program().ok()?;
            program.bitcode = &bitcode;
            parts.retain(|part| !matches!(part.0, PartName::HASH | PartName::PROGRAM));
            parts.push((PartName::PROGRAM, Vec::new()));
            program.write(&mut parts.last_mut()?.1);
            Some(join(&parts))
        })
    }
}

fn join(parts: &Parts) -> Vec<u8> {
    let mut writer = ContainerWriter::new(parts.len());
    parts.iter().for_each(|(name, data)| writer.part(*name).extend(data));
    writer.finish()
}

/// Leaves the bitcode and its hash alone: Microsoft's validator does not look at the hash.
fn damage(parts: &mut Parts, rng: &mut Rng) -> Option<()> {
    let index = rng.usize(..parts.len());
    let (name, data) = &mut parts[index];
    match rng.u8(..10) {
        _ if matches!(*name, PartName::HASH | PartName::DEBUG_PROGRAM | PartName::REFLECTION) => return None,
        0 => _ = parts.remove(index),
        1 => parts.push(parts[index].clone()),
        2 => {
            let name =
                rng.choice([b"PRIV", b"XYZW", b"RDAT", b"PSG1", b"ISG1", b"PSV0", b"RDEF", b"ILDN"])?;
            parts.push((PartName(*name), vec![0; 8]));
        }
        _ => {
            // The program's first byte is its shader model.
            let len = if *name == PartName::PROGRAM { 1 } else { data.len() };
            *data.get_mut(rng.choice(0..len)?)? ^= 1 << rng.u8(..8);
        }
    }
    Some(())
}

/// A number near `old`, or near one of DXIL's limits.
pub fn nearby(old: u64, rng: &mut Rng) -> u64 {
    match rng.u8(..6) {
        0 => old.wrapping_add(1),
        1 => old.wrapping_sub(1),
        2 => old ^ 1 << rng.u8(..16),
        3 => (1 << rng.u8(..17)) + rng.u64(..2),
        _ => rng.u64(..20),
    }
}

/// Changes a number, or now and then a semantic, somewhere below `roots`.
fn perturb(module: &mut Module, roots: Vec<Md>, rng: &mut Rng) -> Option<()> {
    let (mut pending, mut seen, mut places) = (roots, BTreeSet::new(), Vec::new());
    while let Some(node) = pending.pop() {
        for (index, &operand) in module.metadata.operands(node).iter().enumerate() {
            let is_semantic = module.md_as_str(operand).is_some_and(|text| text.starts_with("SV_"));
            places.extend((is_semantic || module.md_as_bits(operand).is_some()).then_some((node, index)));
            pending.extend(seen.insert(operand).then_some(operand));
        }
    }
    let (node, index) = rng.choice(places)?;
    let mut operands = module.metadata.operands(node).to_vec();
    let old = operands[index];
    operands[index] = match module.md_as_const(old) {
        Some(constant) => {
            let changed = module.int(module.constants[constant].ty, nearby(module.md_as_bits(old)?, rng));
            module.metadata.value(changed)
        }
        None => module.md_string(rng.choice(["SV_Position", "sv_target", "SV_Depth", "COLOR", ""])?),
    };
    module.metadata.define(node, &operands, SourcePos::NONE);
    (operands[index] != old).then_some(())
}

fn resource(module: &mut Module, rng: &mut Rng) -> Option<()> {
    perturb(module, module.named_metadata("dx.resources").to_vec(), rng)
}

fn entry_field(module: &Module, field: usize) -> Vec<Md> {
    let entries = module.named_metadata("dx.entryPoints").iter();
    entries.filter_map(|&entry| module.metadata.operands(entry).get(field).copied()).collect()
}

fn signature(module: &mut Module, rng: &mut Rng) -> Option<()> {
    perturb(module, entry_field(module, 2), rng)
}

/// Thread counts, wave sizes, flags, and the state of each stage.
fn property(module: &mut Module, rng: &mut Rng) -> Option<()> {
    perturb(module, entry_field(module, 4), rng)
}

fn shader_model(module: &mut Module, rng: &mut Rng) -> Option<()> {
    let old = module.target?;
    let stage =
        if rng.u8(..4) == 0 { rng.choice([Stage::Pixel, Stage::Vertex, Stage::Compute])? } else { old.stage };
    let minor = rng.u32(..=8);
    let dxil_minor = if rng.u8(..10) == 0 { rng.u32(..=9) } else { minor };
    let model = [module.md_string(stage.profile_prefix()), module.md_i32(6), module.md_i32(minor)];
    let version = [module.md_i32(1), module.md_i32(dxil_minor)];
    for (name, operands) in [("dx.shaderModel", &model[..]), ("dx.version", &version)] {
        let node = module.metadata.node(operands);
        module.set_named_metadata(name, vec![node]);
    }
    module.target = module.stated_target();
    (module.target != Some(old)).then_some(())
}
