//! Interned names.

use std::hash::BuildHasher;
use std::ops::{Index, Range};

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
        if string.is_empty() {
            return Symbol::EMPTY;
        }
        let Self { text, spans, table, hasher } = self;
        let spelling = |symbol: &Symbol| &text.as_bytes()[spans[*symbol].clone()];
        let bytes = string.as_bytes();
        let entry =
            table.entry(hasher.hash_one(bytes), |s| spelling(s) == bytes, |s| hasher.hash_one(spelling(s)));
        *entry
            .or_insert_with(|| {
                text.push_str(string);
                spans.alloc(text.len() - string.len()..text.len())
            })
            .get()
    }

    /// Whether `symbol` is `string`. Most that are not are told by their length alone.
    #[inline]
    pub(super) fn spells(&self, symbol: Symbol, string: &str) -> bool {
        let span = self.spans[symbol].clone();
        span.end - span.start == string.len() && &self.text[span] == string
    }
}

impl Index<Symbol> for Symbols {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.text[self.spans[symbol].clone()]
    }
}
