//! `!dx.resources`: the buffers, textures and samplers that a shader binds.

use dxil_container::{Binding, ComponentType, FeedbackKind, ResourceClass, ResourceKind, SamplerKind};
use dxil_ir::{
    AddressSpace, Const, ConstKind, Form, GlobalId, Md, Module, Result, StructType, Symbol, Type, TypeData,
};

use super::fields::{Fields, List, node};

/// A resource, or an array of them, and its registers. Fields that its kind lacks keep their defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Resource {
    /// Its register file.
    pub class: ResourceClass,
    /// Its shape.
    pub kind: ResourceKind,
    /// Its position among the resources of its class, which `createHandle` names.
    pub id: u32,
    /// Its name in the source.
    pub name: Symbol,
    /// Its register space.
    pub space: u32,
    /// Its first register.
    pub lower_bound: u32,
    /// How many registers it takes, or [`UNBOUNDED`](Self::UNBOUNDED).
    pub range_size: u32,
    /// The scalar of a typed resource, as the source has it. A 64-bit one is stored as pairs of `uint`.
    pub component: ComponentType,
    /// The scalars in an element of a typed resource.
    pub component_count: u8,
    /// The samples of a multisampled texture, or 0 if the source does not say.
    pub sample_count: u32,
    /// The bytes in an element of a structured buffer.
    pub stride: u32,
    /// Log2 of the alignment of a structured buffer's element, or 0. Only handle annotations hold it.
    pub align_log2: u8,
    /// The bytes in a cbuffer.
    pub size: u32,
    /// What a sampler does.
    pub sampler: SamplerKind,
    /// What a feedback texture records.
    pub feedback: FeedbackKind,
    /// Whether a UAV is `globallycoherent`.
    pub globally_coherent: bool,
    /// Whether a UAV's counter is used.
    pub has_counter: bool,
    /// Whether a UAV is rasteriser-ordered.
    pub rasterizer_ordered: bool,
    /// Whether 64-bit atomics are used on it.
    pub atomic64: bool,
    /// In a library, the address of its global. `None` is written as an `undef` pointer to a struct
    /// that is named after its type.
    pub symbol: Option<Const>,
}

const ELEMENT_TYPE: u32 = 0;
const STRIDE: u32 = 1;
const FEEDBACK_KIND: u32 = 2;
const ATOMIC64: u32 = 3;

const INVALID_SAMPLER: u32 = 3;

impl Resource {
    /// The [`range_size`](Self::range_size) of an unbounded array.
    pub const UNBOUNDED: u32 = u32::MAX;

    /// One resource at register 0 of space 0.
    pub fn new(class: ResourceClass, kind: ResourceKind) -> Self {
        Self { class, kind, range_size: 1, ..Self::default() }
    }

    /// Its last register.
    pub fn upper_bound(&self) -> u32 {
        match self.range_size {
            Self::UNBOUNDED => u32::MAX,
            size => self.lower_bound.wrapping_add(size).wrapping_sub(1),
        }
    }

    /// Its registers, as the container's parts have them.
    pub fn binding(&self) -> Binding {
        let Self { class, kind, space, lower_bound, has_counter, atomic64, .. } = *self;
        Binding { class, kind, space, lower_bound, upper_bound: self.upper_bound(), has_counter, atomic64 }
    }

    fn stored_component(&self) -> ComponentType {
        if self.component.bits() == 64 { ComponentType::U32 } else { self.component }
    }

    /// The two words that `annotateHandle` takes.
    pub fn properties(&self) -> [u32; 2] {
        let basic = self.kind as u32
            | u32::from(self.align_log2 & 15) << 8
            | u32::from(self.class == ResourceClass::Uav) << 12
            | u32::from(self.rasterizer_ordered) << 13
            | u32::from(self.globally_coherent) << 14
            | u32::from(self.has_counter || self.sampler == SamplerKind::Comparison) << 15;
        let detail = match self.kind {
            ResourceKind::StructuredBuffer => self.stride,
            ResourceKind::CBuffer | ResourceKind::TBuffer => self.size,
            kind if kind.is_feedback() => self.feedback as u32,
            kind if kind.is_typed() => {
                let component = self.stored_component() as u8;
                u32::from_le_bytes([component, self.component_count, self.sample_count as u8, 0])
            }
            _ => 0,
        };
        [basic, detail]
    }

