//! Global variables and functions.

use smallvec::SmallVec;

use super::id::arena_id;
use crate::{AddressSpace, Align, Body, Const, SourcePos, Symbol, Type};

arena_id! {
    /// A global variable.
    GlobalId
}

arena_id! {
    /// A function.
    FuncId
}

keywords! {
    /// Who else can see a global or a function.
    #[derive(Default)]
    pub enum Linkage {
        #[default]
        External = "external",
        Internal = "internal",
        Private = "private",
        Appending = "appending",
        LinkOnceOdr = "linkonce_odr",
        LinkOnce = "linkonce",
        WeakOdr = "weak_odr",
        Weak = "weak",
        Common = "common",
        AvailableExternally = "available_externally",
    }
}

/// A global variable.
#[derive(Clone, Debug)]
pub struct Global {
    /// Its name, without the `@`.
    pub name: Symbol,
    /// The type of its contents.
    pub ty: Type,
    /// The memory that it is in.
    pub space: AddressSpace,
    /// Its first value. A declaration has none.
    pub init: Option<Const>,
    /// Who else can see it.
    pub linkage: Linkage,
    /// Whether it is `constant`.
    pub is_constant: bool,
    /// Whether it is `unnamed_addr`.
    pub unnamed_addr: bool,
    /// Its alignment.
    pub align: Align,
    /// Whether a pass has deleted it. Ids stay valid, so deleting is marking.
    pub removed: bool,
    /// Where it was defined.
    pub pos: SourcePos,
}

impl Global {
    /// An internal, writable global in a thread's own memory, with no first value.
    pub fn new(name: Symbol, ty: Type) -> Self {
        Self {
            name,
            ty,
            space: AddressSpace::PRIVATE,
            init: None,
            linkage: Linkage::Internal,
            is_constant: false,
            unnamed_addr: false,
            align: Align::NONE,
            removed: false,
            pos: SourcePos::NONE,
        }
    }
}

bitflags::bitflags! {
    /// The keyword attributes that are kept, of functions and of parameters. Each is spelt as its name in
    /// lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Attributes: u32 {
        /// A function that is always inlined.
        const ALWAYSINLINE = 1 << 0;
        /// A function that touches only the memory of its arguments.
        const ARGMEMONLY = 1 << 1;
        /// A function whose calls are never copied.
        const NODUPLICATE = 1 << 2;
        /// A function that asks not to be inlined.
        const NOINLINE = 1 << 3;
        /// A function that does not return.
        const NORETURN = 1 << 4;
        /// A function that does not throw.
        const NOUNWIND = 1 << 5;
        /// No memory is touched.
        const READNONE = 1 << 6;
        /// Memory is only read.
        const READONLY = 1 << 7;
        /// A pointer that aliases no other.
        const NOALIAS = 1 << 8;
        /// A pointer that is not kept.
        const NOCAPTURE = 1 << 9;
        /// A pointer to the function's result.
        const SRET = 1 << 10;
        /// A pointer to a value of which the callee gets its own copy.
        const BYVAL = 1 << 11;
        /// An integer that is zero-extended.
        const ZEROEXT = 1 << 12;
        /// An integer that is sign-extended.
        const SIGNEXT = 1 << 13;
        /// A function with `hidden` visibility, which a library does not export.
        const HIDDEN = 1 << 14;
    }
}

/// A function's parameter.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    /// Its type.
    pub ty: Type,
    /// Its keyword attributes.
    pub attributes: Attributes,
    /// The `T` of `byval(T)` or `sret(T)`.
    pub pointee: Option<Type>,
}

impl From<Type> for Param {
    fn from(ty: Type) -> Self {
        Self { ty, attributes: Attributes::empty(), pointee: None }
    }
}

/// A function of the user's. Intrinsics and DXIL operations are [`Op`](crate::Op)s, not functions.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name, without the `@`.
    pub name: Symbol,
    /// The type that it returns.
    pub result: Type,
    /// Its parameters.
    pub params: SmallVec<[Param; 3]>,
    /// Who else can see it.
    pub linkage: Linkage,
    /// Its keyword attributes.
    pub attributes: Attributes,
    /// Its `"key"="value"` attributes.
    pub properties: SmallVec<[(Symbol, Symbol); 2]>,
    /// Its code. A declaration has none.
    pub body: Option<Box<Body>>,
    /// Whether a pass has deleted it. Ids stay valid, so deleting is marking.
    pub removed: bool,
    /// Where it was defined.
    pub pos: SourcePos,
}

impl Function {
    /// An external declaration.
    pub fn new(name: Symbol, result: Type, params: impl IntoIterator<Item = Param>) -> Self {
        Self {
            name,
            result,
            params: params.into_iter().collect(),
            linkage: Linkage::External,
            attributes: Attributes::empty(),
            properties: SmallVec::new(),
            body: None,
            removed: false,
            pos: SourcePos::NONE,
        }
    }
}
