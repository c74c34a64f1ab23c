//! Interned constants.

use std::ops::Index;

use id_arena::Arena;
use smallvec::SmallVec;

use super::id::arena_id;
use super::interner::{Interner, ShortHash};
use crate::{Flags, FuncId, GlobalId, Module, Op, Type, TypeData};

arena_id! {
    /// An interned constant: two constants are equal when their ids are.
    Const
}

impl Const {
    /// `i1 false`
    pub const FALSE: Self = Self(0);
    /// `i1 true`
    pub const TRUE: Self = Self(1);
}

/// The members of an aggregate, or the operands of a constant expression.
pub type ConstList = SmallVec<[Const; 4]>;

/// A constant and its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstData {
    /// Its type.
    pub ty: Type,
    /// Its value.
    pub kind: ConstKind,
}

/// The value of a constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstKind {
    /// `undef`
    Undef,
    /// `poison`
    Poison,
    /// `zeroinitializer`, `null` or `none`. A zero integer or float is [`Bits`](Self::Bits) instead.
    Zero,
    /// An integer, zero-extended, or a float's own IEEE bits.
    Bits(u128),
    /// A vector, array or struct.
    Aggregate(ConstList),
    /// An array of `i8`: `c"…"`.
    Bytes(Box<[u8]>),
    /// The address of a global variable.
    Global(GlobalId),
    /// The address of a function.
    Function(FuncId),
    /// A `getelementptr` or cast of constants.
    Expr(Op, Flags, ConstList),
}

const SMALL: usize = 31;

/// The constants of a module. Index it with a [`Const`].
#[derive(Clone, Debug)]
pub struct Constants {
    entries: Arena<ConstData, Const>,
    table: Interner,
    /// For each scalar type, its small numbers and then its `undef`, which are most of all lookups. 0 is unknown.
    common: [[u16; SMALL + 1]; Type::PTR.0 as usize],
}

impl Default for Constants {
    fn default() -> Self {
        let (entries, table) = (Arena::with_capacity(112), Interner::with_capacity(112));
        let mut constants = Self { entries, table, common: Default::default() };
        for bit in [0, 1] {
            constants.intern(Type::I1, ConstKind::Bits(bit));
        }
        constants
    }
}

#[inline]
fn hash(table: &Interner, data: &ConstData) -> ShortHash {
    match data.kind {
        ConstKind::Bits(bits) => hash_number(table, data.ty, bits),
        ConstKind::Undef => table.hash(data.ty),
        _ => table.hash(data),
    }
}

#[inline]
fn hash_number(table: &Interner, ty: Type, bits: u128) -> ShortHash {
    table.hash((ty, bits as u64 >> 3 ^ (bits >> 64) as u64)).nearby(bits as u8 % 8)
}

impl Constants {
    /// The id of a constant. [`Module::int`] and its neighbours are the easier way to most.
    pub fn intern(&mut self, ty: Type, kind: ConstKind) -> Const {
        match kind {
            ConstKind::Bits(bits) => self.number(ty, bits),
            _ => self.look_up(ty, kind),
        }
    }

    #[inline]
    fn number(&mut self, ty: Type, bits: u128) -> Const {
        let slot = if bits < SMALL as u128 { bits as usize } else { usize::MAX };
        self.recall(ty, slot).unwrap_or_else(|| self.look_up_number(ty, bits, slot))
    }

    fn undef(&mut self, ty: Type) -> Const {
        self.recall(ty, SMALL).unwrap_or_else(|| {
            let undef = self.look_up(ty, ConstKind::Undef);
            self.remember(ty, SMALL, undef)
        })
    }

    #[inline]
    fn recall(&self, ty: Type, slot: usize) -> Option<Const> {
        self.common
            .get(ty.0 as usize)?
            .get(slot)
            .filter(|&&known| known != 0)
            .map(|&known| Const(known.into()))
    }

    fn remember(&mut self, ty: Type, slot: usize, constant: Const) -> Const {
        if let Some(known) = self.common.get_mut(ty.0 as usize).and_then(|row| row.get_mut(slot)) {
            *known = constant.0.try_into().unwrap_or(0);
        }
        constant
    }

    #[inline(never)]
    fn look_up_number(&mut self, ty: Type, bits: u128, slot: usize) -> Const {
        let code = hash_number(&self.table, ty, bits);
        let Self { entries, table, .. } = self;
        let is_same = |known| matches!(entries[known], ConstData { ty: t, kind: ConstKind::Bits(b) } if (t, b) == (ty, bits));
        let known = table.find_or_add(code, entries.next_id(), is_same);
        let constant = known.unwrap_or_else(|| entries.alloc(ConstData { ty, kind: ConstKind::Bits(bits) }));
        self.remember(ty, slot, constant)
    }

    #[inline(never)]
    fn look_up(&mut self, ty: Type, kind: ConstKind) -> Const {
        let (Self { entries, table, .. }, data) = (self, ConstData { ty, kind });
        let known = table.find_or_add(hash(table, &data), entries.next_id(), |known| entries[known] == data);
        known.unwrap_or_else(|| entries.alloc(data))
    }

    /// An id for the address of something that is mentioned before its definition. It is `undef` until then.
    pub fn reserve(&mut self, ty: Type) -> Const {
        self.entries.alloc(ConstData { ty, kind: ConstKind::Undef })
    }

