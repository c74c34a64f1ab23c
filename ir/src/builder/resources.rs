//! Declaring resources, making their handles, and addressing buffers.

use smallvec::SmallVec;

use super::{Builder, Place, Scalar, State, Val};
use crate::{AddressSpace, ConstKind, Intrinsic, Op, Result, TargetType, Type, TypeData, Value, Values};

/// A register in a space. The kind of resource decides between `b`, `t`, `u` and `s`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register {
    /// The space.
    pub space: u32,
    /// The register's number.
    pub index: u32,
}

impl Register {
    /// HLSL's `register(u<index>, space<space>)`.
    pub const fn new(index: u32, space: u32) -> Self {
        Self { space, index }
    }
}

bitflags::bitflags! {
    /// What a shader may do with a buffer or a texture.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Access: u8 {
        /// Only read it: an SRV.
        const READ = 0;
        /// Read and write it: a UAV.
        const READ_WRITE = 1;
        /// A UAV whose accesses from overlapping pixels happen in the order of their primitives.
        const RASTERIZER_ORDERED = 3;
        /// A UAV whose writes other thread groups can see after a barrier.
        const GLOBALLY_COHERENT = 5;
    }
}

/// The shape of a texture, numbered as DXIL's resource kinds are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// `Texture1D`
    D1 = 1,
    /// `Texture2D`
    D2,
    /// `Texture2DMS`
    D2Multisampled,
    /// `Texture3D`
    D3,
    /// `TextureCube`
    Cube,
    /// `Texture1DArray`
    D1Array,
    /// `Texture2DArray`
    D2Array,
    /// `Texture2DMSArray`
    D2MultisampledArray,
    /// `TextureCubeArray`
    CubeArray,
}

/// What a shader sees of a texel: one to four lanes of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texel(pub Scalar, pub u32);

/// A kind of resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ResourceKind {
    /// A constant buffer of this many bytes. Read it with [`Builder::bytes`].
    Constants(u32),
    /// A byte address buffer. Use it with [`Builder::bytes`].
    Bytes(Access),
    /// A structured buffer. Use it with [`Builder::element`].
    Structured(Type, Access),
    /// A typed buffer. Use it with [`Builder::element`].
    Typed(Texel, Access),
    /// A texture.
    Texture(Shape, Texel, Access),
    /// A sampler.
    Sampler,
    /// A sampler that compares.
    ComparisonSampler,
    /// A ray tracing acceleration structure.
    AccelerationStructure,
}

/// A resource, or an array of them, bound to registers.
#[derive(Clone, Copy, Debug)]
pub struct Resource {
    name: Val,
    ty: Type,
    first: Register,
    count: Option<u32>,
}

/// Whether the lanes of a wave agree on the index of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uniformity {
    /// They do.
    Uniform,
    /// They may not: HLSL's `NonUniformResourceIndex`.
    NonUniform,
}

/// The most that Direct3D binds as one constant buffer.
const CONSTANT_BUFFER_BYTES: u32 = 4096 * 16;

/// Resources.
impl Builder {
    /// Declares a resource. One that no code uses does not reach the container, and declaring the same one again
    /// adds nothing.
    pub fn resource(&self, name: &str, kind: ResourceKind, register: Register) -> Resource {
        self.resource_array(name, kind, register, Some(1))
    }

    /// Declares `count` resources in the registers from `first` on. `None` is an unbounded array.
    pub fn resource_array(
        &self,
        name: &str,
        kind: ResourceKind,
        first: Register,
        count: Option<u32>,
    ) -> Resource {
        let ty = self.handle_type(kind);
        let name = self.compute_value(|state| {
            if count.is_some_and(|count| count == 0 || first.index.checked_add(count - 1).is_none()) {
                misuse!("`{name}` has no registers, or runs past the last");
            }
            let text: Box<[u8]> = name.bytes().chain([0]).collect();
            let ty = state.module.types.array(Type::I8, text.len() as u32);
            let text = state.module.constants.intern(ty, ConstKind::Bytes(text));
            Ok(state.table(text))
        });
        Resource { name, ty, first, count }
    }

