//! The `old -> new` records that stand in for use lists.

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;

use super::{Inst, Value};

#[derive(Clone, Debug, Default)]
pub(super) struct Replacements {
    /// By instruction, and then an empty one that stands for all other values. There are none while nothing is
    /// pending.
    table: Vec<PackedOption<Value>>,
    /// What has been replaced, in order.
    replaced: Vec<Inst>,
}

impl Replacements {
    #[inline]
    pub(super) fn are_pending(&self) -> bool {
        !self.table.is_empty()
    }

    /// `value` must not have been replaced. There are `count` instructions.
    #[inline]
    pub(super) fn record(&mut self, inst: Inst, value: Value, count: usize) {
        if self.table.len() <= inst.index() + 1 {
            self.table.resize(count + 1, None.into());
            self.replaced.reserve(count / 4);
        }
        self.table[inst.index()] = value.into();
        self.replaced.push(inst);
    }

    /// An instruction's value is its index, and every other value is far past the table. Which of them an operand
    /// is cannot be predicted, so this does not branch on it.
    #[inline]
    fn next(&self, value: Value) -> Option<Value> {
        self.table.get(value.index().min(self.table.len().wrapping_sub(1)))?.expand()
    }

    #[inline]
    pub(super) fn resolve(&self, mut value: Value) -> Value {
        while let Some(next) = self.next(value) {
            std::hint::cold_path();
            value = next;
        }
        value
    }

    /// Rewrites `operands`, and forgets the records.
    pub(super) fn apply(&mut self, operands: &mut [Value]) {
        // A value can only have been replaced later, so from the last, each chain is two steps at most.
        while let Some(inst) = self.replaced.pop() {
            self.table[inst.index()] = self.resolve(inst.into()).into();
        }
        for operand in operands {
            *operand = self.next(*operand).unwrap_or(*operand);
        }
        self.table.clear();
    }
}
