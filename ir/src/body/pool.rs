//! The operand lists of a function's instructions, end to end in one vector.

use cranelift_entity::packed_option::ReservedValue;

use super::Value;

/// Where a list is in its pool. The default is empty.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct List {
    start: u32,
    len: u32,
}

impl List {
    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// A list that has grown is followed by reserved values, which it can grow into.
#[derive(Clone, Debug, Default)]
pub(super) struct Pool(Vec<Value>);

impl Pool {
    pub(super) fn reserve(&mut self, words: usize) {
        self.0.reserve(words);
    }

    #[inline]
    pub(super) fn add(&mut self, operands: &[Value]) -> List {
        let list = List { start: self.0.len() as u32, len: operands.len() as u32 };
        // Most lists are so short that a call to `memcpy` would cost more than the copy.
        match *operands {
            [a] => self.0.push(a),
            [a, b] => self.0.extend([a, b]),
            [a, b, c] => self.0.extend([a, b, c]),
            _ => self.0.extend_from_slice(operands),
        }
        list
    }

    #[inline]
    pub(super) fn get(&self, list: List) -> &[Value] {
        &self.0[list.range()]
    }

    #[inline]
    pub(super) fn get_mut(&mut self, list: List) -> &mut [Value] {
        &mut self.0[list.range()]
    }

    /// Gives `list` these operands, in place if they fit.
    pub(super) fn set(&mut self, list: &mut List, operands: &[Value]) {
        if operands.len() <= list.len as usize {
            list.len = operands.len() as u32;
            self.get_mut(*list).copy_from_slice(operands);
        } else {
            *list = self.add(operands);
        }
    }

    /// Appends to `list`, which moves to a place twice as large whenever it is full.
    #[inline]
    pub(super) fn push(&mut self, list: &mut List, operand: Value) {
        if list.len == 0 || !self.0.get(list.range().end).is_some_and(Value::is_reserved_value) {
            self.make_room(list);
        }
        self.0[list.range().end] = operand;
        list.len += 1;
    }

    fn make_room(&mut self, list: &mut List) {
        let start = self.0.len();
        self.0.extend_from_within(list.range());
        self.0.resize(start + (2 * list.len as usize).max(4), Value::reserved_value());
        list.start = start as u32;
    }

    /// Every operand, even of instructions that are gone.
    pub(super) fn all_mut(&mut self) -> &mut [Value] {
        &mut self.0
    }
}
