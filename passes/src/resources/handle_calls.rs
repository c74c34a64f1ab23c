//! What a call that makes a handle says.

use std::borrow::Cow;

use cranelift_entity::{PrimaryMap, entity_impl};
use dxil_ir::{
    Const, ConstKind, Constants, Cursor, GlobalId, Inst, Interner, Intrinsic, Module, Op, Result, Type,
    Value, bail,
};

use crate::shader::Resource;

/// The resources that most shaders stay under, to size tables.
const TYPICAL_COUNT: usize = 7;

/// Where a resource is bound. Two handles are of one resource when their bindings are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Binding {
    pub(super) place: Place,
    pub(super) space: u32,
    /// The registers that it takes, or `Resource::UNBOUNDED`.
    pub(super) count: u32,
    pub(super) ty: Type,
    /// The address of its name.
    pub(super) name: Option<Const>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// From this register on.
    Register(u32),
    /// At registers that we choose, in this order.
    Implicit(u32),
    /// In a descriptor heap.
    Heap,
}

/// A resource in a [`ByBinding`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ResourceId(u32);
entity_impl!(ResourceId);

/// What is known of each resource, in the order in which they were met.
pub(super) struct ByBinding<T> {
    pub(super) all: PrimaryMap<ResourceId, (Binding, T)>,
    table: Interner,
}

impl<T> ByBinding<T> {
    pub(super) fn new() -> Self {
        Self { all: PrimaryMap::with_capacity(TYPICAL_COUNT), table: Interner::with_capacity(TYPICAL_COUNT) }
    }

    /// The resource with this `binding`, which `describe` is asked about if it is new.
    pub(super) fn id(
        &mut self,
        binding: Binding,
        describe: impl FnOnce() -> Result<T>,
    ) -> Result<ResourceId> {
        let (row, step) = match binding.place {
            Place::Register(first) => (Place::Register(first / 16), first % 16),
            other => (other, 0),
        };
        let hash = self.table.hash(Binding { place: row, ..binding }).nearby(step as u8);
        match self.table.find_or_add(hash, self.all.next_key(), |known| self.all[known].0 == binding) {
            Some(known) => Ok(known),
            None => Ok(self.all.push((binding, describe()?))),
        }
    }
}

/// One handle: a resource, and an index into it.
pub(super) struct Handle {
    pub(super) binding: Binding,
    pub(super) index: Value,
    /// Whether the call says so, as LLVM did before `nonuniformindex`.
    pub(super) is_non_uniform: bool,
}

pub(super) fn makes_handle(op: Op) -> bool {
    use Intrinsic::{HandleFromBinding, HandleFromHeap, HandleFromImplicitBinding};
    matches!(op, Op::Intrinsic(HandleFromBinding | HandleFromImplicitBinding | HandleFromHeap))
}

impl Handle {
    /// Reads a call that [makes a handle](makes_handle).
    pub(super) fn read(cursor: &Cursor<'_>, call: Inst) -> Result<Self> {
        let (data, args) = (&cursor.body[call], &*cursor.body.args(call));
        let known = |index: usize| match cursor.as_u32(args[index]) {
            Some(number) => Ok(number),
            None => bail!(data.pos, "a resource's space, register and count must be constants"),
        };
        let (place, space, count, index) = match data.op {
            Op::Intrinsic(Intrinsic::HandleFromHeap) => (Place::Heap, 0, Resource::UNBOUNDED, args[0]),
            Op::Intrinsic(Intrinsic::HandleFromBinding) => {
                (Place::Register(known(1)?), known(0)?, known(2)?, args[3])
            }
            _ => (Place::Implicit(known(0)?), known(1)?, known(2)?, args[3]),
        };
        let name = args.last().and_then(|&last| last.as_const().filter(|_| cursor.as_global(last).is_some()));
        let is_non_uniform = args.iter().any(|&arg| cursor.ty(arg) == Type::I1 && arg != Value::FALSE);
        // Front ends have written both 0 and -1 for an unbounded array.
        let count = if count == 0 { Resource::UNBOUNDED } else { count };
        Ok(Self { binding: Binding { place, space, count, ty: data.ty, name }, index, is_non_uniform })
    }

    /// Adds the call that makes this handle.
    pub(super) fn emit(&self, cursor: &mut Cursor<'_>) -> Value {
        let Binding { place, space, count, ty, name } = self.binding;
        let index = match self.is_non_uniform {
            true => cursor.intrinsic(Intrinsic::NonUniformIndex, Type::I32, &[self.index]),
            false => self.index,
        };
        let (intrinsic, numbers) = match place {
            Place::Heap => return cursor.intrinsic(Intrinsic::HandleFromHeap, ty, &[index]),
            Place::Register(first) => (Intrinsic::HandleFromBinding, [space, first, count]),
            Place::Implicit(order) => (Intrinsic::HandleFromImplicitBinding, [order, space, count]),
        };
        let [a, b, c] = numbers.map(|number| cursor.i32(number));
        let name = name.map_or_else(|| cursor.zero(Type::PTR), Value::from);
        cursor.intrinsic(intrinsic, ty, &[a, b, c, index, name])
    }
}

impl Binding {
    /// The resource's name in the source, which may be empty.
    pub(super) fn name<'m>(
        &self,
        constants: &'m Constants,
        init_of: impl FnOnce(GlobalId) -> Option<Const>,
    ) -> Cow<'m, str> {
        let init = self.name.and_then(|address| init_of(constants.as_global(address)?));
        match init.map(|init| &constants[init].kind) {
            Some(ConstKind::Bytes(bytes)) => {
                String::from_utf8_lossy(bytes.strip_suffix(&[0]).unwrap_or(bytes))
            }
            _ => "".into(),
        }
    }

    /// The resource, for a message.
    pub(super) fn mention(&self, module: &Module) -> String {
        match self.name(&module.constants, |global| module.globals[global].init) {
            name if name.is_empty() => format!("a `{}`", module.display_type(self.ty)),
            name => format!("`{name}`"),
        }
    }
}
