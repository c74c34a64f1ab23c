//! The flags that one function's code sets.

use dxil_container::{ResourceClass, ShaderKind, ValidatorVersion};
use dxil_ir::{
    AddressSpace, BinOp, Body, CastOp, DxFamily, DxOp, FuncId, GlobalId, Inst, Module, Op, Stage, Target,
    Type, Value,
};
use hashbrown::HashMap;

use super::{Entry, Resource, ShaderFlags as F};

/// What the scan of each function needs to know of the module.
pub(super) struct Scanner<'a> {
    pub module: &'a Module,
    pub validator: ValidatorVersion,
    target: Target,
    resources: &'a [Resource],
    entries: &'a [Entry],
    /// In a library: the entry that each function is, and the UAV that each global is.
    entry_of: HashMap<FuncId, &'a Entry>,
    uav_of: HashMap<GlobalId, &'a Resource>,
}

/// How many phis and selects are followed in search of a handle. They can form a cycle.
const MOST_MERGES: usize = 64;

impl<'a> Scanner<'a> {
    pub fn new(module: &'a Module, target: Target, resources: &'a [Resource], entries: &'a [Entry]) -> Self {
        let (mut entry_of, mut uav_of) = (HashMap::new(), HashMap::new());
        if target.stage == Stage::Library {
            entry_of.extend(entries.iter().map(|entry| (entry.function, entry)));
            let uavs = resources.iter().filter(|resource| resource.class == ResourceClass::Uav);
            uav_of.extend(uavs.filter_map(|uav| Some((uav.global(module)?, uav))));
        }
        Self { module, validator: super::validator(module), target, resources, entries, entry_of, uav_of }
    }

