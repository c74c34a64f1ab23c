//! Lowers the calls that make handles, and lists the resources in `!dx.resources`. Part of `dxil-op-lower`.
//!
//! Below shader model 6.6 a handle comes from `createHandle`. From 6.6 it comes from
//! `createHandleFromBinding` or `createHandleFromHeap`, and `annotateHandle` says what it is. In a library
//! it comes from a global, through `createHandleForLib`.

use cranelift_entity::SecondaryMap;
use dxil_container::{ResourceClass, SamplerKind};
use dxil_ir::{
    BinOp, Const, Cursor, Diagnostic, DxOp, DxType, Flags, Global, Inst, Intrinsic, Kinds, Linkage, Module,
    Op, Result, ShaderModel, Stage, Target, Type, Value, bail,
};
use hashbrown::HashMap;

use super::handle_calls::{ByBinding, Handle, Place, ResourceId, makes_handle};
use crate::analysis::ResourceType;
use crate::rewrite::{GlobalNames, find_insts, visit_insts};
use crate::shader::{Resource, write_resources};

const ANNOTATED: ShaderModel = ShaderModel(6);

pub(crate) fn lower(module: &mut Module) -> Result<()> {
    let mut table = Table { target: module.require_target()?, resources: ByBinding::new(), made: Vec::new() };
    module.edit_bodies(|cursor| {
        visit_insts(cursor, |cursor, inst| match cursor.body[inst].op {
            Op::Dx(_) | Op::Call(_) | Op::Ret | Op::Intrinsic(_) => table.note(cursor, inst),
            _ => Ok(()),
        })
    })?;
    if table.made.is_empty() {
        return Ok(());
    }
    table.publish(module);
    let mut made = table.made.iter().copied();
    module.edit_bodies(|cursor| table.lower_function(cursor, &mut made))
}

struct Table {
    target: Target,
    resources: ByBinding<Resource>,
    /// The resource of each call that makes a handle, in the module's order.
    made: Vec<ResourceId>,
}

impl Table {
    fn note(&mut self, cursor: &mut Cursor<'_>, user: Inst) -> Result<()> {
        let (op, ty, pos) = (cursor.body[user].op, cursor.body[user].ty, cursor.body[user].pos);
        if makes_handle(op) {
            return self.id(cursor, user).map(|id| self.made.push(id));
        }

        // A DXIL operation has its handles first.
        let count = match op {
            Op::Dx(op) => op
                .info()
                .params
                .iter()
                .take(3)
                .rposition(|param| param.ty == DxType::Handle)
                .map_or(0, |last| last + 1),
            _ => cursor.body.stored_args(user).len(),
        };
        for index in 0..count {
            let handle = cursor.body.arg(user, index);
            if cursor.ty(handle).is_builtin() || !cursor.module.types.is_resource(cursor.ty(handle)) {
                continue;
            }
            match (op, cursor.def(handle).filter(|&(_, op)| makes_handle(op))) {
                (Op::Dx(DxOp::BufferUpdateCounter), Some((call, _))) => {
                    self.resource(cursor, call)?.has_counter = true
                }
                (Op::Dx(DxOp::AtomicBinOp | DxOp::AtomicCompareExchange), Some((call, _)))
                    if ty == Type::I64 =>
                {
                    self.resource(cursor, call)?.atomic64 = true;
                }
                // Clang gives `SamplerComparisonState` the type of `SamplerState`, so only its use tells.
                (Op::Dx(op), Some((call, maker)))
                    if index == 1 && compares(op) && maker != Op::Intrinsic(Intrinsic::HandleFromHeap) =>
                {
                    self.resource(cursor, call)?.sampler = SamplerKind::Comparison
                }
                (Op::Dx(_), Some(_)) => {}
                (Op::Dx(_), None) if handle.as_const().is_some() => {
                    bail!(pos, "this handle is never bound to a resource")
                }
                (Op::Dx(_), None) => bail!(pos, "this handle does not come from a binding in this function"),
                _ => bail!(pos, "a handle cannot leave the function that binds it"),
            }
        }
        Ok(())
    }

    /// The resource of the handle that `call` makes.
    fn resource(&mut self, cursor: &mut Cursor<'_>, call: Inst) -> Result<&mut Resource> {
        self.id(cursor, call).map(|id| &mut self.resources.all[id].1)
    }

