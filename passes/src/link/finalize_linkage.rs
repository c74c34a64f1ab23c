//! `dxil-finalize-linkage`: decides what the container exports.
//!
//! Requires a target. Afterwards the entry point, or each entry point and export of a library, is external,
//! all other definitions are internal, and global constructors are called by the functions that need them.
//! DXIL has no weak linkage and runs no constructors.
//!
//! ```llvm
//! @llvm.global_ctors = appending global [1 x …] [… @init …]      ; gone
//! define hidden void @helper() { … }                             define internal void @helper() { … }
//! define void @main() "hlsl.shader"="compute" { … }              define void @main() … { call void @init() … }
//! ```

use dxil_ir::{
    AddressSpace, Attributes, Const, ConstKind, Diagnostic, Flags, FuncId, Global, Linkage, Module, Op,
    Result, SourcePos, Stage, Type, bail,
};

use super::global_dce::Uses;
use crate::Context;
use crate::analysis::holds_resource;

pub(crate) fn run(module: &mut Module, context: &Context) -> Result<()> {
    let entry = choose_entry(module, context.entry.as_deref())?;
    let mut roots = Vec::new();
    for id in module.definitions() {
        let function = &module.functions[id];
        let is_export =
            function.linkage == Linkage::External && !function.attributes.contains(Attributes::HIDDEN);
        let is_root = entry.map_or(is_export || module.entry_stage(id).is_some(), |entry| entry == id);
        module.functions[id].linkage = if is_root { Linkage::External } else { Linkage::Internal };
        module.functions[id].attributes -= Attributes::HIDDEN;
        if is_root {
            refuse_passed_resources(module, id)?;
            roots.push(id);
        }
    }
    let constructors = take_constructors(module);
    refuse_stored_addresses(module)?;
    for constructor in constructors.into_iter().rev() {
        for &root in &roots {
            call_constructor(module, root, constructor)?;
        }
    }
    Ok(())
}

fn refuse_passed_resources(module: &Module, export: FuncId) -> Result<()> {
    let function = &module.functions[export];
    let mut passed =
        function.params.iter().map(|param| param.pointee.unwrap_or(param.ty)).chain([function.result]);
    if !passed.any(|ty| holds_resource(&module.types, ty)) {
        return Ok(());
    }
    let message =
        format!("`@{}` is exported, so it cannot take or return a resource", &module.symbols[function.name]);
    Err(Diagnostic::new(function.pos, message).with_help("let it use a global resource, or do not export it"))
}

/// The one entry point to compile. A library keeps them all, and gives `None`.
fn choose_entry(module: &mut Module, wanted: Option<&str>) -> Result<Option<FuncId>> {
    let mut target = module.require_target()?;
    if target.stage == Stage::Library && wanted.is_none() {
        return Ok(None);
    }
    let name = |id: FuncId| &module.symbols[module.functions[id].name];
    let entries = module.bodies().filter_map(|(id, _)| Some((id, module.entry_stage(id)?)));
    let entries: Vec<(FuncId, Stage)> = entries.collect();
    // As in DXC, `main` is the default.
    let wanted = wanted.or_else(|| entries.iter().map(|&(id, _)| name(id)).find(|&name| name == "main"));
    let mut matching = entries.iter().filter(|&&(id, _)| wanted.is_none_or(|wanted| wanted == name(id)));
    let (message, pos) = match (matching.next(), matching.next(), wanted) {
        (Some(&(entry, stage)), None, _) => {
            if target.stage == Stage::Library && stage.profile_prefix() != "lib" {
                target.stage = stage;
                module.target = Some(target);
            }
            return Ok(Some(entry));
        }
        (Some(_), Some(&(second, _)), _) => {
            ("the module has several entry points".into(), module.functions[second].pos)
        }
        (None, _, Some(wanted)) => {
            (format!("the module has no entry point called `{wanted}`"), SourcePos::NONE)
        }
        (None, _, None) => {
            let first = module.bodies().next().map(|(id, _)| module.functions[id].pos);
            ("the module has no entry point".into(), first.unwrap_or_default())
        }
    };
    let names: Vec<&str> = entries.iter().map(|&(id, _)| name(id)).collect();
    Err(Diagnostic::new(pos, message).with_help(match names.is_empty() {
        true => format!("an entry point has the attribute `\"hlsl.shader\"=\"{}\"`", target.stage),
        false => format!("choose one with `-E`: `{}`", names.join("`, `")),
    }))
}

