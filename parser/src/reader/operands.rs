//! The operand stack.

use dxil_ir::{Align, Const, Result, Type};

use super::{Brackets, Reader};
use crate::lexer::{Literal, Name, Parts, Run, RunOperand, Simple};

/// A value as it is written, before it meets its type.
#[derive(Clone, Copy)]
pub(crate) enum Untyped {
    Local(Name),
    Global(Name),
    Int(i64),
    Literal(Literal),
    /// Its members are the top of the operand stack.
    Aggregate(Brackets, u32),
    Expression(Const),
}

/// The operands on top of the stack, and the `, align` after them.
#[derive(Clone, Copy)]
pub(crate) struct List {
    pub len: u32,
    pub align: Align,
}

impl List {
    pub const ONE: Self = Self { len: 1, align: Align::NONE };
}

impl Reader<'_> {
    pub fn push_operand(&mut self, ty: Type, at: u32, value: Untyped) -> Result<()> {
        let value = match value {
            Untyped::Local(name) => self.local(ty, at, name)?,
            _ => self.constant(ty, at, value)?.into(),
        };
        self.operands.push(value);
        Ok(())
    }

    pub fn push_run(&mut self, run: Run) -> Result<List> {
        self.push_parts(&self.shared.parts(run))
    }

    #[inline]
    pub(super) fn push_parts(&mut self, parts: &Parts) -> Result<List> {
        let start = self.operands.len();
        for &RunOperand { ty, at, value } in &parts.operands {
            let value = match value {
                Simple::Local(name) => self.local(ty, at, name)?,
                Simple::Global(name) => self.address(ty, at, name)?.into(),
                Simple::Int(value) => self.integer(ty, at, value)?.into(),
                Simple::Vector(len) => self.aggregate(ty, at, Brackets::Vector, len)?.into(),
                Simple::Splat => self.aggregate(ty, at, Brackets::Splat, 1)?.into(),
                Simple::Literal(literal) => self.literal(ty, at, literal)?.into(),
            };
            self.operands.push(value);
        }
        Ok(List { len: (self.operands.len() - start) as u32, align: parts.align })
    }
}
