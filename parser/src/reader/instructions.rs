//! Instructions other than calls. Their operands are on the stack; here they get their result types.

use dxil_ir::{AddressSpace, Align, Local, Op, Result, Type, Value, bail};

use super::{List, Reader, Untyped, pos};
use crate::lexer::{Instruction, Line, Name, Opcode, Run, RunOperand, Simple};

impl Reader<'_> {
    /// Instructions and labels that came as one token.
    pub fn lines(&mut self, run: Run) -> Result<()> {
        let (parts, mut start) = (self.shared.parts(run), 0);
        parts.lines.iter().try_for_each(|line| match line {
            &Line::Label(at, name) => self.begin_block(at, name),
            Line::Instruction(instruction) => {
                let end = instruction.end as usize;
                self.instruction(instruction, &parts.operands[std::mem::replace(&mut start, end)..end])
            }
        })
    }

    #[inline]
    fn instruction(&mut self, instruction: &Instruction, mut operands: &[RunOperand]) -> Result<()> {
        let &Instruction { at, ref opcode, ty, align, .. } = instruction;
        let is_call = matches!(opcode.op, Op::Call(_));
        let token = operands.last().filter(|last| is_call && last.ty == Type::TOKEN);
        let callee =
            operands.split_off(operands.len() - usize::from(is_call) - usize::from(token.is_some())..);
        self.push_operands(operands)?;
        match (opcode.op, callee) {
            (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), _) => self.binary(at, opcode, None),
            (Op::Cast(_) | Op::Phi, _) => self.emit(at, opcode, ty),
            (Op::Ret, _) if operands.is_empty() => self.emit(at, opcode, ty),
            (Op::Alloca(_) | Op::Load(_) | Op::Gep(_), _) => self.memory(at, opcode, ty, align),
            (Op::ExtractValue, _) => self.member(at, opcode, 1),
            (_, Some(&[RunOperand { at: name_at, value: Simple::Global(name), .. }, ref token @ ..])) => {
                self.push_operands(token)?;
                let token = token.first().and_then(|_| self.operands.pop());
                self.call(at, opcode, ty, name_at, name, Some(token))
            }
            _ => self.plain(at, opcode, List { align, ..List::ONE }),
        }
    }

    /// The `second` operand is not on the stack, unless it came in a run with the first.
    #[inline]
    pub fn binary(&mut self, at: u32, opcode: &Opcode, second: Option<(u32, Untyped)>) -> Result<()> {
        let ty = self.type_of(self.operands[0]);
        second.map_or(Ok(()), |(at, second)| self.push_operand(ty, at, second))?;
        match (opcode.op, self.operands.len()) {
            (Op::Binary(_), 2) => self.emit(at, opcode, ty),
            (_, 2) => {
                let ty = self.module.types.shaped_like(ty, Type::I1);
                self.emit(at, opcode, ty)
            }
            (_, count) => self.wrong_operand_count(at, count),
        }
    }

    pub fn cast(&mut self, at: u32, opcode: &Opcode, ty: Type) -> Result<()> {
        match self.operands.len() {
            1 => self.emit(at, opcode, ty),
            count => self.wrong_operand_count(at, count),
        }
    }

    /// An instruction that is its opcode and a list of typed operands.
    pub fn plain(
        &mut self,
        at: u32,
        opcode @ &Opcode { op, .. }: &Opcode,
        List { align, .. }: List,
    ) -> Result<()> {
        let (op, ty) = match (op, &self.operands[..]) {
            (Op::Store(_), [_, _]) => (Op::Store(align), Type::VOID),
            (Op::Br | Op::Ret, [_]) => (op, Type::VOID),
            (Op::Br, [_, _, _]) => (Op::CondBr, Type::VOID),
            (Op::FNeg | Op::Freeze, &[like])
            | (Op::Select, &[_, like, _])
            | (Op::InsertElement, &[like, _, _])
            | (Op::AtomicRmw(_), &[_, like]) => (op, self.type_of(like)),
            (Op::ExtractElement, &[vector, _]) => (op, self.module.types.scalar(self.type_of(vector))),
            (Op::ShuffleVector, &[vector, _, mask]) => {
                let (element, mask) = (self.module.types.scalar(self.type_of(vector)), self.type_of(mask));
                (op, self.module.types.shaped_like(mask, element))
            }
            (Op::CmpXchg, &[_, expected, _]) => {
                let ty = self.type_of(expected);
                (op, self.module.types.tuple(&[ty, Type::I1]))
            }
            _ => return self.wrong_operand_count(at, self.operands.len()),
        };
        self.emit_as(op, at, opcode, ty)
    }

    /// An instruction that names a type before its operands.
    pub fn memory(&mut self, at: u32, opcode: &Opcode, ty: Type, align: Align) -> Result<()> {
        let (op, ty) = match (opcode.op, self.operands.len()) {
            (Op::Load(_), 1) => (Op::Load(align), ty),
            (Op::Gep(_), 1..) => (Op::Gep(ty), self.address_type(at, ty, 0)?),
            (Op::Alloca(_), 0 | 1) => {
                let local = self.local_variable_type(at, ty)?;
                (Op::Alloca(Local::new(local, align)), self.pointer_to(at, local)?)
            }
            (_, count) => return self.wrong_operand_count(at, count),
        };
        self.emit_as(op, at, opcode, ty)
    }

    /// The type of `alloca element` or `alloca element, i32 count`.
    fn local_variable_type(&mut self, at: u32, element: Type) -> Result<Type> {
        self.require_storable(at, &[element])?;
        match self.operands.pop().map(|count| self.constant_index(count)) {
            None | Some(Some(1)) => Ok(element),
            Some(Some(count)) => self.array_type(at, count.into(), element),
            Some(None) => bail!(pos(at), "the size of an `alloca` must be a 32-bit constant"),
        }
    }

    fn pointer_to(&mut self, at: u32, pointee: Type) -> Result<Type> {
        match self.module.typed_pointers {
            true => self.typed_pointer(at, pointee, AddressSpace::PRIVATE),
            false => Ok(Type::PTR),
        }
    }

    /// The type of a `getelementptr` whose operands are those on the stack from `first`.
    pub(super) fn address_type(&mut self, at: u32, element: Type, first: usize) -> Result<Type> {
        let base = self.type_of(self.operands[first]);
        let types = &self.module.types;
        let (Some(_), Some(space)) = (types.pointee(base), types.address_space(base)) else {
            return Ok(base);
        };
        let indices = self.operands.iter().skip(first + 2);
        let pointee = self.indexed_type(at, element, indices.map(|&index| self.constant_index(index)))?;
        self.typed_pointer(at, pointee, space)
    }

    fn indexed_type(
        &self,
        at: u32,
        outer: Type,
        mut indices: impl Iterator<Item = Option<u32>>,
    ) -> Result<Type> {
        indices.try_fold(outer, |ty, index| match self.module.types.member(ty, index.unwrap_or(u32::MAX)) {
            Some(member) => Ok(member),
            None => bail!(pos(at), "an index names no member of `{}`", self.module.display_type(ty)),
        })
    }

    pub(super) fn constant_index(&self, value: Value) -> Option<u32> {
        self.module.constants.bits(value.as_const()?)?.try_into().ok()
    }

    /// Adds `index` to a list of `len` indices, and gives the new length.
    pub fn push_index(&mut self, len: u32, at: u32, index: i64) -> Result<u32> {
        self.push_operand(Type::I32, at, Untyped::Int(index)).map(|()| len + 1)
    }

    /// `extractvalue` or `insertvalue`, whose last `indices` operands lead to the member.
    pub fn member(&mut self, at: u32, opcode: &Opcode, indices: u32) -> Result<()> {
        let (values, indices) = self.operands.split_at(self.operands.len() - indices as usize);
        let ty = match (opcode.op, values) {
            (Op::InsertValue, &[aggregate, _]) => self.type_of(aggregate),
            (Op::ExtractValue, &[aggregate]) => {
                let indices = indices.iter().map(|&index| self.constant_index(index));
                self.indexed_type(at, self.type_of(aggregate), indices)?
            }
            _ => return self.wrong_operand_count(at, values.len()),
        };
        self.emit(at, opcode, ty)
    }

    pub fn switch(&mut self, at: u32, opcode: &Opcode) -> Result<()> {
        if !self.operands.chunks(2).all(|case| matches!(case, [_, target] if target.as_block().is_some())) {
            bail!(pos(at), "each value in a `switch` must be followed by a label");
        }
        self.emit(at, opcode, Type::VOID)
    }

    pub fn push_edge(
        &mut self,
        ty: Type,
        at: u32,
        value: Untyped,
        source_at: u32,
        source: Name,
    ) -> Result<Type> {
        self.push_operand(ty, at, value)?;
        self.push_operand(Type::LABEL, source_at, Untyped::Local(source))?;
        Ok(ty)
    }

    #[cold]
    fn wrong_operand_count(&self, at: u32, count: usize) -> Result<()> {
        let opcode =
            self.text[at as usize..].split(|c: char| !c.is_ascii_lowercase()).next().unwrap_or_default();
        bail!(pos(at), "`{opcode}` cannot have {count} operand{}", if count == 1 { "" } else { "s" })
    }
}
