//! Functions and their instructions.

use std::fmt::{self, Display, Write, from_fn};

use hashbrown::HashMap;

use super::names::{Name, local_names, quoted};
use super::values::{Speller, alignment, opcode};
use super::{Printer, keywords, list, separated};
use crate::{
    Attributes, Body, Form, FuncId, Inst, InstData, Linkage, Module, Op, Param, Type, TypeList, Value,
    ValueKind,
};

impl Printer<'_> {
    pub(super) fn function(&mut self, id: FuncId) -> Result<String, fmt::Error> {
        let (module, spell) = (self.module, self.spell);
        let function = &module.functions[id];
        let locals = function.body.as_deref().map(|body| Locals {
            module,
            spell,
            body,
            names: local_names(module, body),
        });

        let mut out = String::from(if locals.is_some() { "define" } else { "declare" });
        if function.linkage != Linkage::External {
            write!(out, " {}", function.linkage)?;
        }
        out += &keywords((function.attributes & Attributes::HIDDEN).iter_names());
        let params = function.params.iter().zip(0..).map(|(param, index)| {
            let name = locals.as_ref().map(|locals| format!(" {}", locals.value(Value::param(index))));
            format!("{}{}{}", spell.ty(param.ty), self.param_attributes(param), name.unwrap_or_default())
        });
        write!(out, " {} {}({})", spell.ty(function.result), spell.function(id), list(params))?;

        let mut attributes = keywords((function.attributes - Attributes::HIDDEN).iter_names());
        for &(key, value) in &function.properties {
            write!(attributes, " {}", quoted(module.symbols[key].as_bytes()))?;
            if !module.symbols[value].is_empty() {
                write!(attributes, "={}", quoted(module.symbols[value].as_bytes()))?;
            }
        }
        out += &self.declarations.group(attributes);
        if let Some(locals) = &locals {
            self.body(&mut out, locals)?;
        }
        Ok(out + "\n")
    }

    fn param_attributes(&self, param: &Param) -> String {
        let typed = param.attributes & (Attributes::SRET | Attributes::BYVAL);
        let mut text = keywords((param.attributes - typed).iter_names().chain(typed.iter_names()));
        if let Some(pointee) = param.pointee.filter(|_| !typed.is_empty() && !self.module.typed_pointers) {
            text += &format!("({})", self.spell.ty(pointee));
        }
        text
    }

    fn body(&mut self, out: &mut String, locals: &Locals<'_>) -> fmt::Result {
        let layout = &locals.body.layout;
        out.write_str(" {\n")?;
        for block in layout.blocks() {
            match (&locals.names[&Value::from(block)], layout.entry() == Some(block)) {
                (Name::Number(_), true) => {}
                (name, true) => writeln!(out, "{name}:")?,
                (Name::Number(number), _) if self.module.form == Form::Dxil => {
                    writeln!(out, "\n; <label>:{number}")?;
                }
                (name, _) => writeln!(out, "\n{name}:")?,
            }
            layout.block_insts(block).try_for_each(|inst| self.instruction(out, locals, inst))?;
        }
        out.write_char('}')
    }

    fn instruction(&mut self, out: &mut String, locals: &Locals<'_>, inst: Inst) -> fmt::Result {
        let data = &locals.body[inst];
        out.write_str("  ")?;
        if data.ty != Type::VOID {
            write!(out, "{} = ", locals.value(inst.into()))?;
        }
        write!(out, "{}{}", opcode(data.op), self.spell.flags(data.op, data.flags))?;
        match data.op {
            Op::Call(_) | Op::Intrinsic(_) | Op::Dx(_) => self.call(out, locals, inst)?,
            _ => locals.write_operands(out, data, &locals.body.args(inst))?,
        }
        self.attachments(out, data)?;
        if let Op::Dx(op) = data.op {
            let params = separated(",", op.info().param_names());
            write!(out, "  ; {}({params})", op.info().name)?;
        }
        out.write_char('\n')
    }

    fn call(&mut self, out: &mut String, locals: &Locals<'_>, inst: Inst) -> fmt::Result {
        let InstData { op, ty, .. } = locals.body[inst];
        let args = locals.body.call_args(inst);
        let types: TypeList = args.iter().map(|&arg| locals.type_of(arg)).collect();
        write!(out, " {} ", self.spell.ty(ty))?;
        match op {
            Op::Call(callee) => write!(out, "{}(", self.spell.function(callee))?,
            Op::Intrinsic(intrinsic) => write!(out, "{}(", self.declare_intrinsic(intrinsic, ty, &types))?,
            Op::Dx(op) => {
                let comma = if args.is_empty() { "" } else { ", " };
                write!(out, "{}(i32 {}{comma}", self.declare_dx(op, ty, &types), op as u16)?;
            }
            _ => {}
        }
        write!(out, "{})", locals.typed_list(&args))?;
        let token = locals.body.token(inst).map(|token| locals.typed(token.into()));
        token.map_or(Ok(()), |token| write!(out, " [ \"convergencectrl\"({token}) ]"))
    }
}

