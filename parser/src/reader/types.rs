//! Types.

use cranelift_entity::SecondaryMap;
use dxil_ir::{AddressSpace, Result, StructType, Symbol, TargetType, Type, TypeData, TypeList, bail, limits};
use smallvec::SmallVec;

use super::scope::Scope;
use super::{Reader, pos};
use crate::lexer::{Name, Span};

/// The fields of a struct, which are the top of the type stack.
#[derive(Clone, Copy)]
pub(crate) struct Fields {
    pub len: u32,
    pub packed: bool,
}

struct OpenTarget {
    family: TargetType,
    types: SmallVec<[Type; 2]>,
    numbers: SmallVec<[u32; 4]>,
}

pub(super) struct State<'a> {
    stack: SmallVec<[Type; 16]>,
    /// The `target(…)` types that are still open, the innermost last.
    targets: SmallVec<[OpenTarget; 2]>,
    /// Each named struct, and whether its definition has been read.
    structs: Scope<'a, Option<(Type, bool)>>,
    /// The structs that were used before their definition, and where.
    forward: Vec<(u32, Name)>,
    /// How deep each type is written, which counts pointers and stops at names.
    nesting: SecondaryMap<Type, u8>,
}

impl<'a> State<'a> {
    pub fn new(text: &'a str) -> Self {
        const TYPICAL: usize = 64;
        let (stack, targets, forward) = Default::default();
        let mut nesting = SecondaryMap::new();
        nesting.resize(TYPICAL);
        Self { stack, targets, structs: Scope::new(text), forward, nesting }
    }
}

