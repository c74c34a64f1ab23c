//! Interned types.

use std::ops::Index;

use id_arena::Arena;
use smallvec::SmallVec;

use super::id::arena_id;
use super::interner::{Interner, ShortHash};
use super::sizes::{DataLayout, TypeLayout};
use crate::Symbol;

arena_id! {
    /// An interned type: two types are equal when their ids are.
    Type
}

/// The fields of a struct, or the parameters of a function.
pub type TypeList = SmallVec<[Type; 6]>;

/// What a type is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    /// No value.
    Void,
    /// A block, as an operand.
    Label,
    /// A convergence token.
    Token,
    /// Metadata, as a parameter of a debug intrinsic.
    Metadata,
    /// An integer of this many bits.
    Int(u32),
    /// An IEEE float of 16, 32 or 64 bits.
    Float(u32),
    /// A pointer.
    Pointer {
        /// What it points at in LLVM 3.7's typed pointers. `None` is today's opaque `ptr`.
        pointee: Option<Type>,
        /// Its address space.
        space: AddressSpace,
    },
    /// A vector of scalars, and its length.
    Vector(Type, u32),
    /// An array, and its length.
    Array(Type, u32),
    /// A struct.
    Struct(StructType),
    /// A `target("dx.…")` type, with its type and integer parameters.
    Target(TargetType, SmallVec<[Type; 2]>, SmallVec<[u32; 4]>),
    /// A function's result and parameters.
    Function(Type, TypeList),
}

/// A named or literal struct.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct StructType {
    /// The name that identifies it. A literal struct has none, and its fields identify it.
    pub name: Symbol,
    /// The types of its fields.
    pub fields: TypeList,
    /// Whether fields follow each other without alignment.
    pub packed: bool,
    /// Whether it is a named struct with no definition (yet).
    pub opaque: bool,
}

keywords! {
    /// The family of a `target("dx.…")` type.
    pub enum TargetType {
        TypedBuffer = "dx.TypedBuffer",
        RawBuffer = "dx.RawBuffer",
        Texture = "dx.Texture",
        MsTexture = "dx.MSTexture",
        FeedbackTexture = "dx.FeedbackTexture",
        CBuffer = "dx.CBuffer",
        Sampler = "dx.Sampler",
        AccelerationStructure = "dx.RTAccelerationStructure",
        Layout = "dx.Layout",
        Padding = "dx.Padding",
    }
}

/// Which memory a pointer is into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AddressSpace(pub u32);

impl AddressSpace {
    /// A thread's own memory.
    pub const PRIVATE: Self = Self(0);
    /// Constant buffers.
    pub const CBUFFER: Self = Self(2);
    /// Memory shared by a thread group.
    pub const GROUPSHARED: Self = Self(3);
}

macro_rules! builtin_types {
    ($($name:ident = $index:literal, $spelling:literal, $variant:ident $fields:tt;)*) => {
        impl Type {
            $(#[doc = concat!("`", $spelling, "`")] pub const $name: Self = Self($index);)*
        }

        const BUILTIN: [TypeData; [$($index),*].len()] = [$(TypeData::$variant $fields),*];

        fn builtin(data: &TypeData) -> Option<Type> {
            match data {
                $(TypeData::$variant $fields => Some(Type::$name),)*
                _ => None,
            }
        }

    };
}

builtin_types! {
    VOID = 0, "void", Void {};
    I1 = 1, "i1", Int(1);
    I8 = 2, "i8", Int(8);
    I16 = 3, "i16", Int(16);
    I32 = 4, "i32", Int(32);
    I64 = 5, "i64", Int(64);
    F16 = 6, "half", Float(16);
    F32 = 7, "float", Float(32);
    F64 = 8, "double", Float(64);
    PTR = 9, "ptr", Pointer { pointee: None, space: AddressSpace::PRIVATE };
    TOKEN = 10, "token", Token {};
    LABEL = 11, "label", Label {};
    METADATA = 12, "metadata", Metadata {};
}

impl Type {
    /// Whether it is one of the constants above, none of which has members.
    #[inline]
    pub fn is_builtin(self) -> bool {
        self <= Self::METADATA
    }

    /// Whether this is `half`, `float` or `double`.
    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }
}

#[derive(Clone, Debug)]
pub(super) struct TypeEntry {
    pub(super) data: TypeData,
    pub(super) layout: TypeLayout,
}

/// The types of a module. Index it with a [`Type`].
#[derive(Clone, Debug)]
pub struct Types {
    pub(super) entries: Arena<TypeEntry, Type>,
    pub(super) data_layout: DataLayout,
    /// How many types at the start are known to be measured and within the limit.
    pub(super) measured: u32,
    /// The `%dx.types.Handle` and, by overload, the `ResRet` that nearly every DXIL operation names.
    pub(crate) dx_structs: [Option<Type>; Type::PTR.0 as usize],
    table: Interner,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Self {
            entries: Arena::with_capacity(64),
            data_layout: DataLayout::default(),
            measured: 0,
            dx_structs: Default::default(),
            table: Interner::with_capacity(56),
        };
        for data in BUILTIN {
            let layout = types.measure_leaf(&data);
            types.entries.alloc(TypeEntry { data, layout });
        }
        types
    }
}

fn identity_hash(table: &Interner, data: &TypeData) -> ShortHash {
    match data {
        TypeData::Struct(StructType { name, .. }) if *name != Symbol::EMPTY => table.hash(name),
        TypeData::Vector(element, len) | TypeData::Array(element, len) => table.hash((element, len)),
        TypeData::Pointer { pointee, space } => table.hash((space, pointee.unwrap_or(Type::VOID))),
        _ => table.hash(data),
    }
}

