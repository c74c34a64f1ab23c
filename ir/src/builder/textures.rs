//! Sampling, reading and measuring textures. A layer is the last of the coordinates.

use smallvec::SmallVec;

use super::resources::Described;
use super::{Builder, Shape, State, Val};
use crate::{DxOp, Result, TargetType, Type, Value};

/// How a sample chooses its mip level.
#[derive(Clone, Copy, Debug, Default)]
pub enum Level {
    /// From the derivatives of the coordinates.
    #[default]
    Implicit,
    /// From those derivatives, plus a float.
    Bias(Val),
    /// The most detailed.
    Zero,
    /// This float.
    Exact(Val),
    /// From these derivatives along x and y.
    Gradients(Val, Val),
}

/// The options of a sample or a gather.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sampling {
    /// The mip level. A gather always reads the most detailed.
    pub level: Level,
    /// Integers added to the texel's coordinates. For a sample they are constants from -8 to 7.
    pub offset: Option<Val>,
    /// A float that a comparison sampler compares each texel with.
    pub compare: Option<Val>,
}

type Args = SmallVec<[Val; 20]>;

/// What a handle's type says of a texture.
pub(super) struct Texture {
    scalar: Type,
    lanes: u32,
    is_writable: bool,
    /// The number of coordinates, less the layer.
    axes: usize,
    is_layered: bool,
    is_cube: bool,
}

/// Textures. Write one through its [elements](Self::element).
impl Builder {
    /// The filtered texel at float `coordinates`, or one float when it compares.
    pub fn sample(&self, texture: Val, sampler: Val, coordinates: Val, how: Sampling) -> Val {
        self.compute_value(|state| {
            let shape = state.texture(texture)?;
            let mut args = state.sample_args(&shape, [texture, sampler, coordinates], how, 3)?;
            args.extend(how.compare);
            let no_clamp = Val::UNDEFINED;
            let [plain, comparing] = match how.level {
                Level::Implicit => {
                    args.push(no_clamp);
                    [DxOp::Sample, DxOp::SampleCmp]
                }
                Level::Bias(bias) => {
                    args.extend([bias, no_clamp]);
                    [DxOp::SampleBias, DxOp::SampleCmpBias]
                }
                Level::Zero => {
                    args.extend(how.compare.is_none().then_some(0.into()));
                    [DxOp::SampleLevel, DxOp::SampleCmpLevelZero]
                }
                Level::Exact(level) => {
                    args.push(level);
                    [DxOp::SampleLevel, DxOp::SampleCmpLevel]
                }
                Level::Gradients(x, y) => {
                    state.spread(&mut args, x, (Type::F32, shape.axes), 3)?;
                    state.spread(&mut args, y, (Type::F32, shape.axes), 3)?;
                    args.push(no_clamp);
                    [DxOp::SampleGrad, DxOp::SampleCmpGrad]
                }
            };
            let (op, lanes) = if how.compare.is_some() { (comparing, 1) } else { (plain, shape.lanes) };
            state.fetch(op, shape.scalar, &args, lanes)
        })
    }

    /// One `channel` of each of the four texels that a bilinear sample would blend.
    pub fn gather(&self, texture: Val, sampler: Val, coordinates: Val, channel: u32, how: Sampling) -> Val {
        self.compute_value(|state| {
            if channel > 3 {
                misuse!("a texel has no channel {channel}");
            }
            let shape = state.texture(texture)?;
            let mut args = state.sample_args(&shape, [texture, sampler, coordinates], how, 2)?;
            args.extend([channel.into()].into_iter().chain(how.compare));
            let op = if how.compare.is_some() { DxOp::TextureGatherCmp } else { DxOp::TextureGather };
            state.fetch(op, shape.scalar, &args, 4)
        })
    }

    /// The texel at integer `coordinates` of a mip level, or of a sample in a multisampled texture. It is zero
    /// out of bounds.
    pub fn load_texel(&self, texture: Val, coordinates: Val, level_or_sample: impl Into<Val>) -> Val {
        let level = level_or_sample.into();
        self.compute_value(|state| {
            let shape = state.texture(texture)?;
            let has_levels = !shape.is_writable || state.resource(texture)?.family == TargetType::MsTexture;
            let mut args = Args::from_slice(&[texture, if has_levels { level } else { Val::UNDEFINED }]);
            state.spread(&mut args, coordinates, (Type::I32, shape.coordinates()), 6)?;
            state.fetch(DxOp::TextureLoad, shape.scalar, &args, shape.lanes)
        })
    }

