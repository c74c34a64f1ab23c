//! What the lexer and the reader hand each other besides tokens.

use std::cell::{Cell, RefCell};

use cranelift_entity::EntityRef;
use dxil_ir::{AddressSpace, Result, Type};

use super::{Run, RunOperand, Span};

/// The reader notes here the types that it has made, so that the lexer can give a whole spelling as one token
/// the next time. The lexer leaves here the operands of each [`Run`].
#[derive(Debug, Default)]
pub(crate) struct Shared {
    /// By built-in element, then by length.
    vectors: [[Cell<Option<Type>>; 5]; 9],
    /// By address space.
    pointers: [Cell<Option<Type>>; 4],
    /// The latest `target(…)` types, with their spellings.
    targets: [Cell<Option<(Span, Type)>>; 16],
    next_target: Cell<usize>,
    pub(super) operands: RefCell<Vec<RunOperand>>,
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

    pub fn note_target(&self, spelling: Span, ty: Type) {
        let index = self.next_target.replace((self.next_target.get() + 1) % self.targets.len());
        self.targets[index].set(Some((spelling, ty)));
    }

    /// The known target type that `rest` of the `text` starts with, and the length of its spelling.
    pub(super) fn target_at(&self, text: &[u8], rest: &[u8]) -> Option<(Type, usize)> {
        self.targets.iter().map_while(Cell::get).find_map(|(spelling, ty)| {
            let spelling = text.get(spelling.range())?;
            let candidate = rest.get(..spelling.len())?;
            // Spellings differ mostly at their ends.
            (candidate.last_chunk::<16>() == spelling.last_chunk() && candidate == spelling)
                .then_some((ty, spelling.len()))
        })
    }

    /// Hands each operand of `run`, which is the oldest one left, to `take`.
    #[inline]
    pub fn take_run(&self, run: Run, take: impl FnMut(&RunOperand) -> Result<()>) -> Result<()> {
        let mut operands = self.operands.borrow_mut();
        operands[..run.len as usize].iter().try_for_each(take)?;
        // What remains is the run that the parser has looked ahead at.
        if operands.len() == run.len as usize {
            operands.clear()
        } else {
            drop(operands.drain(..run.len as usize))
        }
        Ok(())
    }
}