    pub fn entry(&self, function: FuncId) -> Option<&'a Entry> {
        let first = self.entries.first().filter(|entry| entry.function == function);
        first.or_else(|| self.entry_of.get(&function).copied())
    }

    /// The flags of a function, without those of its callees. `RESOURCES_DO_NOT_ALIAS` says that it may be set.
    pub fn flags(&self, function: FuncId, body: &Body) -> F {
        let mut flags = F::empty();
        for inst in body.layout.insts() {
            let op = body[inst].op;
            let of_result = self.of_type(body[inst].ty);
            let of_types = match op {
                Op::Call(_) | Op::Intrinsic(_) | Op::ExtractElement | Op::InsertElement => continue,
                Op::Binary(_) | Op::Phi | Op::Select | Op::ExtractValue | Op::Br | Op::CondBr => of_result,
                _ => {
                    let operands = body.stored_args(inst).iter().map(|&arg| body.type_of(self.module, arg));
                    operands.fold(of_result, |all, ty| all | self.of_type(ty))
                }
            };
            flags |= of_types;
            match op {
                Op::Binary(BinOp::FDiv)
                | Op::Cast(CastOp::UiToFp | CastOp::SiToFp | CastOp::FpToUi | CastOp::FpToSi)
                | Op::Dx(DxOp::Fma) => flags |= F::DOUBLE_EXTENSIONS.when(of_types.contains(F::DOUBLES)),
                Op::AtomicRmw(_) | Op::CmpXchg => {
                    flags |= F::ATOMIC64_ON_GROUPSHARED.when(of_types.contains(F::INT64))
                }
                Op::Dx(op) => self.add_operation(body, inst, op, &mut flags),
                _ => {}
            }
        }
        if let Some(entry) = self.entry(function) {
            let is_mesh_stage = matches!(entry.interface.stage, ShaderKind::Mesh | ShaderKind::Amplification);
            flags |= F::of_signatures(&entry.interface, self.validator)
                | F::DERIVATIVES_IN_MESH_STAGES.when(is_mesh_stage && flags.contains(F::USES_DERIVATIVES));
        }
        self.as_the_validator_has_them(flags)
    }

    #[inline]
    fn of_type(&self, ty: Type) -> F {
        match ty {
            Type::I32 | Type::F32 | Type::VOID | Type::I1 => F::empty(),
            Type::F64 => F::DOUBLES,
            Type::I64 => F::INT64,
            Type::F16 | Type::I16 => F::LOW_PRECISION,
            // Only a library's functions state the flag that is left.
            _ if self.target.stage != Stage::Library => F::empty(),
            _ => {
                F::REQUIRES_GROUP.when(self.module.types.address_space(ty) == Some(AddressSpace::GROUPSHARED))
            }
        }
    }

    fn add_operation(&self, body: &Body, inst: Inst, op: DxOp, flags: &mut F) {
        use DxOp::*;
        let args = body.stored_args(inst);
        let any_varies = |offsets: &[Value]| {
            F::ADVANCED_TEXTURE_OPS.when(offsets.iter().any(|arg| arg.as_const().is_none()))
        };
        let added = match op {
            // The validator overlooks the second offset.
            TextureLoad => any_varies(&[args[5], args[7]]) | self.of_typed_load(body, args[0]),
            BufferLoad => self.of_typed_load(body, args[0]),
            AtomicBinOp | AtomicCompareExchange if body[inst].ty == Type::I64 => {
                self.of_atomic64(body, args[0])
            }
            SampleLevel | SampleCmpLevelZero => any_varies(&args[6..9]),
            Sample | SampleBias | SampleCmp | SampleCmpBias | SampleGrad | SampleCmpGrad => {
                // The validator lets the last of these decide, instead of any.
                flags.set(F::SAMPLE_CMP_GRADIENT_OR_BIAS, matches!(op, SampleCmpBias | SampleCmpGrad));
                any_varies(&args[6..9])
                    | F::TILED_RESOURCES
                        .when(self.validator >= (1, 8) && self.is_clamp(args[op.info().params.len() - 1]))
                    | F::USES_DERIVATIVES.when(op.info().family == DxFamily::Gradient)
            }
            DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY | CalculateLOD => F::USES_DERIVATIVES,
            CreateHandle | CreateHandleForLib | AnnotateHandle => {
                self.resource(body, inst.into()).map_or(F::empty(), |resource| of_use(&resource))
            }
            CreateHandleFromHeap if args[1] == Value::TRUE => F::SAMPLER_HEAP,
            CreateHandleFromHeap => F::RESOURCE_HEAP,
            TextureStoreSample => F::WRITEABLE_MSAA | F::ADVANCED_TEXTURE_OPS,
            SampleCmpLevel | TextureGatherRaw => F::ADVANCED_TEXTURE_OPS,
            WriteSamplerFeedback
            | WriteSamplerFeedbackBias
            | WriteSamplerFeedbackLevel
            | WriteSamplerFeedbackGrad => F::SAMPLER_FEEDBACK.when(self.validator >= (1, 9)),
            CheckAccessFullyMapped => F::TILED_RESOURCES,
            Msad => F::MSAD,
            InnerCoverage => F::INNER_COVERAGE,
            ViewID => F::VIEW_ID,
            AttributeAtVertex => F::BARYCENTRICS,
            AllocateRayQuery | GeometryIndex => F::RAYTRACING_1_1,
            StartVertexLocation | StartInstanceLocation => F::EXTENDED_COMMAND_INFO,
            Barrier | BarrierByMemoryType | BarrierByMemoryHandle | BarrierByNodeRecordHandle => {
                F::REQUIRES_GROUP.when(self.barrier_needs_group(op, args))
            }
            _ => F::WAVE_OPS.when(op.info().family == DxFamily::Wave),
        };
        *flags |= added;
    }

    pub fn word(&self, value: Value) -> Option<u32> {
        self.module.constants.bits(value.as_const()?).map(|bits| bits as u32)
    }

    fn is_clamp(&self, clamp: Value) -> bool {
        let is_undefined =
            clamp.as_const().is_some_and(|constant| self.module.constants.is_undefined(constant));
        !is_undefined && self.word(clamp).is_none_or(|bits| f32::from_bits(bits) != 0.0)
    }

    pub fn barrier_needs_group(&self, op: DxOp, args: &[Value]) -> bool {
        const DEVICE_FENCE: u32 = 2;
        const GROUP_SYNC_OR_SCOPE: u32 = 1 | 2;
        const GROUPSHARED: u32 = 2;
        match op {
            DxOp::Barrier => self.word(args[0]).is_some_and(|mode| mode != DEVICE_FENCE),
            DxOp::BarrierByMemoryType if self.named_memory(args[0]) & GROUPSHARED != 0 => true,
            _ => self.word(args[1]).is_some_and(|semantics| semantics & GROUP_SYNC_OR_SCOPE != 0),
        }
    }

    /// The kinds of memory that a barrier singles out. `ALL_MEMORY` means whatever the stage has.
    pub fn named_memory(&self, kinds: Value) -> u32 {
        const ALL_MEMORY: u32 = 15;
        self.word(kinds).filter(|&kinds| kinds != ALL_MEMORY).unwrap_or(0)
    }

    fn of_typed_load(&self, body: &Body, handle: Value) -> F {
        F::TYPED_UAV_LOAD_FORMATS.when(self.resource(body, handle).is_some_and(|resource| {
            resource.class == ResourceClass::Uav && (resource.component_count > 1 || self.validator == (1, 0))
        }))
    }

    fn of_atomic64(&self, body: &Body, handle: Value) -> F {
        let is_bound = match origin(body, handle) {
            Some((DxOp::AnnotateHandle, &[inner, ..])) => match origin(body, inner) {
                Some((DxOp::CreateHandleFromBinding, _)) => true,
                Some((DxOp::CreateHandleForLib, _)) => self.resource(body, inner).is_some(),
                _ => false,
            },
            _ => false,
        };
        let is_typed = self.resource(body, handle).is_some_and(|resource| resource.kind.is_typed());
        F::ATOMIC64_ON_TYPED.when(is_typed) | F::ATOMIC64_ON_HEAP.when(!is_bound)
    }

    /// What is known of the resource behind `handle`.
    fn resource(&self, body: &Body, handle: Value) -> Option<Resource> {
        match origin(body, handle)? {
            (DxOp::CreateHandle, &[class, id, ..]) => {
                let key = (self.word(class)?, self.word(id)?);
                let found = self
                    .resources
                    .binary_search_by_key(&key, |resource| (resource.class as u32, resource.id));
                Some(self.resources[found.ok()?])
            }
            (DxOp::CreateHandleForLib, &[loaded, ..]) => {
                let pointer = body.stored_args(loaded.as_inst()?).first()?.as_const()?;
                self.uav_of.get(&self.module.constants.as_global(pointer)?).map(|&&uav| uav)
            }
            (DxOp::AnnotateHandle, &[_, properties, ..]) => {
                match *self.module.constants.operands(properties.as_const()?) {
                    [basic, detail] => {
                        Resource::from_properties([self.word(basic.into())?, self.word(detail.into())?])
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Earlier validators know fewer flags, and set two by what is bound instead of what is used.
    fn as_the_validator_has_them(&self, mut flags: F) -> F {
        if self.validator < (1, 8) {
            let is_mesh_stage = matches!(self.target.stage, Stage::Mesh | Stage::Amplification);
            flags -=
                F::USES_DERIVATIVES | F::REQUIRES_GROUP | F::DERIVATIVES_IN_MESH_STAGES.when(!is_mesh_stage);
            flags.extend(self.resources.iter().map(of_use));
        }
        flags - F::BARYCENTRICS.when(self.validator < (1, 6))
    }
}

fn of_use(resource: &Resource) -> F {
    let is_multisampled = resource.kind.is_multisampled();
    (F::RESOURCES_DO_NOT_ALIAS | F::WRITEABLE_MSAA.when(is_multisampled))
        .when(resource.class == ResourceClass::Uav)
}

/// The operation that makes `handle`, or the first of those that it is merged from, and its arguments.
fn origin(body: &Body, mut handle: Value) -> Option<(DxOp, &[Value])> {
    for _ in 0..MOST_MERGES {
        let inst = handle.as_inst()?;
        let args = body.stored_args(inst);
        handle = match body[inst].op {
            Op::Dx(op) => return Some((op, args)),
            Op::Phi => *args.first()?,
            Op::Select => args[1],
            _ => return None,
        };
    }
    None
}