    fn id(&mut self, cursor: &mut Cursor<'_>, call: Inst) -> Result<ResourceId> {
        let binding = Handle::read(cursor.before(call), call)?.binding;
        self.resources.id(binding, || {
            let mut resource = ResourceType::of_handle(cursor, call.into())?.describe(&cursor.module.types);
            match binding.place {
                Place::Register(first) => resource.lower_bound = first,
                Place::Heap => {}
                Place::Implicit(_) => {
                    let message = format!("{} has no register yet", binding.mention(cursor.module));
                    return Err(
                        Diagnostic::new(cursor.pos, message).with_help("run `dxil-resource-bindings` first")
                    );
                }
            }
            let Module { constants, globals, symbols, .. } = cursor.module;
            resource.name = symbols.intern(&binding.name(constants, |global| globals[global].init));
            (resource.space, resource.range_size) = (binding.space, binding.count);
            Ok(resource)
        })
    }

    /// Numbers the bound resources by register, and writes their metadata.
    fn publish(&mut self, module: &mut Module) {
        let bound = self.resources.all.values_mut().filter(|(binding, _)| binding.place != Place::Heap);
        let mut bound: Vec<&mut Resource> = bound.map(|(_, resource)| resource).collect();
        dxil_ir::sort_by_pair(&mut bound, |resource| {
            ((resource.class as i64) << 32 | i64::from(resource.space), resource.lower_bound.into())
        });
        for class in bound.chunk_by_mut(|a, b| a.class == b.class) {
            class.iter_mut().zip(0..).for_each(|(resource, id)| resource.id = id);
        }
        if self.target.stage == Stage::Library {
            let mut names = GlobalNames::new(module);
            bound
                .iter_mut()
                .for_each(|resource| resource.symbol = Some(declare_symbol(module, &mut names, resource)));
        }
        write_resources(module, &bound.into_iter().map(|resource| *resource).collect::<Vec<_>>());
    }

    fn lower_function(&self, cursor: &mut Cursor<'_>, made: impl Iterator<Item = ResourceId>) -> Result<()> {
        let calls = find_insts(cursor.body, |data| makes_handle(data.op));
        let varying = remove_non_uniform_marks(cursor);
        let Some(start) = cursor.body.layout.entry().and_then(|entry| cursor.body.layout.first_inst(entry))
        else {
            return Ok(());
        };
        // A handle with a constant index is made once, at the entry.
        let mut shared = HashMap::with_capacity(calls.len());
        let mut lowered = Vec::with_capacity(calls.len());
        for (call, id) in calls.into_iter().zip(made) {
            let resource = &self.resources.all[id].1;
            let mut handle = Handle::read(cursor, call)?;
            let pos = cursor.body[call].pos;
            if handle.binding.count == 1 || cursor.is_undefined(handle.index) {
                handle.index = cursor.i32(0);
            }
            let value = if handle.index.as_const().is_some() {
                *shared.entry((id, handle.index)).or_insert_with(|| {
                    cursor.before(start).pos = pos;
                    self.create(cursor, resource, &handle, false)
                })
            } else {
                let is_marked = cursor
                    .body
                    .stored_args(call)
                    .iter()
                    .any(|arg| arg.as_inst().is_some_and(|inst| varying[inst]));
                self.create(cursor.before(call), resource, &handle, handle.is_non_uniform || is_marked)
            };
            lowered.push((call, value));
        }
        lowered.into_iter().for_each(|(call, value)| cursor.body.replace(call, value));
        Ok(())
    }