/// Removes LLVM's special globals, and returns the constructors that they list, in the order that they run.
fn take_constructors(module: &mut Module) -> Vec<FuncId> {
    let mut constructors = Vec::new();
    let Module { globals, symbols, constants, .. } = module;
    for (_, global) in globals.iter_mut().filter(|(_, global)| !global.removed) {
        let name = &symbols[global.name];
        global.removed = name.starts_with("llvm.");
        let Some(init) = global.init else { continue };
        if name == "llvm.global_ctors" {
            constructors.extend(constants.operands(init).iter().filter_map(|&row| {
                match *constants.operands(row) {
                    [priority, function, ..] => match constants[function].kind {
                        ConstKind::Function(function) => Some((constants.bits(priority), function)),
                        _ => None,
                    },
                    _ => None,
                }
            }));
        }
    }
    dxil_ir::sort_by_pair(&mut constructors, |&(priority, _)| (priority.unwrap_or(0) as i64, 0));
    constructors.into_iter().map(|(_, function)| function).collect()
}

fn refuse_stored_addresses(module: &Module) -> Result<()> {
    let holds_address =
        |global: &Global| global.init.is_some_and(|init| has_address(&module.constants, init));
    let Some((_, global)) = module.live_globals().find(|(_, global)| holds_address(global)) else {
        return Ok(());
    };
    let name = &module.symbols[global.name];
    bail!(global.pos, "`@{name}` starts out holding an address, and DXIL keeps no pointers in memory")
}

fn has_address(constants: &dxil_ir::Constants, constant: Const) -> bool {
    matches!(constants[constant].kind, ConstKind::Global(_) | ConstKind::Function(_))
        || constants.operands(constant).iter().any(|&operand| has_address(constants, operand))
}

fn call_constructor(module: &mut Module, root: FuncId, constructor: FuncId) -> Result<()> {
    let function = &module.functions[constructor];
    if function.result != Type::VOID || !function.params.is_empty() {
        bail!(function.pos, "a global constructor must take and return nothing");
    }
    // clang has already called its own constructor from each entry point.
    let is_called =
        module.entry_stage(root).is_some() && module.symbols[function.name].starts_with("_GLOBAL__sub_I_");
    if is_called || root == constructor {
        return Ok(());
    }
    if module.entry_stage(root).is_none() {
        refuse_shared_state(module, constructor)?;
    }
    module.edit(root, |cursor| {
        if !cursor.body.layout.insts().any(|inst| cursor.body[inst].op == Op::Call(constructor)) {
            cursor.at_entry().insert(Op::Call(constructor), Type::VOID, Flags::empty(), &[]);
        }
    });
    Ok(())
}

/// An export runs the constructor at each call. That is right for handles, and wrong for other variables.
fn refuse_shared_state(module: &Module, constructor: FuncId) -> Result<()> {
    let uses = Uses::from(module, [constructor]);
    for (_, global) in module.live_globals().filter(|&(id, _)| uses.globals[id]) {
        if global.space == AddressSpace::PRIVATE
            && !global.is_constant
            && !holds_resource(&module.types, global.ty)
        {
            let name = &module.symbols[global.name];
            bail!(
                global.pos,
                "`@{name}` is initialised by code, which a library's exported functions cannot run once"
            );
        }
    }
    Ok(())
}
