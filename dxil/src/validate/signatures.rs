//! The inputs and outputs of an entry point: their semantics, types and interpolation.

use dxil_container::{
    ComponentType, EntryPoint, Interpolation, Registers, Role, SemanticKind, Side, SignatureElement,
};
use dxil_ir::*;
use dxil_passes::shader::shader_kind;

use super::{Validator, refuse};

const MOST_SEMANTIC_BYTES: usize = 64;
const RENDER_TARGETS: u32 = 8;
const STREAMS: u32 = 4;
const MOST_DISTANCE_ROWS: u32 = 2;

impl Validator<'_> {
    pub(super) fn signatures(&self, stage: Stage, entry: &EntryPoint) -> Result<()> {
        for (side, elements) in [Side::Input, Side::Output, Side::Patch].into_iter().zip(entry.signatures()) {
            if elements.is_empty() {
                continue;
            }
            let mut registers = Registers::new(self.min_precision);
            for element in elements {
                let checked =
                    self.element(stage, side, element).and_then(|role| registers.place(element, role));
                if let Err(complaint) = checked {
                    let side = ["input", "output", "patch constant or primitive output"][side as usize];
                    refuse!("the {side} `{}` {complaint}", element.name);
                }
            }
            semantics(elements)?;
        }
        if stage == Stage::Pixel { pixel_position(entry) } else { Ok(()) }
    }

    fn element(&self, stage: Stage, side: Side, element: &SignatureElement) -> Result<Role, &'static str> {
        let &SignatureElement { kind, interpolation, register, stream, .. } = element;
        let role = kind.role(shader_kind(stage), side).ok_or("has no place in this signature")?;
        let first_index = element.indices.first().copied().unwrap_or(0);
        let needed_interpolation = match (stage, side) {
            (Stage::Mesh, Side::Patch) => Some(Interpolation::Constant),
            (Stage::Vertex, Side::Input) | (Stage::Pixel, Side::Output) | (_, Side::Patch) => {
                Some(Interpolation::Undefined)
            }
            _ => None,
        };
        let streams = if self.target.stage == Stage::Geometry && side == Side::Output { STREAMS } else { 1 };
        let last_index = match role {
            Role::Arbitrary | Role::Distance => u32::MAX,
            Role::Target => RENDER_TARGETS - 1,
            _ => (kind == SemanticKind::Barycentrics).into(),
        };
        Err(match role {
            _ if !(1..=MOST_SEMANTIC_BYTES).contains(&semantic(element).len()) => {
                "needs a name of 1 to 64 bytes"
            }
            _ if self.is_strict && !element.name.eq_ignore_ascii_case(semantic(element)) => {
                "is marked as another system value"
            }
            _ if self.is_strict && element.name.contains('\0') => "has a zero byte in its name",
            _ if self.is_strict && !element.is_regular() => {
                "needs a row and a column, and a semantic index for each row"
            }
            _ if !has_fitting_type(element) => "has a type that its semantic does not allow",
            _ if is_interpolated(interpolation) && !element.component.is_float() => {
                "is an integer, so it must be `nointerpolation`"
            }
            _ if needed_interpolation.is_some_and(|needed| needed != interpolation) => {
                "cannot be interpolated"
            }
            _ if kind == SemanticKind::Barycentrics && !is_interpolated(interpolation) => {
                "must be interpolated"
            }
            _ if stream >= streams => "is in a stream that does not exist",
            _ if first_index > last_index => "has too high an index",
            Role::Unpacked if register.is_some() => "cannot have a register",
            _ if role != Role::Unpacked && register.is_none() => "needs a register",
            Role::System | Role::Generated | Role::Target | Role::Unpacked if element.rows() > 1 => {
                "cannot be an array"
            }
            Role::Target
                if element.indices.iter().any(|&index| register != Some(index))
                    || element.first_column != 0 =>
            {
                "must start the register that its index names"
            }
            _ if u32::from(element.columns) + register.map_or(0, |_| u32::from(element.first_column)) > 4 => {
                "does not fit in the four columns of a register"
            }
            _ => return Ok(role),
        })
    }
}

