//! The types that the lexer knows by their spelling.

use std::cell::Cell;

use cranelift_entity::EntityRef;
use dxil_ir::Type;

use super::Span;

/// Types that the reader has made, so that the lexer can give a whole spelling as one token the next time.
#[derive(Debug, Default)]
pub(crate) struct Memo {
    /// By built-in element, then by length.
    vectors: [[Cell<Option<Type>>; 5]; 9],
    /// The latest `target(…)` types, with their spellings.
    targets: [Cell<Option<(Span, Type)>>; 16],
    next_target: Cell<usize>,
}

impl Memo {
    pub fn vector(&self, element: Type, len: u32) -> Option<&Cell<Option<Type>>> {
        self.vectors.get(element.index())?.get(len as usize)
    }

    pub fn note_target(&self, spelling: Span, ty: Type) {
        let index = self.next_target.replace((self.next_target.get() + 1) % self.targets.len());
        self.targets[index].set(Some((spelling, ty)));
    }

    /// The known target type that is spelt at `start`, and the length of its spelling.
    pub fn target_at(&self, text: &[u8], start: usize) -> Option<(Type, usize)> {
        self.targets.iter().map_while(Cell::get).find_map(|(spelling, ty)| {
            let spelling = text.get(spelling.range())?;
            text[start..].starts_with(spelling).then_some((ty, spelling.len()))
        })
    }
}
