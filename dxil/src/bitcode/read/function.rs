//! The bodies of functions: their blocks, and the values that their records name.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::*;
use codes::inst;

const NEVER_DEFINED: &str = "an instruction uses a value that is never defined";

/// What a call of a function becomes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Callee {
    #[default]
    Function,
    Operation,
    Intrinsic(Intrinsic),
    DebugInformation,
}

impl Reader {
    pub(super) fn bodies(&mut self, bodies: Vec<Scope<'_>>) -> Result<()> {
        let mut callees = SecondaryMap::with_capacity(self.module.functions.len());
        for (id, function) in self.module.functions.iter_mut() {
            let name = &self.module.symbols[function.name];
            callees[id] = match name {
                "llvm.lifetime.start" => Callee::Intrinsic(Intrinsic::LifetimeStart),
                "llvm.lifetime.end" => Callee::Intrinsic(Intrinsic::LifetimeEnd),
                _ if name.starts_with("dx.op.") => Callee::Operation,
                _ if name.starts_with("llvm.dbg.") => Callee::DebugInformation,
                _ => Callee::Function,
            };
            function.removed = callees[id] != Callee::Function;
        }
        let mut called = EntitySet::with_capacity(self.module.functions.len());
        let (values, metadata) = (self.values.len(), self.metadata.len());
        for (function, scope) in std::mem::take(&mut self.prototypes).into_iter().zip(bodies) {
            let Function { removed, name, ref params, .. } = self.module.functions[function];
            if removed {
                bail!(scope.pos, "`{}` has a body, but its name is reserved", &self.module.symbols[name]);
            }
            let body = Body::new(params.iter().map(|param| param.ty));
            self.values.extend((0..params.len() as u32).map(Value::param));
            let own_ids = self.values.len()..self.values.len() + scope.room();
            let reader = BodyReader {
                reader: self,
                callees: &callees,
                called: &mut called,
                body,
                blocks: Vec::new(),
                finished: 0,
                insts: Vec::new(),
                own_ids,
                awaited: Vec::new(),
            };
            self.module.functions[function].body = Some(Box::new(reader.read(scope)?));
            self.values.truncate(values);
            self.metadata.truncate(metadata);
        }
        let is_idle = |&(id, _): &(FuncId, _)| match callees[id] {
            Callee::Operation => !called.contains(id),
            callee => callee == Callee::DebugInformation,
        };
        if let Some((_, idle)) = self.module.functions.iter().find(is_idle) {
            let name = &self.module.symbols[idle.name];
            self.object(idle.pos, &format!("`@{name}` is declared, but the shader has no use for it"));
        }
        Ok(())
    }
}

pub struct BodyReader<'r> {
    pub reader: &'r mut Reader,
    pub callees: &'r SecondaryMap<FuncId, Callee>,
    /// The declarations of operations that have been called.
    pub called: &'r mut EntitySet<FuncId>,
    pub body: Body,
    blocks: Vec<Block>,
    /// The number of blocks that have their terminator.
    finished: usize,
    insts: Vec<Option<Inst>>,
    /// The ids that the body has room to define.
    own_ids: Range<usize>,
    /// For each of those, the stand-in of an instruction that has been used but not yet defined.
    awaited: Vec<Option<Inst>>,
}

