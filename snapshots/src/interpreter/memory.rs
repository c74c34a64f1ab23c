//! Memory: objects made of bytes, pointers into them, and values laid out by their types.

use std::ops::{Index, IndexMut};

use anyhow::{Context, Result, ensure};
use dxil::ir::{AddressSpace, ConstKind, GlobalId, Module, Type, TypeData, limits};

use super::Machine;
use super::scalar::{Datum, GARBAGE, Scalar, regroup};
use crate::case::little_endian;

/// A byte of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Byte {
    /// Its bits.
    pub value: u8,
    /// Which of them are undefined.
    pub undefined: u8,
}

impl Byte {
    pub(super) const UNDEFINED: Self = Self { value: GARBAGE as u8, undefined: u8::MAX };

    pub(super) fn new(value: u8) -> Self {
        Self { value, undefined: 0 }
    }
}

impl From<Scalar> for Byte {
    fn from(scalar: Scalar) -> Self {
        Self { value: scalar.bits as u8, undefined: scalar.undefined as u8 }
    }
}

/// A variable or a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Object(u32);

/// What a pointer is into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Null,
    /// A global variable, by its position. Which copy that is depends on the thread.
    Global(u32),
    Local(Object),
    /// A buffer, which reads as zero and ignores writes out of bounds.
    Buffer(Object),
}

#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub root: Root,
    pub offset: u64,
}

impl Pointer {
    pub fn pack(self) -> Scalar {
        let (tag, index) = match self.root {
            Root::Null => (0u128, 0),
            Root::Global(index) => (1, index),
            Root::Local(Object(index)) => (2, index),
            Root::Buffer(Object(index)) => (3, index),
        };
        Scalar::new(tag << 96 | u128::from(index) << 64 | u128::from(self.offset))
    }

    /// An undefined pointer points at nothing.
    pub fn unpack(scalar: Scalar) -> Self {
        let index = (scalar.bits >> 64) as u32;
        let root = match scalar.bits >> 96 {
            _ if !scalar.is_defined() => Root::Null,
            1 => Root::Global(index),
            2 => Root::Local(Object(index)),
            3 => Root::Buffer(Object(index)),
            _ => Root::Null,
        };
        Self { root, offset: scalar.bits as u64 }
    }

    pub fn plus(self, bytes: u64) -> Self {
        Self { offset: self.offset.wrapping_add(bytes), ..self }
    }
}

#[derive(Default)]
pub struct Memory {
    objects: Vec<Vec<Byte>>,
    free: Vec<Object>,
    /// Pointers and handles take four bytes in memory, which hold a position in this list plus one.
    references: Vec<Scalar>,
}

impl Memory {
    pub fn add(&mut self, bytes: Vec<Byte>) -> Object {
        let object = self.free.pop().unwrap_or_else(|| {
            self.objects.push(Vec::new());
            Object(self.objects.len() as u32 - 1)
        });
        self.objects[object.0 as usize] = bytes;
        object
    }

    pub fn allocate(&mut self, size: u64) -> Result<Object> {
        ensure!(size <= limits::VARIABLE_BYTES, "a variable of {size} bytes is too large");
        Ok(self.add(vec![Byte::UNDEFINED; size as usize]))
    }

    pub fn release(&mut self, object: Object) {
        self.objects[object.0 as usize].clear();
        self.free.push(object);
    }
}

impl Index<Object> for Memory {
    type Output = [Byte];

    fn index(&self, object: Object) -> &[Byte] {
        &self.objects[object.0 as usize]
    }
}

impl IndexMut<Object> for Memory {
    fn index_mut(&mut self, object: Object) -> &mut [Byte] {
        &mut self.objects[object.0 as usize]
    }
}

/// Visits the offset and the type of each scalar, pointer and handle in `ty`.
pub fn visit_leaves(module: &Module, ty: Type, offset: u64, visit: &mut impl FnMut(u64, Type)) {
    match module.types.member_count(ty) {
        _ if module.types.scalar_count(ty) == 0 => {}
        None => visit(offset, ty),
        Some(count) => {
            for (index, member) in
                (0..count).filter_map(|index| Some((index, module.types.member(ty, index)?)))
            {
                visit_leaves(module, member, offset + module.types.offset(ty, index), visit);
            }
        }
    }
}

