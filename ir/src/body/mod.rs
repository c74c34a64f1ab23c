//! A function's code: what each instruction is, apart from its [`Layout`].
//!
//! There are no use lists. [`Body::replace`] records `old -> new`, operands are resolved through those
//! records as they are read, and one sweep rewrites them when the edit ends.

mod census;
mod edges;
mod layout;
mod pool;
mod replacements;
mod value;
mod values;

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use hashbrown::HashMap;

use census::Census;
pub use census::{Kinds, Tidy};
pub use layout::Layout;
use pool::{List, Pool};
use replacements::Replacements;
pub use value::*;
pub use values::Values;

use crate::analysis::Cfg;
use crate::{Flags, Hints, Module, Op, SourcePos, Symbol, Type, TypeList};

/// What an instruction is. Its operands are read through the [`Body`].
#[derive(Clone, Copy, Debug)]
pub struct InstData {
    /// What it does.
    pub op: Op,
    /// The type of its result, or `void`.
    pub ty: Type,
    /// Its flags.
    pub flags: Flags,
    /// Its branch and loop hints.
    pub hints: Hints,
    /// Where it came from.
    pub pos: SourcePos,
    args: List,
}

impl InstData {
    /// An instruction with no flags, hints or position.
    #[inline]
    pub fn new(op: Op, ty: Type) -> Self {
        Self {
            op,
            ty,
            flags: Flags::empty(),
            hints: Hints::NONE,
            pos: SourcePos::NONE,
            args: List::default(),
        }
    }

    /// The same instruction, doing `op` instead.
    #[must_use]
    pub fn with_op(self, op: Op) -> Self {
        Self { op, ..self }
    }
}

/// The code of a function. Index it with an [`Inst`].
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// Where its instructions are.
    pub layout: Layout,
    /// The types of its parameters.
    pub params: TypeList,
    /// Names of instructions, blocks and parameters. They are only for people: they need not be unique, and
    /// never reach the container.
    pub names: HashMap<Value, Symbol>,
    insts: PrimaryMap<Inst, InstData>,
    pool: Pool,
    replacements: Replacements,
    census: Census,
    /// The latest graph, which may be out of date.
    graph: Option<Arc<Cfg>>,
}

impl Body {
    /// A body with no blocks, for a function with these parameters.
    pub fn new(params: impl IntoIterator<Item = Type>) -> Self {
        Self { params: params.into_iter().collect(), ..Self::default() }
    }

    /// Makes room for `insts` more instructions.
    pub fn reserve(&mut self, insts: usize) {
        self.pool.reserve(insts * 3);
        self.insts.reserve(insts);
        self.layout.reserve(insts);
    }

    /// The number of instruction ids in use, to size a side table.
    #[inline]
    pub fn inst_id_count(&self) -> usize {
        self.insts.len()
    }

    /// A new instruction, which is not placed yet.
    #[inline(always)]
    pub fn create(&mut self, data: InstData, args: &[Value]) -> Inst {
        self.layout.register_inst();
        self.census.kinds |= data.op.kind();
        self.insts.push(InstData { args: self.pool.add(args), ..data })
    }

    /// Makes `inst` another instruction, in the same place and with the same users.
    pub fn redefine(&mut self, inst: Inst, data: InstData, args: &[Value]) {
        self.insts[inst] = InstData { args: self.insts[inst].args, ..data };
        self.census.kinds |= data.op.kind();
        self.set_args(inst, args);
    }

    /// The operands of `inst` as they are stored, which is right when no replacement is pending.
    #[inline]
    pub fn stored_args(&self, inst: Inst) -> &[Value] {
        self.pool.get(self.insts[inst].args)
    }

    /// The operands of `inst`.
    #[inline]
    pub fn operands(&self, inst: Inst) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone {
        self.stored_args(inst).iter().map(|&arg| self.resolve(arg))
    }

    /// A copy of the operands of `inst`, to hold while editing.
    pub fn args(&self, inst: Inst) -> Values {
        self.operands(inst).collect()
    }

    /// The operand of `inst` at `index`.
    #[inline]
    pub fn arg(&self, inst: Inst, index: usize) -> Value {
        self.resolve(self.stored_args(inst)[index])
    }

    /// The convergence token of a call.
    #[inline]
    pub fn token(&self, inst: Inst) -> Option<Inst> {
        self.operands(inst).next_back()?.as_inst().filter(|&last| self[last].ty == Type::TOKEN)
    }

