//! Sampling, gathering and querying textures. Vector operands are spread over fixed numbers of scalars.

use dxil_container::{ResourceClass, ResourceKind};
use dxil_ir::{Cursor, DxOp, Effects, Inst, Intrinsic, Result, Type, Value, Values, bail};

use crate::analysis::ResourceType;
use crate::rewrite::join;

/// Where operands of the DXIL operation come from.
#[derive(Clone, Copy)]
enum Operand {
    /// The intrinsic's argument at this position, or `undef` if it has none there.
    Scalar(usize),
    /// The lanes of an argument, padded with `undef` to this count.
    Lanes(usize, usize),
    /// The same for a texel offset, which some operations and textures leave out.
    Offset(usize, usize),
    Flag(bool),
}

use Operand::{Flag, Lanes, Offset, Scalar};

pub(super) fn lower(
    cursor: &mut Cursor<'_>,
    inst: Inst,
    intrinsic: Intrinsic,
    args: &[Value],
) -> Result<Value> {
    use Intrinsic::*;
    let (op, operands): (DxOp, &[Operand]) = match intrinsic {
        LoadLevel | LoadSample => (DxOp::TextureLoad, &[Scalar(2), Lanes(1, 3), Offset(3, 3)]),
        Sample | SampleClamp => (DxOp::Sample, &[Scalar(1), Lanes(2, 4), Offset(3, 3), Scalar(4)]),
        SampleBias | SampleBiasClamp => {
            (DxOp::SampleBias, &[Scalar(1), Lanes(2, 4), Offset(4, 3), Scalar(3), Scalar(5)])
        }
        SampleGrad | SampleGradClamp => {
            (DxOp::SampleGrad, &[Scalar(1), Lanes(2, 4), Offset(5, 3), Lanes(3, 3), Lanes(4, 3), Scalar(6)])
        }
        SampleLevel => (DxOp::SampleLevel, &[Scalar(1), Lanes(2, 4), Offset(4, 3), Scalar(3)]),
        SampleCmp | SampleCmpClamp => {
            (DxOp::SampleCmp, &[Scalar(1), Lanes(2, 4), Offset(4, 3), Scalar(3), Scalar(5)])
        }
        SampleCmpLevelZero => (DxOp::SampleCmpLevelZero, &[Scalar(1), Lanes(2, 4), Offset(4, 3), Scalar(3)]),
        Gather => (DxOp::TextureGather, &[Scalar(1), Lanes(2, 4), Offset(4, 2), Scalar(3)]),
        GatherCmp => (DxOp::TextureGatherCmp, &[Scalar(1), Lanes(2, 4), Offset(5, 2), Scalar(4), Scalar(3)]),
        CalculateLod => (DxOp::CalculateLOD, &[Scalar(1), Lanes(2, 3), Flag(true)]),
        CalculateLodUnclamped => (DxOp::CalculateLOD, &[Scalar(1), Lanes(2, 3), Flag(false)]),
        _ => bail!(cursor.pos, "`llvm.{}` is not an operation on a texture", intrinsic.info().name),
    };
    let texture = ResourceType::of_handle(cursor, args[0])?;
    let mut spread = Values::from_slice(&args[..1]);
    for &operand in operands {
        let (lanes, count) = match operand {
            Flag(flag) => (Values::from_elem(flag.into(), 1), 1),
            Scalar(2) if intrinsic == LoadLevel && texture.class == ResourceClass::Uav => (Values::new(), 1),
            Scalar(index) => (args.get(index).into_iter().copied().collect(), 1),
            Lanes(index, count) => (cursor.lanes(args[index]), count),
            Offset(index, count) => (offset_lanes(cursor, op, texture.kind, args[index]), count),
        };
        if lanes.len() > count {
            bail!(
                cursor.pos,
                "an operand of `llvm.{}` has more than {count} components",
                intrinsic.info().name
            );
        }
        let slot = cursor.module.dx_type(op.info().params[spread.len()].ty, Type::F32);
        let end = spread.len() + count;
        spread.extend(lanes);
        spread.resize(end, cursor.undef(slot));
    }
    spread.extend(
        cursor.body.token(inst).filter(|_| op.info().effects.contains(Effects::CONVERGENT)).map(Value::from),
    );

    let ty = cursor.body[inst].ty;
    if op == DxOp::CalculateLOD {
        return Ok(cursor.dx(op, Type::F32, &spread));
    }
    let scalar = cursor.module.types.scalar(ty);
    let (component, words) =
        if cursor.module.types.bits(scalar) == Some(64) { (Type::I32, 2) } else { (scalar, 1) };
    let count = cursor.module.types.lanes(ty).unwrap_or(1) * words;
    if count > 4 || !op.has_overload(component) {
        bail!(
            cursor.pos,
            "`llvm.{}` cannot give a `{}`",
            intrinsic.info().name,
            cursor.module.display_type(ty)
        );
    }
    let texel = cursor.dx(op, component, &spread);
    let components: Values = (0..count).map(|index| cursor.extract(texel, index)).collect();
    let lanes: Values =
        components.chunks(words as usize).map(|pieces| join(cursor, pieces, scalar)).collect();
    Ok(cursor.compose(ty, &lanes))
}

/// A cube takes no offset, and a load leaves out one that is zero.
fn offset_lanes(cursor: &mut Cursor<'_>, op: DxOp, kind: ResourceKind, offset: Value) -> Values {
    let mut lanes = cursor.lanes(offset);
    let is_zero = lanes.iter().all(|&lane| cursor.bits(lane) == Some(0));
    lanes.truncate(match kind {
        _ if op == DxOp::TextureLoad && is_zero => 0,
        ResourceKind::TextureCube | ResourceKind::TextureCubeArray => 0,
        ResourceKind::Texture1D | ResourceKind::Texture1DArray => 1,
        ResourceKind::Texture3D => 3,
        _ => 2,
    });
    lanes
}

/// The sizes of a resource at a mip `level`, or at the first.
pub(super) fn dimensions(cursor: &mut Cursor<'_>, handle: Value, level: Option<Value>) -> Result<Value> {
    use ResourceKind::{RawBuffer, StructuredBuffer, Texture2DMs, Texture2DMsArray, TypedBuffer};
    let resource = ResourceType::of_handle(cursor, handle)?;
    let level = match resource.kind {
        RawBuffer | StructuredBuffer | TypedBuffer | Texture2DMs | Texture2DMsArray => {
            cursor.undef(Type::I32)
        }
        _ => level.unwrap_or_else(|| cursor.i32(0)),
    };
    Ok(cursor.dx(DxOp::GetDimensions, Type::VOID, &[handle, level]))
}
