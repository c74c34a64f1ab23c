//! Interned names.

use std::hash::BuildHasher;
use std::ops::{Index, Range};

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};
use id_arena::Arena;

use super::id::arena_id;

arena_id! {
    /// An interned string.
    Symbol
}

impl Symbol {
    /// The empty string, which also stands for "no name".
    pub const EMPTY: Self = Self(0);
}

impl Default for Symbol {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// The strings of a module. Index it with a [`Symbol`].
#[derive(Clone, Debug)]
pub struct Symbols {
    text: String,
    spans: Arena<Range<usize>, Symbol>,
    table: HashTable<Symbol>,
    hasher: DefaultHashBuilder,
}

impl Default for Symbols {
    fn default() -> Self {
        let mut spans = Arena::with_capacity(56);
        spans.alloc(0..0);
        let (text, table) = (String::with_capacity(1000), HashTable::with_capacity(56));
        Self { text, spans, table, hasher: DefaultHashBuilder::default() }
    }
}

impl Symbols {
    /// The symbol for `string`.
    pub fn intern(&mut self, string: &str) -> Symbol {
        self.intern_with(|text| text.push_str(string))
    }

    /// The symbol for `pieces`, end to end.
    pub fn intern_joined(&mut self, pieces: &[&str]) -> Symbol {
        self.intern_with(|text| text.extend(pieces.iter().copied()))
    }

    /// The symbol for what `write` appends to a string, which it must not change otherwise.
    pub fn intern_with(&mut self, write: impl FnOnce(&mut String)) -> Symbol {
        let start = self.text.len();
        write(&mut self.text);
        self.intern_tail(start)
    }

    #[inline(never)]
    fn intern_tail(&mut self, start: usize) -> Symbol {
        let Self { text, spans, table, hasher } = self;
        let (bytes, spelling) =
            (&text.as_bytes()[start..], |symbol: &Symbol| &text.as_bytes()[spans[*symbol].clone()]);
        if bytes.is_empty() {
            return Symbol::EMPTY;
        }
        match table.entry(hasher.hash_one(bytes), |s| spelling(s) == bytes, |s| hasher.hash_one(spelling(s)))
        {
            Entry::Vacant(slot) => *slot.insert(spans.alloc(start..text.len())).get(),
            Entry::Occupied(known) => {
                text.truncate(start);
                *known.get()
            }
        }
    }

    /// Whether `symbol` is `string`. Most that are not are told by their length alone.
    #[inline]
    pub(super) fn spells(&self, symbol: Symbol, string: &str) -> bool {
        let span = self.spans[symbol].clone();
        span.end - span.start == string.len() && self.text.as_bytes()[span] == *string.as_bytes()
    }
}

impl Index<Symbol> for Symbols {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.text[self.spans[symbol].clone()]
    }
}
