//! A list of values that is usually short enough for the stack.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::Value;

const SHORT: usize = 10;

/// A list of values. It dereferences to a slice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Values(SmallVec<[Value; SHORT]>);

impl Values {
    /// An empty list.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// A copy of `values`.
    pub fn from_slice(values: &[Value]) -> Self {
        values.iter().copied().collect()
    }

    /// `value`, `len` times.
    pub fn from_elem(value: Value, len: usize) -> Self {
        std::iter::repeat_n(value, len).collect()
    }

    /// Adds `value` at the end.
    pub fn push(&mut self, value: Value) {
        self.0.push(value);
    }

    /// Adds `values` at the end.
    pub fn extend_from_slice(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.0.push(value));
    }

    /// Takes the last value off.
    #[inline]
    pub fn pop(&mut self) -> Option<Value> {
        self.0.pop()
    }

    /// Keeps the first `len` values.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    /// Adds `value` before the one at `index`.
    pub fn insert(&mut self, index: usize, value: Value) {
        self.0.insert(index, value);
    }

    /// Empties the list.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Cuts the list to `len` values, or fills it up with `value`.
    pub fn resize(&mut self, len: usize, value: Value) {
        self.0.resize(len, value);
    }

    #[cold]
    fn long(start: [Value; SHORT], mut rest: Vec<Value>) -> Self {
        rest.splice(..0, start);
        Self(SmallVec::from_vec(rest))
    }
}

// Passes collect all the time, and `SmallVec`'s own way is slow and large for a few items.
impl FromIterator<Value> for Values {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let (mut start, mut rest, mut len) = ([Value::FALSE; SHORT], Vec::new(), 0);
        for value in values {
            match start.get_mut(len) {
                Some(slot) => *slot = value,
                None => rest.push(value),
            }
            len += 1;
        }
        if len <= SHORT { Self(SmallVec::from_buf_and_len(start, len)) } else { Self::long(start, rest) }
    }
}

impl Extend<Value> for Values {
    fn extend<I: IntoIterator<Item = Value>>(&mut self, values: I) {
        values.into_iter().for_each(|value| self.push(value));
    }
}

impl Deref for Values {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.0
    }
}

impl DerefMut for Values {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Value] {
        &mut self.0
    }
}

impl IntoIterator for Values {
    type Item = Value;
    type IntoIter = smallvec::IntoIter<[Value; SHORT]>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Values {
    type Item = &'a Value;
    type IntoIter = std::slice::Iter<'a, Value>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a> IntoIterator for &'a mut Values {
    type Item = &'a mut Value;
    type IntoIter = std::slice::IterMut<'a, Value>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
