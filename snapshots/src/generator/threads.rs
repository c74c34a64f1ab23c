//! Statements in which threads meet: wave operations, atomics and groupshared memory.

use super::types::{I1, I32, Region, Ty, Val};
use super::{Generator, void};

impl Generator {
    pub(super) fn wave_statement(&mut self) {
        if self.function.token.is_none() {
            return;
        }
        let native = self.native_type();
        let ints = native.with_scalar(Ty::Int(native.width()));
        let (names, arg, result): (&[&str], _, _) = match self.random.u32(..8) {
            0 => (&["any", "all"], Some(self.condition()), I1),
            1 | 2 => (&["active.countbits", "prefix.bit.count"], Some(self.condition()), I32),
            3 => (&["is.first.lane"], None, I1),
            4 => (&["all.equal"], Some(self.operand(&ints)), ints.with_scalar(I1)),
            5 => (&["reduce.min", "reduce.max", "readlane.first"], Some(self.operand(&native)), native),
            _ => {
                let names =
                    &["reduce.sum", "reduce.umax", "reduce.xor", "reduce.or", "prefix.usum", "uproduct"];
                (names, Some(self.operand(&ints)), ints)
            }
        };
        let name = format!("dx.wave.{}", self.pick(names));
        let value = self.convergent(&result, &name, &Vec::from_iter(&arg));
        self.keep(value);
    }

    /// Adds to a total. The old value depends on the order of the threads, so it is not used.
    pub(super) fn atomic_statement(&mut self) {
        let amount = self.operand(&I32);
        let total = if self.random.bool() { total() } else { self.sum_at(&Val::word(self.threads)) };
        emit!(self, &I32, "atomicrmw add {total}, {amount} monotonic");
    }

    fn barrier(&mut self) {
        self.convergent(&void(), "dx.group.memory.barrier.with.group.sync", &[]);
    }

    fn shared_element(&mut self, index: Val) -> Val {
        let element = self.shared.clone();
        let whole = Ty::Array(element.clone().into(), self.threads);
        self.gep(
            &whole,
            &Val::new(&whole.pointer(Region::Shared), "@shared"),
            &[Val::word(0), index],
            &element,
        )
    }

    pub(super) fn initialise_shared(&mut self) {
        let thread = self.thread();
        let own = self.shared_element(thread);
        self.overwrite(&own);
        self.function.scope.push((own, true));
        self.store(&Val::word(0), &total());
        self.barrier();
    }

    /// Reads the total and another thread's groupshared memory, where every thread is sure to come.
    pub(super) fn exchange_statement(&mut self) {
        if self.function.depth > 0 || self.function.result.is_some() {
            return;
        }
        self.barrier();
        let other = self.index(self.threads);
        let theirs = self.shared_element(other);
        for pointer in [self.descend(theirs), total()] {
            let value = self.load(&pointer);
            self.keep(value);
        }
        self.barrier();
    }
}

fn total() -> Val {
    Val::new(&I32.pointer(Region::Shared), "@total")
}