/// Spells the values of one function.
struct Locals<'a> {
    module: &'a Module,
    spell: &'a Speller<'a>,
    body: &'a Body,
    names: HashMap<Value, Name>,
}

impl Locals<'_> {
    fn type_of(&self, value: Value) -> Type {
        match value.kind() {
            ValueKind::Param(index) if index as usize >= self.body.params.len() => Type::VOID,
            _ => self.body.type_of(self.module, value),
        }
    }

    fn value(&self, value: Value) -> impl Display {
        from_fn(move |f| match value.as_const() {
            Some(constant) => self.spell.constant(constant).fmt(f),
            None => match self.names.get(&value) {
                Some(name) => write!(f, "%{name}"),
                None => write!(f, "<undefined {value:?}>"),
            },
        })
    }

    fn values(&self, values: &[Value]) -> impl Display {
        list(values.iter().map(|&value| self.value(value)))
    }

    fn typed(&self, value: Value) -> impl Display {
        from_fn(move |f| write!(f, "{} {}", self.spell.ty(self.type_of(value)), self.value(value)))
    }

    fn typed_list(&self, values: &[Value]) -> impl Display {
        list(values.iter().map(|&value| self.typed(value)))
    }

    /// Writes what follows the opcode and flags of any instruction but a call.
    fn write_operands(&self, out: &mut String, data: &InstData, args: &[Value]) -> fmt::Result {
        let (ty, operands) = (self.spell.ty(data.ty), self.typed_list(args));
        // The first `typed` operands stand with their types, and the others without.
        let mixed = |typed: usize| {
            let (typed, bare) = args.split_at(typed.min(args.len()));
            from_fn(move |f| write!(f, "{}, {}", self.typed_list(typed), self.values(bare)))
        };
        match data.op {
            Op::Binary(_) | Op::ExtractValue => write!(out, " {}", mixed(1)),
            Op::InsertValue => write!(out, " {}", mixed(2)),
            Op::ICmp(predicate) => write!(out, " {predicate} {}", mixed(1)),
            Op::FCmp(predicate) => write!(out, " {predicate} {}", mixed(1)),
            Op::Cast(_) => write!(out, " {operands} to {ty}"),
            Op::Alloca(local) => write!(out, " {}{}", self.spell.ty(local.ty()), alignment(local.align())),
            Op::Load(align) => write!(out, " {ty}, {operands}{}", alignment(align)),
            Op::Store(align) => write!(out, " {operands}{}", alignment(align)),
            Op::Gep(element) => write!(out, " {}, {operands}", self.spell.ty(element)),
            Op::AtomicRmw(op) => write!(out, " {op} {operands} seq_cst"),
            Op::CmpXchg => write!(out, " {operands} seq_cst seq_cst"),
            Op::Phi => {
                let edges = args.chunks(2).map(|edge| from_fn(|f| write!(f, "[ {} ]", self.values(edge))));
                write!(out, " {ty} {}", list(edges))
            }
            Op::Switch => {
                let (head, cases) = args.split_at(args.len().min(2));
                writeln!(out, " {} [", self.typed_list(head))?;
                cases.chunks(2).try_for_each(|case| writeln!(out, "    {}", self.typed_list(case)))?;
                out.write_str("  ]")
            }
            Op::Ret if args.is_empty() => out.write_str(" void"),
            _ if args.is_empty() => Ok(()),
            _ => write!(out, " {operands}"),
        }
    }
}