    /// The type of a handle, for a function's parameter or a variable.
    pub fn handle_type(&self, kind: ResourceKind) -> Type {
        self.make_type(|state| state.handle_type(kind))
    }

    /// The handle of a resource, through which code uses it.
    pub fn handle(&self, resource: Resource) -> Val {
        self.handle_at(resource, 0, Uniformity::Uniform)
    }

    /// The handle of one resource of an array.
    pub fn handle_at(&self, array: Resource, index: impl Into<Val>, uniformity: Uniformity) -> Val {
        let index = self.resource_index(index.into(), uniformity);
        self.compute_value(|state| {
            let binding = [array.first.space, array.first.index, array.count.unwrap_or(u32::MAX)];
            let mut args = Values::from_iter(binding.map(|number| state.module.i32(number).into()));
            args.extend([state.operand_as(index, Type::I32)?, state.operand_as(array.name, Type::PTR)?]);
            Ok(state.call(Op::Intrinsic(Intrinsic::HandleFromBinding), state.known(array.ty)?, args))
        })
    }

    /// The handle of the resource or sampler at `index` in the descriptor heap.
    pub fn heap_handle(&self, kind: ResourceKind, index: impl Into<Val>, uniformity: Uniformity) -> Val {
        let (ty, index) = (self.handle_type(kind), self.resource_index(index.into(), uniformity));
        self.compute_value(|state| {
            let index = state.operand_as(index, Type::I32)?;
            Ok(state.call(Op::Intrinsic(Intrinsic::HandleFromHeap), ty, Values::from_slice(&[index])))
        })
    }

    fn resource_index(&self, index: Val, uniformity: Uniformity) -> Val {
        match uniformity {
            Uniformity::Uniform => index,
            Uniformity::NonUniform => self.intrinsic(Intrinsic::NonUniformIndex, [index]),
        }
    }

    /// The element of a structured or typed buffer at `index`, or the texel of a texture at a vector of
    /// coordinates.
    pub fn element(&self, handle: Val, index: impl Into<Val>) -> Place {
        use TargetType::{RawBuffer, Texture, TypedBuffer};
        let index = index.into();
        self.make_place(|state| match state.resource(handle)? {
            Described {
                value,
                family: family @ (RawBuffer | TypedBuffer | Texture),
                content: Some(ty),
                ..
            } if ty != Type::I8 => {
                let lanes = if family == Texture { state.texture(handle)?.coordinates() } else { 1 };
                let index_type = state.vector_type(Type::I32, lanes as u32)?;
                let args = Values::from_slice(&[value, state.operand_as(index, index_type)?]);
                Ok((state.call(Op::Intrinsic(Intrinsic::GetPointer), Type::PTR, args), ty))
            }
            _ => misuse!("only a structured buffer, a typed buffer or a texture has elements"),
        })
    }

    /// The `ty` at a byte `offset` in a constant buffer or a byte address buffer.
    pub fn bytes(&self, handle: Val, offset: impl Into<Val>, ty: Type) -> Place {
        let start = self.make_place(|state| {
            let Described { value, family, content, .. } = state.resource(handle)?;
            let (intrinsic, space, args) = match (family, content) {
                (TargetType::CBuffer, _) => (Intrinsic::GetBasePointer, AddressSpace::CBUFFER, &[value][..]),
                (TargetType::RawBuffer, Some(Type::I8)) => {
                    (Intrinsic::GetPointer, AddressSpace::PRIVATE, &[value, state.module.i32(0).into()][..])
                }
                _ => misuse!("only a constant buffer or a byte address buffer is addressed in bytes"),
            };
            let pointer = state.module.types.pointer(None, space);
            Ok((state.call(Op::Intrinsic(intrinsic), pointer, Values::from_slice(args)), Type::I8))
        });
        self.offset(start, offset, 1, ty)
    }

