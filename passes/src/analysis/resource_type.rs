//! What a `target("dx.…")` type says about a resource.

use dxil_container::{ComponentType, FeedbackKind, ResourceClass, ResourceKind, SamplerKind};
use dxil_ir::{Cursor, DxOp, Inst, Op, Result, TargetType, Type, TypeData, Types, Value, bail};

use crate::shader::Resource;

/// How a resource is addressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    ByteAddress,
    Structured,
    /// A typed buffer or a texture: whole elements, converted by the hardware.
    Texels,
    CBuffer,
    /// A sampler or another object with no memory to address.
    Opaque,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ResourceType {
    pub(crate) shape: Shape,
    pub(crate) class: ResourceClass,
    pub(crate) kind: ResourceKind,
    /// The type of an element, or of a cbuffer's contents.
    pub(crate) element: Type,
    ty: Type,
}

impl ResourceType {
    pub(crate) fn of(types: &Types, ty: Type) -> Option<Self> {
        let TypeData::Target(family, inner, numbers) = &types[ty] else { return None };
        let element = inner.first().copied().unwrap_or(Type::VOID);
        let view = if numbers.first().is_some_and(|&writes| writes != 0) {
            ResourceClass::Uav
        } else {
            ResourceClass::Srv
        };
        let kind_at = |index: usize| ResourceKind::from_code(*numbers.get(index)?);
        let (shape, class, kind) = match family {
            TargetType::RawBuffer if matches!(element, Type::I8 | Type::VOID) => {
                (Shape::ByteAddress, view, ResourceKind::RawBuffer)
            }
            TargetType::RawBuffer => (Shape::Structured, view, ResourceKind::StructuredBuffer),
            TargetType::TypedBuffer => (Shape::Texels, view, ResourceKind::TypedBuffer),
            TargetType::Texture | TargetType::MsTexture => {
                (Shape::Texels, view, kind_at(3).filter(|kind| kind.is_typed())?)
            }
            TargetType::FeedbackTexture => (Shape::Opaque, ResourceClass::Uav, kind_at(1)?),
            TargetType::CBuffer => (Shape::CBuffer, ResourceClass::CBuffer, ResourceKind::CBuffer),
            TargetType::Sampler => (Shape::Opaque, ResourceClass::Sampler, ResourceKind::Sampler),
            TargetType::AccelerationStructure => {
                (Shape::Opaque, ResourceClass::Srv, ResourceKind::AccelerationStructure)
            }
            TargetType::Layout | TargetType::Padding => return None,
        };
        Some(Self { shape, class, kind, element, ty })
    }

    /// The type of `handle`, or an error at the cursor.
    pub(crate) fn of_handle(cursor: &Cursor<'_>, handle: Value) -> Result<Self> {
        let ty = cursor.ty(handle);
        let types = &cursor.module.types;
        match Self::of(types, ty) {
            Some(found) if found.shape != Shape::Texels || found.has_texel(types) => Ok(found),
            _ => {
                bail!(cursor.pos, "`{}` is not a resource type that DXIL has", cursor.module.display_type(ty))
            }
        }
    }

    fn has_texel(&self, types: &Types) -> bool {
        let is_scalar = matches!(types.scalar(self.element), Type::I1 | Type::I16 | Type::I32 | Type::I64);
        let lanes = types.lanes(self.element).unwrap_or(1);
        let fits = lanes <= if types.bits(types.scalar(self.element)) == Some(64) { 2 } else { 4 };
        fits && (is_scalar || types.scalar(self.element).is_float())
    }

    /// The resource's description, without its binding.
    pub(crate) fn describe(&self, types: &Types) -> Resource {
        let mut resource = Resource::new(self.class, self.kind);
        let TypeData::Target(family, _, numbers) = &types[self.ty] else { return resource };
        let number = |index: usize| numbers.get(index).copied().unwrap_or(0);
        match self.shape {
            Shape::Structured => resource.stride = types.size(self.element) as u32,
            Shape::CBuffer => resource.size = types.size(self.element) as u32,
            Shape::Texels => {
                resource.component = component_type(types.scalar(self.element), number(2));
                resource.component_count = types.lanes(self.element).unwrap_or(1) as u8;
            }
            Shape::ByteAddress | Shape::Opaque => {}
        }
        match family {
            TargetType::Sampler => resource.sampler = SamplerKind::from_code(number(0)).unwrap_or_default(),
            TargetType::FeedbackTexture => {
                resource.feedback = FeedbackKind::from_code(number(0)).unwrap_or_default()
            }
            TargetType::MsTexture => resource.sample_count = number(1),
            _ => resource.rasterizer_ordered = self.class == ResourceClass::Uav && number(1) != 0,
        }
        // Our extension: a number after LLVM's own marks a UAV globally coherent.
        let stated = match family {
            TargetType::RawBuffer | TargetType::FeedbackTexture => 2,
            TargetType::TypedBuffer => 3,
            _ => 4,
        };
        resource.globally_coherent = self.class == ResourceClass::Uav && number(stated) != 0;
        resource
    }
}

/// LLVM's `signedness` is 0 or 1. We add 2 and 3 for the floats that a texel holds in fixed point.
fn component_type(scalar: Type, signedness: u32) -> ComponentType {
    match (scalar, signedness) {
        (Type::F32, 2) => ComponentType::SNormF32,
        (Type::F32, 3) => ComponentType::UNormF32,
        (Type::F16, _) => ComponentType::F16,
        (Type::F32, _) => ComponentType::F32,
        (Type::F64, _) => ComponentType::F64,
        (Type::I16, 0) => ComponentType::U16,
        (Type::I16, _) => ComponentType::I16,
        (Type::I64, 0) => ComponentType::U64,
        (Type::I64, _) => ComponentType::I64,
        (_, 0) => ComponentType::U32,
        (_, _) => ComponentType::I32,
    }
}

/// Whether `inst` reads only what cannot change while the shader runs.
pub(crate) fn reads_constant_state(cursor: &Cursor<'_>, inst: Inst) -> bool {
    let is_read_only = |handle| {
        ResourceType::of(&cursor.module.types, cursor.ty(handle))
            .is_some_and(|ty| ty.class != ResourceClass::Uav)
    };
    match cursor.body[inst].op {
        Op::Dx(DxOp::CBufferLoadLegacy | DxOp::CreateHandle | DxOp::GetDimensions) => true,
        Op::Dx(_) | Op::Intrinsic(_) => cursor.body.operands(inst).next().is_some_and(is_read_only),
        _ => false,
    }
}
