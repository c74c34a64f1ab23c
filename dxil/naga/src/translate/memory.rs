//! Pointers: indexing them within bounds, and reading and writing what they point at.
//!
//! A variable has the layout of its type. A buffer has WGSL's, so it is addressed in bytes and an aggregate in
//! it is moved member by member.

use dxil_ir::builder::{Place, Uniformity, Val};
use dxil_ir::{BinOp, Intrinsic, RmwOp, Type, limits};
use naga::proc::TypeResolution;
use naga::{
    AddressSpace, AtomicFunction, Expression, GlobalVariable, Handle, ScalarKind, TypeInner, VectorSize,
};

use super::bindings::Slot;
use super::{Frame, Translator};

/// Direct3D checks an address against the size of the buffer, so an index must only not wrap around.
const FARTHEST_ADDRESS: u32 = 0xF000_0000;

/// One step into a vector, matrix, array or struct.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Known(u32),
    Computed(Handle<Expression>),
}

fn is_buffer(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::Uniform | AddressSpace::Storage { .. } | AddressSpace::Immediate)
}

/// In a buffer, the bytes from one member to the next.
fn stride(inner: &TypeInner) -> u32 {
    match *inner {
        TypeInner::Vector { scalar, .. } => scalar.width.into(),
        TypeInner::Matrix { rows: VectorSize::Bi, scalar, .. } => 2 * u32::from(scalar.width),
        TypeInner::Matrix { scalar, .. } => 4 * u32::from(scalar.width),
        TypeInner::Array { stride, .. } => stride,
        _ => 0,
    }
}

