//! The operand stack.

use dxil_ir::{Align, Const, Op, Result, Type};

use super::{Brackets, Reader};
use crate::lexer::{Literal, Name, Opcode, Run, RunOperand, Simple};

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
        let (parts, start) = (self.shared.parts(run), self.operands.len());
        self.push_operands(&parts.operands)?;
        Ok(List { len: (self.operands.len() - start) as u32, align: parts.align })
    }

    pub(super) fn push_operands(&mut self, operands: &[RunOperand]) -> Result<()> {
        for &RunOperand { ty, at, value } in operands {
            let value = match value {
                Simple::Local(name) => self.local(ty, at, name)?,
                Simple::Int(value) => self.integer(ty, at, value)?.into(),
                Simple::Global(name) => self.address(ty, at, name)?.into(),
                Simple::Vector(len) => self.aggregate(ty, at, Brackets::Vector, len)?.into(),
                Simple::Splat => self.aggregate(ty, at, Brackets::Splat, 1)?.into(),
                Simple::Literal(literal) => self.literal(ty, at, literal)?.into(),
                Simple::Address(over, flags, len) => {
                    let opcode = Opcode { op: Op::Gep(over), flags, result: None };
                    let address = self.constant_address(at, opcode, over, List { len, ..List::ONE })?;
                    self.constant(ty, at, address)?.into()
                }
            };
            self.operands.push(value);
        }
        Ok(())
    }
}
