//! naga's IR to ours, through the builder. Every naga expression becomes one [`Val`]: a pointer is an
//! address, a texture is a handle, and a matrix is an array of its columns.

mod bindings;
mod bits;
mod expressions;
mod interface;
mod math;
mod matrices;
mod memory;
mod operators;
mod statements;
mod subgroups;
mod textures;
mod types;
mod zeroing;

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt::Display;
use std::ops::Deref;

use dxil_ir::builder::{Builder, Callee, Val};
use dxil_ir::{Diagnostic, Module, Result, SourcePos, Type, bail};
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{Expression, FastHashMap, Handle, Statement};

use crate::Options;
use crate::source::{Origin, causes};

/// Translates one entry point of a validated module. `info` must be what validating `module` gave.
pub fn translate(module: &naga::Module, info: &ModuleInfo, options: &Options) -> Result<Module> {
    translate_from(Origin::default(), module, info, options)
}

pub(crate) fn translate_from(
    origin: Origin,
    module: &naga::Module,
    info: &ModuleInfo,
    options: &Options,
) -> Result<Module> {
    let index = choose_entry(module, options)?;
    if module.overrides.is_empty() && options.overrides.is_empty() {
        return translate_entry(origin, module, info, index, options);
    }
    let entry = &module.entry_points[index];
    let values = options.overrides.iter().map(|(key, &value)| (key.clone(), value)).collect();
    let (module, info) = process_overrides(module, info, Some((entry.stage, &entry.name)), &values)
        .map_err(|error| bad_override(origin, module, &error))?;
    translate_entry(origin, &module, &info, choose_entry(&module, options)?, options)
}

fn choose_entry(module: &naga::Module, options: &Options) -> Result<usize> {
    let mut matching = module.entry_points.iter().enumerate().filter(|(_, entry)| {
        options.entry.as_ref().is_none_or(|name| *name == entry.name)
            && options.stage.is_none_or(|stage| stage == entry.stage)
    });
    let message = match (matching.next(), matching.next(), &options.entry) {
        (Some((index, _)), None, _) => return Ok(index),
        _ if module.entry_points.is_empty() => bail!(SourcePos::NONE, "the shader has no entry point"),
        (Some(_), ..) => "the shader has several entry points".into(),
        (None, _, Some(name)) if module.entry_points.iter().all(|entry| entry.name != *name) => {
            format!("the shader has no entry point `{name}`")
        }
        (None, ..) => "the shader has no such entry point for this stage".into(),
    };
    let listed = module.entry_points.iter().map(|entry| format!("`{}` ({:?})", entry.name, entry.stage));
    let help = format!("choose one with `-E`: {}", listed.collect::<Vec<_>>().join(", "));
    Err(Diagnostic::new(SourcePos::NONE, message).with_help(help))
}

fn bad_override(origin: Origin, module: &naga::Module, error: &PipelineConstantError) -> Diagnostic {
    match error {
        PipelineConstantError::MissingValue(key) => {
            let is_it = |it: &naga::Override| {
                it.id.map(|id| id.to_string()).or(it.name.clone()).as_ref() == Some(key)
            };
            let span = module.overrides.fetch_if(is_it).map(|handle| module.overrides.get_span(handle));
            Diagnostic::new(origin.pos(span.unwrap_or_default()), "this `override` has no value")
                .with_help(format!("give it one, as in `--override {key}=1`"))
        }
        PipelineConstantError::ValidationError(error) => origin.invalid(error),
        _ => Diagnostic::new(SourcePos::NONE, causes(error)),
    }
}

fn translate_entry(
    origin: Origin,
    module: &naga::Module,
    info: &ModuleInfo,
    index: usize,
    options: &Options,
) -> Result<Module> {
    let builder = Builder::new();
    builder.require_model(options.shader_model);
    let translator = Translator {
        b: &builder,
        origin,
        module,
        info,
        options,
        types: vec![Cell::default(); module.types.len()],
        constants: vec![Cell::default(); module.global_expressions.len()],
        globals: vec![OnceCell::new(); module.global_variables.len()],
        functions: vec![Cell::default(); module.functions.len()],
    };
    translator.entry_point(&module.entry_points[index], info.get_entry_point(index));
    builder.finish()
}