impl Frame<'_> {
    /// A member of a value, or the pointer to a member.
    pub(super) fn access(&self, base: Handle<Expression>, step: Step) -> Val {
        let b = self.b;
        if let Some(global) = self.binding_array(base) {
            return self.global_value(global, self.slot(step));
        }
        let Some((pointee, space)) = self.pointee(base) else {
            return b.extract(self.value(base), self.index(self.type_of(base), step));
        };
        let (whole, pointer) = (pointee.inner_with(&self.module.types), self.value(base));
        match step {
            _ if is_truths(whole) => Val::UNDEFINED,
            _ if !is_buffer(space) => {
                b.member(Place { pointer, ty: self.lower(whole) }, self.index(whole, step)).pointer
            }
            Step::Known(index) if self.member_count(whole).is_some() => {
                self.buffer_member(pointer, whole, index)
            }
            _ => {
                b.offset(Place { pointer, ty: Type::I8 }, self.index(whole, step), stride(whole), Type::I8)
                    .pointer
            }
        }
    }

    /// The index of `step`, clamped into `whole`. A negative one counts as too large.
    fn index(&self, whole: &TypeInner, step: Step) -> Val {
        let last =
            self.member_count(whole).map_or(FARTHEST_ADDRESS / stride(whole).max(1), |count| count - 1);
        match step {
            Step::Known(index) => index.min(last).into(),
            Step::Computed(index) if !self.options.bounds_checks => self.word_of(index),
            Step::Computed(index) => self.b.intrinsic(Intrinsic::UMin, [self.word_of(index), last.into()]),
        }
    }

    pub(super) fn binding_array(&self, expression: Handle<Expression>) -> Option<Handle<GlobalVariable>> {
        let Expression::GlobalVariable(global) = self.function.expressions[expression] else { return None };
        matches!(self.inner(self.module.global_variables[global].ty), TypeInner::BindingArray { .. })
            .then_some(global)
    }

    fn slot(&self, step: Step) -> Slot {
        Some(match step {
            Step::Known(index) => (index.into(), Uniformity::Uniform),
            Step::Computed(index) => {
                let varies = self.facts[index].uniformity.non_uniform_result.is_some();
                (self.word_of(index), if varies { Uniformity::NonUniform } else { Uniformity::Uniform })
            }
        })
    }

    fn pointee(&self, pointer: Handle<Expression>) -> Option<(TypeResolution, AddressSpace)> {
        let inner = self.type_of(pointer);
        inner.pointer_base_type().zip(inner.pointer_space())
    }

    /// The pointer that `pointer` is one step from.
    fn step_back(&self, pointer: Handle<Expression>) -> Option<(Handle<Expression>, Step)> {
        match self.function.expressions[pointer] {
            Expression::AccessIndex { base, index } => Some((base, Step::Known(index))),
            Expression::Access { base, index } => Some((base, Step::Computed(index))),
            _ => None,
        }
    }

    /// A lane of a vector of truths has no address. Gives the pointer to the vector, and the lane.
    fn truth_lane(&self, pointer: Handle<Expression>) -> Option<(Handle<Expression>, Val)> {
        let (base, step) = self.step_back(pointer)?;
        let (pointee, _) = self.pointee(base)?;
        let whole = pointee.inner_with(&self.module.types);
        is_truths(whole).then(|| (base, self.index(whole, step)))
    }

    /// Runs `access` with what `pointer` points at, and whether that is in a buffer.
    fn through(&self, pointer: Handle<Expression>, access: impl FnOnce(Val, &TypeInner, bool) -> Val) -> Val {
        let Some((pointee, space)) = self.pointee(pointer) else { return self.unsupported("this pointer") };
        let pointee = pointee.inner_with(&self.module.types);
        if u64::from(pointee.size(self.module.to_ctx())) > 4 * limits::VALUE_SCALARS {
            return self
                .unsupported(format_args!("a value of more than {} bytes", 4 * limits::VALUE_SCALARS));
        }
        access(self.value(pointer), pointee, is_buffer(space))
    }

    /// An atomic is read and written by atomic operations, which no optimiser merges or moves out of a loop.
    pub(super) fn load(&self, pointer: Handle<Expression>) -> Val {
        if let Some((vector, lane)) = self.truth_lane(pointer) {
            return self.b.extract(self.load(vector), lane);
        }
        self.through(pointer, |pointer, pointee, in_buffer| match pointee {
            _ if is_atomic_integer(pointee) => self.b.atomic(RmwOp::Or, self.place(pointer, pointee), 0),
            _ if in_buffer => self.load_members(pointer, pointee),
            _ => self.b.load(self.place(pointer, pointee)),
        })
    }

    pub(super) fn store(&self, pointer: Handle<Expression>, value: Val) {
        if let Some((vector, lane)) = self.truth_lane(pointer) {
            return self.store(vector, self.b.replace(self.load(vector), lane, value));
        }
        self.through(pointer, |pointer, pointee, in_buffer| {
            match pointee {
                _ if is_atomic_integer(pointee) => {
                    _ = self.b.atomic(RmwOp::Xchg, self.place(pointer, pointee), value)
                }
                _ if in_buffer => self.store_members(pointer, pointee, value),
                _ => self.b.store(self.place(pointer, pointee), value),
            }
            value
        });
    }

    pub(super) fn atomic_through(
        &self,
        pointer: Handle<Expression>,
        fun: AtomicFunction,
        value: Handle<Expression>,
    ) -> Val {
        self.through(pointer, |pointer, pointee, _| self.atomic(self.place(pointer, pointee), fun, value))
    }

    pub(super) fn atomic(&self, place: Place, fun: AtomicFunction, operand: Handle<Expression>) -> Val {
        let (b, value, scalar) = (self.b, self.value(operand), self.scalar_of(operand));
        let op = match fun {
            _ if scalar.ty().is_float() => return self.unsupported("an atomic operation on a float"),
            AtomicFunction::Exchange { compare: Some(expected) } => {
                return b.compare_exchange(place, self.value(expected), value);
            }
            AtomicFunction::Exchange { compare: None } => RmwOp::Xchg,
            AtomicFunction::Add => RmwOp::Add,
            AtomicFunction::Subtract => RmwOp::Sub,
            AtomicFunction::And => RmwOp::And,
            AtomicFunction::InclusiveOr => RmwOp::Or,
            AtomicFunction::ExclusiveOr => RmwOp::Xor,
            AtomicFunction::Min if scalar.is_signed() => RmwOp::Min,
            AtomicFunction::Min => RmwOp::UMin,
            AtomicFunction::Max if scalar.is_signed() => RmwOp::Max,
            AtomicFunction::Max => RmwOp::UMax,
        };
        b.atomic(op, place, value)
    }

    /// The length of the runtime-sized array that `pointer` points at, which ends its buffer.
    pub(super) fn array_length(&self, mut pointer: Handle<Expression>) -> Val {
        let mut slot = None;
        while let Some((base, step)) = self.step_back(pointer) {
            slot = self.binding_array(base).and_then(|_| self.slot(step));
            pointer = base;
        }
        let Expression::GlobalVariable(global) = self.function.expressions[pointer] else {
            return self.unsupported("`arrayLength` of this pointer");
        };
        let (mut inner, mut start) = (self.inner(self.module.global_variables[global].ty), 0);
        loop {
            inner = match inner {
                TypeInner::BindingArray { base, .. } => self.inner(*base),
                TypeInner::Struct { members, .. } if let Some(last) = members.last() => {
                    start += last.offset;
                    self.inner(last.ty)
                }
                _ => {
                    break self.b.binary(
                        BinOp::UDiv,
                        self.b.sub(self.buffer_size(global, slot), start),
                        stride(inner),
                    );
                }
            };
        }
    }
}