    /// What the words of an `annotateHandle` say. They hold no binding.
    pub fn from_properties([basic, detail]: [u32; 2]) -> Option<Self> {
        let kind = ResourceKind::from_code(basic & 0xff)?;
        let bit = |index: u32| basic >> index & 1 != 0;
        let class = match kind {
            ResourceKind::CBuffer => ResourceClass::CBuffer,
            ResourceKind::Sampler => ResourceClass::Sampler,
            _ if bit(12) => ResourceClass::Uav,
            _ => ResourceClass::Srv,
        };
        let mut resource = Self {
            align_log2: (basic >> 8 & 15) as u8,
            rasterizer_ordered: bit(13),
            globally_coherent: bit(14),
            has_counter: bit(15) && class == ResourceClass::Uav,
            ..Self::new(class, kind)
        };
        match kind {
            ResourceKind::StructuredBuffer => resource.stride = detail,
            ResourceKind::CBuffer | ResourceKind::TBuffer => resource.size = detail,
            ResourceKind::Sampler if bit(15) => resource.sampler = SamplerKind::Comparison,
            _ if kind.is_feedback() => {
                resource.feedback = FeedbackKind::from_code(detail).unwrap_or_default()
            }
            _ if kind.is_typed() => {
                let [component, count, samples, _] = detail.to_le_bytes();
                resource.component = ComponentType::from_code(component.into()).unwrap_or_default();
                (resource.component_count, resource.sample_count) = (count, samples.into());
            }
            _ => {}
        }
        Some(resource)
    }

    /// Appends its type as HLSL spells it, such as `RWBuffer<float4>`. A struct is given by its size.
    pub fn write_type_name(&self, name: &mut String) {
        name.push_str(match self.class {
            ResourceClass::Uav if self.rasterizer_ordered => "RasterizerOrdered",
            ResourceClass::Uav if !self.kind.is_feedback() => "RW",
            _ => "",
        });
        let is_comparison = self.sampler == SamplerKind::Comparison;
        name.push_str(if is_comparison { "SamplerComparisonState" } else { self.kind.name() });
        match self.kind {
            ResourceKind::StructuredBuffer | ResourceKind::CBuffer => {
                name.extend(["<", itoa::Buffer::new().format(self.stride.max(self.size)), ">"]);
            }
            kind if kind.is_typed() => {
                let count = ["", "", "2", "3", "4"][usize::from(self.component_count.min(4))];
                name.extend(["<", self.component.name(), count, ">"]);
            }
            _ => {}
        }
    }

    /// The type of its symbol: a named struct around one element, or an array of those.
    pub(crate) fn symbol_type(&self, module: &mut Module) -> Type {
        let bytes = self.stride.max(self.size);
        let element = match self.kind {
            kind if kind.is_typed() && self.component_count > 1 => {
                module.types.vector(scalar_type(self.component), self.component_count.into())
            }
            kind if kind.is_typed() => scalar_type(self.component),
            _ if bytes % 4 == 2 && module.has_native_16_bit() => module.types.array(Type::I16, bytes / 2),
            _ if bytes > 4 => module.types.array(Type::I32, bytes.div_ceil(4)),
            _ => Type::I32,
        };
        let name = module.symbols.intern_with(|name| {
            name.push_str(if self.kind.is_typed() || bytes != 0 { "class." } else { "struct." });
            self.write_type_name(name);
        });
        let fields = [element][..].into();
        let one = module.types.intern(TypeData::Struct(StructType { name, fields, ..StructType::default() }));
        match self.range_size {
            1 => one,
            Self::UNBOUNDED => module.types.array(one, 0),
            size => module.types.array(one, size),
        }
    }

    fn write(&self, module: &mut Module) -> Md {
        let symbol = self.symbol.unwrap_or_else(|| {
            let pointee = self.symbol_type(module);
            let pointer = module.types.pointer(Some(pointee), AddressSpace::PRIVATE);
            // Text with opaque pointers could not hold the pointee, so `dxil-typed-pointers` adds the pointer.
            module.undef(if module.typed_pointers { pointer } else { pointee })
        });
        let Self { id, name, space, lower_bound, range_size, .. } = *self;
        let (kind, tags) = (self.kind as u32, self.write_tags(module));
        macro_rules! record {
            ($($field:expr),*) => {
                node!(module; id, symbol, name, space, lower_bound, range_size, $($field,)* tags)
            };
        }
        match self.class {
            ResourceClass::Srv => record!(kind, self.sample_count),
            ResourceClass::Uav => {
                record!(kind, self.globally_coherent, self.has_counter, self.rasterizer_ordered)
            }
            ResourceClass::CBuffer => record!(self.size),
            ResourceClass::Sampler => record!(self.sampler as u32),
        }
    }

    fn write_tags(&self, module: &mut Module) -> Md {
        let mut tags = List::default();
        match self.kind {
            ResourceKind::StructuredBuffer => tags.tag(module, STRIDE, self.stride),
            kind if kind.is_feedback() => tags.tag(module, FEEDBACK_KIND, self.feedback as u32),
            ResourceKind::AccelerationStructure => tags.tag(module, ELEMENT_TYPE, ComponentType::I32 as u32),
            kind if kind.is_typed() => tags.tag(module, ELEMENT_TYPE, self.stored_component() as u32),
            _ => {}
        }
        if self.atomic64 {
            tags.tag(module, ATOMIC64, 1u32);
        }
        tags.finish(module)
    }

