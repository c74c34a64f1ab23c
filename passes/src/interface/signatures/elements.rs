//! A front end's signature elements, completed as HLSL completes them.

use dxil_container::{ComponentType, Interpolation, Role, SemanticKind, Side, SignatureElement};
use dxil_ir::{DxOp, Result, ShaderModel, SourcePos, Stage, Target, bail};

use super::packing::pack;
use crate::shader::fields::Fields;
use crate::shader::shader_kind;
use crate::shader::signatures::{read_declaration, read_list};

/// An element of `!dx.semantic.signatures`.
pub(super) struct Declared {
    pub element: SignatureElement,
    /// Its role in DXIL's signature, if it is listed there.
    pub role: Option<Role>,
    /// Its id in DXIL's signature.
    pub id: u32,
    /// The operation that reads it, if that is not `loadInput`.
    pub operation: Option<DxOp>,
    pub pos: SourcePos,
}

/// Reads a list of elements, and packs it.
pub(super) fn read_elements(list: Fields<'_>, stage: Stage, side: Side) -> Result<Vec<Declared>> {
    let (module, mut ids, mut listed) = (list.module, 0.., 0);
    let target = module.require_target()?;
    let mut all = read_list(list, |mut fields| {
        if Some(fields.u32()?) != ids.next() {
            return Err(fields.malformed("signature ids that count up from 0"));
        }
        // The masks that follow are left: the final code decides them.
        let element = read_declaration(&mut fields)?;
        let declared = complete(element, listed, fields.pos, stage, side)?;
        check_model(&declared, target)?;
        listed += u32::from(declared.role.is_some());
        Ok(declared)
    })?;
    let is_stacked = (stage, side) == (Stage::Vertex, Side::Input);
    pack(&mut all, is_stacked, !module.has_native_16_bit())?;
    Ok(all)
}

fn complete(
    mut element: SignatureElement,
    id: u32,
    pos: SourcePos,
    stage: Stage,
    side: Side,
) -> Result<Declared> {
    use {ComponentType::*, SemanticKind::*};
    let name = &element.name;
    let kind = match SemanticKind::of_system_value(name) {
        Some(kind) if element.kind == kind || element.kind == Arbitrary => kind,
        _ if element.kind != Arbitrary => bail!(pos, "`{name}` is marked as `{}`", element.kind),
        _ if name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_")) => {
            bail!(pos, "`{name}` is not a system value")
        }
        _ => Arbitrary,
    };
    let operation = match (stage, side, kind) {
        (_, Side::Input, ViewId) => Some(DxOp::ViewID),
        (Stage::Vertex, Side::Input, StartVertexLocation) => Some(DxOp::StartVertexLocation),
        (Stage::Vertex, Side::Input, StartInstanceLocation) => Some(DxOp::StartInstanceLocation),
        (Stage::Pixel, Side::Input, Coverage) => Some(DxOp::Coverage),
        (Stage::Pixel, Side::Input, InnerCoverage) => Some(DxOp::InnerCoverage),
        (Stage::Pixel, Side::Input, SampleIndex) => Some(DxOp::SampleIndex),
        _ => None,
    };
    element.kind = kind.meaning(shader_kind(stage), side);
    let role = element.kind.role(shader_kind(stage), side);
    if role.is_none() && operation.is_none() {
        let side = if side == Side::Input { "input" } else { "output" };
        bail!(pos, "`{name}` cannot be a {stage} shader's {side}");
    }
    element.component = match element.component {
        I1 => U32,
        SNormF16 | UNormF16 => F16,
        SNormF32 | UNormF32 => F32,
        plain @ (I16 | U16 | F16 | I32 | U32 | F32) => plain,
        other => bail!(pos, "`{name}` is of `{other}`, but signatures hold 16- and 32-bit numbers"),
    };
    if operation.is_some() && (element.component.is_float() || element.columns > 1 || element.rows() > 1) {
        bail!(pos, "`{name}` must be one integer");
    }
    let is_rasterized = matches!((stage, side), (Stage::Vertex, Side::Output) | (Stage::Pixel, Side::Input));
    element.interpolation = if is_rasterized { interpolation(&element) } else { Interpolation::Undefined };
    if element.kind != Arbitrary {
        kind.name().clone_into(&mut element.name);
    }
    Ok(Declared { element, role, id, operation, pos })
}

fn interpolation(element: &SignatureElement) -> Interpolation {
    use Interpolation::*;
    match (element.kind, element.interpolation) {
        (SemanticKind::Position, Undefined | Linear) => NoPerspective,
        (SemanticKind::Position, Centroid) => NoPerspectiveCentroid,
        (SemanticKind::Position, Sample) => NoPerspectiveSample,
        (_, Undefined) if element.component.is_float() => Linear,
        (_, Undefined) => Constant,
        (_, stated) => stated,
    }
}

fn check_model(declared: &Declared, target: Target) -> Result<()> {
    let model = match declared.element.kind {
        SemanticKind::Barycentrics => ShaderModel(1),
        SemanticKind::ShadingRate => ShaderModel(4),
        _ => declared.operation.map_or(ShaderModel(0), |operation| operation.info().model),
    };
    target
        .require(model, &format_args!("`{}`", declared.element.name))
        .map_err(|error| error.or_at(declared.pos))
}
