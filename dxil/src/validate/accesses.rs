//! How each kind of resource may be read, written and sampled.

use std::ops::Range;

use dxil_ir::*;
use dxil_passes::shader::ResourceClass::{CBuffer, Srv, Uav};
use dxil_passes::shader::{CBUFFER_ROW, ComponentType, Resource, ResourceKind as Kind, SamplerKind};

use super::{FunctionValidator, refuse};

/// The member of a load's result that says whether its memory was mapped.
const STATUS: u64 = 4;

impl FunctionValidator<'_, '_> {
    pub(super) fn resource_access(&mut self, inst: Inst, op: DxOp) -> Result<()> {
        use DxOp::*;
        match op {
            BufferLoad | RawBufferLoad => self.buffer(inst, op, &self.accessed(inst, &[Srv, Uav])?),
            BufferStore | RawBufferStore => {
                let resource = self.accessed(inst, &[Uav])?;
                self.write_mask(inst, 3, &resource)?;
                self.buffer(inst, op, &resource)
            }
            TextureLoad => self.texture_load(inst),
            TextureStore => {
                let resource = self.accessed(inst, &[Uav])?;
                self.require(inst, &resource, resource.kind.is_texture() && !is_cube(resource.kind))?;
                self.write_mask(inst, 4, &resource)
            }
            CBufferLoad => self.cbuffer_load(inst, 1),
            CBufferLoadLegacy => self.cbuffer_load(inst, CBUFFER_ROW.into()),
            AtomicBinOp | AtomicCompareExchange => self.accessed(inst, &[Uav]).map(drop),
            BufferUpdateCounter => self.counter(inst),
            GetDimensions => self.dimensions(inst),
            CheckAccessFullyMapped => self.status(inst),
            Sample | SampleBias | SampleLevel | SampleGrad => self.sample(inst, op, SamplerKind::Default),
            SampleCmp | SampleCmpBias | SampleCmpLevel | SampleCmpLevelZero | SampleCmpGrad => {
                self.sample(inst, op, SamplerKind::Comparison)
            }
            TextureGather => self.gather(inst, SamplerKind::Default),
            TextureGatherCmp => self.gather(inst, SamplerKind::Comparison),
            CalculateLOD => self.level_of_detail(inst),
            _ => Ok(()),
        }
    }

    fn require(&self, inst: Inst, resource: &Resource, fits: bool) -> Result<()> {
        if fits { Ok(()) } else { Err(self.wrong_resource(inst, resource)) }
    }

    fn is_undefined(&self, inst: Inst, index: usize) -> bool {
        self.body.stored_args(inst)[index]
            .as_const()
            .is_some_and(|arg| self.module.constants.is_undefined(arg))
    }

    /// Checks that the first `count` of these arguments have a value, and that the others have none.
    fn given(&self, inst: Inst, args: Range<usize>, count: usize) -> Result<()> {
        let first_unused = args.start + count;
        match args.into_iter().find(|&index| self.is_undefined(inst, index) == (index < first_unused)) {
            None => Ok(()),
            Some(index) if index < first_unused => Err(self.bad_argument(inst, index, "is not initialised")),
            Some(index) => Err(self.bad_argument(inst, index, "must be `undef` in this access")),
        }
    }

    fn buffer(&self, inst: Inst, op: DxOp, resource: &Resource) -> Result<()> {
        let takes_typed = matches!(op, DxOp::BufferLoad | DxOp::BufferStore);
        if !takes_typed {
            let alignment = op.info().params.len() - 1;
            self.constant(inst, alignment)?;
        }
        match resource.kind {
            Kind::StructuredBuffer => self.given(inst, 2..3, 1),
            Kind::RawBuffer => self.given(inst, 2..3, 0),
            Kind::TypedBuffer | Kind::TBuffer if takes_typed => self.given(inst, 2..3, 0),
            _ => Err(self.wrong_resource(inst, resource)),
        }
    }

