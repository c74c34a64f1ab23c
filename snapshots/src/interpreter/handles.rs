//! From a binding, in each of the ways that the stages spell one, to a buffer of the case.

use anyhow::{Context, Result, bail};
use dxil::ir::{DxOp, GlobalId, Intrinsic, TargetType, Type, TypeData};

use super::Machine;
use super::entry::tagged;
use super::floats::float_to_bits;
use super::instructions::Step;
use super::memory::{Pointer, Root, visit_leaves};
use super::scalar::Scalar;
use crate::case::{Bytes, Format, Kind, Resource};

/// A buffer as the shader sees it.
#[derive(Clone, Copy)]
pub struct Handle {
    pub class: u32,
    pub space: u32,
    pub register: u32,
    /// The bytes in a structured buffer's element, or zero.
    pub stride: u32,
}

impl Handle {
    /// The register of an implicit binding that the case has no resource for.
    const UNKNOWN_REGISTER: u32 = u32::MAX;

    fn pack(self) -> Scalar {
        let words = [self.class, self.space, self.register, self.stride];
        Scalar::new(words.into_iter().fold(0, |bits, word| bits << 32 | u128::from(word)))
    }

    pub fn unpack(scalar: Scalar) -> Self {
        let [class, space, register, stride] = [96, 64, 32, 0].map(|shift| (scalar.bits >> shift) as u32);
        Self { class, space, register, stride }
    }
}

const STRUCTURED_BUFFER: u32 = 12;
const STRIDE_TAG: u64 = 1;