    fn create(
        &self,
        cursor: &mut Cursor<'_>,
        resource: &Resource,
        handle: &Handle,
        is_non_uniform: bool,
    ) -> Value {
        let class = cursor.module.int(Type::I8, resource.class as u8);
        let register =
            |cursor: &mut Cursor<'_>| cursor.binary_imm(BinOp::Add, handle.index, resource.lower_bound);
        let made = if handle.binding.place == Place::Heap {
            let is_sampler = resource.class == ResourceClass::Sampler;
            cursor.dx(
                DxOp::CreateHandleFromHeap,
                Type::VOID,
                &[handle.index, is_sampler.into(), is_non_uniform.into()],
            )
        } else if let Some(symbol) = resource.symbol {
            from_symbol(cursor, symbol.into(), handle.index, is_non_uniform)
        } else if self.target.model < ANNOTATED {
            let args = [class.into(), cursor.i32(resource.id), register(cursor), is_non_uniform.into()];
            cursor.dx(DxOp::CreateHandle, Type::VOID, &args)
        } else {
            let [first, last, space] =
                [resource.lower_bound, resource.upper_bound(), resource.space].map(|n| cursor.module.i32(n));
            let range =
                struct_argument(cursor, DxOp::CreateHandleFromBinding, 0, &[first, last, space, class]);
            let args = [range, register(cursor), is_non_uniform.into()];
            cursor.dx(DxOp::CreateHandleFromBinding, Type::VOID, &args)
        };
        if self.target.model < ANNOTATED {
            return made;
        }
        let words = resource.properties().map(|word| cursor.module.i32(word));
        let properties = struct_argument(cursor, DxOp::AnnotateHandle, 1, &words);
        cursor.dx(DxOp::AnnotateHandle, Type::VOID, &[made, properties])
    }
}

fn compares(op: DxOp) -> bool {
    matches!(op, DxOp::SampleCmp | DxOp::SampleCmpLevelZero | DxOp::TextureGatherCmp)
}

/// The constant struct for the parameter of `op` at `index`.
fn struct_argument(cursor: &mut Cursor<'_>, op: DxOp, index: usize, fields: &[Const]) -> Value {
    let ty = cursor.module.dx_type(op.info().params[index].ty, Type::VOID);
    cursor.module.aggregate(ty, fields.iter().copied()).into()
}

/// Declares the global that stands for `resource` in a library, and gives its address.
fn declare_symbol(module: &mut Module, names: &mut GlobalNames, resource: &Resource) -> Const {
    let ty = resource.symbol_type(module);
    let name = names.fresh(module, resource.name);
    let global = Global { linkage: Linkage::External, is_constant: true, ..Global::new(name, ty) };
    let global = module.globals.alloc(global);
    module.address_of(global)
}

fn from_symbol(cursor: &mut Cursor<'_>, symbol: Value, index: Value, is_non_uniform: bool) -> Value {
    let ty = crate::analysis::variable_type(cursor, symbol).unwrap_or(Type::VOID);
    let (object, pointer) = match cursor.module.types[ty] {
        dxil_ir::TypeData::Array(object, _) => {
            let args = [symbol, cursor.i32(0), index];
            let flags = if is_non_uniform { Flags::NON_UNIFORM } else { Flags::empty() };
            (object, cursor.insert(Op::Gep(ty), Type::PTR, flags, &args).into())
        }
        _ => (ty, symbol),
    };
    let (loaded, handle) = (cursor.load(object, pointer), cursor.module.dx_type(DxType::Handle, Type::VOID));
    cursor.insert(Op::Dx(DxOp::CreateHandleForLib), handle, Flags::empty(), &[loaded]).into()
}

/// Removes `nonuniformindex`, and tells which instructions depend on one, through memory too.
fn remove_non_uniform_marks(cursor: &mut Cursor<'_>) -> SecondaryMap<Inst, bool> {
    if !cursor.body.may_have(Kinds::NON_UNIFORM) {
        return SecondaryMap::new();
    }
    let marks = find_insts(cursor.body, |data| data.op == Op::Intrinsic(Intrinsic::NonUniformIndex));
    let mut varying = SecondaryMap::new();

    let mut users = SecondaryMap::<Inst, Vec<Inst>>::new();
    for user in cursor.body.layout.insts() {
        cursor.body.operands(user).filter_map(Value::as_inst).for_each(|value| users[value].push(user));
    }
    let mut loads = find_insts(cursor.body, |data| matches!(data.op, Op::Load(_)));
    let mut pending = marks.clone();
    while let Some(inst) = pending.pop() {
        if !std::mem::replace(&mut varying[inst], true) {
            pending.append(if matches!(cursor.body[inst].op, Op::Store(_)) {
                &mut loads
            } else {
                &mut users[inst]
            });
        }
    }
    marks.into_iter().for_each(|mark| cursor.body.replace(mark, cursor.body.arg(mark, 0)));
    varying
}
