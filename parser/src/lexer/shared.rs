//! What the lexer and the reader hand each other besides tokens.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use dxil_ir::{AddressSpace, Interner, Type};
use std::cell::{Cell, Ref, RefCell};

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
    spelt: RefCell<(Interner, Spellings)>,
    /// The parser looks one token ahead, so two runs can be waiting.
    runs: [RefCell<Parts>; 2],
    latest: Cell<Run>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Spelling(u32);
entity_impl!(Spelling);
type Spellings = PrimaryMap<Spelling, (Span, Type)>;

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
        let (text, (table, all)) = (text.as_bytes(), &mut *self.spelt.borrow_mut());
        if all.is_empty() {
            table.reset(TYPICAL);
            all.reserve(TYPICAL);
        }
        let hash = table.hash_bytes(&text[span.range()]);
        match table
            .find_or_add(hash, all.next_key(), |known| text[all[known].0.range()] == text[span.range()])
        {
            Some(known) => all[known].1 = ty,
            None => _ = all.push((span, ty)),
        }
    }

    /// For when spellings change their meaning.
    pub fn forget_spellings(&self) {
        self.spelt.take();
    }

    /// The noted type at the `cursor`, and the length of its spelling.
    pub(super) fn spelt_at(&self, cursor: Cursor<'_>) -> Option<(Type, usize)> {
        let (spelling, (table, all)) = (cursor.type_spelling()?, &*self.spelt.borrow());
        let is_same = |known: Spelling| cursor.text.get(all[known].0.range()) == Some(spelling);
        table.find(table.hash_bytes(spelling), is_same).map(|known| (all[known].1, spelling.len()))
    }

    /// Makes a run of what `scan` reads, if that succeeds.
    #[inline(always)]
    pub(super) fn new_run(&self, scan: impl FnOnce(&mut Parts) -> Option<()>) -> Option<Run> {
        let run = Run(self.latest.get().0 ^ 1);
        let parts = &mut *self.runs[run.0].borrow_mut();
        parts.operands.clear();
        parts.lines.clear();
        scan(parts)?;
        self.latest.set(run);
        Some(run)
    }

    #[inline]
    pub fn parts(&self, run: Run) -> Ref<'_, Parts> {
        self.runs[run.0].borrow()
    }
}