    /// The arguments of a call, without its convergence token.
    pub fn call_args(&self, inst: Inst) -> Values {
        let mut args = self.args(inst);
        args.truncate(args.len() - usize::from(self.token(inst).is_some()));
        args
    }

    /// Applies the pending replacements to the operands of `inst`.
    #[inline]
    pub(crate) fn settle_args(&mut self, inst: Inst) -> &mut [Value] {
        let args = self.pool.get_mut(self.insts[inst].args);
        if self.replacements.are_pending() {
            args.iter_mut().for_each(|arg| *arg = self.replacements.resolve(*arg));
        }
        args
    }

    /// The operands of `inst`, to change in place.
    pub fn args_mut(&mut self, inst: Inst) -> &mut [Value] {
        self.census.note_edit();
        self.settle_args(inst)
    }

    /// Sets all the operands of `inst`.
    pub fn set_args(&mut self, inst: Inst, args: &[Value]) {
        self.census.note_edit();
        self.pool.set(&mut self.insts[inst].args, args);
    }

    /// Sets the flags of `inst`.
    pub fn set_flags(&mut self, inst: Inst, flags: Flags) {
        self.census.note_edit();
        self.insts[inst].flags = flags;
    }

    /// Sets the hints of `inst`.
    pub fn set_hints(&mut self, inst: Inst, hints: Hints) {
        self.census.note_edit();
        self.insts[inst].hints = hints;
    }

    /// Sets what `inst` does.
    pub fn set_op(&mut self, inst: Inst, op: Op) {
        self.census.note_edit();
        self.census.kinds |= op.kind();
        self.insts[inst].op = op;
    }

    /// Sets the type that `inst` gives.
    pub fn set_type(&mut self, inst: Inst, ty: Type) {
        self.census.note_edit();
        self.insts[inst].ty = ty;
    }

    /// Adds operands to the end of `inst`.
    pub fn push_args<const N: usize>(&mut self, inst: Inst, args: [Value; N]) {
        self.census.note_edit();
        args.into_iter().for_each(|arg| self.pool.push(&mut self.insts[inst].args, arg));
    }

    /// Removes `inst`, and has its users use `value`, which takes over its name.
    pub fn replace(&mut self, inst: Inst, value: Value) {
        let value = self.resolve(value);
        debug_assert_ne!(value, inst.into(), "an instruction cannot replace itself");
        self.layout.remove_inst(inst);
        self.replacements.record(inst, value, self.insts.len());
        if value.as_inst().is_some() {
            self.copy_name(inst.into(), value);
        }
    }

    /// Gives `to` the name of `from`, unless it has one.
    #[inline]
    pub fn copy_name(&mut self, from: Value, to: Value) {
        if !self.names.is_empty() {
            self.copy_known_name(from, to);
        }
    }

    #[cold]
    fn copy_known_name(&mut self, from: Value, to: Value) {
        if let Some(&name) = self.names.get(&from) {
            self.names.entry(to).or_insert(name);
        }
    }

    /// What stands for `value` after the pending replacements.
    #[inline]
    pub fn resolve(&self, value: Value) -> Value {
        self.replacements.resolve(value)
    }

    /// Rewrites every operand that has been replaced. [`Module::edit`] ends with this.
    pub fn apply_replacements(&mut self) {
        if self.replacements.are_pending() {
            self.replacements.apply(self.pool.all_mut());
        }
    }

    /// The control-flow graph, which is made again only when an edge has changed.
    pub fn cfg(&mut self) -> Arc<Cfg> {
        let graph = self.graph.take().filter(|graph| graph.describes(self));
        let graph = graph.unwrap_or_else(|| Arc::new(Cfg::new(self)));
        self.graph.insert(graph).clone()
    }

    /// The type of `value`.
    #[inline]
    pub fn type_of(&self, module: &Module, value: Value) -> Type {
        match value.kind() {
            ValueKind::Inst(inst) => self[inst].ty,
            ValueKind::Const(constant) => module.constants[constant].ty,
            ValueKind::Param(index) => self.params[index as usize],
            ValueKind::Block(_) => Type::LABEL,
        }
    }
}

impl Index<Inst> for Body {
    type Output = InstData;

    #[inline]
    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst]
    }
}

impl IndexMut<Inst> for Body {
    #[inline]
    fn index_mut(&mut self, inst: Inst) -> &mut InstData {
        self.census.kinds = Kinds::all();
        self.census.note_edit();
        &mut self.insts[inst]
    }
}

#[test]
fn instructions_and_values_stay_small() {
    assert_eq!(size_of::<InstData>(), 28);
    assert_eq!(size_of::<Value>(), 4);
}
