//! Global variables and functions.
//!
//! Each gets its id at its definition, so the module keeps the order of the text.

use dxil_ir::{
    Align, Attributes, Const, ConstKind, FuncId, Function, Global, GlobalId, Intrinsic, Linkage, Param,
    Result, Symbols, Type, bail,
};

use super::scope::Scope;
use super::{Reader, Untyped, pos};
use crate::lexer::{Literal, Name, Run, RunOperand, Simple, Span};

/// Something that an `@name` stands for.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub name: Name,
    /// Where it was first mentioned.
    at: u32,
    pub kind: ItemKind,
    pub address: Option<Const>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ItemKind {
    Undefined,
    Global(GlobalId),
    Function(FuncId),
    Intrinsic(Intrinsic),
    /// A DXIL operation, or the class of several.
    Dx,
}

pub(super) struct State<'a> {
    indices: Scope<'a, Option<u32>>,
    pub all: Vec<Item>,
    /// The function whose header is being read, with its name and where that stands.
    signature: Option<(Function, Name, u32)>,
}

impl<'a> State<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut indices, typical) = (Scope::new(text), (text.len() / 512).clamp(14, 112));
        indices.reset(typical);
        Self { indices, all: Vec::with_capacity(typical), signature: None }
    }
}

impl Reader<'_> {
    /// The index of the item that `name` stands for.
    pub(super) fn item(&mut self, at: u32, name: Name) -> usize {
        let State { indices, all, .. } = &mut self.items;
        *indices.slot(name).get_or_insert_with(|| {
            all.push(Item { name, at, kind: ItemKind::Undefined, address: None });
            all.len() as u32 - 1
        }) as usize
    }

    pub(super) fn address(&mut self, ty: Type, at: u32, name: Name) -> Result<Const> {
        let index = self.item(at, name);
        let address = match self.items.all[index] {
            Item { address: Some(address), .. } => address,
            Item { kind: ItemKind::Undefined, .. } => self.module.constants.reserve(ty),
            Item { kind: ItemKind::Global(global), .. } => self.module.address_of(global),
            Item { kind: ItemKind::Function(function), .. } => self.module.address_of_function(function),
            _ => bail!(pos(at), "`@{}` can only be called", self.spelling(name)),
        };
        self.items.all[index].address = Some(address);
        match self.module.constants[address].ty {
            actual if actual == ty => Ok(address),
            actual => Err(self.mismatch(at, &format!("`@{}`", self.spelling(name)), actual, ty)),
        }
    }

    fn define_item(&mut self, at: u32, name: Name, kind: ItemKind, address: ConstKind) -> Result<()> {
        let index = self.item(at, name);
        let item = &mut self.items.all[index];
        if std::mem::replace(&mut item.kind, kind) != ItemKind::Undefined {
            bail!(pos(at), "`@{}` is defined twice", self.spelling(name));
        }
        // The address was used with a type that can be checked only now.
        if let (Some(reserved), used_at) = (item.address.take(), item.at) {
            self.module.constants.define(reserved, address);
            self.address(self.module.constants[reserved].ty, used_at, name)?;
        }
        Ok(())
    }

    pub fn define_global(
        &mut self,
        at: u32,
        name: Name,
        is_constant: bool,
        (declared, align): (Option<Type>, Align),
    ) -> Result<()> {
        let init = self.pop_constants(at, self.operands.len() as u32)?;
        let (ty, init) = match (declared, &init[..]) {
            (Some(ty), _) => (ty, None),
            (None, &[init]) => (self.module.constants[init].ty, Some(init)),
            _ => bail!(pos(at), "a global has one first value"),
        };
        self.require_storable(at, &[ty])?;
        let global = Global {
            init,
            space: self.qualifiers.space,
            linkage: self.qualifiers.linkage,
            unnamed_addr: self.qualifiers.unnamed_addr,
            is_constant,
            align,
            pos: pos(at),
            ..Global::new(self.name_symbol(name), ty)
        };
        self.qualifiers.clear();
        let id = self.module.globals.alloc(global);
        self.define_item(at, name, ItemKind::Global(id), ConstKind::Global(id))
    }

    /// `private unnamed_addr constant [len x i8] c"text", align 1`
    pub fn define_string(&mut self, at: u32, name: Name, (len, text): (u32, Span)) -> Result<()> {
        let ty = self.array_type(at, len.into(), Type::I8)?;
        self.push_operand(ty, text.start, Untyped::Literal(Literal::Bytes(text)))?;
        (self.qualifiers.linkage, self.qualifiers.unnamed_addr) = (Linkage::Private, true);
        self.define_global(at, name, true, (None, Align::new(1)))
    }

    pub fn begin_signature(&mut self, result: Type, at: u32, name: Name) {
        let function = Function {
            linkage: self.qualifiers.linkage,
            // The other attributes that can stand here are the result's.
            attributes: self.qualifiers.attributes & Attributes::HIDDEN,
            pos: pos(at),
            ..Function::new(Default::default(), result, [])
        };
        self.qualifiers.clear();
        self.function.param_names.clear();
        self.items.signature = Some((function, name, at));
    }

    pub fn add_parameter(&mut self, at: u32, ty: Type, name: Option<Name>) {
        let param = Param { ty, attributes: self.qualifiers.attributes, pointee: self.qualifiers.pointee };
        self.qualifiers.clear();
        self.function.param_names.push((at, name));
        self.items.signature.as_mut().expect("a signature is open").0.params.push(param);
    }

    pub fn add_parameters(&mut self, run: Run) -> Result<()> {
        for &RunOperand { ty, at, value } in &self.shared.parts(run).operands {
            let Simple::Local(name) = value else {
                bail!(pos(at), "expected the name of a parameter, such as `%x`")
            };
            self.add_parameter(at, ty, Some(name));
        }
        Ok(())
    }

    pub fn declare_function(&mut self) -> Result<()> {
        match self.items.signature {
            Some((_, Name::Text(name), _)) if Symbols::is_reserved(self.slice(name)) => {
                self.qualifiers.clear()
            }
            _ => _ = self.add_function()?,
        }
        Ok(())
    }

    /// Adds the function whose header has just been read.
    pub(super) fn add_function(&mut self) -> Result<FuncId> {
        let (mut function, name, at) = self.items.signature.take().expect("a signature is open");
        function.name = self.name_symbol(name);
        if Symbols::is_reserved(&self.module.symbols[function.name]) {
            bail!(pos(at), "`@{}` is built in, and cannot be defined", self.spelling(name));
        }
        let id = self.module.functions.alloc(function);
        self.qualify_function(id);
        self.define_item(at, name, ItemKind::Function(id), ConstKind::Function(id))?;
        Ok(id)
    }

    pub(super) fn finish_items(&self) -> Result<()> {
        match self.items.all.iter().find(|item| item.kind == ItemKind::Undefined) {
            Some(item) => bail!(pos(item.at), "`@{}` is not defined or declared", self.spelling(item.name)),
            None => Ok(()),
        }
    }
}
