//! Before shader model 6.7 a texture's offsets must be constants, and DXC unrolls a loop to make them so.

use cranelift_entity::SecondaryMap;
use dxil_ir::{Cursor, DxOp, Op, ShaderModel, TargetType, TypeData, Value};

use crate::analysis::{Loop, Loops};

const VARIABLE_OFFSETS: ShaderModel = ShaderModel(7);

/// The innermost loop around the definition of each offset that must be a constant and is not.
pub(super) fn loops_that_vary_one(cursor: &Cursor<'_>, loops: &Loops) -> SecondaryMap<Loop, bool> {
    let (module, body, mut found) = (&*cursor.module, &*cursor.body, SecondaryMap::new());
    let is_texture =
        |ty| matches!(module.types[ty], TypeData::Target(TargetType::Texture | TargetType::MsTexture, ..));
    if module.target.is_none_or(|target| target.model >= VARIABLE_OFFSETS)
        || !module.types.iter().any(is_texture)
    {
        return found;
    }
    for inst in body.layout.insts() {
        let Some(first) = first_offset(body[inst].op) else { continue };
        let definitions = body.operands(inst).skip(first).take(3).filter_map(Value::as_inst);
        definitions
            .filter_map(|offset| loops.of(body.layout.block_of(offset)?))
            .for_each(|id| found[id] = true);
    }
    found
}

fn first_offset(op: Op) -> Option<usize> {
    use DxOp::*;
    match op {
        Op::Dx(TextureLoad) => Some(5),
        Op::Dx(Sample | SampleBias | SampleLevel | SampleGrad | SampleCmp | SampleCmpLevelZero) => Some(6),
        _ => None,
    }
}