impl Machine<'_> {
    pub(super) fn load(&mut self, pointer: Pointer, ty: Type) -> Result<Datum> {
        if let Some((width, lanes)) = self.packed_lanes(ty) {
            let bytes = self.read_bytes(pointer, (width * lanes).div_ceil(8).into())?.into_iter();
            let bytes =
                bytes.map(|byte| Scalar { bits: byte.value.into(), undefined: byte.undefined.into() });
            return Ok(regroup(&bytes.collect::<Datum>(), 8, width)[..lanes as usize].into());
        }
        let (pointer, mut datum) = (self.locate(pointer)?, Datum::new());
        visit_leaves(self.module, ty, 0, &mut |offset, leaf| {
            let width = self.module.types.bits(leaf);
            let bytes = (0..width.map_or(4, |width| width.div_ceil(8)))
                .map(|index| self.read(pointer.plus(offset + u64::from(index))));
            let stored = Scalar {
                bits: little_endian(bytes.clone().map(|byte| byte.value)),
                undefined: little_endian(bytes.map(|byte| byte.undefined)),
            };
            datum.push(match (width, (stored.bits as usize).checked_sub(1)) {
                (Some(width), _) => stored.truncate(width),
                (None, None) => stored,
                (None, Some(index)) => *self.memory.references.get(index).unwrap_or(&Scalar::UNDEFINED),
            });
        });
        Ok(datum)
    }

    pub(super) fn store(&mut self, pointer: Pointer, ty: Type, datum: &[Scalar]) -> Result<()> {
        if let Some((width, _)) = self.packed_lanes(ty) {
            return self.write_bytes(pointer, regroup(datum, width, 8).into_iter().map(Byte::from));
        }
        let (pointer, mut scalars) = (self.locate(pointer)?, datum.iter().copied());
        visit_leaves(self.module, ty, 0, &mut |offset, leaf| {
            let mut scalar = scalars.next().unwrap_or(Scalar::UNDEFINED);
            let width = self.module.types.bits(leaf).unwrap_or_else(|| {
                self.memory.references.push(scalar);
                scalar = Scalar::new(self.memory.references.len() as u32);
                32
            });
            for index in 0..width.div_ceil(8) {
                let byte = scalar.map(|bits| bits >> (8 * index)).into();
                self.write(pointer.plus(offset + u64::from(index)), byte);
            }
        });
        Ok(())
    }

    /// The width and the number of a vector's lanes, if they are not whole bytes. Memory has no gaps between them.
    fn packed_lanes(&self, ty: Type) -> Option<(u32, u32)> {
        Some((self.width(ty), self.module.types.lanes(ty)?)).filter(|(width, _)| width % 8 != 0)
    }

    /// Replaces the scalar at `pointer`, and gives the old one.
    pub(super) fn update(
        &mut self,
        pointer: Pointer,
        ty: Type,
        change: impl FnOnce(Scalar) -> Scalar,
    ) -> Result<Scalar> {
        let old = self.load(pointer, ty)?[0];
        self.store(pointer, ty, &[change(old)])?;
        Ok(old)
    }

    pub(super) fn read_bytes(&mut self, pointer: Pointer, len: u64) -> Result<Vec<Byte>> {
        let pointer = self.locate(pointer)?;
        Ok((0..len).map(|index| self.read(pointer.plus(index))).collect())
    }

    pub(super) fn write_bytes(
        &mut self,
        pointer: Pointer,
        bytes: impl IntoIterator<Item = Byte>,
    ) -> Result<()> {
        let pointer = self.locate(pointer)?;
        (0..).zip(bytes).for_each(|(index, byte)| self.write(pointer.plus(index), byte));
        Ok(())
    }

    fn read(&self, pointer: Pointer) -> Byte {
        let at = |object| self.memory[object].get(pointer.offset as usize).copied();
        match pointer.root {
            Root::Buffer(object) => at(object).unwrap_or(Byte::new(0)),
            Root::Local(object) => at(object).unwrap_or(Byte::UNDEFINED),
            Root::Null | Root::Global(_) => Byte::UNDEFINED,
        }
    }

    fn write(&mut self, pointer: Pointer, byte: Byte) {
        let (Root::Buffer(object) | Root::Local(object)) = pointer.root else {
            return self.misbehave("writes through an undefined pointer or an unbound handle");
        };
        match self.memory[object].get_mut(pointer.offset as usize) {
            Some(place) => *place = byte,
            None if pointer.root == Root::Buffer(object) => {}
            None => self.misbehave("writes outside a variable"),
        }
    }

    /// The same place, in the running thread's copy of a global variable.
    fn locate(&mut self, pointer: Pointer) -> Result<Pointer> {
        let Root::Global(index) = pointer.root else { return Ok(pointer) };
        let (id, global) = self.module.globals.iter().nth(index as usize).context("a pointer is forged")?;
        if global.space == AddressSpace::CBUFFER {
            return Ok(self.cbuffer_member(id)?.plus(pointer.offset));
        }
        let is_shared = global.space == AddressSpace::GROUPSHARED || global.is_constant;
        let key = (id, (!is_shared).then_some(self.ids.flat));
        let object = match self.instances.get(&key) {
            Some(&object) => object,
            None => self.instantiate(key)?,
        };
        Ok(Pointer { root: Root::Local(object), ..pointer })
    }

    fn instantiate(&mut self, key: (GlobalId, Option<u32>)) -> Result<Object> {
        let global = &self.module.globals[key.0];
        let object = self.memory.allocate(self.module.types.size(global.ty))?;
        self.instances.insert(key, object);
        match global.init.filter(|_| global.space != AddressSpace::GROUPSHARED) {
            Some(init) if self.module.constants[init].kind == ConstKind::Zero => {
                self.memory[object].fill(Byte::new(0));
            }
            Some(init) => {
                let datum = self.constant(init)?;
                self.store(Pointer { root: Root::Local(object), offset: 0 }, global.ty, &datum)?;
            }
            None => {}
        }
        Ok(object)
    }

    /// The width of the scalars in `ty`. Pointers and handles use every bit.
    pub(super) fn width(&self, ty: Type) -> u32 {
        match self.module.types[self.module.types.scalar(ty)] {
            TypeData::Int(width) | TypeData::Float(width) => width,
            _ => 128,
        }
    }
}
