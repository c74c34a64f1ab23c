//! What the lexer and the reader hand each other besides tokens.

use std::cell::{Cell, Ref, RefCell};
use std::hash::BuildHasher;

use cranelift_entity::EntityRef;
use dxil_ir::{AddressSpace, Type};
use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Cursor, Parts, Run, Span};

/// The reader notes here the types that it has made, so that the lexer can give a whole spelling as one token
/// the next time. The lexer leaves here the [`Parts`] of each [`Run`].
#[derive(Debug, Default)]
pub(crate) struct Shared {
    /// By built-in element, then by length.
    vectors: [[Cell<Option<Type>>; 5]; 9],
    /// By address space.
    pointers: [Cell<Option<Type>>; 4],
    /// Structs, arrays and target types, with their spellings.
    spelt: RefCell<HashTable<(Span, Type)>>,
    hasher: DefaultHashBuilder,
    /// The parser looks one token ahead, so two runs can be waiting.
    runs: [RefCell<Parts>; 2],
    latest: Cell<Run>,
}

impl Shared {
    #[inline]
    pub fn vector(&self, element: Type, len: u32) -> Option<&Cell<Option<Type>>> {
        self.vectors.get(element.index())?.get(len as usize)
    }

    #[inline]
    pub fn pointer(&self, space: AddressSpace) -> Option<&Cell<Option<Type>>> {
        self.pointers.get(space.0 as usize)
    }

    /// Notes that the `span` of `text` spells `ty`.
    pub fn note_spelling(&self, text: &str, span: Span, ty: Type) {
        const TYPICAL: usize = 14;
        let (text, table) = (text.as_bytes(), &mut *self.spelt.borrow_mut());
        let spelling = |&(span, _): &(Span, Type)| &text[span.range()];
        let (new, hash) = (&text[span.range()], |known: &_| self.hasher.hash_one(spelling(known)));
        table.reserve(if table.is_empty() { TYPICAL } else { 1 }, hash);
        table.entry(self.hasher.hash_one(new), |known| spelling(known) == new, hash).insert((span, ty));
    }

    /// For when spellings change their meaning.
    pub fn forget_spellings(&self) {
        self.spelt.borrow_mut().clear();
    }

    /// The noted type at the `cursor`, and the length of its spelling.
    pub(super) fn spelt_at(&self, cursor: Cursor<'_>) -> Option<(Type, usize)> {
        let (spelling, table) = (cursor.type_spelling()?, self.spelt.borrow());
        let is_same = |&(span, _): &(Span, Type)| cursor.text.get(span.range()) == Some(spelling);
        table.find(self.hasher.hash_one(spelling), is_same).map(|&(_, ty)| (ty, spelling.len()))
    }

    /// Makes a run of what `scan` reads, if that succeeds.
    #[inline(always)]
    pub(super) fn new_run(&self, scan: impl FnOnce(&mut Parts) -> Option<()>) -> Option<Run> {
        let run = Run(!self.latest.get().0);
        let parts = &mut *self.runs[usize::from(run.0)].borrow_mut();
        parts.operands.clear();
        parts.lines.clear();
        scan(parts)?;
        self.latest.set(run);
        Some(run)
    }

    #[inline]
    pub fn parts(&self, run: Run) -> Ref<'_, Parts> {
        self.runs[usize::from(run.0)].borrow()
    }
}
