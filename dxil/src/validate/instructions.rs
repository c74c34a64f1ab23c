//! Which of LLVM's instructions DXIL allows, and on what.

use dxil_ir::*;

use super::{FunctionValidator, refuse};

const GENERIC: AddressSpace = AddressSpace(4);
const NODE_RECORD: AddressSpace = AddressSpace(6);

const NO_BYTES: &str = "DXIL has `i8` only as the constant argument of an operation";

impl FunctionValidator<'_, '_> {
    pub(super) fn instruction(&mut self, inst: Inst) -> Result<()> {
        let (module, body) = (self.module, self.body);
        let (InstData { op, ty, flags, .. }, args) = (body[inst], body.stored_args(inst));
        if flags.intersects(Flags::PRECISE | Flags::NON_UNIFORM) {
            self.attachments(inst)?;
        }
        match op {
            Op::Dx(op) => return self.operation(inst, op),
            Op::Intrinsic(intrinsic) => return self.intrinsic(intrinsic, args),
            Op::Call(callee) => {
                self.usage.calls.push((callee, body[inst].pos));
                if module.functions[callee].body.is_none() {
                    return self.note_globals(args);
                }
            }
            Op::FNeg => refuse!("DXIL has no `fneg`"),
            Op::Freeze => refuse!("DXIL has no `freeze`"),
            Op::InsertValue => refuse!("DXIL has no `insertvalue`"),
            Op::Cast(cast @ (CastOp::PtrToInt | CastOp::IntToPtr)) => refuse!("DXIL has no `{cast}`"),
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector if !self.allows_vectors() => {
                refuse!(
                    "a {} shader cannot take vectors apart or put them together",
                    self.shader.target.stage
                )
            }
            Op::Unreachable if !self.follows_exit(inst) => {
                refuse!("DXIL allows `unreachable` only after an operation that does not return")
            }
            Op::Binary(BinOp::SDiv | BinOp::UDiv) if self.bits(args[1]) == Some(0) => {
                refuse!("this divides by a constant zero")
            }
            Op::Alloca(local) => self.shader.memory_type(local.ty())?,
            Op::Load(_) => self.shader.memory_type(ty)?,
            Op::Store(_) => self.shader.memory_type(self.type_of(args[0]))?,
            Op::Gep(stride) => self.address(stride, args, ty)?,
            Op::AtomicRmw(_) | Op::CmpXchg => self.atomic(args)?,
            Op::ExtractValue => self.extraction(args)?,
            Op::Cast(CastOp::Bitcast) => self.bitcast(self.type_of(args[0]), ty)?,
            Op::Cast(CastOp::AddrSpaceCast) if !self.is_generic(args[0]) && !self.is_generic(inst.into()) => {
                refuse!("DXIL cannot turn a pointer into one for another kind of memory")
            }
            _ => {}
        }
        self.operands(op, args)?;
        if matches!(ty, Type::VOID | Type::I1 | Type::I32 | Type::F32) { Ok(()) } else { self.result(inst) }
    }

