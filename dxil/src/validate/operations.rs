//! What the table says about each DXIL operation: its overloads, stages, shader model and constant operands.

use dxil_ir::*;

use super::{FunctionValidator, refuse};

// The mode of `Barrier`.
const UAV_FENCE_GLOBAL: u64 = 2;
const UAV_FENCE_GROUP: u64 = 4;
const GROUPSHARED_FENCE: u64 = 8;

// The memory types and the semantic flags of the barriers of shader model 6.8.
const GROUPSHARED_MEMORY: u64 = 2;
const NODE_MEMORY: u64 = 4 | 8;
const ALL_MEMORY: u64 = 15;
const GROUP_SEMANTICS: u64 = 1 | 2;
const ALL_SEMANTICS: u64 = 7;

impl FunctionValidator<'_, '_> {
    pub(super) fn operation(&mut self, inst: Inst, op: DxOp) -> Result<()> {
        let (info, args) = (op.info(), self.body.stored_args(inst));
        self.shader.needs_model(format_args!("`{}`", info.name), info.model.0)?;
        if !op.allowed_in(self.stage) {
            let stages = Stage::ALL.iter().filter(|&&stage| stage != Stage::Library && op.allowed_in(stage));
            let stages: Vec<_> = stages.map(|stage| stage.keyword()).collect();
            let message = format!("`{}` cannot be used in {}", info.name, self.description());
            return Err(Diagnostic::new(SourcePos::NONE, message)
                .with_help(format!("these kinds of shader have it: {}", stages.join(", "))));
        }
        self.usage.needs.stages &= info.stages;
        self.overload(inst, op)?;
        // Microsoft's validator asks for a constant only where a rule needs its value.
        for (index, (param, &arg)) in info.params.iter().zip(args).enumerate() {
            match param.ty {
                DxType::Handle | DxType::OtherHandle(_) => self.handle_argument(op, arg)?,
                _ if param.is_const && self.shader.is_strict && arg.as_const().is_none() => {
                    return Err(self.bad_argument(inst, index, "must be a constant"));
                }
                _ => {}
            }
        }
        if info.family == DxFamily::Gradient {
            self.usage.needs.derivative.get_or_insert(self.body[inst].pos);
        }
        self.special_cases(inst, op, args)
    }

    fn overload(&mut self, inst: Inst, op: DxOp) -> Result<()> {
        let (module, info, args) = (self.module, op.info(), self.body.stored_args(inst));
        let overload = op.overload(module, self.body[inst].ty, |index| self.type_of(args[index]));
        let fits = match info.overloads.as_bytes() {
            b"u" | b"o" => {
                self.note_globals(args)?;
                self.shader.struct_name(module.types.pointee(overload).unwrap_or(overload)).is_some()
            }
            _ => op.has_overload(overload),
        };
        if !fits {
            refuse!("`{}` has no overload for `{}`", info.name, module.display_type(overload));
        }
        match (op, overload) {
            (DxOp::RawBufferLoad | DxOp::RawBufferStore, Type::I64 | Type::F64) => {
                self.shader.needs_model("a 64-bit access to a raw or structured buffer", 3)
            }
            (DxOp::AtomicBinOp | DxOp::AtomicCompareExchange, Type::I64) => {
                self.shader.needs_model("a 64-bit atomic operation", 6)
            }
            _ => Ok(()),
        }
    }

    fn special_cases(&mut self, inst: Inst, op: DxOp, args: &[Value]) -> Result<()> {
        use DxOp::*;
        match op {
            Asin | Acos | Log | DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY => {
                if self.float(args[0]).is_some_and(f64::is_infinite) {
                    refuse!("`{}` of infinity is not defined", op.info().name);
                }
                Ok(())
            }
            Barrier => self.barrier(inst, self.constant(inst, 0)?),
            BarrierByMemoryType => {
                self.memory_barrier(inst, self.constant(inst, 0)?, self.constant(inst, 1)?)
            }
            BarrierByMemoryHandle | BarrierByNodeRecordHandle => {
                self.memory_barrier(inst, 0, self.constant(inst, 1)?)
            }
            CreateHandle | CreateHandleForLib | CreateHandleFromBinding | AnnotateHandle => {
                self.new_handle(inst, op)
            }
            ThreadId | GroupId | ThreadIdInGroup | FlattenedThreadIdInGroup => self.thread_id(op),
            SetMeshOutputCounts | GetMeshPayload | DispatchMesh | EmitIndices | OutputComplete => {
                self.ordered.push(inst);
                Ok(())
            }
            StoreVertexOutput | StorePrimitiveOutput => {
                self.ordered.push(inst);
                self.signature_access(inst, op)
            }
            LoadInput
            | StoreOutput
            | LoadOutputControlPoint
            | StorePatchConstant
            | DomainLocation
            | OutputControlPointID
            | Coverage
            | InnerCoverage
            | ViewID
            | EvalCentroid
            | EvalSampleIndex
            | EvalSnapped
            | AttributeAtVertex
            | EmitStream
            | CutStream
            | EmitThenCutStream => self.signature_access(inst, op),
            _ => self.resource_access(inst, op),
        }
    }

    fn barrier(&mut self, inst: Inst, mode: u64) -> Result<()> {
        if mode & (UAV_FENCE_GLOBAL | UAV_FENCE_GROUP | GROUPSHARED_FENCE) == 0 {
            refuse!("a barrier must fence UAVs or groupshared memory");
        }
        if mode & UAV_FENCE_GLOBAL != 0 && mode & UAV_FENCE_GROUP != 0 {
            refuse!("a barrier cannot fence UAVs both for the device and for the group");
        }
        if mode != UAV_FENCE_GLOBAL {
            self.usage.needs.group.get_or_insert(self.body[inst].pos);
        }
        Ok(())
    }

    fn memory_barrier(&mut self, inst: Inst, memory: u64, semantics: u64) -> Result<()> {
        if memory > ALL_MEMORY || semantics > ALL_SEMANTICS {
            refuse!("a barrier has flags that DXIL does not define");
        }
        // "All" stands for whatever memory the shader has.
        let memory = if memory == ALL_MEMORY { 0 } else { memory };
        if memory & NODE_MEMORY != 0 {
            self.usage.needs.stages &= 1 << Stage::Node as u16;
            if !matches!(self.stage, Stage::Node | Stage::Library) {
                refuse!("only a node shader can fence the memory of node records");
            }
        }
        if memory & GROUPSHARED_MEMORY != 0 || semantics & GROUP_SEMANTICS != 0 {
            self.usage.needs.group.get_or_insert(self.body[inst].pos);
        }
        Ok(())
    }

    /// The argument at `index` of an operation, which must be an integer constant.
    pub(super) fn constant(&self, inst: Inst, index: usize) -> Result<u64> {
        self.bits(self.body.stored_args(inst)[index])
            .ok_or_else(|| self.bad_argument(inst, index, "must be a constant"))
    }

    #[cold]
    pub(super) fn bad_argument(&self, inst: Inst, index: usize, complaint: &str) -> Diagnostic {
        let Op::Dx(op) = self.body[inst].op else { unreachable!("only operations have named arguments") };
        let (name, param) = (op.info().name, op.info().param_name(index));
        Diagnostic::new(SourcePos::NONE, format!("the argument `{param}` of `{name}` {complaint}"))
    }
}
