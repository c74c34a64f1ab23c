//! The contract of the IR: a pass may index the operands of a verified module without checks.
//!
//! Every input is verified, so this is one sweep. Types and constants are checked when they are first
//! used, which gives their errors a line and ignores those that passes have left behind.

mod calls;
mod constants;
mod control_flow;
mod function;
mod instruction;
mod types;

use cranelift_entity::EntityRef;

use crate::{
    AddressSpace, Diagnostic, Form, Function, Global, MdData, Module, Result, SourcePos, Symbols, Type,
    TypeData,
};

/// Checks that `module` is well-formed, after measuring its types and applying pending replacements.
///
/// It asks no more than meaning requires. Whether DXIL allows an operation is the validator's question.
///
/// # Errors
/// The first ill-formed global, function or instruction, or one that is past the [`limits`](crate::limits).
pub fn verify(module: &mut Module) -> Result<()> {
    let layout = module.types.data_layout();
    module.types.lay_out(if module.form == Form::Dxil { layout.in_dxil() } else { layout })?;
    let mut graphs = Vec::with_capacity(module.functions.len());
    for (_, function) in module.functions.iter_mut().filter(|(_, function)| !function.removed) {
        let Some(body) = &mut function.body else { continue };
        body.apply_replacements();
        let checked = control_flow::check_terminators(body).map(|()| graphs.push(body.cfg()));
        checked.map_err(|error| in_function(error, function, &module.symbols))?;
    }

    let module = &*module;
    let mut verifier = Verifier {
        module,
        leaves: vec![0; module.types.iter().len()],
        constant_depths: vec![0; module.constants.iter().len()],
        allows_functions: false,
    };
    // `@llvm.global_ctors` and its like come last, since only they may name functions.
    let is_list = |global| is_list(module, global);
    for (_, global) in module.live_globals().filter(|(_, global)| !is_list(global)) {
        verifier.global(global).map_err(|error| error.or_at(global.pos))?;
    }
    for (_, function) in module.live_functions() {
        verifier.signature(function).map_err(|error| error.or_at(function.pos))?;
    }
    let mut scratch = function::Scratch::new(module);
    for ((id, body), cfg) in module.bodies().zip(&graphs) {
        let function = &module.functions[id];
        let checked = verifier.body(function, body, cfg, &mut scratch);
        checked.map_err(|error| in_function(error, function, &module.symbols))?;
    }
    verifier.allows_functions = true;
    for (_, global) in module.live_globals().filter(|(_, global)| is_list(global)) {
        verifier.global(global).map_err(|error| error.or_at(global.pos))?;
    }
    verifier.metadata()
}

/// Whether `global` tells the compiler something, and is no part of the shader.
fn is_list(module: &Module, global: &Global) -> bool {
    module.symbols[global.name].starts_with("llvm.")
}

#[cold]
fn in_function(error: Diagnostic, function: &Function, symbols: &Symbols) -> Diagnostic {
    match error.or_at(function.pos) {
        error if error.pos() != SourcePos::NONE || error.help().is_some() => error,
        error => error.with_help(format!("see the function `@{}`", &symbols[function.name])),
    }
}

/// Returns early with an error whose position the caller adds.
macro_rules! refuse {
    ($($message:tt)+) => {
        $crate::bail!($crate::SourcePos::NONE, $($message)+)
    };
}
use refuse;

struct Verifier<'a> {
    module: &'a Module,
    /// For each type, how many members it has at the bottom, or 0 until it is checked.
    leaves: Vec<u32>,
    /// For each constant, its levels of nesting, or 0 until it is checked.
    constant_depths: Vec<u8>,
    /// Whether a constant may be the address of a function.
    allows_functions: bool,
}

impl Verifier<'_> {
    fn global(&mut self, global: &Global) -> Result<()> {
        let module = self.module;
        self.known_type(global.ty)?;
        let Some(init) = global.init else {
            // A library declares its resource arrays this way, and they take no memory.
            let is_elsewhere = global.space != AddressSpace::GROUPSHARED
                && (module.form == Form::Dxil
                    || global.is_constant && global.space == AddressSpace::PRIVATE
                    || matches!(&module.types[global.ty], TypeData::Struct(definition) if definition.opaque));
            return if is_elsewhere { Ok(()) } else { self.variable_type(global.ty) };
        };
        self.variable_type(global.ty)?;
        let init_type = self.constant(init)?;
        if init_type != global.ty {
            let (expected, found) = (module.display_type(global.ty), module.display_type(init_type));
            refuse!(
                "`@{}` holds `{expected}`, but its initialiser is `{found}`",
                &module.symbols[global.name]
            );
        }
        Ok(())
    }

    fn signature(&mut self, function: &Function) -> Result<()> {
        if function.result != Type::VOID {
            self.value_type(function.result)?;
        }
        for param in &function.params {
            self.value_type(param.ty)?;
            param.pointee.map_or(Ok(()), |pointee| self.variable_type(pointee))?;
        }
        Ok(())
    }

    /// Metadata is free-form and its readers check it. It can only go wrong by naming what was deleted.
    fn metadata(&mut self) -> Result<()> {
        let Module { globals, functions, metadata, .. } = self.module;
        if !globals.iter().any(|(_, g)| g.removed) && !functions.iter().any(|(_, f)| f.removed) {
            return Ok(());
        }
        let mut seen = vec![false; metadata.id_count()];
        for named in &metadata.named {
            let mut pending = named.nodes.clone();
            while let Some(md) = pending.pop() {
                let Some(seen) = seen.get_mut(md.index()) else { refuse!("metadata is from another module") };
                match metadata.get(md) {
                    _ if std::mem::replace(seen, true) => {}
                    MdData::Node(operands) => pending.extend(operands),
                    MdData::Value(constant) => {
                        let help = || format!("see `!{}`", &self.module.symbols[named.name]);
                        self.addresses_exist(constant).map_err(|error| error.with_help(help()))?;
                    }
                    MdData::Null | MdData::String(_) => {}
                }
            }
        }
        Ok(())
    }
}