/// A system value is known by its kind, whatever its name says.
fn semantic(element: &SignatureElement) -> &str {
    if element.kind == SemanticKind::Arbitrary { &element.name } else { element.kind.name() }
}

pub fn is_interpolated(mode: Interpolation) -> bool {
    !matches!(mode, Interpolation::Undefined | Interpolation::Constant)
}

fn has_fitting_type(element: &SignatureElement) -> bool {
    use {ComponentType::*, SemanticKind::*};
    let &SignatureElement { component, columns, .. } = element;
    let is_float = component.is_float() && component.bits() <= 32;
    match element.kind {
        _ if component == Invalid => false,
        Arbitrary => true,
        Target => component.bits() <= 32,
        ClipDistance | CullDistance | TessFactor | InsideTessFactor => is_float,
        Depth | DepthGreaterEqual | DepthLessEqual => is_float && columns == 1,
        Barycentrics => is_float && columns == 3,
        Position => is_float && columns == 4,
        Coverage => component == U32 && columns == 1,
        IsFrontFace => matches!(component, U32 | I32) && columns == 1,
        CullPrimitive => component == I1 && columns == 1,
        _ => matches!(component, U32 | U16) && columns == 1,
    }
}

/// The rules on the semantics of a signature as a whole.
fn semantics(elements: &[SignatureElement]) -> Result<()> {
    use SemanticKind::*;
    let mut distance_rows = [0u32; STREAMS as usize];
    for (place, element) in elements.iter().enumerate() {
        if let Some(index) = repeated_index(element, &elements[..place]) {
            refuse!("the semantic `{}{index}` is used twice", element.name);
        }
        if let (ClipDistance | CullDistance, Some(first)) = (element.kind, element.register) {
            let rows = &mut distance_rows[element.stream as usize];
            (first..first + element.rows()).for_each(|row| *rows |= 1 << row);
            if rows.count_ones() > MOST_DISTANCE_ROWS {
                refuse!("clip and cull distances must fit in {MOST_DISTANCE_ROWS} registers");
            }
        }
    }
    let of_kind =
        |kinds: &'static [SemanticKind]| elements.iter().filter(|element| kinds.contains(&element.kind));
    if of_kind(&[Depth, DepthLessEqual, DepthGreaterEqual]).count() > 1 {
        refuse!("a pixel shader can have only one depth output");
    }
    let has_perspective = |element: &SignatureElement| {
        matches!(
            element.interpolation,
            Interpolation::Linear | Interpolation::Centroid | Interpolation::Sample
        )
    };
    if let [first, second] = of_kind(&[Barycentrics]).map(has_perspective).collect::<Vec<_>>()[..]
        && first == second
    {
        refuse!("of two `SV_Barycentrics`, exactly one must be `noperspective`");
    }
    Ok(())
}

/// The elements have been placed in registers, so there are few.
fn repeated_index(element: &SignatureElement, earlier: &[SignatureElement]) -> Option<u32> {
    let indices = &element.indices;
    let namesakes = earlier.iter().filter(|other| {
        other.stream == element.stream && semantic(other).eq_ignore_ascii_case(semantic(element))
    });
    let own =
        (0..indices.len()).filter(|&row| indices[..row].contains(&indices[row])).map(|row| &indices[row]);
    own.chain(namesakes.flat_map(|other| &other.indices).filter(|index| indices.contains(index)))
        .next()
        .copied()
}

/// A conservative depth is compared with the position's, so both must be taken at the same place.
fn pixel_position(entry: &EntryPoint) -> Result<()> {
    use {Interpolation::*, SemanticKind::*};
    let runs_per_sample = entry.inputs.iter().any(|input| {
        input.kind == SampleIndex || matches!(input.interpolation, Sample | NoPerspectiveSample)
    });
    let is_conservative =
        entry.outputs.iter().any(|output| matches!(output.kind, DepthLessEqual | DepthGreaterEqual));
    let at_centre = |input: &SignatureElement| {
        input.kind == Position && !matches!(input.interpolation, Undefined | NoPerspectiveCentroid)
    };
    if is_conservative && !runs_per_sample && entry.inputs.iter().any(at_centre) {
        refuse!(
            "with a conservative depth output, `SV_Position` must be `noperspective centroid` or `sample`"
        );
    }
    Ok(())
}
