//! Types and constants.

use std::cell::RefCell;
use std::fmt::{self, Display, Formatter, Write, from_fn};

use super::names::{ItemNames, Name, identifier, quoted};
use super::{Numbering, keywords, list};
use crate::{
    AddressSpace, Align, Const, ConstKind, Flags, Form, FuncId, GlobalId, Module, Op, StructType, Symbol,
    Type, TypeData, float_value, sign_extend,
};

/// Spells types and constants, and notes the named structs among them.
pub(super) struct Speller<'a> {
    module: &'a Module,
    names: Option<ItemNames>,
    structs: RefCell<Numbering<Type>>,
}

impl<'a> Speller<'a> {
    pub(super) fn new(module: &'a Module, names: Option<ItemNames>) -> Self {
        Self { module, names, structs: RefCell::default() }
    }

    /// `%name = type …` for each struct that has been spelt, and for those inside them.
    pub(super) fn struct_definitions(&self) -> Result<String, fmt::Error> {
        let mut out = String::new();
        for ty in (0..).map_while(|index| self.structs.borrow().items.get(index).copied()) {
            if let TypeData::Struct(definition) = &self.module.types[ty] {
                writeln!(out, "{} = type {}", self.ty(ty), from_fn(|f| self.write_fields(f, definition)))?;
            }
        }
        Ok(out)
    }

    pub(super) fn ty(&self, ty: Type) -> impl Display {
        from_fn(move |f| self.write_type(f, ty))
    }

    pub(super) fn types(&self, types: &[Type]) -> impl Display {
        list(types.iter().map(|&ty| self.ty(ty)))
    }

    fn write_type(&self, f: &mut Formatter<'_>, ty: Type) -> fmt::Result {
        match &self.module.types[ty] {
            TypeData::Void => f.write_str("void"),
            TypeData::Label => f.write_str("label"),
            TypeData::Token => f.write_str("token"),
            TypeData::Metadata => f.write_str("metadata"),
            TypeData::Int(bits) => write!(f, "i{bits}"),
            TypeData::Float(16) => f.write_str("half"),
            TypeData::Float(32) => f.write_str("float"),
            TypeData::Float(_) => f.write_str("double"),
            TypeData::Pointer { pointee: None, space } => write!(f, "ptr{}", address_space(*space)),
            TypeData::Pointer { pointee: Some(pointee), space } => {
                write!(f, "{}{}*", self.ty(*pointee), address_space(*space))
            }
            TypeData::Vector(element, len) => write!(f, "<{len} x {}>", self.ty(*element)),
            TypeData::Array(element, len) => write!(f, "[{len} x {}]", self.ty(*element)),
            TypeData::Struct(literal) if literal.name == Symbol::EMPTY => self.write_fields(f, literal),
            TypeData::Struct(named) => {
                self.structs.borrow_mut().number(ty);
                write!(f, "%{}", identifier(&self.module.symbols[named.name]))
            }
            TypeData::Target(family, types, numbers) => {
                write!(f, "target(\"{family}\"")?;
                types.iter().try_for_each(|&ty| write!(f, ", {}", self.ty(ty)))?;
                numbers.iter().try_for_each(|number| write!(f, ", {number}"))?;
                f.write_char(')')
            }
            TypeData::Function(result, params) => write!(f, "{} ({})", self.ty(*result), self.types(params)),
        }
    }

    fn write_fields(&self, f: &mut Formatter<'_>, definition: &StructType) -> fmt::Result {
        if definition.opaque {
            return f.write_str("opaque");
        }
        let (open, close) = braces(definition);
        write!(f, "{open}{}{close}", self.types(&definition.fields))
    }

    pub(super) fn global(&self, id: GlobalId) -> impl Display {
        self.item(self.names.as_ref().and_then(|names| names.globals.get(&id)), self.module.globals[id].name)
    }

    pub(super) fn function(&self, id: FuncId) -> impl Display {
        let unique = self.names.as_ref().and_then(|names| names.functions.get(&id));
        self.item(unique, self.module.functions[id].name)
    }

    fn item(&self, unique: Option<&Name>, own: Symbol) -> impl Display {
        from_fn(move |f| match unique {
            Some(name) => write!(f, "@{name}"),
            None => write!(f, "@{}", identifier(&self.module.symbols[own])),
        })
    }

    pub(super) fn constant(&self, constant: Const) -> impl Display {
        from_fn(move |f| self.write_constant(f, constant))
    }

    pub(super) fn typed_constant(&self, constant: Const) -> impl Display {
        let ty = self.module.constants[constant].ty;
        from_fn(move |f| write!(f, "{} {}", self.ty(ty), self.constant(constant)))
    }

