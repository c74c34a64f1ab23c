//! What each function of a library needs of the shader that links it.

use cranelift_entity::SecondaryMap;
use dxil_ir::{Body, DxFamily, DxOp, FuncId, Inst, Module, Op, Stage, Type};

use super::scan::Scanner;
use super::{Entry, ShaderFlags as F, ShaderInfo};

/// What a function of a library, with those that it calls, needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requirements {
    /// Its flags.
    pub flags: F,
    /// A bit for each [`Stage`] that it can run in.
    pub stages: u16,
    /// The minor version of the first shader model that it runs on.
    pub model: u8,
}

const fn bit(stage: Stage) -> u16 {
    1 << stage as u16
}

const COMPUTE_LIKE: u16 = bit(Stage::Compute) | bit(Stage::Mesh) | bit(Stage::Amplification);
const NODES: u16 = bit(Stage::Library) | bit(Stage::Node);

/// The first shader model that has any of some flags, latest first.
const FLAG_MODELS: [(F, u8); 6] = [
    (F::SAMPLE_CMP_GRADIENT_OR_BIAS.union(F::EXTENDED_COMMAND_INFO), 8),
    (F::ADVANCED_TEXTURE_OPS.union(F::WRITEABLE_MSAA), 7),
    (F::ATOMIC64_ON_TYPED.union(F::ATOMIC64_ON_GROUPSHARED).union(F::ATOMIC64_ON_HEAP), 6),
    (F::RESOURCE_HEAP.union(F::SAMPLER_HEAP), 6),
    (F::RAYTRACING_1_1.union(F::SAMPLER_FEEDBACK), 5),
    (F::SHADING_RATE, 4),
];

impl F {
    /// The minor version of the first shader model that has all of these flags, as far as `validator` knows.
    pub fn first_model(self, validator: (u32, u32)) -> u8 {
        match FLAG_MODELS.iter().find(|(any, _)| self.intersects(*any)) {
            Some(&(_, model)) if validator >= (1, 8) => model,
            _ if self.contains(F::LOW_PRECISION | F::NATIVE_LOW_PRECISION) => 2,
            _ => self.intersects(F::VIEW_ID | F::BARYCENTRICS).into(),
        }
    }
}

impl Default for Requirements {
    fn default() -> Self {
        Self { flags: F::empty(), stages: u16::MAX, model: 0 }
    }
}

impl Requirements {
    /// The requirements of each function that has a body.
    pub fn of_functions(module: &Module, shader: &ShaderInfo) -> SecondaryMap<FuncId, Self> {
        let scanner = Scanner::new(module, shader.target, &shader.resources, &shader.entries);
        let mut all = SecondaryMap::<FuncId, Self>::new();
        let mut callers = SecondaryMap::<FuncId, Vec<FuncId>>::new();
        for (function, body) in module.bodies() {
            all[function].flags = scanner.flags(function, body) | shader.flags & F::NATIVE_LOW_PRECISION;
            for inst in body.layout.insts() {
                match body[inst].op {
                    Op::Dx(op) => _ = all[function].add(Self::of_operation(&scanner, body, inst, op)),
                    Op::Call(callee) if scanner.validator >= (1, 8) => callers[callee].push(function),
                    _ => {}
                }
            }
        }
        let mut changed: Vec<FuncId> = module.bodies().map(|(function, _)| function).collect();
        while let Some(callee) = changed.pop() {
            let needs = all[callee];
            changed.extend(callers[callee].iter().filter(|&&caller| all[caller].add(needs)));
        }
        for (function, _) in module.bodies() {
            all[function].finish(scanner.entry(function), scanner.validator);
        }
        all
    }

    /// Returns whether that changed anything.
    fn add(&mut self, other: Self) -> bool {
        let (flags, stages) = (self.flags | other.flags, self.stages & other.stages);
        let sum = Self { flags, stages, model: self.model.max(other.model) };
        std::mem::replace(self, sum) != sum
    }

    fn of_operation(scanner: &Scanner<'_>, body: &Body, inst: Inst, op: DxOp) -> Self {
        use DxOp::*;
        const NODE_MEMORY: u32 = 4 | 8;
        let (info, args, validator) = (op.info(), body.stored_args(inst), scanner.validator);
        let names_node_memory = op == BarrierByMemoryType && scanner.named_memory(args[0]) & NODE_MEMORY != 0;
        let model = match op {
            AnnotateHandle | CreateHandleFromBinding if validator == (1, 6) => 6,
            AtomicBinOp | AtomicCompareExchange if body[inst].ty == Type::I64 => 6,
            // The linker can rewrite these for an earlier model.
            RawBufferLoad
            | RawBufferStore
            | CreateHandleForLib
            | AnnotateHandle
            | CreateHandleFromBinding
            | QuadVote => 0,
            BarrierByMemoryType if !names_node_memory => 0,
            _ => info.model.0,
        };
        let stages = match op {
            _ if info.family == DxFamily::Gradient && validator < (1, 8) => info.stages & !COMPUTE_LIKE,
            _ if info.family == DxFamily::Wave && validator < (1, 5) => u16::MAX,
            _ if validator < (1, 5) => info.stages,
            _ if names_node_memory => NODES,
            Barrier | BarrierByMemoryType | BarrierByMemoryHandle
                if scanner.barrier_needs_group(op, args) =>
            {
                COMPUTE_LIKE | NODES
            }
            _ => info.stages,
        };
        Self { flags: F::empty(), stages, model }
    }

    fn finish(&mut self, entry: Option<&Entry>, validator: (u32, u32)) {
        self.stages &= match entry.filter(|entry| entry.stage() != Stage::Library) {
            Some(entry) => bit(entry.stage()),
            None if validator < (1, 5) => bit(Stage::Mesh) - 1,
            None if validator < (1, 8) => bit(Stage::Node) - 1,
            None => u16::MAX,
        };
        let flags = self.flags;
        let mut at_least =
            |model: u8, condition: bool| self.model = self.model.max(model * u8::from(condition));
        at_least(flags.first_model(validator), true);
        if validator < (1, 8) {
            return;
        }
        if let Some(entry) = entry {
            let (stage, wave_size) = (entry.stage(), entry.interface.wave_size);
            let (is_mesh_stage, derives) =
                (matches!(stage, Stage::Mesh | Stage::Amplification), flags.contains(F::USES_DERIVATIVES));
            at_least(3, (Stage::RayGeneration..=Stage::Callable).contains(&stage));
            at_least(5, is_mesh_stage);
            at_least(6, wave_size.is_some() || derives && bit(stage) & COMPUTE_LIKE != 0);
            at_least(8, stage == Stage::Node || wave_size.is_some_and(|size| size.max != 0));
            self.flags |= F::DERIVATIVES_IN_MESH_STAGES.when(derives && is_mesh_stage);
        }
    }
}
