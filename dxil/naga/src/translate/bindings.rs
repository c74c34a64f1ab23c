//! Global variables, and the resources behind those that are bound.

use dxil_ir::builder::{Access, Place, Resource, ResourceKind, Scalar, Shape, Texel, Uniformity, Val};
use dxil_ir::{Diagnostic, Intrinsic, SourcePos, Type};
use naga::{
    AddressSpace, GlobalVariable, Handle, ImageClass, ImageDimension, MemoryDecorations, StorageAccess,
    StorageFormat, TypeInner,
};

use super::Translator;
use super::types::{describe, scalar};
use crate::{BindTarget, Register};

/// The most samplers that a shader-visible heap holds.
const SAMPLER_HEAP_SIZE: u32 = 2048;

#[derive(Clone, Copy)]
pub(super) enum Global {
    Variable(Place),
    Bound(Bound),
}

#[derive(Clone, Copy)]
pub(super) struct Bound {
    resource: Resource,
    /// The length of a binding array, if it is known.
    len: Option<u32>,
    /// The buffer that says where a sampler is in its heap, and the place in that buffer.
    heap_index: Option<(Resource, u32)>,
    /// The buffer that holds a storage buffer's dynamic offset, and the word in that buffer.
    dynamic_offset: Option<(Resource, u32)>,
}

/// The index into a binding array, or `None` for a plain binding.
pub(super) type Slot = Option<(Val, Uniformity)>;

