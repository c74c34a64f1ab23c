//! IR as LLVM text, which the parser reads back to the same module.
//!
//! Only the types, declarations and metadata that are used are printed, each in the order of its first use,
//! so the text never depends on ids. IR that fails the verifier prints too.

mod declarations;
mod function;
mod metadata;
mod names;
mod values;

use std::fmt::{self, Display, Write, from_fn};
use std::hash::Hash;

use hashbrown::HashMap;

use crate::{AddressSpace, Const, DataLayout, Form, Global, GlobalId, Linkage, Module, Target, Type};
use declarations::Declarations;
use metadata::Nodes;
use names::ItemNames;
use values::Speller;

impl Module {
    /// A type as IR text spells it, such as `<4 x float>`.
    pub fn display_type(&self, ty: Type) -> impl Display {
        from_fn(move |f| Speller::new(self, None).ty(ty).fmt(f))
    }

    /// A constant with its type, such as `i32 7`.
    pub(crate) fn display_const(&self, constant: Const) -> impl Display {
        from_fn(move |f| Speller::new(self, None).typed_constant(constant).fmt(f))
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = &Speller::new(self, Some(ItemNames::new(self)));
        let mut printer =
            Printer { module: self, spell, declarations: Declarations::default(), nodes: Nodes::default() };
        let named_metadata = printer.named_metadata()?;
        let globals = lines(self.live_globals().map(|(id, global)| printer.global(id, global)))?;
        let functions: Vec<_> =
            self.live_functions().map(|(id, _)| printer.function(id)).collect::<Result<_, _>>()?;
        let nodes = printer.metadata_nodes()?;
        let [declarations, attribute_groups] = printer.declarations.finish()?;

        let head = [printer.target()?, spell.struct_definitions()?, globals];
        let tail = [declarations, attribute_groups, named_metadata, nodes];
        let sections = head.iter().chain(&functions).chain(&tail).filter(|section| !section.is_empty());
        separated("\n", sections).fmt(f)
    }
}

/// What has been gathered while printing one module.
struct Printer<'a> {
    module: &'a Module,
    spell: &'a Speller<'a>,
    declarations: Declarations,
    nodes: Nodes,
}

impl Printer<'_> {
    fn target(&self) -> Result<String, fmt::Error> {
        let mut out = String::new();
        let layout = self.module.types.data_layout();
        if layout != DataLayout::default() {
            writeln!(out, "target datalayout = \"{}\"", layout.text())?;
        }
        match (self.module.form, self.module.target) {
            (Form::Dxil, _) => writeln!(out, "target triple = \"dxil-ms-dx\"")?,
            (Form::Llvm, Some(Target { stage, model })) => {
                writeln!(out, "target triple = \"dxilv1.{}-unknown-shadermodel{model}-{stage}\"", model.0)?;
            }
            (Form::Llvm, None) => {}
        }
        Ok(out)
    }

    fn global(&self, id: GlobalId, global: &Global) -> impl Display {
        from_fn(move |f| {
            write!(f, "{} = ", self.spell.global(id))?;
            if global.linkage != Linkage::External || global.init.is_none() {
                write!(f, "{} ", global.linkage)?;
            }
            if global.unnamed_addr {
                f.write_str("unnamed_addr ")?;
            }
            if global.space != AddressSpace::PRIVATE {
                write!(f, "addrspace({}) ", global.space.0)?;
            }
            let kind = if global.is_constant { "constant" } else { "global" };
            write!(f, "{kind} {}", self.spell.ty(global.ty))?;
            if let Some(init) = global.init {
                write!(f, " {}", self.spell.constant(init))?;
            }
            values::alignment(global.align).fmt(f)
        })
    }
}

/// Distinct items, numbered in the order of their first use.
struct Numbering<T> {
    items: Vec<T>,
    numbers: HashMap<T, usize>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: HashMap::new() }
    }
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}

fn separated(separator: &str, items: impl Iterator<Item: Display> + Clone) -> impl Display {
    from_fn(move |f| {
        for (index, item) in items.clone().enumerate() {
            f.write_str(if index == 0 { "" } else { separator })?;
            item.fmt(f)?;
        }
        Ok(())
    })
}

fn list(items: impl Iterator<Item: Display> + Clone) -> impl Display {
    separated(", ", items)
}

fn lines(mut items: impl Iterator<Item: Display>) -> Result<String, fmt::Error> {
    let mut out = String::new();
    items.try_for_each(|item| writeln!(out, "{item}"))?;
    Ok(out)
}

/// Each of the flags' `names` in lower case, after a space.
fn keywords<'a, T>(names: impl Iterator<Item = (&'a str, T)>) -> String {
    names.flat_map(|(name, _)| " ".chars().chain(name.chars())).map(|c| c.to_ascii_lowercase()).collect()
}
