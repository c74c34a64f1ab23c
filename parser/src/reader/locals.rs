//! A function's body, and the names inside it.

use dxil_ir::{
    Attributes, Block, Body, FuncId, Inst, InstData, Linkage, Op, Result, Type, Value, ValueKind, bail,
    limits,
};
use smallvec::SmallVec;

use super::scope::Scope;
use super::{Reader, pos};
use crate::lexer::{Name, Opcode, Qualifier};

/// The function being read.
pub(super) struct State<'a> {
    /// None outside a body.
    pub id: Option<FuncId>,
    pub body: Body,
    /// The latest instruction, which attachments go to.
    pub last: Option<Inst>,
    pub param_names: SmallVec<[(u32, Option<Name>); 8]>,
    /// The block that has no terminator yet.
    block: Option<Block>,
    values: Scope<'a, Option<Value>>,
    /// What is not named gets this number.
    next_number: u32,
    /// Each name that was used before its definition. An unplaced instruction or block stands in for it.
    forward: Vec<(u32, Name, Value)>,
    unresolved: usize,
    /// How far the text has been searched for the ends of bodies.
    counted_up_to: u32,
}

impl<'a> State<'a> {
    pub fn new(text: &'a str) -> Self {
        let (id, body, last, param_names, block, next_number, forward, unresolved) = Default::default();
        Self {
            id,
            body,
            last,
            param_names,
            block,
            values: Scope::new(text),
            next_number,
            forward,
            unresolved,
            counted_up_to: 0,
        }
    }
}