impl Machine<'_> {
    /// `llvm.dx.resource.handlefrombinding`, or its implicit form, for which the case knows the register.
    pub(super) fn front_end_handle(&mut self, intrinsic: Intrinsic, step: Step<'_>) -> Result<Scalar> {
        let types = &self.module.types;
        let TypeData::Target(family, inner, numbers) = &types[step.result] else {
            bail!("a handle has no resource type");
        };
        let element = inner.first().copied().unwrap_or(Type::I8);
        let kinds = match family {
            TargetType::CBuffer => [Kind::ConstantBuffer; 2],
            TargetType::TypedBuffer => [Kind::Buffer, Kind::RWBuffer],
            TargetType::RawBuffer if element == Type::I8 => {
                [Kind::ByteAddressBuffer, Kind::RWByteAddressBuffer]
            }
            TargetType::RawBuffer => [Kind::StructuredBuffer, Kind::RWStructuredBuffer],
            _ => bail!("`{family}` cannot be simulated"),
        };
        let kind = kinds[usize::from(numbers.first() == Some(&1))];
        let (space, first) = match intrinsic {
            Intrinsic::HandleFromBinding => (step.word(0), step.word(1)),
            _ => (step.word(1), self.implicit_register(kind, step)?),
        };
        let order = (intrinsic != Intrinsic::HandleFromBinding).then(|| step.word(0));
        self.bindings.insert((kind.class(), space, first), order);
        let stride = if kinds[0] == Kind::StructuredBuffer { types.size(element) as u32 } else { 0 };
        let handle =
            Handle { class: kind.class(), space, register: first.saturating_add(step.word(3)), stride };
        if self.find_buffer(handle.pack()).is_none() && handle.register != Handle::UNKNOWN_REGISTER {
            self.invent(handle, kind, element);
        }
        Ok(handle.pack().undefined_if(!step.scalar(3).is_defined()))
    }

    /// The register of the case's resource with the same name, or else of its first that no other binding has.
    fn implicit_register(&mut self, kind: Kind, step: Step<'_>) -> Result<u32> {
        let (order, space) = (step.word(0), step.word(1));
        let bytes = self.read_bytes(step.pointer(step.args.len() - 1), 256)?;
        let name = bytes.iter().map(|byte| byte.value).take_while(|&byte| byte != 0);
        let mut resources =
            self.case.resources.iter().filter(|other| other.kind == kind && other.space == space);
        let named = resources.clone().find(|resource| resource.name.bytes().eq(name.clone()));
        let is_free = |resource: &&Resource| {
            self.bindings
                .get(&(kind.class(), space, resource.register))
                .is_none_or(|&owner| owner == Some(order))
        };
        Ok(named
            .or_else(|| resources.find(is_free))
            .map_or(Handle::UNKNOWN_REGISTER, |resource| resource.register))
    }

    /// The operations that make a `%dx.types.Handle`.
    pub(super) fn dxil_handle(&self, op: DxOp, step: Step<'_>) -> Result<Scalar> {
        let field = |arg: usize, index: usize| step.args[arg][index].bits as u32;
        let handle = match op {
            DxOp::CreateHandleFromBinding => {
                Handle { class: field(0, 3), space: field(0, 2), register: step.word(1), stride: 0 }
            }
            DxOp::AnnotateHandle => {
                let stride = if field(1, 0) & 0xff == STRUCTURED_BUFFER { field(1, 1) } else { 0 };
                Handle { stride, ..Handle::unpack(step.scalar(0)) }
            }
            _ => (self.declared_handle(step.word(0), step.word(1), step.word(2)))
                .context("a handle is outside the ranges that `!dx.resources` declares")?,
        };
        Ok(handle.pack().undefined_if(step.args.iter().any(|arg| !arg[0].is_defined())))
    }

    fn declared_handle(&self, class: u32, range: u32, register: u32) -> Option<Handle> {
        let (module, metadata) = (self.module, &self.module.metadata);
        let lists = metadata.operands(*module.named_metadata("dx.resources").first()?);
        let record = metadata.operands(*metadata.operands(*lists.get(class as usize)?).get(range as usize)?);
        let number = |index: usize| module.md_as_bits(*record.get(index)?).map(|bits| bits as u32);
        let stride = tagged(module, *record.last()?, STRIDE_TAG).and_then(|stride| module.md_as_bits(stride));
        let stride = stride.filter(|_| class < 2).unwrap_or(0) as u32;
        (register.checked_sub(number(4)?)? < number(5)?).then_some(Handle {
            class,
            space: number(3)?,
            register,
            stride,
        })
    }

    /// Where `!hlsl.cbs` puts a global that is a member of a constant buffer.
    pub(super) fn cbuffer_member(&mut self, member: GlobalId) -> Result<Pointer> {
        let (module, types) = (self.module, &self.module.types);
        let place = module.named_metadata("hlsl.cbs").iter().find_map(|&node| {
            let (&owner, members) = module.metadata.operands(node).split_first()?;
            let position = members.iter().position(|&md| module.md_as_global(md) == Some(member))?;
            let owner = module.md_as_global(owner)?;
            let TypeData::Target(_, inner, _) = &types[module.globals[owner].ty] else { return None };
            let layout = *inner.first()?;
            let fields = (0..).map_while(|index| Some((index, types.member(layout, index)?)));
            let mut fields =
                fields.filter(|&(_, ty)| !matches!(types[ty], TypeData::Target(TargetType::Padding, ..)));
            Some((owner, types.offset(layout, fields.nth(position)?.0)))
        });
        let (owner, offset) = place.context("a global is in no constant buffer")?;
        let root = Root::Global(cranelift_entity::EntityRef::index(owner) as u32);
        let handle = self.load(Pointer { root, offset: 0 }, module.globals[owner].ty)?[0];
        Ok(self.start_of(handle).plus(offset))
    }

    /// Binds a buffer of seeded values that suit `element`, if buffers are being invented.
    fn invent(&mut self, handle: Handle, kind: Kind, element: Type) {
        let (Some(random), types) = (&mut self.inventor, &self.module.types) else { return };
        let element =
            if element == Type::I8 || types.scalar_count(element) == 0 { Type::I32 } else { element };
        let size = types.size(element).min(1 << 16) as usize;
        let mut bytes = vec![0; size * (1024 / size).max(16)];
        // Small integers make good indices and trip counts; large ones reach the upper bits.
        let bound = [3, 7, u128::MAX][random.usize(..3)];
        for chunk in bytes.chunks_mut(size) {
            visit_leaves(self.module, element, 0, &mut |offset, leaf| {
                let width = types.bits(leaf).unwrap_or(32);
                let float = float_to_bits(f64::from(random.i8(..)) / 16.0, width);
                let bits = if leaf.is_float() { float } else { random.u128(..=bound) };
                let places = chunk.iter_mut().skip(offset as usize).take(width.div_ceil(8) as usize);
                places.zip(bits.to_le_bytes()).for_each(|(place, byte)| *place = byte);
            });
        }
        self.bind(Resource {
            name: format!(
                "{}{}_space{}",
                ["t", "u", "b"][handle.class as usize],
                handle.register,
                handle.space
            ),
            kind,
            register: handle.register,
            space: handle.space,
            format: Format(format!("Hex{}", types.bits(types.scalar(element)).unwrap_or(32))),
            channels: types.lanes(element).unwrap_or(1),
            has_counter: false,
            elements: vec![Bytes(bytes)],
        });
    }
}