    /// Adds 1 or -1 to the counter of a structured buffer. Gives the lower of its old and new values.
    pub fn update_counter(&self, handle: Val, step: i8) -> Val {
        self.attempt(|_| match step {
            1 | -1 => Ok(()),
            _ => misuse!("a counter steps by 1 or -1, not {step}"),
        });
        self.intrinsic(Intrinsic::UpdateCounter, [handle, i32::from(step).into()])
    }
}

/// A handle, and the parameters of its type.
pub(super) struct Described {
    pub(super) value: Value,
    pub(super) family: TargetType,
    pub(super) content: Option<Type>,
    pub(super) numbers: SmallVec<[u32; 4]>,
}

impl State {
    pub(super) fn resource(&mut self, handle: Val) -> Result<Described> {
        let (value, ty) = self.operand(handle)?;
        match &self.module.types[ty] {
            TypeData::Target(family, types, numbers) => Ok(Described {
                value,
                family: *family,
                content: types.first().copied(),
                numbers: numbers.clone(),
            }),
            _ => misuse!("expected a resource's handle, found `{}`", self.spell(ty)),
        }
    }

    fn handle_type(&mut self, kind: ResourceKind) -> Result<Type> {
        let view = |access: Access, more: &[u32]| {
            let has = |flag| u32::from(access.contains(flag));
            let coherent = access.contains(Access::GLOBALLY_COHERENT).then_some(1);
            let first = [has(Access::READ_WRITE), has(Access::RASTERIZER_ORDERED)];
            first.iter().chain(more).copied().chain(coherent).collect()
        };
        let (family, content, numbers) = match kind {
            ResourceKind::Constants(bytes @ 1..=CONSTANT_BUFFER_BYTES) => {
                let words = self.module.types.array(Type::I32, bytes.div_ceil(4));
                (TargetType::CBuffer, Some(self.module.types.tuple(&[words])), SmallVec::new())
            }
            ResourceKind::Constants(bytes) => {
                misuse!("a constant buffer holds 1 to {CONSTANT_BUFFER_BYTES} bytes, not {bytes}")
            }
            ResourceKind::Bytes(access) => (TargetType::RawBuffer, Some(Type::I8), view(access, &[])),
            ResourceKind::Structured(ty, access) => {
                (TargetType::RawBuffer, Some(self.storable(ty)?), view(access, &[]))
            }
            ResourceKind::Typed(texel, access) => {
                (TargetType::TypedBuffer, Some(self.texel_type(texel)?), view(access, &[texel.encoding()]))
            }
            ResourceKind::Texture(shape, texel, access) => {
                let is_multisampled = matches!(shape, Shape::D2Multisampled | Shape::D2MultisampledArray);
                if is_multisampled && access.contains(Access::RASTERIZER_ORDERED) {
                    misuse!("a multisampled texture cannot be rasterizer-ordered");
                }
                let family = if is_multisampled { TargetType::MsTexture } else { TargetType::Texture };
                (family, Some(self.texel_type(texel)?), view(access, &[texel.encoding(), shape as u32]))
            }
            ResourceKind::Sampler => (TargetType::Sampler, None, SmallVec::from_slice(&[0])),
            ResourceKind::ComparisonSampler => (TargetType::Sampler, None, SmallVec::from_slice(&[1])),
            ResourceKind::AccelerationStructure => (TargetType::AccelerationStructure, None, SmallVec::new()),
        };
        Ok(self.module.types.intern(TypeData::Target(family, content.into_iter().collect(), numbers)))
    }

    fn texel_type(&mut self, Texel(scalar, lanes): Texel) -> Result<Type> {
        if lanes > 4 || scalar == Scalar::Bool {
            misuse!("a texel is one to four numbers");
        }
        self.vector_type(scalar.ty(), lanes)
    }
}

impl Texel {
    /// The "is signed" parameter of a handle's type, which we extend to the normalised floats.
    fn encoding(self) -> u32 {
        match self.0 {
            Scalar::Snorm => 2,
            Scalar::Unorm => 3,
            scalar => scalar.is_signed().into(),
        }
    }
}
