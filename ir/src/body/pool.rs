//! The operand lists of a function's instructions, end to end in one vector.

use cranelift_entity::EntityRef;

use super::Value;

/// A list, by where its operands start. The word before them holds its length, and the default is empty.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct List(u32);

#[derive(Clone, Debug, Default)]
pub(super) struct Pool(Vec<Value>);

/// In a length word: the list has room up to the next power of two.
const HAS_ROOM: usize = 1 << 31;

impl Pool {
    pub(super) fn reserve(&mut self, words: usize) {
        self.0.reserve(words);
    }

    #[inline]
    pub(super) fn add(&mut self, operands: &[Value]) -> List {
        self.0.reserve(operands.len() + 1);
        self.0.push(Value::new(operands.len()));
        let list = List(self.0.len() as u32);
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
    fn header(&self, list: List) -> usize {
        self.0.get((list.0 as usize).wrapping_sub(1)).map_or(0, |word| word.index())
    }

    #[inline]
    pub(super) fn get(&self, list: List) -> &[Value] {
        &self.0[list.0 as usize..list.0 as usize + (self.header(list) & !HAS_ROOM)]
    }

    #[inline]
    pub(super) fn get_mut(&mut self, list: List) -> &mut [Value] {
        let len = self.header(list) & !HAS_ROOM;
        &mut self.0[list.0 as usize..list.0 as usize + len]
    }

    /// Appends to `list`, which moves to a place twice as large whenever it is full.
    pub(super) fn push(&mut self, list: &mut List, operand: Value) {
        let header = self.header(*list);
        let len = header & !HAS_ROOM;
        if header & HAS_ROOM == 0 || len.is_power_of_two() {
            let old = std::mem::replace(list, self.add(&[])).0 as usize;
            self.0.extend_from_within(old..old + len);
            self.0.resize(list.0 as usize + (len + 1).next_power_of_two(), operand);
        }
        self.0[list.0 as usize - 1] = Value::new((len + 1) | HAS_ROOM);
        self.0[list.0 as usize + len] = operand;
    }
}
