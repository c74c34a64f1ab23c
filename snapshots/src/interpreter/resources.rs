//! Reading and writing buffers through their handles.

use anyhow::{Context, Result};
use dxil::ir::{DxOp, Intrinsic, RmwOp, Type};
use smallvec::smallvec;

use super::handles::Handle;
use super::instructions::{Step, exchange};
use super::memory::{Byte, Object, Pointer, Root};
use super::scalar::{Datum, Scalar};
use super::{Machine, integers};
use crate::case::{Kind, Resource};

/// One buffer of a resource.
pub struct Buffer {
    /// The position of its resource in the case.
    pub resource: usize,
    pub object: Object,
    pub counter: u32,
    class_space_register: (u32, u32, u32),
    /// The bytes in a texel, if it is a typed buffer.
    texel: Option<u64>,
}

/// The operations of `AtomicBinOp`, by number.
const ATOMICS: [RmwOp; 9] = {
    use RmwOp::*;
    [Add, And, Or, Xor, Min, Max, UMin, UMax, Xchg]
};

impl Machine<'_> {
    pub(super) fn bind(&mut self, resource: Resource) {
        let is_typed = matches!(resource.kind, Kind::Buffer | Kind::RWBuffer);
        for (register, bytes) in (resource.register..).zip(&resource.elements) {
            self.buffers.push(Buffer {
                resource: self.case.resources.len(),
                object: self.memory.add(bytes.0.iter().copied().map(Byte::new).collect()),
                counter: 0,
                class_space_register: (resource.kind.class(), resource.space, register),
                texel: is_typed.then(|| resource.format.size() as u64 * u64::from(resource.channels)),
            });
        }
        self.case.resources.push(resource);
    }

    pub(super) fn find_buffer(&self, handle: Scalar) -> Option<usize> {
        let Handle { class, space, register, .. } = Handle::unpack(handle);
        let found =
            self.buffers.iter().position(|buffer| buffer.class_space_register == (class, space, register));
        found.filter(|_| handle.is_defined())
    }

    fn texel(&self, handle: Scalar) -> Option<u64> {
        self.buffers[self.find_buffer(handle)?].texel
    }

    /// Code that is dead may read a buffer that is not bound, and gets undefined values.
    pub(super) fn start_of(&self, handle: Scalar) -> Pointer {
        let root =
            self.find_buffer(handle).map_or(Root::Null, |buffer| Root::Buffer(self.buffers[buffer].object));
        Pointer { root, offset: 0 }
    }

    /// The bytes that an index counts in.
    fn unit(&self, handle: Scalar) -> u64 {
        self.texel(handle).unwrap_or(Handle::unpack(handle).stride.max(1).into())
    }

    /// The place that a handle and an index name. Only a structured buffer uses the `offset`.
    fn place(&self, handle: Scalar, index: Scalar, offset: Scalar) -> Pointer {
        let offset = if Handle::unpack(handle).stride == 0 { Scalar::default() } else { offset };
        let pointer = self.start_of(handle).plus(index.bits as u64 * self.unit(handle) + offset.bits as u64);
        Pointer::unpack(pointer.pack().undefined_if(!index.is_defined() || !offset.is_defined()))
    }

    fn length(&self, handle: Scalar) -> Scalar {
        let bytes =
            self.find_buffer(handle).map(|buffer| self.memory[self.buffers[buffer].object].len() as u64);
        bytes.map_or(Scalar::UNDEFINED, |bytes| Scalar::new(bytes / self.unit(handle)))
    }

    fn row(&mut self, step: Step<'_>) -> Result<Datum> {
        let row = self.start_of(step.scalar(0)).plus(u64::from(step.word(1)) * 16);
        self.load(Pointer::unpack(row.pack().undefined_if(!step.scalar(1).is_defined())), step.result)
    }

    /// The bit for each of four components of type `ty` that the buffer's elements have room for.
    fn channel_mask(&self, handle: Scalar, ty: Type) -> u32 {
        self.texel(handle).map_or(0xf, |texel| (1 << (texel / self.module.types.size(ty)).min(4)) - 1)
    }

    /// A front end's access to a resource, if `intrinsic` is one.
    pub(super) fn resource_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        step: Step<'_>,
    ) -> Result<Option<Datum>> {
        use Intrinsic::*;
        let element = |this: &Self| this.place(step.scalar(0), step.scalar(1), Scalar::default());
        let field = |this: &Self| this.place(step.scalar(0), step.scalar(1), step.scalar(2));
        Ok(Some(match intrinsic {
            HandleFromBinding | HandleFromImplicitBinding => self.front_end_handle(intrinsic, step)?.alone(),
            CastHandle => step.args[0].clone(),
            GetBasePointer => self.start_of(step.scalar(0)).pack().alone(),
            GetPointer => element(self).pack().alone(),
            LoadTypedValue => self.load(element(self), step.result)?,
            LoadTyped | LoadRaw => {
                let ty = self.module.types.member(step.result, 0).context("a load gives no status")?;
                let mut datum =
                    self.load(if intrinsic == LoadRaw { field(self) } else { element(self) }, ty)?;
                datum.push(Scalar::new(true));
                datum
            }
            StoreTyped | StoreTypedValue => {
                self.store(element(self), step.types[2], &step.args[2]).map(|()| Datum::new())?
            }
            StoreRaw => self.store(field(self), step.types[3], &step.args[3]).map(|()| Datum::new())?,
            LoadRow2 | LoadRow4 | LoadRow8 => self.row(step)?,
            DimensionsX => self.length(step.scalar(0)).alone(),
            AtomicCompareExchange => self
                .update(field(self), step.result, |old| exchange(old, step.scalar(3), step.scalar(4)))?
                .alone(),
            _ => return Ok(None),
        }))
    }

    /// DXIL's access to a resource, if `op` is one.
    pub(super) fn resource_operation(&mut self, op: DxOp, step: Step<'_>) -> Result<Option<Datum>> {
        use DxOp::*;
        let place = |this: &Self, at: usize| this.place(step.scalar(0), step.scalar(at), step.scalar(at + 1));
        let components = |mask: u32, size: u64| {
            (0..4).filter(move |index| mask >> index & 1 == 1).map(move |index| (index, index as u64 * size))
        };
        Ok(Some(match op {
            CreateHandle | CreateHandleFromBinding | AnnotateHandle => self.dxil_handle(op, step)?.alone(),
            CBufferLoadLegacy => self.row(step)?,
            CBufferLoad => self.load(place(self, 1), step.result)?,
            BufferLoad | RawBufferLoad => {
                let ty = self.module.types.member(step.result, 0).context("a load gives no status")?;
                let mask =
                    if op == RawBufferLoad { step.word(3) } else { self.channel_mask(step.scalar(0), ty) };
                let mut datum: Datum = smallvec![Scalar::UNDEFINED; 4];
                for (index, offset) in components(mask, self.module.types.size(ty)) {
                    datum[index] = self.load(place(self, 1).plus(offset), ty)?[0];
                }
                datum.push(Scalar::new(true));
                datum
            }
            BufferStore | RawBufferStore => {
                let ty = step.types[3];
                let mask = step.word(7) & self.channel_mask(step.scalar(0), ty);
                for (index, offset) in components(mask, self.module.types.size(ty)) {
                    self.store(place(self, 1).plus(offset), ty, &step.args[3 + index])?;
                }
                Datum::new()
            }
            BufferUpdateCounter => {
                let buffer = self.find_buffer(step.scalar(0)).context("a counter is not bound")?;
                let (counter, change) = (&mut self.buffers[buffer].counter, step.word(1) as i8);
                let old = std::mem::replace(counter, counter.wrapping_add_signed(change.into()));
                Scalar::new(if change < 0 { *counter } else { old }).alone()
            }
            GetDimensions => {
                [self.length(step.scalar(0))].into_iter().chain([Scalar::UNDEFINED; 3]).collect()
            }
            AtomicBinOp => {
                let op = *ATOMICS.get(step.word(1) as usize).context("an atomic operation is unknown")?;
                let width = self.width(step.result);
                self.update(place(self, 2), step.result, |old| {
                    integers::combine(op, old, step.scalar(5), width)
                })?
                .alone()
            }
            AtomicCompareExchange => {
                let change = |old| exchange(old, step.scalar(4), step.scalar(5));
                self.update(place(self, 1), step.result, change)?.alone()
            }
            _ => return Ok(None),
        }))
    }
}
