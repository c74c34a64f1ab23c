//! The operand stack.

use dxil_ir::{Align, Const, Result, Type};

use super::{Brackets, Reader};
use crate::lexer::{Literal, Name, Run, RunOperand, Simple};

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
        let start = self.operands.len();
        self.shared.take_run(run, |&RunOperand { ty, at, value }| {
            let value = match value {
                Simple::Local(name) => self.local(ty, at, name)?,
                Simple::Global(name) => self.address(ty, at, name)?.into(),
                Simple::Int(value) => self.integer(ty, at, value)?.into(),
                Simple::Vector(len) => {
                    self.constant(ty, at, Untyped::Aggregate(Brackets::Vector, len))?.into()
                }
                Simple::Literal(literal) => self.constant(ty, at, Untyped::Literal(literal))?.into(),
            };
            self.operands.push(value);
            Ok(())
        })?;
        Ok(List { len: (self.operands.len() - start) as u32, align: run.align })
    }
}
