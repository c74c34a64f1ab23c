//! Which semantics a signature may have, and how its elements may share registers.

use std::ops::Range;

use crate::{Interpolation, SemanticKind, ShaderKind, SignatureElement};

/// The registers in a signature. Each has four columns.
pub const SIGNATURE_REGISTERS: u32 = 32;

/// One of an entry point's signatures, in the order of [`EntryPoint::signatures`](crate::EntryPoint::signatures).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Its inputs.
    Input,
    /// Its outputs.
    Output,
    /// Patch constants, or a mesh shader's outputs for each primitive.
    Patch,
}

/// What a semantic means where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Nothing to the pipeline.
    Arbitrary,
    /// A system value.
    System,
    /// A clip or cull distance.
    Distance,
    /// A tessellation factor.
    TessFactor,
    /// A value that the pipeline can generate.
    Generated,
    /// A render target.
    Target,
    /// A value that has no register.
    Unpacked,
}

impl SemanticKind {
    /// Itself, or `Arbitrary` where the pipeline does nothing with it, and it passes through like any value.
    pub fn meaning(self, stage: ShaderKind, side: Side) -> Self {
        use {SemanticKind::*, ShaderKind::*, Side::*};
        let describes_vertex = matches!(
            self,
            Position | ClipDistance | CullDistance | RenderTargetArrayIndex | ViewportArrayIndex
        );
        match (stage, side) {
            (Vertex, Input) | (Hull | Domain, Patch) if describes_vertex => Arbitrary,
            (Vertex, Output) | (Hull | Domain | Geometry, Input | Output) | (Pixel, Input)
                if self == InstanceId =>
            {
                Arbitrary
            }
            _ => self,
        }
    }

    /// Its role in a signature, if it can be there.
    pub fn role(self, stage: ShaderKind, side: Side) -> Option<Role> {
        use {SemanticKind::*, ShaderKind::*, Side::*};
        Some(match (stage, side, self) {
            (Vertex, Input, VertexId | InstanceId) => Role::System,
            (Vertex, Input, Arbitrary) => Role::Arbitrary,
            (Vertex, Input, _) => return None,

            (Pixel, Output, Target) => Role::Target,
            (Pixel, Output, Coverage | Depth | DepthLessEqual | DepthGreaterEqual | StencilRef) => {
                Role::Unpacked
            }
            (Pixel, Output, _) => return None,

            (Hull | Domain, Patch, TessFactor | InsideTessFactor) => Role::TessFactor,
            (Hull | Domain | Mesh, Patch, Arbitrary) => Role::Arbitrary,
            (Mesh, Patch, RenderTargetArrayIndex | ViewportArrayIndex | PrimitiveId | ShadingRate) => {
                Role::System
            }
            (Mesh, Patch, CullPrimitive) => Role::Unpacked,
            (_, Patch, _) | (Mesh, Input, _) => return None,
            (Mesh, Output, RenderTargetArrayIndex | ViewportArrayIndex | ShadingRate) => return None,

            (Pixel, Input, SampleIndex | Barycentrics) | (Geometry, Input, PrimitiveId) => Role::Unpacked,
            (Pixel, Input, PrimitiveId | IsFrontFace) | (Geometry, Output, PrimitiveId | IsFrontFace) => {
                Role::Generated
            }

            // What is left is a vertex on its way from one stage to the next.
            _ if stage > Domain && stage != Mesh => return None,
            (_, _, Arbitrary) => Role::Arbitrary,
            (_, _, Position | RenderTargetArrayIndex | ViewportArrayIndex | ShadingRate) => Role::System,
            (_, _, ClipDistance | CullDistance) => Role::Distance,
            _ => return None,
        })
    }
}

/// The elements that have been placed in a signature. They cannot overlap, so a stream has at most 128.
#[derive(Clone, Debug)]
pub struct Registers {
    placed: Vec<Tile>,
    min_precision: bool,
}

#[derive(Clone, Debug)]
struct Tile {
    stream: u32,
    rows: Range<u32>,
    mask: u8,
    role: Role,
    interpolation: Interpolation,
    bits: u32,
}

impl Registers {
    /// Empty registers. With `min_precision`, a 16-bit scalar takes 32 bits.
    pub fn new(min_precision: bool) -> Self {
        Self { placed: Vec::new(), min_precision }
    }

    /// Places an element where it says, or tells what it does wrong: "overlaps another element".
    pub fn place(&mut self, element: &SignatureElement, role: Role) -> Result<(), &'static str> {
        if matches!(role, Role::Target | Role::Unpacked) {
            return Ok(());
        }
        let SignatureElement { stream, interpolation, .. } = *element;
        let first = element.register.unwrap_or(0);
        let (rows, mask) = (first..first.saturating_add(element.rows()), element.mask());
        if rows.is_empty() || mask == 0 {
            return Ok(());
        }
        if rows.end > SIGNATURE_REGISTERS {
            return Err("does not lie inside the 32 registers");
        }
        let bits = element.component.bits().max(if self.min_precision { 32 } else { 16 });
        let tile = Tile { stream, rows, mask, role, interpolation, bits };
        self.placed.iter().try_for_each(|earlier| earlier.admits(&tile))?;
        self.placed.push(tile);
        Ok(())
    }

    /// Gives an element the first place among `rows` that takes it, and returns whether there was one.
    pub fn pack(&mut self, element: &mut SignatureElement, role: Role, rows: Range<u32>) -> bool {
        let last_column = 4 - element.columns.min(4);
        let mut places = rows.flat_map(|row| (0..=last_column).map(move |column| (Some(row), column)));
        places.any(|place| {
            (element.register, element.first_column) = place;
            self.place(element, role).is_ok()
        })
    }
}

impl Tile {
    fn admits(&self, later: &Self) -> Result<(), &'static str> {
        if self.stream != later.stream
            || self.rows.end <= later.rows.start
            || later.rows.end <= self.rows.start
        {
            return Ok(());
        }
        let (left, right) = if self.mask < later.mask { (self, later) } else { (later, self) };
        Err(match () {
            () if self.mask & later.mask != 0 => "overlaps another element",
            () if !self.allows_indexing(&later.rows) || !later.allows_indexing(&self.rows) => {
                "cannot share a register with an array"
            }
            () if self.interpolation != Interpolation::Undefined
                && self.interpolation != later.interpolation =>
            {
                "shares a register with an element that is interpolated otherwise"
            }
            // To Microsoft's validator, 64 bits are no width yet.
            () if self.bits != 64 && self.bits != later.bits => {
                "shares a register with an element of another width"
            }
            () if left.rank() > right.rank() => "is out of order: system values come last in their register",
            () => return Ok(()),
        })
    }

    fn allows_indexing(&self, rows: &Range<u32>) -> bool {
        match self.role {
            Role::System | Role::Generated => rows.len() == 1,
            Role::TessFactor => self.rows.start <= rows.start && rows.end <= self.rows.end,
            _ => true,
        }
    }

    fn rank(&self) -> u8 {
        match self.role {
            Role::Arbitrary => 0,
            Role::Generated => 2,
            _ => 1,
        }
    }
}