impl BodyReader<'_> {
    fn read(mut self, mut scope: Scope<'_>) -> Result<Body> {
        let (mut buffer, mut args) = (Vec::with_capacity(32), Values::new());
        let expected = (scope.room() / 12).min(1 << 12);
        self.body.reserve(expected);
        self.insts.reserve(expected);
        while let Some(entry) = self.reader.stream.next(&mut scope, &mut buffer)? {
            match entry {
                Entry::Block(nested) => self.nested(nested)?,
                Entry::Record(mut record) => match record.code {
                    inst::DEBUG_LOCATION | inst::SAME_DEBUG_LOCATION => {}
                    inst::BLOCK_COUNT => self.declare_blocks(record, scope.room())?,
                    _ => {
                        args.clear();
                        let data = self.instruction(&mut record, &mut args)?;
                        let inst = data.map(|data| self.append(data, &args, &record)).transpose()?;
                        self.insts.push(inst);
                    }
                },
            }
            buffer.clear();
        }
        if self.blocks.is_empty() || self.finished < self.blocks.len() {
            bail!(scope.pos, "a function ends before its last block does");
        }
        if let Some(pos) = self.awaited.iter().flatten().next().map(|&inst| self.body[inst].pos) {
            bail!(pos, "{NEVER_DEFINED}");
        }
        Ok(self.body)
    }

    fn nested(&mut self, scope: Scope<'_>) -> Result<()> {
        match scope.id {
            block::CONSTANTS | block::METADATA => self.reader.table(scope),
            block::ATTACHMENTS => self.reader.with_records(scope, |reader, records| {
                reader.attachments(records, &mut self.body, &self.insts)
            }),
            _ => Ok(()),
        }
    }

    fn declare_blocks(&mut self, mut record: Record<'_>, room: usize) -> Result<()> {
        let count = record.take()?;
        if !self.blocks.is_empty() || count > room.min(limits::FUNCTION_INSTRUCTIONS) as u64 {
            return Err(record.error("declares more blocks than the function can hold"));
        }
        self.blocks.extend((0..count).map(|_| self.body.layout.create_block()));
        self.blocks.iter().for_each(|&block| self.body.layout.append_block(block));
        Ok(())
    }

    /// Adds the instruction that a record stands for, and gives its result the next id.
    fn append(&mut self, data: InstData, args: &[Value], record: &Record<'_>) -> Result<Inst> {
        let has_result = data.ty != Type::VOID;
        let slot = self.awaited.get_mut(self.reader.values.len() - self.own_ids.start);
        let awaited = slot.filter(|_| has_result).and_then(Option::take);
        if awaited.is_some_and(|awaited| self.body[awaited].ty != data.ty) {
            return Err(record.error("defines a value that was used with another type"));
        }
        let inst = self.place(data, awaited, args, record)?;
        self.reader.values.extend(has_result.then_some(Value::from(inst)));
        self.finished += usize::from(data.op.is_terminator());
        Ok(inst)
    }

    /// Adds an instruction to the current block, in the place of its stand-in if it has one.
    pub fn place(
        &mut self,
        mut data: InstData,
        stand_in: Option<Inst>,
        args: &[Value],
        record: &Record<'_>,
    ) -> Result<Inst> {
        let block = record.look_up(&self.blocks, self.finished as u64, "block")?;
        if self.body.inst_id_count() >= limits::FUNCTION_INSTRUCTIONS {
            bail!(record.pos, "a function has more than {} instructions", limits::FUNCTION_INSTRUCTIONS);
        }
        data.pos = record.pos;
        let inst = stand_in.inspect(|&inst| self.body.redefine(inst, data, args));
        let inst = inst.unwrap_or_else(|| self.body.create(data, args));
        self.body.layout.append_inst(inst, block);
        Ok(inst)
    }

    pub fn next_id(&self) -> u32 {
        self.reader.values.len() as u32
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.body.type_of(&self.reader.module, value)
    }

    pub fn block(&self, record: &mut Record<'_>) -> Result<Value> {
        Ok(record.pick(&self.blocks, "block")?.into())
    }

    /// The value with this `id`, which has the type `ty` if it is still to come.
    pub fn value_at(&mut self, id: u32, ty: Type, pos: SourcePos) -> Result<Value> {
        if let Some(&value) = self.reader.values.get(id as usize) {
            return Ok(value);
        }
        if !self.own_ids.contains(&(id as usize)) {
            bail!(pos, "{NEVER_DEFINED}");
        }
        let index = id as usize - self.own_ids.start;
        self.awaited.resize(self.awaited.len().max(index + 1), None);
        let mut stand_in = InstData::new(Op::Unreachable, ty);
        stand_in.pos = pos;
        Ok((*self.awaited[index].get_or_insert_with(|| self.body.create(stand_in, &[]))).into())
    }

    /// Takes an operand whose type follows from the rest of the record.
    pub fn value(&mut self, record: &mut Record<'_>, ty: Type) -> Result<Value> {
        let id = self.next_id().wrapping_sub(record.take()? as u32);
        self.value_at(id, ty, record.pos)
    }

    /// Takes an operand, which is followed by its type if it is still to come.
    pub fn typed_value(&mut self, record: &mut Record<'_>) -> Result<Value> {
        let id = self.next_id().wrapping_sub(record.take()? as u32);
        match self.reader.values.get(id as usize) {
            Some(&value) => Ok(value),
            None => self.value_at(id, self.reader.ty(record)?, record.pos),
        }
    }
}
