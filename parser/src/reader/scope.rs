//! A table from names to what they stand for.

use cranelift_entity::{PrimaryMap, entity_impl};
use dxil_ir::{Interner, ShortHash};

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

/// A short name's bytes, or where a long one is, or a number. The last byte tells these apart.
type Key = [u64; 2];

/// The most bytes that fit a key. For such a name, the last byte is the length.
const SHORT: usize = 15;
const LONG: u64 = 0xfe << 56;
const NUMBER: u64 = 0xff << 56;

/// For each length, the bits of that many bytes.
static MASKS: [u128; SHORT + 1] = {
    let (mut masks, mut len) = ([0; SHORT + 1], 0);
    while len <= SHORT {
        masks[len] = (1 << (8 * len)) - 1;
        len += 1;
    }
    masks
};

#[cold]
fn padded(bytes: &[u8]) -> [u8; SHORT + 1] {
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

    /// Names that differ only in their last byte, such as `%x1` and `%x2`, get places side by side.
    #[inline(never)]
    fn named(&mut self, span: Span) -> &mut T {
        let (rest, len) = (&self.text[span.start as usize..], span.range().len());
        if len > SHORT {
            return self.long(span);
        }
        let bytes = rest.first_chunk().copied().unwrap_or_else(|| padded(rest));
        let (bits, last) = (u128::from_le_bytes(bytes), len.saturating_sub(1));
        let hash = self.table.hash(bits & MASKS[last]).nearby(bytes[last]);
        let name = bits & MASKS[len] | (len as u128) << (8 * SHORT);
        let key = [name as u64, (name >> 64) as u64];
        self.hashed(hash, key, |known| known == key)
    }

    #[inline(never)]
    fn long(&mut self, span: Span) -> &mut T {
        let (text, name) = (self.text, &self.text[span.range()]);
        let hash = self.table.hash_bytes(&name[..name.len() - 1]).nearby(name[name.len() - 1]);
        let key = [span.start.into(), LONG | name.len() as u64];
        self.hashed(hash, key, |[start, kind]| kind == key[1] && text[start as usize..].starts_with(name))
    }

    /// A number that is too large for the vector.
    #[cold]
    fn sparse(&mut self, number: u32) -> &mut T {
        let key = [number.into(), NUMBER];
        self.hashed(self.table.hash(number), key, |known| known == key)
    }

    #[inline(always)]
    fn hashed(&mut self, hash: ShortHash, key: Key, is_same: impl Fn(Key) -> bool) -> &mut T {
        let Self { table, hashed, .. } = self;
        let known = table.find_or_add(hash, hashed.next_key(), |known| is_same(hashed[known].0));
        let position = known.unwrap_or_else(|| hashed.push((key, T::default())));
        &mut hashed[position].1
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