impl Reader<'_> {
    /// `head` and `group` are the qualifiers that came as part of other tokens.
    pub fn begin_body(&mut self, head: (Linkage, Attributes), at: u32, group: Option<u32>) -> Result<()> {
        group.inspect(|&group| self.qualifiers.add(Qualifier::Group(group)));
        let id = self.add_function()?;
        if head.0 != Linkage::default() {
            let function = &mut self.module.functions[id];
            (function.linkage, function.attributes) = (head.0, function.attributes | head.1);
        }
        let instructions = self.count_lines(at).min(limits::FUNCTION_INSTRUCTIONS);

        let function = &mut self.function;
        self.module.functions[id].params.iter().for_each(|param| function.body.params.push(param.ty));
        // Lowering makes about as many again in an entry point, which is the one function of most modules.
        function.body.reserve(if self.module.functions.len() == 1 {
            instructions + instructions.min(512) + 32
        } else {
            instructions
        });
        function.values.reset(instructions.max(48));
        (function.id, function.last, function.next_number) = (Some(id), None, 0);
        for index in 0..self.function.param_names.len() {
            let (at, name) = self.function.param_names[index];
            self.define_value(at, name.unwrap_or(self.next_number()), Value::param(index as u32))?;
        }
        Ok(())
    }

    /// About how many lines the body that starts `at` has, to size its tables.
    fn count_lines(&mut self, at: u32) -> usize {
        let Some(rest) =
            self.text.as_bytes().get(at as usize..).filter(|_| at >= self.function.counted_up_to)
        else {
            return 0;
        };
        let end = memchr::memchr_iter(b'}', rest).find(|&brace| rest[..brace].ends_with(b"\n"));
        self.function.counted_up_to = at + end.unwrap_or(rest.len()) as u32;
        // Counting pays only where a wrong guess would mean copying large tables.
        match end.unwrap_or(0) {
            end @ ..8192 => end / 40 + 2,
            end => memchr::memchr_iter(b'\n', &rest[..end]).count().min(end / 8),
        }
    }

    pub fn end_body(&mut self, at: u32) -> Result<()> {
        self.require_terminator(at)?;
        let State { body, forward, unresolved, values, .. } = &mut self.function;
        if body.layout.entry().is_none() {
            bail!(pos(at), "a function's body needs at least one instruction");
        }
        if *unresolved > 0 {
            let is_defined = |name, stand_in: Value, values: &mut Scope<'_, _>| match stand_in.as_block() {
                Some(block) => body.layout.has_block(block),
                None => *values.slot(name) != Some(stand_in),
            };
            if let Some(&(at, name, value)) = forward.iter().find(|used| !is_defined(used.1, used.2, values))
            {
                let kind = if value.as_block().is_some() { "label" } else { "value" };
                bail!(pos(at), "the {kind} `%{}` is not defined", self.spelling(name));
            }
        }
        if body.inst_id_count() > limits::FUNCTION_INSTRUCTIONS {
            bail!(pos(at), "a function has more than {} instructions", limits::FUNCTION_INSTRUCTIONS);
        }
        forward.clear();
        body.apply_replacements();
        let id = self.function.id.take().expect("a body is open");
        self.module.functions[id].body = Some(Box::new(std::mem::take(&mut self.function.body)));
        Ok(())
    }

    fn require_terminator(&self, at: u32) -> Result<()> {
        match self.function.block {
            Some(_) => {
                bail!(pos(at), "the block before this does not end with a terminator, such as `br` or `ret`")
            }
            None => Ok(()),
        }
    }

    pub fn begin_block(&mut self, at: u32, name: Name) -> Result<()> {
        self.require_terminator(at)?;
        self.open_block(at, name).map(drop)
    }

    fn open_block(&mut self, at: u32, name: Name) -> Result<Block> {
        let State { body, values, unresolved, .. } = &mut self.function;
        let block = match values.slot(name).and_then(Value::as_block) {
            Some(block) if !body.layout.has_block(block) => {
                *unresolved -= 1;
                self.note_name(name, block.into());
                block
            }
            _ => {
                let block = body.layout.create_block();
                self.define_value(at, name, block.into())?;
                block
            }
        };
        self.function.body.layout.append_block(block);
        (self.function.block, self.function.last) = (Some(block), None);
        Ok(block)
    }

    /// Appends an instruction, which takes the whole operand stack.
    pub fn emit(&mut self, at: u32, opcode: &Opcode, ty: Type) -> Result<()> {
        self.emit_as(opcode.op, at, opcode, ty)
    }

    /// The same, where the operands have completed the opcode to `op`.
    #[inline]
    pub(super) fn emit_as(&mut self, op: Op, at: u32, opcode: &Opcode, ty: Type) -> Result<()> {
        let block = match self.function.block {
            Some(block) => block,
            None => self.open_block(at, self.next_number())?,
        };
        let mut data = InstData::new(op, ty);
        (data.flags, data.pos) = (opcode.flags, pos(at));
        let function = &mut self.function;
        let inst = function.body.create(data, &self.operands);
        self.operands.clear();
        function.body.layout.append_inst(inst, block);
        function.last = Some(inst);
        if op.is_terminator() {
            function.block = None;
        }
        match (ty, opcode.result) {
            (Type::VOID, None) => Ok(()),
            (Type::VOID, Some(name)) => {
                bail!(pos(at), "`%{}` names an instruction that has no result", self.spelling(name))
            }
            (_, result) => self.define_value(at, result.unwrap_or(self.next_number()), inst.into()),
        }
    }

    fn next_number(&self) -> Name {
        Name::Number(self.function.next_number)
    }

    #[inline(always)]
    fn define_value(&mut self, at: u32, name: Name, value: Value) -> Result<()> {
        self.note_name(name, value);
        match self.function.values.slot(name).replace(value) {
            None => Ok(()),
            Some(earlier) => self.resolve_forward(at, name, earlier, value),
        }
    }

    #[inline]
    fn note_name(&mut self, name: Name, value: Value) {
        match name {
            Name::Number(number) => self.function.next_number = number.saturating_add(1),
            Name::Text(span) if self.keep_names => {
                let symbol = self.symbol(span);
                self.function.body.names.insert(value, symbol);
            }
            Name::Text(_) => {}
        }
    }

    fn resolve_forward(&mut self, at: u32, name: Name, earlier: Value, value: Value) -> Result<()> {
        let body = &self.function.body;
        let (actual, written) = (self.type_of(value), self.type_of(earlier));
        let is_stand_in = match earlier.kind() {
            ValueKind::Inst(inst) => body.layout.block_of(inst).is_none(),
            ValueKind::Block(block) => !body.layout.has_block(block),
            _ => false,
        };
        if !is_stand_in {
            bail!(pos(at), "`%{}` is defined twice", self.spelling(name));
        }
        let Some(stand_in) = earlier.as_inst().filter(|_| actual == written) else {
            let used_at =
                self.function.forward.iter().find(|used| used.2 == earlier).map_or(at, |used| used.0);
            return Err(self.mismatch(used_at, &format!("`%{}`", self.spelling(name)), actual, written));
        };
        self.function.body.replace(stand_in, value);
        self.function.unresolved -= 1;
        Ok(())
    }

    /// The value that `name` stands for, which is written with type `ty`.
    #[inline(always)]
    pub(super) fn local(&mut self, ty: Type, at: u32, name: Name) -> Result<Value> {
        let known = *self.function.values.slot(name);
        match known {
            Some(value) if self.function.id.is_some() && self.type_of(value) == ty => Ok(value),
            _ => self.unresolved_local(ty, at, name, known),
        }
    }

    fn unresolved_local(&mut self, ty: Type, at: u32, name: Name, known: Option<Value>) -> Result<Value> {
        if self.function.id.is_none() {
            bail!(pos(at), "`%{}` is used outside a function", self.spelling(name));
        }
        if let Some(value) = known {
            return Err(self.mismatch(at, &format!("`%{}`", self.spelling(name)), self.type_of(value), ty));
        }
        let State { body, values, forward, unresolved, .. } = &mut self.function;
        let stand_in = match ty {
            Type::LABEL => body.layout.create_block().into(),
            _ => body.create(InstData::new(Op::Freeze, ty), &[]).into(),
        };
        *values.slot(name) = Some(stand_in);
        forward.push((at, name, stand_in));
        *unresolved += 1;
        Ok(stand_in)
    }

    #[inline]
    pub(super) fn type_of(&self, value: Value) -> Type {
        self.function.body.type_of(&self.module, value)
    }
}