fn is_truths(inner: &TypeInner) -> bool {
    matches!(inner, TypeInner::Vector { scalar: naga::Scalar::BOOL, .. })
}

fn is_atomic_integer(inner: &TypeInner) -> bool {
    matches!(inner, TypeInner::Atomic(scalar) if scalar.kind != ScalarKind::Float)
}

impl Translator<'_> {
    /// The number of members, unless it is only known at run time.
    fn member_count(&self, inner: &TypeInner) -> Option<u32> {
        match *inner {
            TypeInner::Vector { size, .. } | TypeInner::Matrix { columns: size, .. } => Some(size as u32),
            TypeInner::Array { size, .. } => self.fixed_len(size),
            TypeInner::Struct { ref members, .. } => Some(members.len() as u32),
            _ => None,
        }
    }

    fn place(&self, pointer: Val, pointee: &TypeInner) -> Place {
        Place { pointer, ty: self.lower(pointee) }
    }

    fn buffer_member(&self, pointer: Val, whole: &TypeInner, index: u32) -> Val {
        let offset = match whole {
            TypeInner::Struct { members, .. } => members[index as usize].offset,
            _ => index * stride(whole),
        };
        self.b.offset(Place { pointer, ty: Type::I8 }, offset, 1, Type::I8).pointer
    }

    /// The index, address and type of each member of a matrix, array or struct in a buffer.
    fn buffer_members(
        &self,
        pointer: Val,
        whole: &TypeInner,
    ) -> Option<impl Iterator<Item = (u32, Val, TypeResolution)>> {
        let count = self.member_count(whole).filter(|_| !matches!(whole, TypeInner::Vector { .. }))?;
        Some((0..count).filter_map(move |index| {
            Some((index, self.buffer_member(pointer, whole, index), whole.component_type(index as usize)?))
        }))
    }

    fn load_members(&self, pointer: Val, whole: &TypeInner) -> Val {
        let Some(members) = self.buffer_members(pointer, whole) else {
            return self.b.load(self.place(pointer, whole));
        };
        let loaded =
            members.map(|(_, pointer, ty)| self.load_members(pointer, ty.inner_with(&self.module.types)));
        self.b.compose(self.lower(whole), loaded)
    }

    fn store_members(&self, pointer: Val, whole: &TypeInner, value: Val) {
        let Some(members) = self.buffer_members(pointer, whole) else {
            return self.b.store(self.place(pointer, whole), value);
        };
        for (index, pointer, ty) in members {
            self.store_members(pointer, ty.inner_with(&self.module.types), self.b.extract(value, index));
        }
    }
}