impl Reader<'_> {
    /// Adds `ty` to a list of `len` types, and gives the new length.
    pub fn push_type(&mut self, len: u32, ty: Type) -> u32 {
        self.types.stack.push(ty);
        len + 1
    }

    fn pop_types(&mut self, len: u32) -> TypeList {
        let stack = &mut self.types.stack;
        let start = stack.len() - len as usize;
        let types = TypeList::from_slice(&stack[start..]);
        stack.truncate(start);
        types
    }

    pub fn int_type(&mut self, at: u32, bits: u32) -> Result<Type> {
        if !(1..=limits::INTEGER_BITS).contains(&bits) {
            bail!(pos(at), "an integer type must have 1 to {} bits", limits::INTEGER_BITS);
        }
        Ok(self.module.types.int(bits))
    }

    pub fn vector_type(&mut self, at: u32, len: i64, element: Type) -> Result<Type> {
        if !(1..=limits::VECTOR_LANES.into()).contains(&len) {
            bail!(pos(at), "a vector must have 1 to {} lanes, not {len}", limits::VECTOR_LANES);
        }
        if self.module.types.bits(element).is_none() && !self.module.types.is_pointer(element) {
            bail!(pos(at), "a vector cannot hold `{}`", self.module.display_type(element));
        }
        let ty = self.nest(at, &[element], TypeData::Vector(element, len as u32))?;
        self.shared.vector(element, len as u32).inspect(|known| known.set(Some(ty)));
        Ok(ty)
    }

    pub fn array_type(&mut self, at: u32, len: i64, element: Type) -> Result<Type> {
        let Ok(len) = u32::try_from(len) else {
            bail!(pos(at), "an array must have 0 to {} elements, not {len}", u32::MAX);
        };
        self.require_storable(at, &[element])?;
        self.nest(at, &[element], TypeData::Array(element, len))
    }

    pub fn literal_struct(&mut self, at: u32, Fields { len, packed }: Fields) -> Result<Type> {
        let fields = self.pop_types(len);
        self.require_storable(at, &fields)?;
        let data = TypeData::Struct(StructType { fields: fields.clone(), packed, ..StructType::default() });
        self.nest(at, &fields, data)
    }

    pub fn opaque_pointer(&mut self, space: AddressSpace) -> Type {
        let ty = self.module.types.pointer(None, space);
        self.shared.pointer(space).inspect(|known| known.set(Some(ty)));
        ty
    }

    /// `T*`, which without typed pointers is the old spelling of `ptr`.
    pub fn typed_pointer(&mut self, at: u32, pointee: Type, space: AddressSpace) -> Result<Type> {
        if !self.module.typed_pointers {
            return Ok(self.module.types.pointer(None, space));
        }
        self.nest(at, &[pointee], TypeData::Pointer { pointee: Some(pointee), space })
    }

    pub fn function_type(&mut self, at: u32, result: Type, len: u32) -> Result<Type> {
        let params = self.pop_types(len);
        self.nest(at, &[&[result], &params[..]].concat(), TypeData::Function(result, params))
    }

    pub fn begin_target_type(&mut self, name: Span) -> Result<()> {
        let Some(family) = TargetType::from_keyword(self.slice(name)) else {
            bail!(name.pos(), "unknown target type `{}`", self.slice(name));
        };
        self.types.targets.push(OpenTarget { family, types: SmallVec::new(), numbers: SmallVec::new() });
        Ok(())
    }

    pub fn push_target_type(&mut self, ty: Type) {
        self.types.targets.last_mut().expect("a target type is open").types.push(ty);
    }

    pub fn push_target_number(&mut self, at: u32, number: i64) -> Result<()> {
        let Ok(number) = u32::try_from(number) else {
            bail!(pos(at), "a target type's parameter must be 0 to {}", u32::MAX);
        };
        self.types.targets.last_mut().expect("a target type is open").numbers.push(number);
        Ok(())
    }

    pub fn target_type(&mut self, at: u32) -> Result<Type> {
        let OpenTarget { family, types, numbers } = self.types.targets.pop().expect("a target type is open");
        self.nest(at, &TypeList::from_slice(&types), TypeData::Target(family, types, numbers))
    }

    pub fn note_spelling(&mut self, start: u32, ty: Type, end: u32) -> Type {
        self.shared.note_spelling(self.text, Span { start, end }, ty);
        ty
    }

    /// Interns a type that is written around `parts`.
    fn nest(&mut self, at: u32, parts: &[Type], data: TypeData) -> Result<Type> {
        let nesting = parts.iter().map(|&part| self.types.nesting[part]).max().unwrap_or(0) + 1;
        if u32::from(nesting) > limits::NESTING {
            bail!(pos(at), "a type is nested more than {} deep", limits::NESTING);
        }
        let ty = self.module.types.intern(data);
        self.types.nesting[ty] = nesting;
        Ok(ty)
    }

    pub(super) fn is_storable(&self, ty: Type) -> bool {
        use TypeData::{Function, Label, Metadata, Token, Void};
        !matches!(self.module.types[ty], Void | Label | Token | Metadata | Function(..))
    }

    pub(super) fn require_storable(&self, at: u32, types: &[Type]) -> Result<()> {
        match types.iter().find(|&&ty| !self.is_storable(ty)) {
            Some(&ty) => bail!(pos(at), "`{}` cannot be held in memory", self.module.display_type(ty)),
            None => Ok(()),
        }
    }

    pub fn named_type(&mut self, at: u32, name: Name) -> Type {
        if let Some((ty, _)) = *self.types.structs.slot(name) {
            return ty;
        }
        let symbol = self.struct_name(name);
        let ty = self.module.types.named_struct(symbol);
        *self.types.structs.slot(name) = Some((ty, false));
        self.types.forward.push((at, name));
        ty
    }

    pub fn define_struct(&mut self, at: u32, name: Name, body: Option<Fields>) -> Result<()> {
        let symbol = self.struct_name(name);
        let ty = match body {
            Some(Fields { len, packed }) => {
                let fields = self.pop_types(len);
                self.require_storable(at, &fields)?;
                self.module.types.define_struct(symbol, fields, packed)
            }
            None => self.module.types.named_struct(symbol),
        };
        if let Some((_, true)) = self.types.structs.slot(name).replace((ty, true)) {
            bail!(pos(at), "the type `%{}` is defined twice", self.spelling(name));
        }
        if let Name::Text(Span { start, end }) = name {
            let quote = u32::from(self.text.as_bytes()[start as usize - 1] == b'"');
            self.note_spelling(start - quote - 1, ty, end + quote);
        }
        if self.module.types.depth(ty) > limits::NESTING {
            bail!(pos(at), "a type is nested more than {} deep", limits::NESTING);
        }
        Ok(())
    }

    /// A name identifies a struct, so one that has only a number is called by it.
    fn struct_name(&mut self, name: Name) -> Symbol {
        match self.name_symbol(name) {
            Symbol::EMPTY => self.module.symbols.intern(&format!("anon.{}", self.spelling(name))),
            symbol => symbol,
        }
    }

    pub(super) fn finish_types(&mut self) -> Result<()> {
        for &(at, name) in &self.types.forward {
            if let Some((_, false)) = self.types.structs.slot(name) {
                bail!(pos(at), "the type `%{}` is not defined", self.spelling(name));
            }
        }
        let first_forward = self.types.forward.first().map(|&(at, _)| pos(at)).unwrap_or_default();
        let types = &mut self.module.types;
        types.lay_out(types.data_layout()).map_err(|error| error.or_at(first_forward))
    }
}