/// The module being translated. Its items are made when first used, so that those of other entry points
/// cost nothing and cannot raise the shader model.
struct Translator<'a> {
    b: &'a Builder,
    origin: Origin,
    module: &'a naga::Module,
    info: &'a ModuleInfo,
    options: &'a Options,
    types: Vec<Cell<Option<Type>>>,
    constants: Vec<Cell<Option<Val>>>,
    globals: Vec<OnceCell<bindings::Global>>,
    functions: Vec<Cell<Callee>>,
}

/// A function being translated.
struct Frame<'a> {
    translator: &'a Translator<'a>,
    function: &'a naga::Function,
    facts: &'a FunctionInfo,
    args: &'a [Val],
    locals: Vec<Val>,
    values: Vec<Cell<Option<Val>>>,
    globals_here: RefCell<FastHashMap<Handle<naga::GlobalVariable>, Val>>,
    /// What a `return` does with its value.
    leave: &'a dyn Fn(Option<Val>),
}

impl<'a> Deref for Frame<'a> {
    type Target = Translator<'a>;

    fn deref(&self) -> &Translator<'a> {
        self.translator
    }
}

impl Translator<'_> {
    fn at(&self, span: naga::Span) {
        if span.is_defined() {
            self.b.set_pos(self.origin.pos(span));
        }
    }

    fn unsupported(&self, what: impl Display) -> Val {
        self.b.fail(Diagnostic::new(SourcePos::NONE, format!("{what} is not supported")))
    }

    /// Defines the functions that `entry` can reach. naga lists callees before their callers.
    fn define_callees(&self, entry: &naga::Function) {
        let mut called = vec![false; self.module.functions.len()];
        mark_calls(&entry.body, &mut called);
        for (handle, function) in self.module.functions.iter().rev() {
            if called[handle.index()] {
                mark_calls(&function.body, &mut called);
            }
        }
        for (handle, function) in self.module.functions.iter().filter(|(handle, _)| called[handle.index()]) {
            self.at(self.module.functions.get_span(handle));
            let params: Vec<Type> = function.arguments.iter().map(|argument| self.ty(argument.ty)).collect();
            let result = function.result.as_ref().map(|result| self.ty(result.ty));
            let name = function.name.as_deref().unwrap_or("function");
            let callee = self.b.function(name, &params, result.unwrap_or(Type::VOID), |args| {
                self.body(function, &self.info[handle], args, &|value| self.b.ret(value));
                // naga lets a function end with `discard`, after which a helper lane carries on.
                self.b.ret(result.map(|ty| self.b.zero(ty)));
            });
            self.functions[handle.index()].set(callee);
        }
    }

    fn body(
        &self,
        function: &naga::Function,
        facts: &FunctionInfo,
        args: &[Val],
        leave: &dyn Fn(Option<Val>),
    ) {
        let variables = &function.local_variables;
        let declare = |(handle, local): (_, &naga::LocalVariable)| {
            self.at(variables.get_span(handle));
            self.b.variable(self.ty(local.ty))
        };
        let places: Vec<_> = variables.iter().map(declare).collect();
        let frame = Frame {
            translator: self,
            function,
            facts,
            args,
            locals: places.iter().map(|place| place.pointer).collect(),
            values: vec![Cell::default(); function.expressions.len()],
            globals_here: RefCell::default(),
            leave,
        };
        for ((_, local), &place) in variables.iter().zip(&places) {
            match local.init {
                Some(first) => self.b.store(place, frame.value(first)),
                None => self.zero_variable(place, local.ty),
            }
        }
        // These are in scope everywhere, so they are computed where they dominate everything.
        for (handle, expression) in function.expressions.iter() {
            if matches!(expression, Expression::GlobalVariable(_)) && facts[handle].ref_count > 0 {
                frame.emit(handle);
            }
        }
        frame.block(&function.body, statements::Jumps::default());
    }
}

fn mark_calls(block: &naga::Block, called: &mut [bool]) {
    for statement in block {
        match statement {
            Statement::Call { function, .. } => called[function.index()] = true,
            Statement::Block(inner) => mark_calls(inner, called),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                mark_calls(first, called);
                mark_calls(second, called);
            }
            Statement::Switch { cases, .. } => cases.iter().for_each(|case| mark_calls(&case.body, called)),
            _ => {}
        }
    }
}
