//! The inputs and outputs of vertex and pixel shaders.

use super::{Builder, Scalar, State, Val};
use crate::{Intrinsic, Md, Op, Result, ShaderModel, Stage, Type, Value, Values};

/// What an input or output means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Semantic<'a> {
    /// A name and an index of your own, such as `TEXCOORD` and 0.
    User(&'a str, u32),
    /// `SV_VertexID`
    VertexId,
    /// `SV_InstanceID`
    InstanceId,
    /// `SV_Position`
    Position,
    /// `SV_RenderTargetArrayIndex`
    RenderTargetArrayIndex,
    /// `SV_ViewportArrayIndex`
    ViewportArrayIndex,
    /// `SV_ClipDistance` 0 or 1.
    ClipDistance(u32),
    /// `SV_CullDistance` 0 or 1.
    CullDistance(u32),
    /// `SV_PrimitiveID`
    PrimitiveId,
    /// `SV_SampleIndex`
    SampleIndex,
    /// `SV_IsFrontFace`
    IsFrontFace,
    /// `SV_Coverage`
    Coverage,
    /// `SV_Target` 0 to 7.
    Target(u32),
    /// `SV_Depth`
    Depth,
    /// `SV_DepthLessEqual`
    DepthLessEqual,
    /// `SV_DepthGreaterEqual`
    DepthGreaterEqual,
    /// `SV_StencilRef`
    StencilRef,
    /// `SV_ViewID`
    ViewId,
    /// `SV_Barycentrics` 0 or 1.
    Barycentrics(u32),
}

impl<'a> Semantic<'a> {
    /// Its name, its index, and DXIL's number for its kind.
    fn parts(self) -> (&'a str, u32, u32) {
        match self {
            Self::User(name, index) => (name, index, 0),
            Self::VertexId => ("SV_VertexID", 0, 1),
            Self::InstanceId => ("SV_InstanceID", 0, 2),
            Self::Position => ("SV_Position", 0, 3),
            Self::RenderTargetArrayIndex => ("SV_RenderTargetArrayIndex", 0, 4),
            Self::ViewportArrayIndex => ("SV_ViewportArrayIndex", 0, 5),
            Self::ClipDistance(index) => ("SV_ClipDistance", index, 6),
            Self::CullDistance(index) => ("SV_CullDistance", index, 7),
            Self::PrimitiveId => ("SV_PrimitiveID", 0, 10),
            Self::SampleIndex => ("SV_SampleIndex", 0, 12),
            Self::IsFrontFace => ("SV_IsFrontFace", 0, 13),
            Self::Coverage => ("SV_Coverage", 0, 14),
            Self::Target(index) => ("SV_Target", index, 16),
            Self::Depth => ("SV_Depth", 0, 17),
            Self::DepthLessEqual => ("SV_DepthLessEqual", 0, 18),
            Self::DepthGreaterEqual => ("SV_DepthGreaterEqual", 0, 19),
            Self::StencilRef => ("SV_StencilRef", 0, 20),
            Self::ViewId => ("SV_ViewID", 0, 27),
            Self::Barycentrics(index) => ("SV_Barycentrics", index, 28),
        }
    }
}

/// How a pixel's input is made from its vertices, numbered as in DXIL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    /// As HLSL chooses: [`Flat`](Self::Flat) for integers, and [`Perspective`](Self::Perspective) for floats.
    #[default]
    Automatic,
    /// `nointerpolation`
    Flat,
    /// `linear`
    Perspective,
    /// `centroid`
    PerspectiveCentroid,
    /// `noperspective`
    Screen,
    /// `noperspective centroid`
    ScreenCentroid,
    /// `sample`
    PerspectiveSample,
    /// `noperspective sample`
    ScreenSample,
}

/// An element of a signature.
#[derive(Clone, Copy, Debug)]
pub struct Varying<'a> {
    /// What it means.
    pub semantic: Semantic<'a>,
    /// Its scalar.
    pub scalar: Scalar,
    /// Its lanes, from one to four.
    pub lanes: u32,
    /// How it is interpolated.
    pub interpolation: Interpolation,
    /// The row that it starts, or `None` to pack it as HLSL does. Stages link when shared elements have the
    /// same place, which packing gives them if both declare them first and in one order.
    pub row: Option<u32>,
}