    fn attachments(&self, inst: Inst) -> Result<()> {
        let InstData { op, flags, .. } = self.body[inst];
        if flags.contains(Flags::NON_UNIFORM) && !(self.shader.is_library() && matches!(op, Op::Gep(_))) {
            refuse!("only a library's index into an array of resources can be marked `!dx.nonuniform`");
        }
        let is_short = |&arg: &Value| matches!(self.type_of(arg), Type::F16 | Type::I16);
        if flags.contains(Flags::PRECISE)
            && self.shader.min_precision
            && self.body.stored_args(inst).iter().any(is_short)
        {
            refuse!("an operation on values of minimum precision cannot be `precise`");
        }
        Ok(())
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Result<()> {
        match intrinsic {
            Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd
                if self.bits(args[0]).is_none() && args.len() > 1 =>
            {
                refuse!("the size in a lifetime marker must be a constant")
            }
            Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd if self.shader.is_library() => {}
            Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd => {
                self.shader.needs_model("a lifetime marker", 6)?
            }
            _ => refuse!("DXIL has no `llvm.{}`", intrinsic.info().name),
        }
        self.note_globals(args)
    }

    /// Libraries pass vectors between functions, and the payload of a mesh shader holds them.
    fn allows_vectors(&self) -> bool {
        matches!(self.shader.target.stage, Stage::Library | Stage::Mesh | Stage::Amplification)
    }

    fn is_generic(&self, pointer: Value) -> bool {
        self.module.types.address_space(self.type_of(pointer)) == Some(GENERIC)
    }

    fn follows_exit(&self, inst: Inst) -> bool {
        let previous = self.body.layout.prev_inst(inst).map(|previous| self.body[previous].op);
        matches!(previous, Some(Op::Dx(op)) if op.info().attributes.contains(Attributes::NORETURN))
    }

    fn operands(&mut self, op: Op, args: &[Value]) -> Result<()> {
        let constants = &self.module.constants;
        for (index, &arg) in args.iter().enumerate() {
            let Some(constant) = arg.as_const() else {
                // An `i8` that an instruction gives is refused there, unless it comes from a call.
                if self.type_of(arg) == Type::I8 {
                    refuse!("{NO_BYTES}");
                }
                continue;
            };
            let may_be_undefined = matches!(
                (op, index),
                (Op::Phi, _) | (Op::Store(_) | Op::InsertElement, 0) | (Op::ShuffleVector, 1)
            );
            match &constants[constant] {
                ConstData { ty: Type::I8, .. } => {
                    refuse!("{NO_BYTES}")
                }
                ConstData { kind: ConstKind::Bits(_), .. } => {}
                ConstData { kind: ConstKind::Undef | ConstKind::Poison, .. } if !may_be_undefined => {
                    refuse!("this reads a value that is not initialised")
                }
                ConstData { kind: ConstKind::Expr(_, _, parts), .. }
                    if parts.iter().any(|&part| constants.is_undefined(part)) =>
                {
                    refuse!("this reads an address that is not initialised")
                }
                _ => self.note_global(constant)?,
            }
        }
        Ok(())
    }

    fn result(&mut self, inst: Inst) -> Result<()> {
        let (InstData { op, ty, .. }, types) = (self.body[inst], &self.module.types);
        let scalar = self.shader.element_of(types.pointee(ty).unwrap_or(ty));
        let is_bitcast = op == Op::Cast(CastOp::Bitcast);
        // From 6.6, lifetime markers take a pointer to bytes.
        if scalar == Type::I8 && !(is_bitcast && ty != Type::I8 && self.shader.target.model >= ShaderModel(6))
        {
            refuse!("{NO_BYTES}");
        }
        if self.shader.is_strict {
            self.shader.integer_width(scalar)?;
        }
        if types.address_space(ty) == Some(AddressSpace::GROUPSHARED)
            && self.global_behind(inst.into()).is_none()
        {
            refuse!("a pointer to groupshared memory must lead back to one variable");
        }
        Ok(())
    }

    fn address(&mut self, stride: Type, args: &[Value], result: Type) -> Result<()> {
        let types = &self.module.types;
        let target = types.pointee(result).unwrap_or(stride);
        self.shader.memory_type(target)?;
        // Offsets have 32 bits, and wrap.
        let (mut offset, mut outer) = (0u32, None);
        for &index in &args[1..] {
            let Some(bits) = self.bits(index) else { return Ok(()) };
            let index = sign_extend(bits.into(), types.bits(self.type_of(index)).unwrap_or(32)) as u32;
            let inner = outer.and_then(|outer| types.member(outer, index)).unwrap_or(stride);
            offset = offset.wrapping_add(match outer {
                Some(outer) if matches!(types[outer], TypeData::Struct(_)) => {
                    types.offset(outer, index) as u32
                }
                _ => index.wrapping_mul(types.size(inner) as u32),
            });
            outer = Some(inner);
        }
        if offset.wrapping_add(types.size(target) as u32) > types.size(stride) as u32 {
            refuse!("this address is outside its `{}`", self.module.display_type(stride));
        }
        Ok(())
    }

    fn atomic(&mut self, args: &[Value]) -> Result<()> {
        if self.type_of(args[1]) == Type::I64 {
            self.shader.needs_model("a 64-bit atomic operation", 6)?;
        }
        let space = self.module.types.address_space(self.type_of(args[0]));
        if !matches!(space, Some(AddressSpace::GROUPSHARED | NODE_RECORD)) {
            refuse!("an atomic operation needs groupshared memory, a node record or a UAV");
        }
        if self.global_behind(args[0]).is_some_and(|global| self.module.globals[global].is_constant) {
            refuse!("an atomic operation cannot change a constant");
        }
        Ok(())
    }

    fn extraction(&mut self, args: &[Value]) -> Result<()> {
        match args[0].as_inst().map(|source| (source, self.body[source].op)) {
            Some((source, Op::Dx(DxOp::GetDimensions))) => {
                self.dimension(source, self.bits(args[1]).unwrap_or(0))
            }
            Some((_, Op::CmpXchg | Op::Dx(_))) => Ok(()),
            _ if self
                .shader
                .struct_name(self.type_of(args[0]))
                .is_some_and(|name| name.starts_with("dx.types.")) =>
            {
                Ok(())
            }
            _ => refuse!("DXIL allows `extractvalue` only on the result of an operation"),
        }
    }

    fn bitcast(&self, from: Type, to: Type) -> Result<()> {
        let (module, types) = (self.module, &self.module.types);
        let (from, to) = match (types.pointee(from), types.pointee(to)) {
            (_, Some(Type::I8)) if self.shader.target.model >= ShaderModel(6) => return Ok(()),
            (Some(from), Some(to)) if types.size(from) != types.size(to) => {
                let (from, to) = (module.display_type(from), module.display_type(to));
                refuse!("a pointer to `{from}` cannot become one to `{to}`, which has another size")
            }
            (Some(from), Some(to)) => (self.shader.element_of(from), self.shader.element_of(to)),
            _ => (from, to),
        };
        for ty in [from, to] {
            if matches!(types[ty], TypeData::Struct(_)) && !self.shader.is_library() {
                refuse!(
                    "outside a library, DXIL cannot reinterpret the struct `{}`",
                    module.display_type(ty)
                );
            }
            if self.shader.min_precision && types.bits(ty).is_some_and(|bits| bits < 32) {
                refuse!("a value of minimum precision has no fixed bits to reinterpret");
            }
        }
        Ok(())
    }
}