    /// The mask follows the four values, which start at `first`.
    fn write_mask(&self, inst: Inst, first: usize, resource: &Resource) -> Result<()> {
        let mask = self.constant(inst, first + 4)?;
        if resource.kind.is_typed() && mask != 0b1111 {
            refuse!("a store to a typed UAV must write all four components");
        }
        if !matches!(mask, 0b1 | 0b11 | 0b111 | 0b1111) {
            refuse!("a store must write one to four components in a row, starting with the first");
        }
        self.given(inst, first..first + 4, mask.count_ones() as usize)
    }

    fn texture_load(&self, inst: Inst) -> Result<()> {
        let resource = self.accessed(inst, &[Srv, Uav])?;
        self.require(inst, &resource, resource.kind.is_texture() && !is_cube(resource.kind))?;
        if resource.kind.is_multisampled() || resource.class == Uav {
            self.given(inst, 1..2, resource.kind.is_multisampled().into())?;
        }
        if resource.class == Uav { self.given(inst, 5..8, 0) } else { self.offsets(inst, 5, resource.kind) }
    }

    /// The three offsets are optional, together.
    fn offsets(&self, inst: Inst, first: usize, kind: Kind) -> Result<()> {
        let count = if is_cube(kind) { 0 } else { axes(kind) };
        if self.is_undefined(inst, first) {
            return self.given(inst, first + count.max(1)..first + 3, 0);
        }
        self.given(inst, first..first + 3, count.max(1))?;
        let is_small =
            |&offset: &Value| self.bits(offset).is_some_and(|bits| (-8..=7).contains(&(bits as i32)));
        if !self.body.stored_args(inst)[first..first + count.max(1)].iter().all(is_small) {
            self.shader.needs_model("a texture offset that is not a constant from -8 to 7", 7)?;
        }
        Ok(())
    }

    fn cbuffer_load(&self, inst: Inst, stride: u64) -> Result<()> {
        let Some(index) = self.bits(self.body.arg(inst, 1)) else { return Ok(()) };
        let (offset, size) = ((index * stride) as i32, self.accessed(inst, &[CBuffer])?.size as i32);
        if size > 0 && offset >= size {
            refuse!("this reads byte {offset} of a cbuffer of {size} bytes");
        }
        Ok(())
    }

    fn counter(&mut self, inst: Inst) -> Result<()> {
        let resource = self.accessed(inst, &[Uav])?;
        self.require(inst, &resource, resource.kind == Kind::StructuredBuffer)?;
        if !resource.has_counter {
            refuse!("this buffer is declared without a counter");
        }
        let counts_up = self.constant(inst, 1)? == 1;
        if resource.symbol.is_none() || self.shader.is_library() {
            return Ok(());
        }
        self.shader.counts_up.resize(self.shader.resources.len(), None);
        if *self.shader.counts_up[resource.id as usize].get_or_insert(counts_up) != counts_up {
            refuse!("a shader cannot both increment and decrement the counter of one buffer");
        }
        Ok(())
    }

    fn dimensions(&self, inst: Inst) -> Result<()> {
        let resource = self.accessed(inst, &[Srv, Uav])?;
        match resource.kind {
            Kind::TypedBuffer | Kind::RawBuffer | Kind::StructuredBuffer | Kind::TBuffer => {
                self.given(inst, 1..2, 0)
            }
            kind => self.require(inst, &resource, kind.is_texture()),
        }
    }

    /// Checks a use of one member of what `GetDimensions` gives. A texture's last counts levels or samples.
    pub(super) fn dimension(&self, query: Inst, member: u64) -> Result<()> {
        let kind = self.resource(self.body.arg(query, 0))?.kind;
        let sizes = if is_cube(kind) { coordinates(kind) - 1 } else { coordinates(kind) };
        if member >= sizes as u64 && !(member == 3 && kind.is_texture()) {
            refuse!("a `{}` has no dimension {member}", kind.name());
        }
        Ok(())
    }

    fn status(&self, inst: Inst) -> Result<()> {
        let source =
            self.body.arg(inst, 0).as_inst().filter(|&source| self.body[source].op == Op::ExtractValue);
        match source.map(|source| self.body.stored_args(source)) {
            Some(&[_, member]) if self.bits(member) == Some(STATUS) => Ok(()),
            _ => Err(self.bad_argument(inst, 0, "must come straight from the access that it is about")),
        }
    }