    /// Four integers. A texture gives its size at a mip `level`, then its layers, and in the last its number of
    /// levels or samples. A buffer gives its length in the first.
    pub fn dimensions(&self, handle: Val, level: impl Into<Val>) -> Val {
        let level = level.into();
        self.compute_value(|state| {
            let level = match state.resource(handle)? {
                Described { family: TargetType::Texture, numbers, .. } if numbers[0] == 0 => level,
                Described { family: TargetType::Texture, .. } => 0.into(),
                _ => Val::UNDEFINED,
            };
            let sizes = state.dx(DxOp::GetDimensions, Type::VOID, &[handle, level])?;
            state.first_members(sizes, Type::I32, 4)
        })
    }
}

impl Texture {
    pub(super) fn coordinates(&self) -> usize {
        self.axes + usize::from(self.is_layered)
    }
}

impl State {
    pub(super) fn texture(&mut self, handle: Val) -> Result<Texture> {
        let Described {
            family: TargetType::Texture | TargetType::MsTexture,
            content: Some(texel),
            numbers,
            ..
        } = self.resource(handle)?
        else {
            misuse!("the resource is not a texture")
        };
        let is = |shapes: &[Shape]| shapes.iter().any(|&shape| shape as u32 == numbers[3]);
        let is_cube = is(&[Shape::Cube, Shape::CubeArray]);
        Ok(Texture {
            scalar: self.module.types.scalar(texel),
            lanes: self.module.types.lanes(texel).unwrap_or(1),
            is_writable: numbers[0] != 0,
            axes: 2 + usize::from(is_cube || is(&[Shape::D3]))
                - usize::from(is(&[Shape::D1, Shape::D1Array])),
            is_layered: numbers[3] >= Shape::D1Array as u32,
            is_cube,
        })
    }

    /// The arguments that every sample and gather starts with.
    fn sample_args(
        &mut self,
        shape: &Texture,
        [texture, sampler, coordinates]: [Val; 3],
        how: Sampling,
        offsets: usize,
    ) -> Result<Args> {
        let Described { family: TargetType::Sampler, numbers, .. } = self.resource(sampler)? else {
            misuse!("the resource is not a sampler")
        };
        if how.compare.is_some() != (numbers[0] == 1) {
            misuse!("a comparison sampler and a value to compare with go together");
        }
        let mut args = Args::from_slice(&[texture, sampler]);
        self.spread(&mut args, coordinates, (Type::F32, shape.coordinates()), 4)?;
        match how.offset {
            Some(_) if shape.is_cube => misuse!("a cube is sampled without an offset"),
            None if shape.is_cube => args.resize(args.len() + offsets, Val::UNDEFINED),
            offset => self.spread(&mut args, offset.unwrap_or(0.into()), (Type::I32, shape.axes), offsets)?,
        }
        Ok(args)
    }

    /// Fills `slots` arguments with the lanes of `vector`, and then with `undef`.
    fn spread(
        &mut self,
        args: &mut Args,
        vector: Val,
        (scalar, lanes): (Type, usize),
        slots: usize,
    ) -> Result<()> {
        let (ty, end) = (self.vector_type(scalar, lanes as u32)?, args.len() + slots);
        let vector = self.operand_as(vector, ty)?;
        let lanes = self.cursor().lanes(vector);
        args.extend(lanes.into_iter().map(|lane| self.wrap(lane)));
        args.resize(end, Val::UNDEFINED);
        Ok(())
    }

    fn fetch(&mut self, op: DxOp, scalar: Type, args: &[Val], lanes: u32) -> Result<Value> {
        let fetched = self.dx(op, scalar, args)?;
        self.first_members(fetched, scalar, lanes)
    }

    fn first_members(&mut self, whole: Value, scalar: Type, lanes: u32) -> Result<Value> {
        let ty = self.vector_type(scalar, lanes)?;
        let members: crate::Values = (0..lanes).map(|lane| self.cursor().extract(whole, lane)).collect();
        Ok(self.cursor().compose(ty, &members))
    }
}
