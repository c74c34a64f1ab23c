//! The rarer uses of memory: values of any type in variables, long copies, and pointers of mixed origin.

use super::memory::{points_at, target};
use super::types::{I1, I32, Region, Ty, Val};
use super::{Generator, void};

impl Generator {
    /// Passes two values through an array, as unoptimised code does with handles, pointers and `bool`s.
    pub(super) fn spill_statement(&mut self) {
        let Some(first) = self.find(|ty| ty.lanes().is_none() && !ty.is_aggregate()) else { return };
        let (ty, second) = (first.ty.clone(), self.operand(&first.ty));
        let pair = Ty::Array(ty.clone().into(), 2);
        let slots = self.allocate(&pair, 4);
        for (index, value) in (0..).zip([first, second]) {
            let slot = self.gep(&pair, &slots, &[Val::word(0), Val::word(index)], &ty);
            line!(self, "store {value}, {slot}");
        }
        // DXIL keeps no pointers in memory, so those must be found at compile time.
        let index =
            if matches!(ty, Ty::Pointer(..)) { Val::word(self.random.u32(..2)) } else { self.index(2) };
        let slot = self.gep(&ty, &slots, &[index], &ty);
        let value = emit!(self, &ty, "load {ty}, {slot}");
        self.keep(value);
    }

    /// Fills an array, and then moves a part of it whose place and length may be unknown.
    pub(super) fn long_copy_statement(&mut self) {
        let (element, half) = (self.stored_type(1), self.pick(&[2, 4, 40]));
        if self.function.depth > 0 || element.size() > 32 {
            return;
        }
        let array = Ty::Array(element.clone().into(), 2 * half);
        let (whole, volatile) = (self.allocate(&array, array.align()), Val::splat(&I1, 0));
        self.intrinsic(
            &void(),
            "memset",
            &[&whole, &Val::splat(&Ty::Int(8), 0), &Val::word(array.size()), &volatile],
        );
        let [to, from, marked, read] = [(); 4].map(|()| {
            let index = self.index(half.min(3));
            self.gep(&element, &whole, &[index], &element)
        });
        self.overwrite(&from);
        self.overwrite(&marked);
        let count = if self.random.bool() { self.index(half + 1) } else { Val::word(half) };
        let len = self.with_constant("mul", &count, element.size());
        self.intrinsic(&void(), "memmove", &[&to, &from, &len, &volatile]);
        self.keep(read);
    }

    /// Selects between a place in a buffer and a variable, as LLVM does when it merges two accesses.
    pub(super) fn mixed_pointer_statement(&mut self) {
        let in_buffer = self.find(points_at(|_, region| matches!(region, Region::Input | Region::Output)));
        let Some(in_buffer) = in_buffer else { return };
        let (local, condition) = (self.define_local(target(&in_buffer).0), self.condition());
        let either = emit!(self, &in_buffer.ty, "select {condition}, {in_buffer}, {local}");
        self.keep(either);
    }

    /// An atomic operation on a word that only this thread uses, so that the old value is known.
    pub(super) fn own_atomic_statement(&mut self) {
        // The compiler refuses an atomic on a variable, which a kept pointer may be into.
        let base = match self.random.bool() {
            true => self
                .find(|ty| matches!(ty, Ty::Handle(_, Region::Output)))
                .map(|handle| self.element_of(&handle)),
            false => self.peek(points_at(|_, region| region == Region::Shared)),
        };
        let is_aligned = !(self.features.packed && self.features.native_16_bit);
        let Some(word) =
            base.map(|base| self.descend(base)).filter(|place| *target(place).0 == I32 && is_aligned)
        else {
            return;
        };
        let (operand, new) = (self.operand(&I32), self.operand(&I32));
        let old =
            match self.pick(&["add", "sub", "and", "or", "xor", "max", "min", "umax", "umin", "xchg", ""]) {
                "" => emit!(
                    self,
                    &Ty::Struct(vec![I32, I1]),
                    "cmpxchg {word}, {operand}, {new} monotonic monotonic"
                ),
                op => emit!(self, &I32, "atomicrmw {op} {word}, {operand} monotonic"),
            };
        self.keep(old);
    }
}
