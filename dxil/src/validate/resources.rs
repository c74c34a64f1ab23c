//! The resources that a shader declares, and their registers.

use std::collections::BinaryHeap;

use dxil_ir::*;
use dxil_passes::shader::{ComponentType, Resource, ResourceClass, ResourceKind};

use super::{Validator, refuse};

const MOST_CBUFFER_BYTES: u32 = 65536;
const MOST_STRIDE: u32 = 2048;
const MOST_TEXEL_BYTES: u64 = 16;
/// The register of a library's resource that is bound when it is linked.
const UNBOUND: u32 = u32::MAX;

impl Validator<'_> {
    pub(super) fn resources(&mut self) -> Result<()> {
        for of_class in self.resources.chunk_by(|a, b| a.class == b.class) {
            for (id, resource) in (0..).zip(of_class) {
                if resource.id != id {
                    refuse!(
                        "{} has the id {}, but is number {id} of its class",
                        self.describe(resource),
                        resource.id
                    );
                }
                if let Some(fault) = self.fault(resource) {
                    bail!(self.declaration(resource), "{} {fault}", self.describe(resource));
                }
                if self.is_library()
                    && let Some(global) = resource.symbol.and_then(|symbol| self.global_in(symbol))
                {
                    self.resource_of[global] = Some(resource);
                }
            }
            self.overlaps(of_class)?;
        }
        Ok(())
    }

    /// Where to point at `resource`: at its metadata if the input has that, or else at its first handle.
    #[cold]
    fn declaration(&self, resource: &Resource) -> SourcePos {
        let Module { constants, metadata, .. } = self.module;
        let bits = |value: Value| constants.bits(value.as_const()?);
        let field = |binding: Value, index: usize| {
            let binding = binding.as_const()?;
            constants.operands(binding).get(index).map_or(Some(0), |&field| constants.bits(field))
        };
        let [class, id, first, space] =
            [resource.class as u32, resource.id, resource.lower_bound, resource.space]
                .map(|n| Some(n.into()));
        let names_it = |body: &Body, inst: Inst| match (body[inst].op, body.stored_args(inst)) {
            (Op::Dx(DxOp::CreateHandle), args) => [bits(args[0]), bits(args[1])] == [class, id],
            (Op::Dx(DxOp::CreateHandleFromBinding), args) => {
                [0, 2, 3].map(|index| field(args[0], index)) == [first, space, class]
            }
            _ => false,
        };
        let handles = self.module.bodies().flat_map(|(_, body)| {
            body.layout.insts().filter(|&inst| names_it(body, inst)).map(|inst| body[inst].pos)
        });
        let stated = self.module.named_metadata("dx.resources").iter().map(|&node| metadata.pos(node));
        stated.chain(handles).find(|pos| pos.offset().is_some()).unwrap_or_default()
    }

    /// Microsoft's validator asks this only of code that an entry point reaches.
    pub(super) fn has_model_for(&self, resource: &Resource) -> Result<()> {
        let is_writable_multisampled =
            resource.class == ResourceClass::Uav && resource.kind.is_multisampled();
        if is_writable_multisampled && (self.is_strict || !self.is_library()) {
            self.needs_model("a writable multisampled texture", 7)?;
        }
        Ok(())
    }

    fn fault(&self, resource: &Resource) -> Option<String> {
        use {ComponentType as Component, ResourceKind as Kind};
        let (&Resource { class, kind, stride, size, .. }, types) = (resource, &self.module.types);
        let fault = match class {
            ResourceClass::Sampler => return None,
            ResourceClass::CBuffer if size > MOST_CBUFFER_BYTES => {
                return Some(format!("has {size} bytes, but a cbuffer can have {MOST_CBUFFER_BYTES}"));
            }
            ResourceClass::CBuffer => {
                match resource.struct_type(self.module).and_then(|ty| self.struct_name(ty)) {
                    Some(_) if resource.range_size == 1 || self.is_array(resource) => return None,
                    Some(_) => "takes several registers, but is not an array",
                    None => "must be a struct",
                }
            }
            _ if matches!(kind, Kind::Invalid | Kind::CBuffer | Kind::Sampler) => {
                "is of a kind that its class lacks"
            }
            ResourceClass::Uav if matches!(kind, Kind::TextureCube | Kind::TextureCubeArray) => {
                "is a cube map, which cannot be written"
            }
            _ if resource.rasterizer_ordered
                && !matches!(self.target.stage, Stage::Pixel | Stage::Library) =>
            {
                "is rasteriser-ordered, which needs a pixel shader"
            }
            _ if resource.has_counter && kind != Kind::StructuredBuffer => {
                "has a counter, but is not structured"
            }
            _ if resource.has_counter && resource.globally_coherent => {
                "has a counter, so it cannot be `globallycoherent`"
            }
            _ if resource.sample_count > 0
                && !kind.is_multisampled()
                && kind != Kind::AccelerationStructure =>
            {
                "has a sample count, but is not multisampled"
            }
            _ if kind == Kind::StructuredBuffer && stride > MOST_STRIDE => {
                return Some(format!("has elements of {stride} bytes, but they can have {MOST_STRIDE}"));
            }
            _ if kind == Kind::StructuredBuffer && stride % 4 != 0 && self.min_precision => {
                "has elements whose size is not a multiple of 4, which needs native 16-bit types"
            }
            _ if matches!(kind, Kind::StructuredBuffer | Kind::RawBuffer) || kind.is_feedback() => {
                return None;
            }
            _ if matches!(
                resource.component,
                Component::Invalid | Component::I1 | Component::SNormF16 | Component::UNormF16
            ) || matches!(resource.component, Component::SNormF64 | Component::UNormF64) =>
            {
                return Some(format!("cannot hold `{}`", resource.component.name()));
            }
            _ if kind.is_typed()
                && resource.element_type(self.module).is_some_and(|ty| types.size(ty) > MOST_TEXEL_BYTES) =>
            {
                "has elements that do not fit in four 32-bit values"
            }
            _ => return None,
        };
        Some(fault.into())
    }

    pub(super) fn is_array(&self, resource: &Resource) -> bool {
        let Module { types, constants, .. } = self.module;
        let contents = resource.symbol.and_then(|symbol| types.pointee(constants[symbol].ty));
        contents.is_some_and(|contents| matches!(types[contents], TypeData::Array(..)))
    }

    fn overlaps(&self, of_class: &[Resource]) -> Result<()> {
        let is_before = |a: &Resource, b: &Resource| {
            (a.space, a.lower_bound.max(a.upper_bound())) < (b.space, b.lower_bound)
        };
        if of_class.is_sorted_by(is_before) {
            return Ok(());
        }
        let bound =
            of_class.iter().filter(|resource| !(self.is_library() && resource.lower_bound == UNBOUND));
        // A heap sorts with a tenth of the machine code.
        let starts: BinaryHeap<_> =
            bound.map(|resource| (resource.space, resource.lower_bound, resource.id)).collect();
        for pair in starts.into_sorted_vec().windows(2) {
            let [first, second] = [pair[0], pair[1]].map(|(.., id)| &of_class[id as usize]);
            if first.space == second.space && first.upper_bound() >= second.lower_bound {
                let message = format!("{} overlaps {}", self.describe(second), self.describe(first));
                return Err(Diagnostic::new(SourcePos::NONE, message)
                    .with_help("give each resource registers of its own"));
            }
        }
        Ok(())
    }

    /// Names a resource in an error.
    #[cold]
    pub(super) fn describe(&self, resource: &Resource) -> String {
        let name = match &self.module.symbols[resource.name] {
            "" => String::new(),
            name => format!(" `{name}`"),
        };
        let (class, letter) = (resource.class.name(), resource.class.register_letter());
        format!("the {class}{name} at register({letter}{}, space{})", resource.lower_bound, resource.space)
    }
}