fn same_identity(a: &TypeData, b: &TypeData) -> bool {
    match (a, b) {
        (TypeData::Struct(a), TypeData::Struct(b)) if a.name != Symbol::EMPTY => a.name == b.name,
        _ => a == b,
    }
}

impl Types {
    /// The id of `data`. A named struct that already exists keeps the definition that it has.
    pub fn intern(&mut self, data: TypeData) -> Type {
        if let Some(ty) = builtin(&data) {
            return ty;
        }
        let hash = identity_hash(&self.table, &data);
        let Self { entries, table, .. } = self;
        if let Some(ty) =
            table.find_or_add(hash, entries.next_id(), |ty| same_identity(&entries[ty].data, &data))
        {
            return ty;
        }
        let layout = self.measure(&data);
        self.entries.alloc(TypeEntry { data, layout })
    }

    /// The struct called `name`, which is opaque until [`define_struct`](Self::define_struct) is called.
    pub fn named_struct(&mut self, name: Symbol) -> Type {
        self.intern(TypeData::Struct(StructType { name, opaque: true, ..StructType::default() }))
    }

    /// Gives a named struct its fields. Types that already contain it have no size until
    /// [`lay_out`](Self::lay_out).
    pub fn define_struct(&mut self, name: Symbol, fields: TypeList, packed: bool) -> Type {
        let ty = self.named_struct(name);
        let data = TypeData::Struct(StructType { name, fields, packed, opaque: false });
        self.measured = self.measured.min(ty.0);
        self.entries[ty] = TypeEntry { layout: self.measure(&data), data };
        ty
    }

    /// The literal struct `{ fields }`.
    pub fn tuple(&mut self, fields: &[Type]) -> Type {
        self.intern(TypeData::Struct(StructType { fields: fields.into(), ..StructType::default() }))
    }

    /// The integer of `bits` bits.
    pub fn int(&mut self, bits: u32) -> Type {
        self.intern(TypeData::Int(bits))
    }

    /// `<len x element>`
    pub fn vector(&mut self, element: Type, len: u32) -> Type {
        self.intern(TypeData::Vector(element, len))
    }

    /// `[len x element]`
    pub fn array(&mut self, element: Type, len: u32) -> Type {
        self.intern(TypeData::Array(element, len))
    }

    /// A pointer, opaque when there is no `pointee`.
    pub fn pointer(&mut self, pointee: Option<Type>, space: AddressSpace) -> Type {
        self.intern(TypeData::Pointer { pointee, space })
    }

    /// `scalar`, or a vector of it when `shape` is a vector.
    pub fn shaped_like(&mut self, shape: Type, scalar: Type) -> Type {
        self.lanes(shape).map_or(scalar, |len| self.vector(scalar, len))
    }

    /// Every type, in the order of creation.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Type> + use<> {
        (0..self.entries.len() as u32).map(Type)
    }

    /// The width of an integer or float.
    #[inline]
    pub fn bits(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeData::Int(bits) | TypeData::Float(bits) => Some(bits),
            _ => None,
        }
    }

    /// The width of an integer.
    #[inline]
    pub fn int_bits(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeData::Int(bits) => Some(bits),
            _ => None,
        }
    }

    /// The length of a vector.
    #[inline]
    pub fn lanes(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeData::Vector(_, len) => Some(len),
            _ => None,
        }
    }

    /// The element of a vector, or `ty` itself.
    #[inline]
    pub fn scalar(&self, ty: Type) -> Type {
        match self[ty] {
            TypeData::Vector(element, _) => element,
            _ => ty,
        }
    }

    /// The address space of a pointer.
    #[inline]
    pub fn address_space(&self, ty: Type) -> Option<AddressSpace> {
        match self[ty] {
            TypeData::Pointer { space, .. } => Some(space),
            _ => None,
        }
    }

    /// What a typed pointer points at.
    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match self[ty] {
            TypeData::Pointer { pointee, .. } => pointee,
            _ => None,
        }
    }

    /// Whether `ty` is a pointer.
    #[inline]
    pub fn is_pointer(&self, ty: Type) -> bool {
        self.address_space(ty).is_some()
    }

    /// Whether `ty` is a front end's resource handle, such as `target("dx.RawBuffer", …)`.
    #[inline]
    pub fn is_resource(&self, ty: Type) -> bool {
        matches!(self[ty], TypeData::Target(family, ..) if !matches!(family, TargetType::Layout | TargetType::Padding))
    }

    /// The number of members of a vector, array or struct.
    #[inline]
    pub fn member_count(&self, ty: Type) -> Option<u32> {
        match &self[ty] {
            TypeData::Vector(_, len) | TypeData::Array(_, len) => Some(*len),
            TypeData::Struct(definition) => Some(definition.fields.len() as u32),
            _ => None,
        }
    }

    /// The type of a member. Only a struct's `index` is checked, since addresses may step past an array.
    #[inline]
    pub fn member(&self, ty: Type, index: u32) -> Option<Type> {
        match &self[ty] {
            TypeData::Vector(element, _) | TypeData::Array(element, _) => Some(*element),
            TypeData::Struct(definition) => definition.fields.get(index as usize).copied(),
            TypeData::Target(TargetType::Layout, inner, _) => self.laid_out_member(*inner.first()?, index),
            _ => None,
        }
    }

    /// Apart from [`member`](Self::member), which recursion would keep from being inlined.
    #[cold]
    #[inline(never)]
    fn laid_out_member(&self, inner: Type, index: u32) -> Option<Type> {
        self.member(inner, index)
    }
}

impl Index<Type> for Types {
    type Output = TypeData;

    #[inline]
    fn index(&self, ty: Type) -> &TypeData {
        &self.entries[ty].data
    }
}
