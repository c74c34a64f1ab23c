//! Attribute groups, and the declarations of the intrinsics and DXIL operations that are called.

use std::fmt::{self, Write};

use super::names::identifier;
use super::{Numbering, Printer, keywords, lines};
use crate::{Attributes, DxOp, Effects, Form, Intrinsic, Module, Slot, Symbol, Type, TypeData};

#[derive(Default)]
pub(super) struct Declarations {
    /// Each declaration, and its attributes.
    functions: Numbering<(String, String)>,
    groups: Numbering<String>,
}

impl Declarations {
    /// ` #n`, for `attributes` that each follow a space.
    pub(super) fn group(&mut self, attributes: String) -> String {
        if attributes.is_empty() { attributes } else { format!(" #{}", self.groups.number(attributes)) }
    }

    /// The text of the declarations, and of the groups.
    pub(super) fn finish(&mut self) -> Result<[String; 2], fmt::Error> {
        let functions = std::mem::take(&mut self.functions.items).into_iter();
        let functions = lines(functions.map(|(head, attributes)| head + &self.group(attributes)))?;
        let groups = self.groups.items.iter().enumerate();
        Ok([functions, lines(groups.map(|(number, group)| format!("attributes #{number} = {{{group} }}")))?])
    }
}

impl Printer<'_> {
    /// Declares the function of a DXIL operation, and returns its name.
    pub(super) fn declare_dx(&mut self, op: DxOp, result: Type, params: &[Type]) -> String {
        let overload = op.overload(self.module, result, |index| *params.get(index).unwrap_or(&Type::VOID));
        let mut name = String::new();
        op.write_function_name(self.module, overload, &mut name);
        let attributes = keywords((op.info().attributes | Attributes::NOUNWIND).iter_names());
        self.declare(&name, result, &[&[Type::I32], params].concat(), attributes)
    }

    /// Declares an intrinsic, and returns its name.
    pub(super) fn declare_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        result: Type,
        params: &[Type],
    ) -> String {
        let mut name = format!("llvm.{}", intrinsic.info().name);
        let is_lifetime = matches!(intrinsic, Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd);
        if !(is_lifetime && self.module.typed_pointers) {
            for ty in overloads(self.module, intrinsic, result, params) {
                name.push('.');
                _ = mangle(self.module, ty, &mut name);
            }
        }
        self.declare(&name, result, params, effect_attributes(intrinsic.info().effects, self.module.form))
    }

    fn declare(&mut self, name: &str, result: Type, params: &[Type], attributes: String) -> String {
        let name = format!("@{}", identifier(name));
        let head = format!("declare {} {name}({})", self.spell.ty(result), self.spell.types(params));
        self.declarations.functions.number((head, attributes));
        name
    }
}

fn effect_attributes(effects: Effects, form: Form) -> String {
    let memory = match (form, effects.contains(Effects::READS), effects.contains(Effects::WRITES)) {
        (Form::Dxil, ..) | (_, true, true) => "",
        (_, true, false) => " memory(read)",
        (_, false, true) => " memory(write)",
        (_, false, false) => " memory(none)",
    };
    let convergent = if effects.contains(Effects::CONVERGENT) { " convergent" } else { "" };
    format!("{convergent} nounwind{memory}")
}

/// The types of a call that its intrinsic's signature leaves open, which LLVM appends to the name.
fn overloads(module: &Module, intrinsic: Intrinsic, result: Type, params: &[Type]) -> Vec<Type> {
    let info = intrinsic.info();
    let is_optional = |slot: &Slot| matches!(slot, Slot::Optional(_));
    let required = info.params.iter().filter(|slot| !is_optional(slot)).count();
    let mut spare = 0..params.len().saturating_sub(required);
    let slots = info.params.iter().filter(|slot| !is_optional(slot) || spare.next().is_some());
    let mut named_t = false;
    let typed_slots = [(&info.result, &result)].into_iter().chain(slots.zip(params));
    let open = typed_slots.filter_map(|(slot, &ty)| match slot {
        Slot::Floats | Slot::Ints | Slot::Numbers => (!std::mem::replace(&mut named_t, true)).then_some(ty),
        Slot::WithStatus | Slot::Row(_) => module.types.member(ty, 0),
        Slot::Fixed(_) | Slot::Element | Slot::Shaped(_) => None,
        Slot::WithOverflow | Slot::WithExponent | Slot::Pair(_) | Slot::Optional(_) => None,
        _ => Some(ty),
    });
    open.collect()
}

fn mangle(module: &Module, ty: Type, out: &mut String) -> fmt::Result {
    match &module.types[ty] {
        TypeData::Int(bits) => write!(out, "i{bits}"),
        TypeData::Float(bits) => write!(out, "f{bits}"),
        TypeData::Pointer { pointee, space } => {
            write!(out, "p{}", space.0)?;
            pointee.map_or(Ok(()), |pointee| mangle(module, pointee, out))
        }
        TypeData::Vector(element, len) => write!(out, "v{len}").and(mangle(module, *element, out)),
        TypeData::Array(element, len) => write!(out, "a{len}").and(mangle(module, *element, out)),
        TypeData::Struct(literal) if literal.name == Symbol::EMPTY => {
            out.write_str("sl_")?;
            literal.fields.iter().try_for_each(|&field| mangle(module, field, out))?;
            out.write_char('s')
        }
        TypeData::Struct(named) => write!(out, "s_{}s", &module.symbols[named.name]),
        TypeData::Target(family, types, numbers) => {
            write!(out, "t{family}")?;
            types.iter().try_for_each(|&ty| out.write_char('_').and(mangle(module, ty, out)))?;
            numbers.iter().try_for_each(|number| write!(out, "_{number}"))?;
            out.write_char('t')
        }
        _ => out.write_str("isVoid"),
    }
}
