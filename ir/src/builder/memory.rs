//! Variables, and every other memory that is read and written through a [`Place`].

use hashbrown::HashMap;

use super::{Builder, State, Val};
use crate::{AddressSpace, Align, Const, Flags, Global, Op, Result, RmwOp, Type, Value, limits};

/// Somewhere that holds a value of a known type: a variable, a part of a buffer, or a member of either.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// Its address. That of a variable has type [`Type::PTR`], and can be passed to a function.
    pub pointer: Val,
    /// The type of what it holds.
    pub ty: Type,
}

impl Default for Place {
    fn default() -> Self {
        Self { pointer: Val::UNDEFINED, ty: Type::I32 }
    }
}

/// The read-only global that holds each resource's name, and each constant array that is indexed at run time.
pub(super) type Tables = HashMap<Const, Const>;

/// Memory.
impl Builder {
    /// A variable of the current function, undefined until it is stored to. It becomes SSA values and phis,
    /// unless it is indexed at run time.
    pub fn variable(&self, ty: Type) -> Place {
        self.make_place(|state| {
            let ty = state.variable_type(ty)?;
            Ok((state.cursor().alloca(ty), ty))
        })
    }

    /// A [variable](Self::variable) that is set to `value` here.
    pub fn variable_from(&self, value: impl Into<Val>) -> Place {
        let value = value.into();
        let variable = self.variable(self.type_of(value));
        self.store(variable, value);
        variable
    }

    /// A variable that every function sees and each thread has its own copy of, starting as a constant.
    pub fn thread_variable(&self, name: &str, first: impl Into<Val>) -> Place {
        let first = first.into();
        self.make_place(|state| {
            let (first, ty) = state.operand(first)?;
            let Some(first) = first.as_const() else { misuse!("`{name}` must start as a constant") };
            state.variable_type(ty)?;
            let global = Global { init: Some(first), ..state.global(name, ty) };
            Ok((state.define(global).into(), ty))
        })
    }

    /// A variable that the threads of a group share, undefined until it is stored to.
    pub fn groupshared(&self, name: &str, ty: Type) -> Place {
        self.make_place(|state| {
            let global = state.global(name, state.variable_type(ty)?);
            let init = Some(state.module.undef(ty));
            Ok((state.define(Global { space: AddressSpace::GROUPSHARED, init, ..global }).into(), ty))
        })
    }

    /// A member of the vector, array or struct at `whole`. The index of a vector or array may be computed,
    /// and must then be in range.
    pub fn member(&self, whole: Place, index: impl Into<Val>) -> Place {
        let index = index.into();
        self.make_place(|state| {
            let (pointer, index) = (state.pointer(whole)?, state.operand_as(index, Type::I32)?);
            let known = state.cursor().as_u32(index);
            let (member, zero) = (state.member_type(whole.ty, known)?, state.module.i32(0).into());
            if member == Type::I1 && state.module.types.lanes(whole.ty).is_some() {
                misuse!(
                    "a lane of a vector of truths has no address: load the vector, and `replace` the lane"
                );
            }
            Ok((state.cursor().gep(whole.ty, pointer, &[zero, index]), member))
        })
    }

    /// The `ty` that is `index * stride` bytes past `base`, for a buffer with a layout of your own.
    pub fn offset(&self, base: Place, index: impl Into<Val>, stride: u32, ty: Type) -> Place {
        let index = index.into();
        self.make_place(|state| {
            let (pointer, index) = (state.pointer(base)?, state.operand_as(index, Type::I32)?);
            let step = state.module.types.array(Type::I8, stride);
            Ok((state.cursor().gep(step, pointer, &[index]), state.storable(ty)?))
        })
    }

    /// Reads `place`.
    pub fn load(&self, place: Place) -> Val {
        self.compute_value(|state| {
            let pointer = state.pointer(place)?;
            Ok(state.cursor().load(place.ty, pointer))
        })
    }

    /// Writes `value` to `place`.
    pub fn store(&self, place: Place, value: impl Into<Val>) {
        let value = value.into();
        self.attempt(|state| {
            let (pointer, value) = (state.pointer(place)?, state.operand_as(value, place.ty)?);
            state.cursor().store(value, pointer);
            Ok(())
        });
    }

    /// Atomically combines the integer at `place` with `value`, and gives what it was before.
    pub fn atomic(&self, op: RmwOp, place: Place, value: impl Into<Val>) -> Val {
        let value = value.into();
        self.compute_value(|state| {
            let args = [state.pointer(place)?, state.operand_as(value, place.ty)?];
            Ok(state.cursor().insert(Op::AtomicRmw(op), place.ty, Flags::empty(), &args).into())
        })
    }

    /// Atomically writes `new` if `place` holds `expected`. Gives a struct of what it held, and whether it
    /// was written.
    pub fn compare_exchange(&self, place: Place, expected: impl Into<Val>, new: impl Into<Val>) -> Val {
        let (expected, new) = (expected.into(), new.into());
        self.compute_value(|state| {
            let pointer = state.pointer(place)?;
            let args = [pointer, state.operand_as(expected, place.ty)?, state.operand_as(new, place.ty)?];
            let outcome = state.module.types.tuple(&[place.ty, Type::I1]);
            Ok(state.cursor().insert(Op::CmpXchg, outcome, Flags::empty(), &args).into())
        })
    }

    pub(super) fn make_place(&self, make: impl FnOnce(&mut State) -> Result<(Value, Type)>) -> Place {
        self.attempt(|state| make(state).map(|(pointer, ty)| Place { pointer: state.wrap(pointer), ty }))
    }
}

impl State {
    fn variable_type(&self, ty: Type) -> Result<Type> {
        if self.module.types.size(self.storable(ty)?) > limits::VARIABLE_BYTES {
            misuse!("a variable is larger than {} bytes", limits::VARIABLE_BYTES);
        }
        Ok(ty)
    }

    fn pointer(&mut self, place: Place) -> Result<Value> {
        self.storable(place.ty)?;
        let (pointer, ty) = self.operand(place.pointer)?;
        if !self.module.types.is_pointer(ty) {
            misuse!("expected an address, found `{}`", self.spell(ty));
        }
        Ok(pointer)
    }

    /// A global whose name no other has, though the user's names may repeat.
    fn global(&mut self, name: &str, ty: Type) -> Global {
        let name = self.module.symbols.intern_unreserved(&format!("{name}.{}", self.module.globals.len()));
        Global {
            align: Align::new(self.module.types.align(ty).into()),
            pos: self.pos,
            ..Global::new(name, ty)
        }
    }

    fn define(&mut self, global: Global) -> Const {
        let global = self.module.globals.alloc(global);
        self.module.address_of(global)
    }

    /// The address of a copy of `value`, for reading.
    pub(super) fn spill(&mut self, value: Value, ty: Type) -> Value {
        if let Some(constant) = value.as_const() {
            return self.table(constant);
        }
        let copy = self.cursor().alloca(ty);
        self.cursor().store(value, copy);
        copy
    }

    /// The address of the one read-only global that holds `constant`.
    pub(super) fn table(&mut self, constant: Const) -> Value {
        if !self.tables.contains_key(&constant) {
            let global = self.global("constant", self.module.constants[constant].ty);
            let address = self.define(Global { init: Some(constant), is_constant: true, ..global });
            self.tables.insert(constant, address);
        }
        self.tables[&constant].into()
    }
}
