//! A table from names to what they stand for.

use cranelift_entity::{PrimaryMap, entity_impl};
use dxil_ir::Interner;

use crate::lexer::{Name, Span};

/// A slot for every name, at its default until it is set. Numbers index a vector, and so are not hashed.
pub(super) struct Scope<'a, T> {
    text: &'a [u8],
    table: Interner,
    hashed: PrimaryMap<Position, (Key, T)>,
    /// Slots of an earlier generation count as unset, which makes clearing free.
    numbered: Vec<(u32, T)>,
    generation: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Position(u32);
entity_impl!(Position);

/// A name, whose last byte and first few others are at hand. For most names, those are all.
#[derive(Clone, Copy)]
struct Key {
    start: [u64; 2],
    last: u8,
    /// All but the last byte.
    stem: Span,
}

const KEY_BYTES: usize = 16;

impl Key {
    #[inline(always)]
    fn new(text: &[u8], span: Span) -> Self {
        let stem = Span { end: span.end.max(span.start + 1) - 1, ..span };
        let (rest, len) = (&text[span.start as usize..], stem.range().len());
        let bytes = rest.first_chunk().copied().unwrap_or_else(|| padded(rest));
        let start = u128::from_le_bytes(bytes) & dxil_ir::low_bits(8 * len.min(KEY_BYTES) as u32);
        // An empty name has its closing quote there, which ends no other.
        Self { start: [start as u64, (start >> 64) as u64], last: rest[len], stem }
    }
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; KEY_BYTES] {
    std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0))
}

impl<'a, T: Copy + Default> Scope<'a, T> {
    pub fn new(text: &'a str) -> Self {
        let (table, hashed, numbered) = Default::default();
        Self { text: text.as_bytes(), table, hashed, numbered, generation: 0 }
    }

    /// Forgets every name, and makes room for `count`.
    pub fn reset(&mut self, count: usize) {
        self.generation += 1;
        self.table.reset(count);
        self.hashed.clear();
        self.hashed.reserve(count);
    }

    #[inline(always)]
    pub fn slot(&mut self, name: Name) -> &mut T {
        match name {
            Name::Number(number) => self.numbered(number),
            Name::Text(span) => self.named(span),
        }
    }

    #[inline(never)]
    fn named(&mut self, span: Span) -> &mut T {
        self.hashed(Key::new(self.text, span))
    }

    /// A number that is too large for the vector. No name is empty and yet has bytes.
    #[cold]
    fn sparse(&mut self, number: u32) -> &mut T {
        self.hashed(Key { start: [number.into(), u64::MAX], last: 0, stem: Span::default() })
    }

    #[inline(always)]
    fn hashed(&mut self, key: Key) -> &mut T {
        let (text, len) = (self.text, key.stem.range().len());
        let hash = match len {
            ..=KEY_BYTES => self.table.hash((key.start[0], key.start[1])),
            _ => self.table.hash_bytes(&text[key.stem.range()]),
        };
        let hash = hash.nearby(key.last);
        let is_same = |known: Position| {
            let Key { start, last, stem } = self.hashed[known].0;
            (start, last, (stem.end - stem.start) as usize) == (key.start, key.last, len)
                && (len <= KEY_BYTES || text[stem.range()] == text[key.stem.range()])
        };
        let position = self
            .table
            .find(hash, is_same)
            .unwrap_or_else(|| self.table.insert(hash, self.hashed.push((key, T::default()))));
        &mut self.hashed[position].1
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

    /// Makes room for `index`, unless that is too large for a text of this length to use densely.
    #[cold]
    fn grow(&mut self, index: usize) -> bool {
        let most = self.text.len() / 8;
        if index <= most {
            self.numbered.resize((2 * index + 32).min(most + 1), Default::default());
        }
        index <= most
    }
}