    /// Gives a [reserved](Self::reserve) constant a value that has not been interned yet.
    pub fn define(&mut self, reserved: Const, kind: ConstKind) {
        self.entries[reserved].kind = kind;
        self.table.find_or_add(hash(&self.table, &self.entries[reserved]), reserved, |_| false);
    }

    /// Every constant, each after the constants that it is made of.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Const> + use<> {
        (0..self.entries.len() as u32).map(Const)
    }

    /// The bits of an integer or float.
    #[inline]
    pub fn bits(&self, constant: Const) -> Option<u128> {
        match self[constant].kind {
            ConstKind::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    /// The global whose address `constant` is.
    #[inline]
    pub fn as_global(&self, constant: Const) -> Option<GlobalId> {
        match self[constant].kind {
            ConstKind::Global(global) => Some(global),
            _ => None,
        }
    }

    /// Whether `constant` is `undef` or `poison`.
    #[inline]
    pub fn is_undefined(&self, constant: Const) -> bool {
        matches!(self[constant].kind, ConstKind::Undef | ConstKind::Poison)
    }

    /// The constants that `constant` is made of.
    pub fn operands(&self, constant: Const) -> &[Const] {
        match &self[constant].kind {
            ConstKind::Aggregate(operands) | ConstKind::Expr(_, _, operands) => operands,
            _ => &[],
        }
    }
}

impl Index<Const> for Constants {
    type Output = ConstData;

    #[inline]
    fn index(&self, constant: Const) -> &ConstData {
        &self.entries[constant]
    }
}

/// The low `width` bits set.
#[inline]
pub fn low_bits(width: u32) -> u128 {
    u128::MAX.checked_shr(128u32.saturating_sub(width)).unwrap_or(0)
}

/// The value of `bits` as a signed integer of `width` bits.
#[inline]
pub fn sign_extend(bits: u128, width: u32) -> i128 {
    let unused = 128 - width.clamp(1, 128);
    (bits << unused) as i128 >> unused
}

/// The value of a float of type `ty` with these `bits`.
pub fn float_value(ty: Type, bits: u128) -> f64 {
    match ty {
        Type::F16 => half::f16::from_bits(bits as u16).to_f64(),
        Type::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits as u64),
    }
}

impl Module {
    /// The scalar of type `ty` with the low bits of `value`.
    #[inline]
    pub fn int(&mut self, ty: Type, value: impl Into<i128>) -> Const {
        self.truncated(ty, value.into())
    }

    #[inline(never)]
    fn truncated(&mut self, ty: Type, value: i128) -> Const {
        let bits = match ty {
            Type::I32 => (value as u32).into(),
            _ => value as u128 & low_bits(self.types.bits(ty).unwrap_or(128)),
        };
        self.constants.number(ty, bits)
    }

    /// The `i32` with these bits.
    #[inline(never)]
    pub fn i32(&mut self, value: u32) -> Const {
        self.constants.number(Type::I32, value.into())
    }

    /// The float of type `ty` nearest to `value`.
    pub fn float(&mut self, ty: Type, value: f64) -> Const {
        let bits = match ty {
            Type::F16 => half::f16::from_f64(value).to_bits().into(),
            Type::F32 => (value as f32).to_bits().into(),
            _ => value.to_bits().into(),
        };
        self.constants.intern(ty, ConstKind::Bits(bits))
    }

    /// `undef` of type `ty`.
    pub fn undef(&mut self, ty: Type) -> Const {
        self.constants.undef(ty)
    }

    /// The zero of type `ty`.
    pub fn zero(&mut self, ty: Type) -> Const {
        let kind = if self.types.bits(ty).is_some() { ConstKind::Bits(0) } else { ConstKind::Zero };
        self.constants.intern(ty, kind)
    }

    /// The vector, array or struct of `members`.
    pub fn aggregate(&mut self, ty: Type, members: impl IntoIterator<Item = Const>) -> Const {
        let mut list = ConstList::new();
        members.into_iter().for_each(|member| list.push(member));
        self.constants.intern(ty, ConstKind::Aggregate(list))
    }

    /// A member of a constant vector, array or struct.
    pub fn member(&mut self, aggregate: Const, index: u32) -> Option<Const> {
        let ty = self.types.member(self.constants[aggregate].ty, index)?;
        match &self.constants[aggregate].kind {
            ConstKind::Undef | ConstKind::Poison => Some(self.undef(ty)),
            ConstKind::Zero => Some(self.zero(ty)),
            ConstKind::Aggregate(members) => members.get(index as usize).copied(),
            ConstKind::Bytes(bytes) => bytes.get(index as usize).copied().map(|byte| self.int(ty, byte)),
            _ => None,
        }
    }

    /// The address of `global`, a typed pointer if [`Module::typed_pointers`] is set.
    pub fn address_of(&mut self, global: GlobalId) -> Const {
        let (ty, space) = (self.globals[global].ty, self.globals[global].space);
        let pointer = self.types.pointer(self.typed_pointers.then_some(ty), space);
        self.constants.intern(pointer, ConstKind::Global(global))
    }

    /// The address of `function`, a typed pointer if [`Module::typed_pointers`] is set.
    pub fn address_of_function(&mut self, function: FuncId) -> Const {
        let signature = self.typed_pointers.then(|| {
            let function = &self.functions[function];
            let params = function.params.iter().map(|param| param.ty).collect();
            self.types.intern(TypeData::Function(function.result, params))
        });
        let pointer = self.types.pointer(signature, Default::default());
        self.constants.intern(pointer, ConstKind::Function(function))
    }
}
