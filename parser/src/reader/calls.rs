//! Calls: of functions, of intrinsics and of DXIL operations.

use dxil_ir::{DxOp, Effects, FuncId, Inst, Intrinsic, Op, Result, Type, TypeData, Value, bail};

use super::items::ItemKind;
use super::{Reader, pos};
use crate::lexer::{Name, Opcode, Span};

pub(super) struct State {
    /// Calls of items that were not defined yet.
    forward: Vec<(FuncId, Inst, usize)>,
}

impl State {
    pub fn new(functions: usize) -> Self {
        Self { forward: Vec::with_capacity(2 * functions) }
    }
}

impl Reader<'_> {
    /// `ty` is the type of the result, or of the whole function.
    pub fn call(
        &mut self,
        at: u32,
        opcode: &Opcode,
        ty: Type,
        name_at: u32,
        name: Name,
        token: Option<Option<Value>>,
    ) -> Result<()> {
        let item = self.item(name_at, name);
        if let (ItemKind::Undefined, Name::Text(span)) = (self.items.all[item].kind, name) {
            self.classify(item, name_at, self.slice(span))?;
        }
        let kind = self.items.all[item].kind;
        let op = match kind {
            ItemKind::Intrinsic(intrinsic) => Op::Intrinsic(intrinsic),
            ItemKind::Dx => Op::Dx(self.take_opcode(at, name)?),
            ItemKind::Function(function) => Op::Call(function),
            ItemKind::Undefined | ItemKind::Global(_) => opcode.op,
        };
        let is_kept = |token: &Value| token.as_inst().is_some() && op.effects().contains(Effects::CONVERGENT);
        self.operands.extend(token.flatten().filter(is_kept));
        let result = if let TypeData::Function(result, _) = self.module.types[ty] { result } else { ty };
        self.emit_as(op, at, opcode, result)?;
        if let (ItemKind::Undefined | ItemKind::Global(_), Some(caller), Some(inst)) =
            (kind, self.function.id, self.function.last)
        {
            self.calls.forward.push((caller, inst, item));
        }
        Ok(())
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

    /// Takes an operand bundle of `len` operands off the stack, and gives its convergence token.
    pub fn bundle(&mut self, tag: Span, len: u32) -> Result<Option<Value>> {
        match self.operands.split_off(self.operands.len() - len as usize)[..] {
            _ if self.slice(tag) != "convergencectrl" => Ok(None),
            [token] if self.type_of(token) == Type::TOKEN => Ok(Some(token)),
            _ => bail!(tag.pos(), "a `convergencectrl` bundle holds one token"),
        }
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
            let item = self.items.all[item];
            let body = self.module.functions[caller].body.as_mut().expect("a caller has a body");
            match item.kind {
                ItemKind::Function(callee) => body.set_op(inst, Op::Call(callee)),
                _ => bail!(body[inst].pos, "`@{}` is not a function", self.spelling(item.name)),
            }
        }
        Ok(())
    }
}
