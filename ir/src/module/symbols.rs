//! Interned names.

use std::ops::{Index, Range};

use id_arena::Arena;

use super::id::arena_id;
use super::interner::Interner;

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
    table: Interner,
}

impl Default for Symbols {
    fn default() -> Self {
        Self::with_room_for(0)
    }
}

impl Symbols {
    /// With room for what any shader has, and for the mangled names of some `functions`.
    pub(super) fn with_room_for(functions: usize) -> Self {
        let mut spans = Arena::with_capacity(48 + functions);
        spans.alloc(0..0);
        let text = String::with_capacity(768 + 64 * functions);
        Self { text, spans, table: Interner::with_capacity(48 + functions) }
    }

    /// The symbol for `string`.
    pub fn intern(&mut self, string: &str) -> Symbol {
        self.intern_with(|text| text.push_str(string))
    }

    /// Whether `name` is one that LLVM or DXIL keeps for its own functions and globals.
    pub fn is_reserved(name: &str) -> bool {
        name.starts_with("llvm.") || name.starts_with("dx.op.")
    }

    /// The symbol for a name that is made from a user's, with a `_` first if it has become
    /// [reserved](Self::is_reserved), as `llvm.0` has.
    pub fn intern_unreserved(&mut self, name: &str) -> Symbol {
        self.intern_joined(&[if Self::is_reserved(name) { "_" } else { "" }, name])
    }

    /// The symbol for `pieces`, end to end.
    pub(crate) fn intern_joined(&mut self, pieces: &[&str]) -> Symbol {
        self.intern_with(|text| text.extend(pieces.iter().copied()))
    }

    /// The symbol for what `write` appends to a string, which it must not change otherwise.
    #[doc(hidden)]
    pub fn intern_with(&mut self, write: impl FnOnce(&mut String)) -> Symbol {
        let start = self.text.len();
        write(&mut self.text);
        self.intern_tail(start)
    }

    #[inline(never)]
    fn intern_tail(&mut self, start: usize) -> Symbol {
        let Self { text, spans, table } = self;
        let bytes = &text.as_bytes()[start..];
        if bytes.is_empty() {
            return Symbol::EMPTY;
        }
        let hash = table.hash_bytes(bytes);
        match table
            .find_or_add(hash, spans.next_id(), |known| text.as_bytes()[spans[known].clone()] == *bytes)
        {
            Some(known) => {
                text.truncate(start);
                known
            }
            None => spans.alloc(start..text.len()),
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
