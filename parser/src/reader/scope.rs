//! A table from names to what they stand for.

use std::hash::{Hash, Hasher};

use hashbrown::HashMap;

use crate::lexer::Name;

/// A slot for every name, at its default until it is set. Numbers index a vector, and so are not hashed.
pub(super) struct Scope<'a, T> {
    text: &'a [u8],
    named: HashMap<Spelling<'a>, T>,
    /// Slots of an earlier generation count as unset, which makes clearing free.
    numbered: Vec<(u32, T)>,
    generation: u32,
    /// Numbers too large for a text of this length to use densely.
    sparse: HashMap<u32, T>,
}

/// A name, which hashes in one step where a slice takes two.
#[derive(PartialEq, Eq)]
struct Spelling<'a>(&'a [u8]);

impl Hash for Spelling<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.0);
    }
}

impl<'a, T: Copy + Default> Scope<'a, T> {
    pub fn new(text: &'a str) -> Self {
        let (named, sparse) = Default::default();
        Self { text: text.as_bytes(), named, numbered: Vec::new(), generation: 0, sparse }
    }

    /// Makes room for `names` more names.
    pub fn reserve(&mut self, names: usize) {
        self.named.reserve(names);
    }

    #[inline(always)]
    pub fn slot(&mut self, name: Name) -> &mut T {
        match name {
            Name::Number(number) => self.numbered(number),
            Name::Text(span) => self.named(&self.text[span.range()]),
        }
    }

    #[inline(never)]
    fn named(&mut self, name: &'a [u8]) -> &mut T {
        self.named.entry(Spelling(name)).or_default()
    }

    #[inline(always)]
    pub fn numbered(&mut self, number: u32) -> &mut T {
        let index = number as usize;
        if index >= self.numbered.len() && !self.grow(index) {
            return self.sparse(number);
        }
        let slot = &mut self.numbered[index];
        if slot.0 != self.generation {
            *slot = (self.generation, T::default());
        }
        &mut slot.1
    }

    /// Makes room for `index`, unless that is too large.
    #[cold]
    fn grow(&mut self, index: usize) -> bool {
        let most = self.text.len() / 8;
        if index <= most {
            self.numbered.resize((2 * index + 32).min(most + 1), Default::default());
        }
        index <= most
    }

    #[cold]
    fn sparse(&mut self, number: u32) -> &mut T {
        self.sparse.entry(number).or_default()
    }

    pub fn clear(&mut self) {
        self.generation += 1;
        if !self.sparse.is_empty() {
            self.sparse = HashMap::new();
        }
        // Clearing takes time for the whole capacity, which one large function must not charge to all others.
        self.named.clear();
        if self.named.capacity() > 2048 {
            self.named.shrink_to(1024);
        }
    }
}