impl Translator<'_> {
    /// What a global stands for in an expression: its address, or its handle.
    pub(super) fn global_value(&self, global: Handle<GlobalVariable>, slot: Slot) -> Val {
        match self.global(global) {
            Global::Variable(place) => place.pointer,
            Global::Bound(bound) if self.module.global_variables[global].space == AddressSpace::Handle => {
                self.handle(bound, slot)
            }
            Global::Bound(bound) => {
                self.b.bytes(self.handle(bound, slot), self.dynamic_offset(bound), Type::I8).pointer
            }
        }
    }

    /// The size in bytes of what is bound to a storage buffer.
    pub(super) fn buffer_size(&self, global: Handle<GlobalVariable>, slot: Slot) -> Val {
        let Global::Bound(bound) = self.global(global) else {
            return self.unsupported("a runtime-sized array outside a buffer");
        };
        let size = self.b.extract(self.b.dimensions(self.handle(bound, slot), 0), 0);
        self.b.sub(size, self.dynamic_offset(bound))
    }

    /// A word of the [special constants](crate::Options::special_constants), if there are any.
    pub(super) fn special_constant(&self, word: u32) -> Option<Val> {
        let register = self.options.special_constants?;
        Some(self.word((self.b.resource("special_constants", ResourceKind::Constants(12), register), word)))
    }

    fn word(&self, (buffer, word): (Resource, u32)) -> Val {
        self.b.load(self.b.bytes(self.b.handle(buffer), word.saturating_mul(4), Type::I32))
    }

    fn dynamic_offset(&self, bound: Bound) -> Val {
        bound.dynamic_offset.map_or(0.into(), |word| self.word(word))
    }

    fn handle(&self, bound: Bound, slot: Slot) -> Val {
        let b = self.b;
        let (mut index, uniformity) = slot.unwrap_or((0.into(), Uniformity::Uniform));
        if let (Some(len), Some(_), true) = (bound.len, slot, self.options.bounds_checks) {
            index = b.intrinsic(Intrinsic::UMin, [index, len.saturating_sub(1).into()]);
        }
        if let Some((indices, first)) = bound.heap_index {
            index = b.load(b.element(b.handle(indices), b.add(index, first)));
        }
        b.handle_at(bound.resource, index, uniformity)
    }

    fn global(&self, handle: Handle<GlobalVariable>) -> Global {
        *self.globals[handle.index()].get_or_init(|| {
            let (b, global) = (self.b, &self.module.global_variables[handle]);
            let name = global.name.as_deref().unwrap_or("global");
            self.at(self.module.global_variables.get_span(handle));
            match global.space {
                AddressSpace::WorkGroup => Global::Variable(b.groupshared(name, self.ty(global.ty))),
                AddressSpace::Private => {
                    let first =
                        global.init.map_or_else(|| b.zero(self.ty(global.ty)), |init| self.constant(init));
                    Global::Variable(b.thread_variable(name, first))
                }
                _ => Global::Bound(self.bind(name, global)),
            }
        })
    }

    fn bind(&self, name: &str, global: &GlobalVariable) -> Bound {
        let (b, options) = (self.b, self.options);
        let group = global.binding.map_or(0, |binding| binding.group);
        let register = global.binding.map_or(options.immediates, |at| Register::new(at.binding, at.group));
        let mapped = global.binding.and_then(|binding| options.bindings.get(&binding).copied());
        let target = mapped.unwrap_or(BindTarget { register, ..BindTarget::default() });
        let (inner, len) = match *self.inner(global.ty) {
            TypeInner::BindingArray { base, size } => {
                (self.inner(base), target.array_size.or(self.fixed_len(size)))
            }
            ref inner => (inner, Some(1)),
        };
        let kind = self.resource_kind(global, inner);
        let missing = |what| {
            b.fail(Diagnostic::new(SourcePos::NONE, format!("the options bind no {what} for group {group}")));
            Register::default()
        };
        let dynamic_offset =
            target.dynamic_offset.filter(|_| matches!(kind, ResourceKind::Bytes(_))).map(|word| {
                let stated = options.dynamic_offsets.get(&group).copied().filter(|&(_, words)| word < words);
                let (register, words) = stated.unwrap_or_else(|| (missing("such dynamic offset"), 1));
                (
                    b.resource("dynamic_offsets", ResourceKind::Constants(words.saturating_mul(4)), register),
                    word,
                )
            });
        let (resource, heap_index) = match (&options.sampler_heaps, inner) {
            (Some(heaps), &TypeInner::Sampler { comparison }) => {
                let stated = heaps.index_buffers.get(&group).copied();
                let register = stated.unwrap_or_else(|| missing("sampler index buffer"));
                let indices = b.resource(
                    "sampler_indices",
                    ResourceKind::Structured(Type::I32, Access::READ),
                    register,
                );
                let (name, first) = if comparison {
                    ("comparison_heap", heaps.comparison)
                } else {
                    ("sampler_heap", heaps.standard)
                };
                (
                    b.resource_array(name, kind, first, Some(SAMPLER_HEAP_SIZE)),
                    Some((indices, target.register.index)),
                )
            }
            _ => (b.resource_array(name, kind, target.register, len), None),
        };
        Bound { resource, len, heap_index, dynamic_offset }
    }

    fn resource_kind(&self, global: &GlobalVariable, inner: &TypeInner) -> ResourceKind {
        let is_coherent = global.memory_decorations.intersects(MemoryDecorations::all());
        match global.space {
            AddressSpace::Uniform | AddressSpace::Immediate => {
                ResourceKind::Constants(inner.size(self.module.to_ctx()))
            }
            AddressSpace::Storage { access: StorageAccess::LOAD } => ResourceKind::Bytes(Access::READ),
            AddressSpace::Storage { .. } if is_coherent => ResourceKind::Bytes(Access::GLOBALLY_COHERENT),
            AddressSpace::Storage { .. } => ResourceKind::Bytes(Access::READ_WRITE),
            _ => self.handle_kind(inner),
        }
    }

    pub(super) fn handle_kind(&self, inner: &TypeInner) -> ResourceKind {
        match *inner {
            TypeInner::Sampler { comparison: false } => ResourceKind::Sampler,
            TypeInner::Sampler { comparison: true } => ResourceKind::ComparisonSampler,
            TypeInner::Image { dim, arrayed, class } if class != ImageClass::External => {
                let shapes = match dim {
                    ImageDimension::D2 if class.is_multisampled() => {
                        [Shape::D2Multisampled, Shape::D2MultisampledArray]
                    }
                    ImageDimension::D1 => [Shape::D1, Shape::D1Array],
                    ImageDimension::D2 => [Shape::D2, Shape::D2Array],
                    ImageDimension::D3 => [Shape::D3; 2],
                    ImageDimension::Cube => [Shape::Cube, Shape::CubeArray],
                };
                let (texel, access) = match class {
                    ImageClass::Storage { format, .. } => (storage_texel(format), Access::READ_WRITE),
                    ImageClass::Sampled { kind, .. } => {
                        (Texel(scalar(naga::Scalar { kind, width: 4 }), 4), Access::READ)
                    }
                    _ => (Texel(Scalar::F32, 1), Access::READ),
                };
                ResourceKind::Texture(shapes[usize::from(arrayed)], texel, access)
            }
            _ => {
                self.unsupported(describe(inner));
                ResourceKind::Sampler
            }
        }
    }
}

/// A format of one channel is declared as one lane, since every device can load that from a UAV.
pub(super) fn storage_texel(format: StorageFormat) -> Texel {
    use StorageFormat::*;
    let element = match format {
        R8Unorm | Rg8Unorm | Rgba8Unorm | Bgra8Unorm | R16Unorm | Rg16Unorm | Rgba16Unorm | Rgb10a2Unorm => {
            Scalar::Unorm
        }
        R8Snorm | Rg8Snorm | Rgba8Snorm | R16Snorm | Rg16Snorm | Rgba16Snorm => Scalar::Snorm,
        _ => scalar(format.into()),
    };
    let is_one_channel = matches!(
        format,
        R8Unorm | R8Snorm | R8Uint | R8Sint | R16Unorm | R16Snorm | R16Uint | R16Sint | R16Float
    ) || matches!(format, R32Uint | R32Sint | R32Float | R64Uint);
    Texel(element, if is_one_channel { 1 } else { 4 })
}