    fn sampler(&self, inst: Inst, needed: SamplerKind) -> Result<()> {
        let sampler = self.resource(self.body.arg(inst, 1))?;
        match (sampler.kind, needed == SamplerKind::Comparison) {
            (Kind::Sampler, compares) if compares == (sampler.sampler == SamplerKind::Comparison) => Ok(()),
            (_, true) => Err(self.bad_argument(inst, 1, "must be a `SamplerComparisonState`")),
            (_, false) => Err(self.bad_argument(inst, 1, "must be a `SamplerState`")),
        }
    }

    fn sample(&self, inst: Inst, op: DxOp, sampler: SamplerKind) -> Result<()> {
        use ComponentType::*;
        self.sampler(inst, sampler)?;
        let (texture, compares) = (self.accessed(inst, &[Srv])?, sampler == SamplerKind::Comparison);
        self.require(
            inst,
            &texture,
            is_sampled(texture.kind) && !(compares && texture.kind == Kind::Texture3D),
        )?;
        match texture.component {
            F32 | SNormF32 | UNormF32 | F16 | SNormF16 | UNormF16 => {}
            I16 | U16 | I32 | U32 if !compares => {
                self.shader.needs_model("sampling a texture of integers", 7)?
            }
            _ => return Err(self.wrong_resource(inst, &texture)),
        }
        if let Some(index) = op.info().param_names().position(|name| name == "bias")
            && self.float(self.body.arg(inst, index)).is_some_and(|bias| bias < -16.0 || bias as f32 > 15.99)
        {
            return Err(self.bad_argument(inst, index, "must be from -16 to 15.99"));
        }
        self.given(inst, 2..6, coordinates(texture.kind))?;
        self.offsets(inst, 6, texture.kind)
    }

    fn gather(&self, inst: Inst, sampler: SamplerKind) -> Result<()> {
        self.sampler(inst, sampler)?;
        let texture = self.accessed(inst, &[Srv])?;
        match texture.kind {
            Kind::Texture2D | Kind::Texture2DArray if self.is_undefined(inst, 6) => {}
            Kind::Texture2D | Kind::Texture2DArray => self.given(inst, 6..8, 2)?,
            Kind::TextureCube | Kind::TextureCubeArray => self.given(inst, 6..8, 0)?,
            _ => return Err(self.wrong_resource(inst, &texture)),
        }
        self.given(inst, 2..6, coordinates(texture.kind))
    }

    fn level_of_detail(&self, inst: Inst) -> Result<()> {
        if self.sampler(inst, SamplerKind::Comparison).is_ok() {
            self.shader.needs_model("`CalculateLOD` with a `SamplerComparisonState`", 8)?;
        } else {
            self.sampler(inst, SamplerKind::Default)?;
        }
        let texture = self.accessed(inst, &[Srv])?;
        self.require(inst, &texture, is_sampled(texture.kind))?;
        self.given(inst, 2..5, axes(texture.kind))
    }
}

fn is_cube(kind: Kind) -> bool {
    matches!(kind, Kind::TextureCube | Kind::TextureCubeArray)
}

fn is_sampled(kind: Kind) -> bool {
    kind.is_texture() && !kind.is_multisampled()
}

/// The coordinates of a place in one layer.
fn axes(kind: Kind) -> usize {
    match kind {
        Kind::Texture2D | Kind::Texture2DArray | Kind::Texture2DMs | Kind::Texture2DMsArray => 2,
        Kind::Texture3D | Kind::TextureCube | Kind::TextureCubeArray => 3,
        _ => 1,
    }
}

/// The coordinates of a place, with its layer.
fn coordinates(kind: Kind) -> usize {
    let is_array = matches!(
        kind,
        Kind::Texture1DArray | Kind::Texture2DArray | Kind::Texture2DMsArray | Kind::TextureCubeArray
    );
    axes(kind) + usize::from(is_array)
}
