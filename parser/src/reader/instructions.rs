//! Instructions other than calls. Their operands are on the stack; here they get their result types.

use dxil_ir::{AddressSpace, Align, Flags, Inst, Op, Result, Type, Value, bail};

use super::{Reader, Untyped, pos};
use crate::lexer::{Name, Opcode};

/// A phi whose edges are being read.
#[derive(Clone, Copy)]
pub(crate) struct Phi {
    pub flags: Flags,
    pub ty: Type,
}

impl Reader<'_> {
    #[inline]
    pub fn binary(
        &mut self,
        at: u32,
        opcode: Opcode,
        ty: Type,
        second_at: u32,
        second: Untyped,
    ) -> Result<Inst> {
        self.push_operand(ty, second_at, second)?;
        let ty = match opcode.op {
            Op::Binary(_) => ty,
            _ => self.module.types.shaped_like(ty, Type::I1),
        };
        self.emit(at, opcode.op, ty, opcode.flags)
    }

    pub fn cast(&mut self, at: u32, Opcode { op, flags }: Opcode, ty: Type) -> Result<Inst> {
        self.emit(at, op, ty, flags)
    }

    /// An instruction that is its opcode and a list of typed operands.
    pub fn plain(&mut self, at: u32, Opcode { op, flags }: Opcode, align: Option<Align>) -> Result<Inst> {
        let (op, ty) = match (op, &self.operands[..]) {
            (Op::Store(_), [_, _]) => (Op::Store(align.unwrap_or_default()), Type::VOID),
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
        self.emit(at, op, ty, flags)
    }

    /// An instruction that names a type before its operands.
    pub fn memory(
        &mut self,
        at: u32,
        Opcode { op, flags }: Opcode,
        ty: Type,
        align: Option<Align>,
    ) -> Result<Inst> {
        let align = align.unwrap_or_default();
        let (op, ty) = match (op, self.operands.len()) {
            (Op::Load(_), 1) => (Op::Load(align), ty),
            (Op::Gep(_), 1..) => (Op::Gep(ty), self.address_type(at, ty, 0)?),
            (Op::Alloca(..), 0 | 1) => {
                let local = self.local_variable_type(at, ty)?;
                (Op::Alloca(local, align), self.pointer_to(at, local)?)
            }
            (_, count) => return self.wrong_operand_count(at, count),
        };
        self.emit(at, op, ty, flags)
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

    /// `extractvalue` or `insertvalue`, whose last `indices` operands lead to the member.
    pub fn member(&mut self, at: u32, op: Op, indices: u32) -> Result<Inst> {
        let (values, indices) = self.operands.split_at(self.operands.len() - indices as usize);
        let ty = match (op, values) {
            (Op::InsertValue, &[aggregate, _]) => self.type_of(aggregate),
            (Op::ExtractValue, &[aggregate]) => {
                let indices = indices.iter().map(|&index| self.constant_index(index));
                self.indexed_type(at, self.type_of(aggregate), indices)?
            }
            _ => return self.wrong_operand_count(at, values.len()),
        };
        self.emit(at, op, ty, Flags::empty())
    }

    /// An instruction with no result and no flags.
    pub fn bare(&mut self, at: u32, op: Op) -> Result<Inst> {
        self.emit(at, op, Type::VOID, Flags::empty())
    }

    pub fn push_edge(
        &mut self,
        phi: Phi,
        at: u32,
        value: Untyped,
        source_at: u32,
        source: Name,
    ) -> Result<Phi> {
        self.push_operand(phi.ty, at, value)?;
        self.push_operand(Type::LABEL, source_at, Untyped::Local(source))?;
        Ok(phi)
    }

    pub fn phi(&mut self, at: u32, Phi { flags, ty }: Phi) -> Result<Inst> {
        self.emit(at, Op::Phi, ty, flags)
    }

    #[cold]
    fn wrong_operand_count(&self, at: u32, count: usize) -> Result<Inst> {
        let opcode =
            self.text[at as usize..].split(|c: char| !c.is_ascii_lowercase()).next().unwrap_or_default();
        bail!(pos(at), "`{opcode}` cannot have {count} operand{}", if count == 1 { "" } else { "s" })
    }
}
