//! `globaldce`: removes the functions and global variables that no external function reaches.
//!
//! The validator refuses unused definitions and declarations.
//!
//! ```llvm
//! @table = internal constant [2 x i32] [i32 1, i32 2]      ; gone
//! define internal void @unused() { … }                     ; gone
//! define void @main() { ret void }                         define void @main() { ret void }
//! ```

use cranelift_entity::SecondaryMap;
use dxil_ir::{Const, ConstKind, FuncId, Global, GlobalId, Linkage, Md, Module, Op, Result};

use crate::Context;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    let roots =
        module.bodies().map(|(id, _)| id).filter(|&id| module.functions[id].linkage == Linkage::External);
    let mut uses = Uses::from(module, roots);
    // A library's resources are globals that its metadata names.
    resource_symbols(module).for_each(|symbol| uses.note(module, symbol));
    let unused = module.live_functions().map(|(id, _)| id).filter(|&id| !uses.functions[id]);
    for id in unused.collect::<Vec<_>>() {
        module.remove_function(id);
    }
    module.globals.iter_mut().for_each(|(id, global)| global.removed |= !uses.globals[id]);
    forget_removed(module);
    Ok(())
}

/// The symbol of each resource in `!dx.resources`.
pub(crate) fn resource_symbols(module: &Module) -> impl Iterator<Item = Const> {
    let operands = |&node: &Md| module.metadata.operands(node);
    let rows = module.named_metadata("dx.resources").iter().flat_map(operands).flat_map(operands);
    rows.filter_map(move |row| module.md_as_const(*operands(row).get(1)?))
}

/// Removes the globals that `wanted` picks, unless a function or another global mentions them.
pub(crate) fn remove_unmentioned(module: &mut Module, wanted: impl Fn(&Module, &Global) -> bool) {
    let mut uses = Uses::from(module, module.bodies().map(|(id, _)| id));
    module.live_globals().filter_map(|(_, global)| global.init).for_each(|init| uses.note(module, init));
    let unused = module.live_globals().filter(|&(id, global)| !uses.globals[id] && wanted(module, global));
    for id in unused.map(|(id, _)| id).collect::<Vec<_>>() {
        module.globals[id].removed = true;
    }
    forget_removed(module);
}

/// Drops the nodes of named metadata that describe a removed function or global.
pub(super) fn forget_removed(module: &mut Module) {
    let is_removed = |module: &Module, constant: Const| match module.constants[constant].kind {
        ConstKind::Function(function) => module.functions[function].removed,
        ConstKind::Global(global) => module.globals[global].removed,
        _ => false,
    };
    let mut named = std::mem::take(&mut module.metadata.named);
    let names_removed =
        |&md: &Md| module.md_as_const(md).is_some_and(|constant| is_removed(module, constant));
    for list in &mut named {
        list.nodes.retain(|&node| !module.metadata.operands(node).iter().any(names_removed));
    }
    module.metadata.named = named;
    // Deeper down, a mention is only part of what a node says.
    module.map_metadata_constants(|module, constant| match is_removed(module, constant) {
        true => module.undef(module.constants[constant].ty),
        false => constant,
    });
}

/// What some functions use, directly or not.
#[derive(Default)]
pub(super) struct Uses {
    pub(super) functions: SecondaryMap<FuncId, bool>,
    pub(super) globals: SecondaryMap<GlobalId, bool>,
    pending: Vec<FuncId>,
}

impl Uses {
    pub(super) fn from(module: &Module, roots: impl IntoIterator<Item = FuncId>) -> Self {
        let mut uses = Self::default();
        roots.into_iter().for_each(|root| uses.note_function(root));
        while let Some(function) = uses.pending.pop() {
            let Some(body) = &module.functions[function].body else { continue };

            let takes_address = |op| match op {
                Op::Dx(op) => op.takes_pointer(),
                Op::Binary(_) | Op::ExtractValue => false,
                _ => true,
            };
            for inst in body.layout.insts().filter(|&inst| takes_address(body[inst].op)) {
                if let Op::Call(callee) = body[inst].op {
                    uses.note_function(callee);
                }
                body.operands(inst)
                    .filter_map(|arg| arg.as_const())
                    .for_each(|constant| uses.note(module, constant));
            }
        }
        uses
    }

    fn note_function(&mut self, function: FuncId) {
        if !std::mem::replace(&mut self.functions[function], true) {
            self.pending.push(function);
        }
    }

    fn note(&mut self, module: &Module, constant: Const) {
        match &module.constants[constant].kind {
            ConstKind::Function(function) => self.note_function(*function),
            ConstKind::Global(global) => self.globals[*global] = true,
            ConstKind::Aggregate(parts) | ConstKind::Expr(_, _, parts) => {
                parts.iter().for_each(|&part| self.note(module, part));
            }
            _ => {}
        }
    }
}
