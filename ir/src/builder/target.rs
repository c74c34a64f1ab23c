//! The stage and the lowest shader model of a finished module.

use crate::{
    Body, DxFamily, DxOp, Inst, Intrinsic, Linkage, Module, Op, ShaderModel, Stage, Target, TargetType, Type,
    TypeData,
};

const NATIVE_16_BIT: ShaderModel = ShaderModel(2);
const LIBRARIES: ShaderModel = ShaderModel(3);
const HEAPS_AND_WIDE_ATOMICS: ShaderModel = ShaderModel(6);
const DERIVATIVES_IN_COMPUTE: ShaderModel = ShaderModel(6);
const WRITABLE_MULTISAMPLING: ShaderModel = ShaderModel(7);

/// Sets the module's target, and turns on native 16-bit types if it has any.
pub(super) fn choose(module: &mut Module, least: ShaderModel) {
    let public = module.live_functions().filter(|(_, function)| function.linkage == Linkage::External);
    let (stage, mut model) = match *public.map(|(id, _)| module.entry_stage(id)).collect::<Vec<_>>() {
        [Some(stage)] => (stage, least),
        _ => (Stage::Library, least.max(LIBRARIES)),
    };
    let mut has_16_bit = module.constants.iter().any(|constant| is_16_bit(module.constants[constant].ty))
        || module.types.iter().any(|ty| {
            let members = module.types.member_count(ty).unwrap_or(0);
            let distinct =
                if matches!(module.types[ty], TypeData::Struct(_)) { members } else { members.min(1) };
            (0..distinct).filter_map(|index| module.types.member(ty, index)).any(is_16_bit)
        });
    for (function, body) in module.bodies() {
        let stage = module.entry_stage(function).unwrap_or(stage);
        for inst in body.layout.insts() {
            has_16_bit |= is_16_bit(body[inst].ty);
            model = model.max(model_of(module, body, inst, stage));
        }
    }
    if has_16_bit {
        model = model.max(NATIVE_16_BIT);
        let flag = [module.md_i32(1), module.md_string("dx.nativelowprec"), module.md_i32(1)];
        let flag = module.metadata.node(&flag);
        module.set_named_metadata("llvm.module.flags", vec![flag]);
    }
    module.target = Some(Target { stage, model });
}

fn is_16_bit(ty: Type) -> bool {
    matches!(ty, Type::F16 | Type::I16)
}

fn model_of(module: &Module, body: &Body, inst: Inst, stage: Stage) -> ShaderModel {
    if let TypeData::Target(TargetType::MsTexture, _, numbers) = &module.types[body[inst].ty]
        && numbers[0] != 0
    {
        return WRITABLE_MULTISAMPLING;
    }
    let is_wide = module.types.member(body[inst].ty, 0).unwrap_or(body[inst].ty) == Type::I64;
    let op = match body[inst].op {
        Op::Intrinsic(Intrinsic::HandleFromHeap) => return HEAPS_AND_WIDE_ATOMICS,
        Op::AtomicRmw(_) | Op::CmpXchg => Some(DxOp::AtomicBinOp),
        Op::Intrinsic(intrinsic) => intrinsic.info().direct.map(|(op, _)| op),
        Op::Dx(op) => Some(op),
        _ => None,
    };
    match op {
        Some(DxOp::AtomicBinOp | DxOp::AtomicCompareExchange) if is_wide => HEAPS_AND_WIDE_ATOMICS,
        Some(op) if op.info().family == DxFamily::Gradient && stage == Stage::Compute => {
            op.info().model.max(DERIVATIVES_IN_COMPUTE)
        }
        Some(op) => op.info().model,
        None => ShaderModel(0),
    }
}