    fn write_constant(&self, f: &mut Formatter<'_>, constant: Const) -> fmt::Result {
        let Module { constants, types, form, .. } = self.module;
        let ty = constants[constant].ty;
        let operands = list(constants.operands(constant).iter().map(|&operand| self.typed_constant(operand)));
        match constants[constant].kind {
            ConstKind::Poison if *form == Form::Llvm => f.write_str("poison"),
            ConstKind::Undef | ConstKind::Poison => f.write_str("undef"),
            ConstKind::Zero if types.is_pointer(ty) => f.write_str("null"),
            ConstKind::Zero if ty == Type::TOKEN => f.write_str("none"),
            ConstKind::Zero => f.write_str("zeroinitializer"),
            ConstKind::Bits(bits) if ty == Type::I1 => (bits != 0).fmt(f),
            ConstKind::Bits(bits) if ty.is_float() => write_float(f, ty, bits),
            ConstKind::Bits(bits) => sign_extend(bits, types.bits(ty).unwrap_or(128)).fmt(f),
            ConstKind::Bytes(ref bytes) => write!(f, "c{}", quoted(bytes)),
            ConstKind::Global(global) => self.global(global).fmt(f),
            ConstKind::Function(function) => self.function(function).fmt(f),
            ConstKind::Aggregate(_) => {
                let (open, close) = match &types[ty] {
                    TypeData::Struct(definition) => braces(definition),
                    TypeData::Vector(..) => ("<", ">"),
                    _ => ("[", "]"),
                };
                write!(f, "{open}{operands}{close}")
            }
            ConstKind::Expr(op, flags, _) => {
                write!(f, "{}{} (", opcode(op), self.flags(op, flags))?;
                match op {
                    Op::Gep(element) => write!(f, "{}, {operands})", self.ty(element)),
                    _ => write!(f, "{operands} to {})", self.ty(ty)),
                }
            }
        }
    }

    /// The flags that are keywords, each after a space. DXIL has only those of LLVM 3.7.
    pub(super) fn flags(&self, op: Op, flags: Flags) -> String {
        let keyword_flags = flags - Flags::PRECISE - Flags::NON_UNIFORM;
        let (is_fast, shown) = match (self.module.form, op) {
            (Form::Llvm, _) if flags.contains(Flags::FAST) => (true, keyword_flags - Flags::FAST),
            (Form::Llvm, _) => (false, keyword_flags),
            (Form::Dxil, Op::Binary(_) | Op::FCmp(_)) => {
                (flags.is_fast(), flags & (Flags::NUW | Flags::NSW | Flags::EXACT))
            }
            (Form::Dxil, _) => (false, flags & (Flags::INBOUNDS | Flags::VOLATILE)),
        };
        String::from(if is_fast { " fast" } else { "" }) + &keywords(shown.iter_names())
    }
}

pub(super) fn opcode(op: Op) -> &'static str {
    match op {
        Op::Binary(op) => op.keyword(),
        Op::Cast(op) => op.keyword(),
        Op::FNeg => "fneg",
        Op::Freeze => "freeze",
        Op::ICmp(_) => "icmp",
        Op::FCmp(_) => "fcmp",
        Op::Select => "select",
        Op::ExtractElement => "extractelement",
        Op::InsertElement => "insertelement",
        Op::ShuffleVector => "shufflevector",
        Op::ExtractValue => "extractvalue",
        Op::InsertValue => "insertvalue",
        Op::Alloca(..) => "alloca",
        Op::Load(_) => "load",
        Op::Store(_) => "store",
        Op::Gep(_) => "getelementptr",
        Op::AtomicRmw(_) => "atomicrmw",
        Op::CmpXchg => "cmpxchg",
        Op::Phi => "phi",
        Op::Call(_) | Op::Intrinsic(_) | Op::Dx(_) => "call",
        Op::Br | Op::CondBr => "br",
        Op::Switch => "switch",
        Op::Ret => "ret",
        Op::Unreachable => "unreachable",
        Op::Bundle => "bundle",
    }
}

pub(super) fn alignment(align: Align) -> impl Display {
    from_fn(move |f| align.bytes().map_or(Ok(()), |bytes| write!(f, ", align {bytes}")))
}

fn address_space(space: AddressSpace) -> impl Display {
    from_fn(
        move |f| if space == AddressSpace::PRIVATE { Ok(()) } else { write!(f, " addrspace({})", space.0) },
    )
}

fn braces(definition: &StructType) -> (&'static str, &'static str) {
    match (definition.packed, definition.fields.is_empty()) {
        (false, false) => ("{ ", " }"),
        (false, true) => ("{", "}"),
        (true, false) => ("<{ ", " }>"),
        (true, true) => ("<{", "}>"),
    }
}

/// A decimal if seven digits give the exact value, and otherwise the bits of the equal `double`.
fn write_float(f: &mut Formatter<'_>, ty: Type, bits: u128) -> fmt::Result {
    if ty == Type::F16 {
        return write!(f, "0xH{bits:04X}");
    }
    let value = float_value(ty, bits);
    let decimal = format!("{value:.6e}");
    if let Some((digits, exponent)) = decimal.split_once('e')
        && let Ok(exponent) = exponent.parse::<i32>()
        && decimal.parse() == Ok(value)
    {
        return write!(f, "{digits}e{exponent:+03}");
    }
    let wide = match bits as u64 {
        // Converting a NaN would not keep its payload.
        bits if ty == Type::F32 && value.is_nan() => {
            bits >> 31 << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29
        }
        _ => value.to_bits(),
    };
    write!(f, "0x{wide:X}")
}
