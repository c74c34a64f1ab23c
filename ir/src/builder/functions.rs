//! Functions and entry points.

use cranelift_entity::EntityRef;
use hashbrown::{HashMap, HashSet};

use super::control::{Scope, keep_reachable};
use super::{Builder, State, Val};
use crate::{
    Attributes, Block, Body, Flags, FuncId, Function, Linkage, Md, Module, Op, Result, Stage, Symbol,
    Symbols, Type, Value, Values,
};

/// A finished function, to [call](Builder::call).
#[derive(Clone, Copy, Debug, Default)]
pub struct Callee(Option<FuncId>);

/// A function while it is being built.
#[derive(Debug)]
pub(super) struct Code {
    /// Tells its values and labels from those of other functions.
    pub(super) id: u32,
    pub(super) body: Body,
    pub(super) block: Block,
    pub(super) result: Type,
    pub(super) scopes: Vec<Scope>,
    pub(super) entry: Option<Entry>,
    /// The members of each long array that was composed here. The folder would search for each one.
    pub(super) composed: HashMap<Value, Values>,
}

/// What an entry point declares about itself.
#[derive(Debug)]
pub(super) struct Entry {
    pub(super) stage: Stage,
    pub(super) properties: Vec<(&'static str, String)>,
    pub(super) inputs: Vec<Md>,
    pub(super) outputs: Vec<Md>,
    pub(super) root_signature: Option<Md>,
}

/// What the module shows of its functions.
#[derive(Debug, Default)]
pub(super) struct Interface {
    names: HashSet<Symbol>,
    signatures: Vec<Md>,
    root_signatures: Vec<Md>,
}

impl Code {
    pub(super) fn outside() -> Self {
        Self::new(0, Type::VOID, &[], None)
    }

    fn new(id: u32, result: Type, params: &[Type], entry: Option<Entry>) -> Self {
        let mut body = Body::new(params.iter().copied());
        let block = body.layout.create_block();
        body.layout.append_block(block);
        let scopes = vec![Scope { start: block, token: None }];
        Self { id, body, block, result, scopes, entry, composed: HashMap::new() }
    }
}

impl Interface {
    pub(super) fn write(self, module: &mut Module) {
        let lists =
            [("dx.semantic.signatures", self.signatures), ("dx.rootsignatures", self.root_signatures)];
        for (name, nodes) in lists.into_iter().filter(|(_, nodes)| !nodes.is_empty()) {
            module.set_named_metadata(name, nodes);
        }
    }
}

/// Functions and entry points. Each is defined by the closure that builds its body, and a function may be
/// defined in the middle of another.
impl Builder {
    /// Defines a compute shader with this many threads in a group.
    pub fn compute(&self, name: &str, [x, y, z]: [u32; 3], body: impl FnOnce()) {
        self.entry(name, Stage::Compute, || {
            self.set_property(Stage::Compute, "hlsl.numthreads", format!("{x},{y},{z}"));
            body();
        });
    }

    /// Defines a vertex shader.
    pub fn vertex(&self, name: &str, body: impl FnOnce()) {
        self.entry(name, Stage::Vertex, body);
    }

    /// Defines a pixel shader.
    pub fn pixel(&self, name: &str, body: impl FnOnce()) {
        self.entry(name, Stage::Pixel, body);
    }

    /// Has the current compute shader run in waves of exactly `lanes`.
    pub fn wave_size(&self, lanes: u32) {
        self.attempt(|_| match lanes {
            4 | 8 | 16 | 32 | 64 | 128 => Ok(()),
            _ => misuse!("a wave size must be a power of two from 4 to 128, not {lanes}"),
        });
        self.require_model(crate::ShaderModel(6));
        self.set_property(Stage::Compute, "hlsl.wavesize", format!("{lanes},0,0"));
    }

    /// Has depth and stencil tested before the current pixel shader runs.
    pub fn early_depth_stencil(&self) {
        self.set_property(Stage::Pixel, "hlsl.earlydepthstencil", "true".into());
    }

    /// Defines a function of the module's own. `body` gets its parameters.
    ///
    /// ```
    /// # use dxil_ir::{Type, builder::Builder};
    /// let b = Builder::new();
    /// let square = b.function("square", &[Type::I32], Type::I32, |args| b.ret(Some(b.mul(args[0], args[0]))));
    /// b.compute("main", [1, 1, 1], || {
    ///     b.call(square, [b.thread_index()]);
    /// });
    /// # b.finish().unwrap();
    /// ```
    pub fn function(&self, name: &str, params: &[Type], result: Type, body: impl FnOnce(&[Val])) -> Callee {
        self.define(name, Linkage::Internal, (params, result), None, body)
    }

    /// Defines a [function](Self::function) that the module exports, which makes it a library.
    pub fn export(&self, name: &str, params: &[Type], result: Type, body: impl FnOnce(&[Val])) -> Callee {
        self.define(name, Linkage::External, (params, result), None, body)
    }

