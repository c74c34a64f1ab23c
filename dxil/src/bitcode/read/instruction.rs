//! What each instruction record means.

use super::function::{BodyReader, Callee};
use super::*;
use codes::inst;

impl BodyReader<'_> {
    /// Reads an instruction, and its operands into `args`. Debug information gives none.
    pub fn instruction(&mut self, record: &mut Record<'_>, args: &mut Values) -> Result<Option<InstData>> {
        Ok(Some(match record.code {
            inst::CALL => return self.call(record, args),
            inst::BINARY | inst::COMPARE | inst::CAST | inst::SELECT => self.arithmetic(record, args)?,
            inst::EXTRACT_VALUE | inst::INSERT_VALUE => self.aggregate(record, args)?,
            inst::EXTRACT_ELEMENT | inst::INSERT_ELEMENT | inst::SHUFFLE_VECTOR => {
                self.vector(record, args)?
            }
            inst::ALLOCA => self.alloca(record, args)?,
            inst::GEP => self.address(record, args)?,
            inst::LOAD | inst::STORE | inst::ATOMIC_RMW | inst::CMPXCHG => self.access(record, args)?,
            inst::ATOMIC_LOAD | inst::ATOMIC_STORE => {
                self.reader.lose(record.pos, "an atomic load or store");
                // It is a plain one, followed by an ordering and a scope.
                record.code = if record.code == inst::ATOMIC_LOAD { inst::LOAD } else { inst::STORE };
                record.operands = &record.operands[..record.operands.len().saturating_sub(2)];
                self.access(record, args)?
            }
            inst::PHI => self.phi(record, args)?,
            _ => InstData::new(self.terminator(record, args)?, Type::VOID),
        }))
    }

    /// Takes an operand into `args`, and returns its type.
    fn typed_arg(&mut self, record: &mut Record<'_>, args: &mut Values) -> Result<Type> {
        let value = self.typed_value(record)?;
        args.push(value);
        Ok(self.type_of(value))
    }

    fn call(&mut self, record: &mut Record<'_>, args: &mut Values) -> Result<Option<InstData>> {
        let (_attributes, convention) = (record.take()?, record.take()?);
        if convention & inst::CALL_EXPLICIT_TYPE != 0 {
            self.reader.ty(record)?;
        }
        let target =
            self.typed_value(record)?.as_const().map(|target| &self.reader.module.constants[target].kind);
        let Some(&ConstKind::Function(function)) = target else {
            bail!(record.pos, "DXIL has no indirect calls")
        };
        let Function { result, ref params, .. } = self.reader.module.functions[function];
        if record.operands.len() != params.len() {
            return Err(record.error("has the wrong number of arguments"));
        }
        let op = match self.callees[function] {
            Callee::DebugInformation if result == Type::VOID => return Ok(None),
            Callee::DebugInformation => return Err(record.error("takes a result from debug information")),
            Callee::Function => Op::Call(function),
            Callee::Intrinsic(intrinsic) => Op::Intrinsic(intrinsic),
            Callee::Operation => Op::Dx(self.operation(function, record)?),
        };
        while let remaining @ 1.. = record.operands.len() {
            let params = &self.reader.module.functions[function].params;
            let ty = params[params.len() - remaining].ty;
            let arg = self.value(record, ty)?;
            if self.type_of(arg) != ty {
                return Err(record.error("has an argument of the wrong type"));
            }
            args.push(arg);
        }
        Ok(Some(InstData::new(op, result)))
    }

    /// Takes the opcode of a call of `function`.
    fn operation(&mut self, function: FuncId, record: &mut Record<'_>) -> Result<DxOp> {
        self.called.insert(function);
        let opcode = self.value(record, Type::I32)?.as_const();
        let module = &self.reader.module;
        let name = &module.symbols[module.functions[function].name];
        let opcode = opcode.filter(|&opcode| module.constants[opcode].ty == Type::I32);
        let Some(opcode) = opcode.and_then(|opcode| module.constants.bits(opcode)) else {
            bail!(record.pos, "the opcode in a call of `{name}` is not a constant `i32`");
        };
        let Some(op) = DxOp::from_opcode(opcode as u32) else {
            bail!(record.pos, "DXIL has no operation {opcode} up to shader model {}", ShaderModel::LATEST);
        };
        match name["dx.op.".len()..].strip_prefix(op.info().class).map(str::as_bytes) {
            Some([] | [b'.', ..]) => Ok(op),
            _ => bail!(record.pos, "`{name}` is called with the opcode of `{}`", op.info().name),
        }
    }

    fn arithmetic(&mut self, record: &mut Record<'_>, args: &mut Values) -> Result<InstData> {
        let ty = self.typed_arg(record, args)?;
        if record.code == inst::CAST {
            let result = self.reader.ty(record)?;
            return Ok(InstData::new(Op::Cast(record.pick(CastOp::ALL, "cast")?), result));
        }
        args.push(self.value(record, ty)?);
        if record.code == inst::SELECT {
            args.insert(0, self.typed_value(record)?);
            return Ok(InstData::new(Op::Select, ty));
        }

        let types = &mut self.reader.module.types;
        let (is_float, code, flags) = (
            matches!(types[types.scalar(ty)], TypeData::Float(_)),
            record.take()?,
            record.optional().unwrap_or(0),
        );
        let mut data = if record.code == inst::COMPARE {
            let op = if is_float {
                Op::FCmp(record.look_up(FloatPredicate::ALL, code, "predicate")?)
            } else {
                Op::ICmp(record.look_up(IntPredicate::ALL, code ^ inst::FIRST_INT_PREDICATE, "predicate")?)
            };
            InstData::new(op, types.shaped_like(ty, Type::I1))
        } else {
            let found = BinOp::ALL.iter().find(|op| op.is_float() == is_float && codes::binary(**op) == code);
            InstData::new(
                Op::Binary(*found.ok_or_else(|| record.error("has no operation for its type"))?),
                ty,
            )
        };
        match data.op {
            _ if is_float => data.flags.set(Flags::FAST, flags & 1 != 0),
            Op::Binary(op) => {
                (0..)
                    .zip(codes::integer_flags(op))
                    .for_each(|(bit, &flag)| data.flags.set(flag, flags >> bit & 1 != 0));
            }
            _ => {}
        }
        Ok(data)
    }

    fn aggregate(&mut self, record: &mut Record<'_>, args: &mut Values) -> Result<InstData> {
        let whole = self.typed_arg(record, args)?;
        if record.code == inst::INSERT_VALUE {
            self.typed_arg(record, args)?;
        }
        let mut member = whole;
        while !record.operands.is_empty() {
            let index = record.take_u32()?;
            member = self.member(member, index, record)?;
            args.push(self.reader.module.i32(index).into());
        }
        Ok(match record.code {
            inst::INSERT_VALUE => InstData::new(Op::InsertValue, whole),
            _ => InstData::new(Op::ExtractValue, member),
        })
    }

    fn member(&self, ty: Type, index: u32, record: &Record<'_>) -> Result<Type> {
        self.reader
            .module
            .types
            .member(ty, index)
            .ok_or_else(|| record.error("names a member that its type lacks"))
    }

    fn vector(&mut self, record: &mut Record<'_>, args: &mut Values) -> Result<InstData> {
        let vector = self.typed_arg(record, args)?;
        let element = self.member(vector, 0, record)?;
        match record.code {
            inst::INSERT_ELEMENT => args.push(self.value(record, element)?),
            inst::SHUFFLE_VECTOR => args.push(self.value(record, vector)?),
            _ => {}
        }
        let selector = self.typed_arg(record, args)?;
        Ok(match record.code {
            inst::EXTRACT_ELEMENT => InstData::new(Op::ExtractElement, element),
            inst::INSERT_ELEMENT => InstData::new(Op::InsertElement, vector),
            _ => InstData::new(Op::ShuffleVector, self.reader.module.types.shaped_like(selector, element)),
        })
    }

    fn alloca(&mut self, record: &mut Record<'_>, args: &mut Values) -> Result<InstData> {
        let (stated, _) = (self.reader.ty(record)?, self.reader.ty(record)?);
        let (len, options) = (self.reader.constant(record.take()?, record)?, record.take()?);
        let module = &mut self.reader.module;
        let contents = if options & inst::ALLOCA_EXPLICIT_TYPE != 0 {
            Some(stated)
        } else {
            module.types.pointee(stated)
        };
        let contents = contents.ok_or_else(|| record.error("has no pointer type"))?;
        let pointer = module.types.pointer(Some(contents), AddressSpace::PRIVATE);
        let align = align(options & 0x1f, record)?;
        let array = match module.constants.bits(len).and_then(|len| u32::try_from(len).ok()) {
            Some(1) => return Ok(InstData::new(Op::Alloca(Local::new(contents, align)), pointer)),
            Some(len) => module.types.array(contents, len),
            None => return Err(record.error("has an impossible length")),
        };
        // The IR has no length, so this becomes an array and the address of its first element.
        let (whole, zero) = (module.types.pointer(Some(array), AddressSpace::PRIVATE), module.i32(0).into());
        let variable =
            self.place(InstData::new(Op::Alloca(Local::new(array, align)), whole), None, &[], record)?;
        args.extend([variable.into(), zero, zero]);
        Ok(InstData::new(Op::Gep(array), pointer))
    }

    fn address(&mut self, record: &mut Record<'_>, args: &mut Values) -> Result<InstData> {
        let (inbounds, stride) = (record.take()? != 0, self.reader.ty(record)?);
        let base = self.typed_arg(record, args)?;
        while !record.operands.is_empty() {
            self.typed_arg(record, args)?;
        }
        let target = args.iter().skip(2).try_fold(stride, |ty, index| {
            let index = index.as_const().and_then(|index| self.reader.module.constants.bits(index));
            self.member(ty, index.unwrap_or(0) as u32, record)
        })?;
        let types = &mut self.reader.module.types;
        let space = types.address_space(base).ok_or_else(|| record.error("indexes what is not a pointer"))?;
        let mut data = InstData::new(Op::Gep(stride), types.pointer(Some(target), space));
        data.flags.set(Flags::INBOUNDS, inbounds);
        Ok(data)
    }

    fn access(&mut self, record: &mut Record<'_>, args: &mut Values) -> Result<InstData> {
        let pointer = self.typed_arg(record, args)?;
        let ty = self.reader.module.types.pointee(pointer).ok_or_else(|| record.error("needs a pointer"))?;
        let mut data = match record.code {
            inst::LOAD => {
                let result = if record.operands.len() == 3 { self.reader.ty(record)? } else { ty };
                InstData::new(Op::Load(align(record.take()?, record)?), result)
            }
            inst::STORE => {
                args.insert(0, self.typed_value(record)?);
                InstData::new(Op::Store(align(record.take()?, record)?), Type::VOID)
            }
            inst::ATOMIC_RMW => {
                args.push(self.value(record, ty)?);
                InstData::new(Op::AtomicRmw(record.pick(RmwOp::ALL, "atomic operation")?), ty)
            }
            _ => {
                args.extend([self.typed_value(record)?, self.value(record, ty)?]);
                InstData::new(Op::CmpXchg, self.reader.module.types.tuple(&[ty, Type::I1]))
            }
        };
        data.flags.set(Flags::VOLATILE, record.take()? != 0);
        Ok(data)
    }

    fn phi(&mut self, record: &mut Record<'_>, args: &mut Values) -> Result<InstData> {
        let ty = self.reader.ty(record)?;
        while let Some(distance) = record.optional() {
            let id = self.next_id().wrapping_sub(codes::unfold_sign(distance) as u32);
            args.extend([self.value_at(id, ty, record.pos)?, self.block(record)?]);
        }
        Ok(InstData::new(Op::Phi, ty))
    }

    fn terminator(&mut self, record: &mut Record<'_>, args: &mut Values) -> Result<Op> {
        Ok(match (record.code, record.operands.len()) {
            (inst::UNREACHABLE, _) => Op::Unreachable,
            (inst::RET, 0) => Op::Ret,
            (inst::RET, _) => {
                self.typed_arg(record, args)?;
                Op::Ret
            }
            (inst::BR, 1) => {
                args.push(self.block(record)?);
                Op::Br
            }
            (inst::BR, _) => {
                let (if_true, if_false) = (self.block(record)?, self.block(record)?);
                args.extend([self.value(record, Type::I1)?, if_true, if_false]);
                Op::CondBr
            }
            (inst::SWITCH, _) => {
                let ty = self.reader.ty(record)?;
                args.extend([self.value(record, ty)?, self.block(record)?]);
                while let Some(case) = record.optional() {
                    args.extend([self.reader.constant(case, record)?.into(), self.block(record)?]);
                }
                Op::Switch
            }
            _ => return Err(record.error("is an instruction that DXIL lacks")),
        })
    }
}
