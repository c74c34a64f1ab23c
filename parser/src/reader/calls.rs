//! Calls: of functions, of intrinsics and of DXIL operations.

use cranelift_entity::EntityRef;
use dxil_ir::{DxOp, Effects, Flags, FuncId, Inst, Intrinsic, Op, Result, Type, TypeData, Value, bail};

use super::items::ItemKind;
use super::{Reader, pos};
use crate::lexer::{Name, Span};

/// A call, up to its arguments.
#[derive(Clone, Copy)]
pub(crate) struct Callee {
    flags: Flags,
    result: Type,
    item: u32,
}

#[derive(Default)]
pub(super) struct State {
    /// The `"convergencectrl"` bundle of the call being read.
    token: Option<Value>,
    /// Calls of items that were not defined yet.
    forward: Vec<(FuncId, Inst, u32)>,
}

impl Reader<'_> {
    pub fn callee(&mut self, flags: Flags, ty: Type, at: u32, name: Name) -> Result<Callee> {
        let item = self.item(at, name);
        if let (ItemKind::Undefined, Name::Text(span)) = (self.items.all[item].kind, name) {
            self.classify(item, at, self.slice(span))?;
        }
        let result = match self.module.types[ty] {
            TypeData::Function(result, _) => result,
            _ => ty,
        };
        Ok(Callee { flags, result, item: item as u32 })
    }

    /// Intrinsics and DXIL operations need no declaration: their names say what they are.
    fn classify(&mut self, item: usize, at: u32, name: &str) -> Result<()> {
        let kind = match Intrinsic::from_function_name(name) {
            Some(intrinsic) => ItemKind::Intrinsic(intrinsic),
            None if name.starts_with("llvm.") => bail!(pos(at), "unknown intrinsic `{name}`"),
            None if name.starts_with("dx.op.") => ItemKind::Dx,
            None => return Ok(()),
        };
        let item = &mut self.items.all[item];
        if item.address.is_some() {
            bail!(pos(at), "`@{name}` can only be called");
        }
        item.kind = kind;
        Ok(())
    }

    /// An operand bundle, whose `len` operands are the top of the stack.
    pub fn bundle(&mut self, tag: Span, len: u32) -> Result<()> {
        let start = self.operands.len() - len as usize;
        if self.slice(tag) == "convergencectrl" {
            match self.operands[start..] {
                [token] if self.type_of(token) == Type::TOKEN => self.calls.token = Some(token),
                _ => bail!(tag.pos(), "a `convergencectrl` bundle holds one token"),
            }
        }
        self.operands.truncate(start);
        Ok(())
    }

    pub fn call(&mut self, at: u32, Callee { flags, result, item }: Callee) -> Result<Inst> {
        let callee = self.items.all[item as usize];
        let op = match callee.kind {
            ItemKind::Intrinsic(intrinsic) => Op::Intrinsic(intrinsic),
            ItemKind::Dx => Op::Dx(self.take_opcode(at, callee.name)?),
            ItemKind::Function(function) => Op::Call(function),
            ItemKind::Undefined | ItemKind::Global(_) => Op::Call(FuncId::new(0)),
        };
        let token = self.calls.token.take().filter(|token| token.as_inst().is_some());
        self.operands.extend(token.filter(|_| op.effects().contains(Effects::CONVERGENT)));
        let inst = self.emit(at, op, result, flags)?;
        if let (ItemKind::Undefined | ItemKind::Global(_), Some(caller)) = (callee.kind, self.function.id) {
            self.calls.forward.push((caller, inst, item));
        }
        Ok(inst)
    }

    /// Takes the first argument of a call of `dx.op.*`.
    fn take_opcode(&mut self, at: u32, name: Name) -> Result<DxOp> {
        let first = self.operands.first().copied().filter(|&first| self.type_of(first) == Type::I32);
        let Some(opcode) = first.and_then(|first| self.constant_index(first)) else {
            bail!(pos(at), "the first argument of `{}` must be a constant `i32` opcode", self.spelling(name));
        };
        let Some(op) = DxOp::from_opcode(opcode) else {
            bail!(pos(at), "{opcode} is not the opcode of a DXIL operation up to shader model 6.8");
        };
        let info = op.info();
        if !matches!(name, Name::Text(span) if self.slice(span).split('.').nth(2) == Some(info.class)) {
            let (name, class, written) = (info.name, info.class, self.spelling(name));
            bail!(
                pos(at),
                "opcode {opcode} is `{name}`, which is called as `dx.op.{class}`, not `{written}`"
            );
        }
        self.operands.remove(0);
        Ok(op)
    }

    pub(super) fn finish_calls(&mut self) -> Result<()> {
        for &(caller, inst, item) in &self.calls.forward {
            let item = self.items.all[item as usize];
            let call = &mut self.module.functions[caller].body.as_mut().expect("a caller has a body")[inst];
            match item.kind {
                ItemKind::Function(callee) => call.op = Op::Call(callee),
                _ => bail!(call.pos, "`@{}` is not a function", self.spelling(item.name)),
            }
        }
        Ok(())
    }
}
