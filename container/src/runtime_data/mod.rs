//! `RDAT`: what the runtime knows of a library's resources, functions and subobjects.

mod nodes;
mod subobjects;
mod tables;

pub use subobjects::{Subobject, SubobjectContent};
use tables::{NONE, Section, Tables};

use crate::{Binding, EntryPoint, Features, ShaderKind, StageState, ValidatorVersion};

/// An `RDAT` part.
#[derive(Clone, Debug, Default)]
pub struct RuntimeData<'a> {
    /// The cbuffers, samplers, SRVs and UAVs, in that order.
    pub resources: Vec<LibraryResource<'a>>,
    /// The functions that have a body.
    pub functions: Vec<LibraryFunction<'a>>,
    /// The names of the functions that other libraries must define.
    pub imports: Vec<&'a str>,
    /// The subobjects.
    pub subobjects: &'a [Subobject],
}

/// A resource of a library.
#[derive(Clone, Copy, Debug)]
pub struct LibraryResource<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its position among the resources of its class.
    pub id: u32,
    /// Its registers.
    pub binding: Binding,
    /// Whether a UAV is `globallycoherent`.
    pub globally_coherent: bool,
    /// Whether a UAV is rasteriser-ordered.
    pub rasterizer_ordered: bool,
}

/// A function of a library.
#[derive(Clone, Debug, Default)]
pub struct LibraryFunction<'a> {
    /// Its name, mangled or not.
    pub name: &'a str,
    /// The entry point that it is.
    pub entry: Option<&'a EntryPoint>,
    /// The [`RuntimeData::resources`] that it uses itself, by index.
    pub resources: Vec<u32>,
    /// The [`RuntimeData::imports`] that it calls itself, by index.
    pub imports: Vec<u32>,
    /// What it needs of a device.
    pub features: Features,
    /// A bit for each [`ShaderKind`] that it can run in.
    pub stages: u32,
    /// The minor version of the first shader model 6 that it runs on.
    pub min_model: u8,
    /// The bytes of groupshared memory that it uses.
    pub groupshared_size: u32,
}

/// The name in the source of a function that DXC has mangled as `\01?name@@…`.
pub fn unmangled(name: &str) -> &str {
    name.strip_prefix("\u{1}?").and_then(|rest| rest.split('@').next()).unwrap_or(name)
}

impl RuntimeData<'_> {
    /// Appends the part. Validators compare it byte for byte, so items are added in their order.
    ///
    /// # Panics
    /// A function calls an import that is not in [`imports`](Self::imports).
    pub fn write(&self, validator: ValidatorVersion, out: &mut Vec<u8>) {
        let mut tables = Tables::new(validator);
        self.resources.iter().for_each(|resource| resource.add_to(&mut tables));
        let imports: Vec<u32> = self.imports.iter().map(|name| tables.string(name)).collect();
        self.functions.iter().for_each(|function| function.add_to(&mut tables, &imports, validator));
        if validator >= (1, 4) {
            self.subobjects.iter().for_each(|subobject| subobject.add_to(&mut tables));
        }
        tables.write(out);
    }
}

impl LibraryResource<'_> {
    fn add_to(&self, tables: &mut Tables) {
        let Binding { class, kind, space, lower_bound, upper_bound, has_counter, atomic64 } = self.binding;
        let flags = u32::from(self.globally_coherent)
            | u32::from(has_counter) << 1
            | u32::from(self.rasterizer_ordered) << 2
            | u32::from(atomic64) << 4;
        let name = tables.string(self.name);
        let record = [class as u32, kind as u32, self.id, space, lower_bound, upper_bound, name, flags];
        tables.record(Section::Resources, &record);
    }
}

impl LibraryFunction<'_> {
    fn add_to(&self, tables: &mut Tables, imports: &[u32], validator: ValidatorVersion) {
        let plain = EntryPoint { stage: ShaderKind::Library, ..EntryPoint::default() };
        let entry = self.entry.unwrap_or(&plain);
        let imports: Vec<u32> = self.imports.iter().map(|&index| imports[index as usize]).collect();
        let list =
            |tables: &mut Tables, items: &[u32]| if items.is_empty() { NONE } else { tables.array(items) };
        let has_ray_payload = (ShaderKind::AnyHit..=ShaderKind::Callable).contains(&entry.stage);
        let mut record = vec![
            tables.string(self.name),
            tables.string(unmangled(self.name)),
            list(tables, &self.resources),
            list(tables, &imports),
            entry.stage as u32,
            if has_ray_payload { entry.payload_size } else { 0 },
            if matches!(entry.stage, ShaderKind::AnyHit | ShaderKind::ClosestHit) {
                entry.attribute_size
            } else {
                0
            },
            self.features.bits() as u32,
            (self.features.bits() >> 32) as u32,
            self.stages,
            entry.stage.with_model((6, self.min_model)),
        ];
        if validator >= (1, 8) {
            let [min, max] = entry.wave_size.map_or([0; 2], |size| size.bounds().map(|lanes| lanes as u8));
            let (is_program_entry, details) = match &entry.state {
                Some(StageState::Node(node)) => {
                    (node.is_program_entry, node.add_to(tables, entry.threads, self.groupshared_size))
                }
                _ => (false, NONE),
            };
            record.extend([u32::from_le_bytes([min, max, is_program_entry.into(), 0]), details]);
        }
        tables.record(Section::Functions, &record);
    }
}