impl<'a> Varying<'a> {
    /// An element that is interpolated and packed as in HLSL.
    pub fn new(semantic: Semantic<'a>, scalar: Scalar, lanes: u32) -> Self {
        Self { semantic, scalar, lanes, interpolation: Interpolation::Automatic, row: None }
    }
}

/// An output of the current entry point, to [write](Builder::write_output).
#[derive(Clone, Copy, Debug, Default)]
pub struct Output {
    id: u32,
    ty: Option<Type>,
    function: u32,
}

/// Inputs and outputs. Each is declared once, in the body of its entry point.
impl Builder {
    /// Declares an input, and gives its value.
    pub fn input(&self, varying: Varying<'_>) -> Val {
        if let Semantic::ViewId | Semantic::Barycentrics(_) = varying.semantic {
            self.require_model(ShaderModel(1));
        }
        self.compute_value(|state| {
            let (id, ty) = state.declare(varying, false)?;
            let no_vertex = state.module.undef(Type::I32).into();
            Ok(state.access(Intrinsic::LoadInput, ty, id, no_vertex))
        })
    }

    /// Declares an output.
    pub fn output(&self, varying: Varying<'_>) -> Output {
        self.attempt(|state| {
            let (id, ty) = state.declare(varying, true)?;
            Ok(Output { id, ty: Some(ty), function: state.code.id })
        })
    }

    /// Sets an output.
    pub fn write_output(&self, output: Output, value: impl Into<Val>) {
        let value = value.into();
        self.attempt(|state| {
            let Some(ty) = output.ty.filter(|_| output.function == state.code.id) else {
                misuse!("an output is written outside its entry point")
            };
            let value = state.operand_as(value, state.known(ty)?)?;
            state.access(Intrinsic::StoreOutput, Type::VOID, output.id, value);
            Ok(())
        });
    }
}

impl State {
    /// Adds an element to a signature. Gives its id and the type of its values.
    fn declare(&mut self, varying: Varying<'_>, is_output: bool) -> Result<(u32, Type)> {
        let Varying { semantic, scalar, lanes, interpolation, row } = varying;
        let (name, index, kind) = semantic.parts();
        if lanes > 4 {
            misuse!("`{name}` has {lanes} lanes, and a signature's row has 4");
        }
        if let Some(row @ 32..) = row {
            misuse!("`{name}` is in row {row}, and a signature has 32");
        }
        let ty = self.vector_type(scalar.ty(), lanes)?;
        let Some(entry) = self.code.entry.as_mut().filter(|entry| entry.stage != Stage::Compute) else {
            misuse!("`{name}` is declared outside the body of a vertex or pixel shader")
        };
        let elements = if is_output { &mut entry.outputs } else { &mut entry.inputs };
        let (id, module) = (elements.len() as u32, &mut self.module);
        let index = module.md_i32(index);
        let (name, indices) = (module.md_string(name), module.metadata.node(&[index]));
        let mut number = |ty, value: u32| -> Md {
            let constant = module.int(ty, value);
            module.metadata.value(constant)
        };
        let (start_row, start_column) = row.map_or((u32::MAX, u32::MAX), |row| (row, 0));
        let fields = [
            number(Type::I32, id),
            name,
            number(Type::I32, scalar as u32),
            number(Type::I32, kind),
            indices,
            number(Type::I32, interpolation as u32),
            number(Type::I32, 1),
            number(Type::I8, lanes),
            number(Type::I32, start_row),
            number(Type::I8, start_column),
            // The masks of used and of indexed lanes, which the compiler works out, and the stream.
            number(Type::I8, 0),
            number(Type::I8, 0),
            number(Type::I32, 0),
        ];
        let element = module.metadata.reserve();
        module.metadata.define(element, &fields, self.pos);
        elements.push(element);
        Ok((id, ty))
    }

    fn access(&mut self, intrinsic: Intrinsic, result: Type, id: u32, last: Value) -> Value {
        let place = [self.module.i32(id), self.module.i32(0), self.module.int(Type::I8, 0)];
        let args: Values = place.into_iter().map(Value::from).chain([last]).collect();
        self.call(Op::Intrinsic(intrinsic), result, args)
    }
}