    /// Calls a function. Only a finished function can be called, so there is no recursion, as DXIL requires.
    pub fn call(&self, callee: Callee, args: impl AsRef<[Val]>) -> Val {
        let args = args.as_ref();
        self.compute_value(|state| {
            let Some(callee) = callee.0.filter(|id| id.index() < state.module.functions.len()) else {
                misuse!("a function belongs to another module")
            };
            let Function { name, result, ref params, .. } = state.module.functions[callee];
            if params.len() != args.len() {
                misuse!(
                    "`{}` takes {} arguments, not {}",
                    &state.module.symbols[name],
                    params.len(),
                    args.len()
                );
            }
            let typed =
                params.clone().into_iter().zip(args).map(|(param, &arg)| state.operand_as(arg, param.ty));
            let values = typed.collect::<Result<Values>>()?;
            Ok(state.call(Op::Call(callee), result, values))
        })
    }

    fn entry(&self, name: &str, stage: Stage, body: impl FnOnce()) {
        let properties = vec![("hlsl.shader", stage.keyword().into())];
        let entry =
            Entry { stage, properties, inputs: Vec::new(), outputs: Vec::new(), root_signature: None };
        self.define(name, Linkage::External, (&[], Type::VOID), Some(entry), |_| body());
    }

    fn set_property(&self, stage: Stage, key: &'static str, value: String) {
        self.attempt(|state| {
            let Some(entry) = state.code.entry.as_mut().filter(|entry| entry.stage == stage) else {
                misuse!("only a {stage} shader has `{key}`")
            };
            entry.properties.retain(|&(other, _)| other != key);
            entry.properties.push((key, value));
            Ok(())
        });
    }

    fn define(
        &self,
        name: &str,
        linkage: Linkage,
        (params, result): (&[Type], Type),
        entry: Option<Entry>,
        body: impl FnOnce(&[Val]),
    ) -> Callee {
        let begun = self.attempt(|state| {
            params.iter().try_for_each(|&param| state.storable(param).map(drop))?;
            if result != Type::VOID {
                state.storable(result)?;
            }
            let name = state.function_name(name, linkage)?;
            let function = Function::new(name, result, params.iter().map(|&param| param.into()));
            state.functions_begun += 1;
            let outer =
                std::mem::replace(&mut state.code, Code::new(state.functions_begun, result, params, entry));
            let args: Vec<Val> =
                (0..params.len() as u32).map(|index| state.wrap(Value::param(index))).collect();
            Ok(Some((Function { linkage, pos: state.pos, ..function }, outer, args)))
        });
        let Some((function, outer, args)) = begun else { return Callee::default() };
        body(&args);
        self.attempt(|state| state.end_function(function, outer))
    }
}

impl State {
    /// The names that the module shows must differ. Any other is made to.
    fn function_name(&mut self, name: &str, linkage: Linkage) -> Result<Symbol> {
        let symbol = match linkage {
            Linkage::External if name.is_empty() => misuse!("an entry point or an export needs a name"),
            Linkage::External if Symbols::is_reserved(name) => misuse!("the name `{name}` is reserved"),
            Linkage::External => self.module.symbols.intern(name),
            _ => self.module.symbols.intern_unreserved(&format!("{name}.f{}", self.functions_begun)),
        };
        if !self.interface.names.insert(symbol) {
            misuse!("`{name}` is defined twice");
        }
        Ok(symbol)
    }

    fn end_function(&mut self, mut function: Function, outer: Code) -> Result<Callee> {
        self.cursor().insert(Op::Ret, Type::VOID, Flags::empty(), &[]);
        let Code { mut body, block, result, scopes, entry, .. } = std::mem::replace(&mut self.code, outer);
        if keep_reachable(&mut body)?.contains(block) && result != Type::VOID {
            crate::bail!(function.pos, "a function can end without returning `{}`", self.spell(result));
        }
        function.body = Some(Box::new(body));
        if function.linkage == Linkage::Internal {
            function.attributes |= Attributes::ALWAYSINLINE;
        }
        let id = self.module.functions.alloc(function);
        if scopes[0].token.is_some() {
            self.convergent.insert(id);
        }
        if let Some(entry) = entry {
            self.describe_entry(id, entry);
        }
        Ok(Callee(Some(id)))
    }

    fn describe_entry(&mut self, id: FuncId, entry: Entry) {
        const VERSION_1_1: u32 = 2;
        let module = &mut self.module;
        for (key, value) in entry.properties {
            let property = (module.symbols.intern(key), module.symbols.intern(&value));
            module.functions[id].properties.push(property);
        }
        let address = module.address_of_function(id);
        let function = module.metadata.value(address);
        if entry.stage != Stage::Compute {
            let [inputs, outputs] = [entry.inputs, entry.outputs]
                .map(|elements| if elements.is_empty() { Md::NULL } else { module.metadata.node(&elements) });
            self.interface.signatures.push(module.metadata.node(&[function, inputs, outputs]));
        }
        if let Some(elements) = entry.root_signature {
            let version = module.md_i32(VERSION_1_1);
            self.interface.root_signatures.push(module.metadata.node(&[function, elements, version]));
        }
    }
}