    fn read(class: ResourceClass, mut fields: Fields<'_>) -> Result<Self> {
        let module = fields.module;
        let mut resource = Self {
            class,
            id: fields.u32()?,
            symbol: module.md_as_const(fields.any()?),
            name: fields.symbol()?,
            space: fields.u32()?,
            lower_bound: fields.u32()?,
            range_size: fields.u32()?,
            ..Self::default()
        };
        resource.kind = match class {
            ResourceClass::CBuffer => ResourceKind::CBuffer,
            ResourceClass::Sampler => ResourceKind::Sampler,
            _ => fields.code(ResourceKind::from_code)?,
        };
        match class {
            ResourceClass::Srv => resource.sample_count = fields.u32()?,
            ResourceClass::Uav => {
                resource.globally_coherent = fields.bool()?;
                resource.has_counter = fields.bool()?;
                resource.rasterizer_ordered = fields.bool()?;
            }
            ResourceClass::CBuffer => resource.size = fields.u32()?,
            ResourceClass::Sampler => resource.sampler = fields.code(sampler_kind)?,
        }
        if class == ResourceClass::Sampler {
            return fields.any().map(|_| resource);
        }
        fields.node()?.tagged(|tag, value| {
            match tag {
                _ if class == ResourceClass::CBuffer => {}
                ELEMENT_TYPE => {
                    resource.component = ComponentType::from_code(value.u32()?).unwrap_or_default()
                }
                STRIDE => resource.stride = value.u32()?,
                FEEDBACK_KIND if resource.kind.is_feedback() => {
                    resource.feedback = value.code(FeedbackKind::from_code)?
                }
                ATOMIC64 => resource.atomic64 = value.bool()?,
                _ => {}
            }
            Ok(())
        })?;
        if resource.kind.is_typed() {
            let lanes = resource.element_type(module).and_then(|element| module.types.lanes(element));
            resource.component_count = lanes.unwrap_or(1).min(255) as u8;
        }
        Ok(resource)
    }

    /// The global that stands for it in a library. From shader model 6.6, its symbol is a cast of that.
    pub fn global(&self, module: &Module) -> Option<GlobalId> {
        let symbol = self.symbol?;
        let address = module.constants.operands(symbol).first().copied().unwrap_or(symbol);
        module.constants.as_global(address)
    }

    /// The struct that its symbol points at, inside any arrays.
    pub fn struct_type(&self, module: &Module) -> Option<Type> {
        let symbol = self.symbol?;
        let mut ty = match module.constants[symbol].kind {
            ConstKind::Global(global) => module.globals[global].ty,
            _ => module.types.pointee(module.constants[symbol].ty).unwrap_or(module.constants[symbol].ty),
        };
        while let TypeData::Array(element, _) = module.types[ty] {
            ty = element;
        }
        Some(ty)
    }

    /// The type of one element, as its symbol has it.
    pub fn element_type(&self, module: &Module) -> Option<Type> {
        module.types.member(self.struct_type(module)?, 0)
    }
}

/// Microsoft's validator refuses only the number that it has for "invalid", and takes the rest as the default.
fn sampler_kind(code: u32) -> Option<SamplerKind> {
    (code != INVALID_SAMPLER).then(|| SamplerKind::from_code(code).unwrap_or_default())
}

/// The IR type that holds a `component`.
pub(crate) fn scalar_type(component: ComponentType) -> Type {
    match (component.is_float(), component.bits()) {
        (true, 16) => Type::F16,
        (true, 32) => Type::F32,
        (true, _) => Type::F64,
        (false, 16) => Type::I16,
        (false, 32) => Type::I32,
        (false, _) => Type::I64,
    }
}

/// Sets `!dx.resources`, or removes it when there are none. Within a class, ids must count up from 0.
pub fn write_resources(module: &mut Module, resources: &[Resource]) {
    if resources.is_empty() {
        module.take_named_metadata("dx.resources");
        return;
    }
    let lists: [Md; 4] = std::array::from_fn(|class| {
        let of_class = resources.iter().filter(|resource| resource.class as usize == class);
        of_class.map(|resource| resource.write(module)).collect::<List>().finish(module)
    });
    let all = module.metadata.node(&lists);
    module.set_named_metadata("dx.resources", vec![all]);
}

/// The node that lists the resources. Once there are entry points, consumers take it from the first of them.
pub fn resource_lists(module: &Module) -> Md {
    let listed = match module.named_metadata("dx.entryPoints").first() {
        Some(&entry) if module.form == Form::Dxil => module.metadata.operands(entry).get(3),
        _ => module.named_metadata("dx.resources").first(),
    };
    listed.copied().unwrap_or(Md::NULL)
}

/// The resources in [`resource_lists`]: SRVs, UAVs, cbuffers, then samplers.
pub fn read_resources(module: &Module) -> Result<Vec<Resource>> {
    let mut resources = Vec::with_capacity(8);
    let all = resource_lists(module);
    if all != Md::NULL {
        let mut lists = Fields::new(module, all, "a resource");
        for &class in ResourceClass::ALL {
            let mut list = lists.node()?;
            while !list.is_empty() {
                resources.push(Resource::read(class, list.node()?)?);
            }
        }
    }
    Ok(resources)
}
