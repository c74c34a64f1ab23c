//! Texture functions.

use dxil_ir::builder::{Level, Sampling, Scalar, Texel, Val};
use naga::{Expression, Handle, ImageClass, ImageDimension, ImageQuery, SampleLevel, TypeInner};

use super::Frame;
use super::bindings::storage_texel;

impl Frame<'_> {
    pub(super) fn sample(&self, call: &Expression) -> Val {
        let Expression::ImageSample {
            image,
            sampler,
            gather,
            coordinate,
            array_index,
            offset,
            level,
            depth_ref,
            clamp_to_edge,
        } = *call
        else {
            return self.unsupported("this sample");
        };
        let (b, texture, sampler) = (self.b, self.value(image), self.value(sampler));
        let float = |expression| self.value_as(expression, Scalar::F32);
        let mut at = float(coordinate);
        if clamp_to_edge {
            let size = b.convert(b.swizzle(b.dimensions(texture, 0), 0..2), Scalar::U32, Scalar::F32);
            let half_texel = b.div(0.5, size);
            at = self.clamp(Scalar::F32, at, half_texel, b.sub(1, half_texel));
        }
        let at = b.vector([at].into_iter().chain(array_index.map(float)));
        let level = match level {
            SampleLevel::Auto => Level::Implicit,
            SampleLevel::Zero => Level::Zero,
            SampleLevel::Exact(level) => Level::Exact(float(level)),
            SampleLevel::Bias(bias) => Level::Bias(float(bias)),
            SampleLevel::Gradient { x, y } => Level::Gradients(float(x), float(y)),
        };
        let how = Sampling {
            level,
            offset: offset.map(|offset| self.word_of(offset)),
            compare: depth_ref.map(float),
        };
        match gather {
            Some(channel) => b.gather(texture, sampler, at, channel as u32, how),
            None => b.sample(texture, sampler, at, how),
        }
    }

    pub(super) fn texel_coordinates(&self, at: Handle<Expression>, layer: Option<Handle<Expression>>) -> Val {
        self.b.vector([at].into_iter().chain(layer).map(|part| self.word_of(part)))
    }

    pub(super) fn load_texel(
        &self,
        image: Handle<Expression>,
        at: Val,
        level: Option<Handle<Expression>>,
    ) -> Val {
        let (b, texture) = (self.b, self.value(image));
        match self.storage_lanes(image) {
            None => b.load_texel(texture, at, level.map_or(0.into(), |level| self.word_of(level))),
            Some(1) => b.vector([b.load(b.element(texture, at)), 0.into(), 0.into(), 1.into()]),
            Some(_) => b.load(b.element(texture, at)),
        }
    }

    pub(super) fn store_texel(&self, image: Handle<Expression>, at: Val, texel: Val) {
        let lanes = self.storage_lanes(image).unwrap_or(4);
        self.b.store(self.b.element(self.value(image), at), self.b.swizzle(texel, 0..lanes));
    }

    fn storage_lanes(&self, image: Handle<Expression>) -> Option<u32> {
        let TypeInner::Image { class: ImageClass::Storage { format, .. }, .. } = *self.type_of(image) else {
            return None;
        };
        let Texel(_, lanes) = storage_texel(format);
        Some(lanes)
    }

    pub(super) fn query(&self, image: Handle<Expression>, query: ImageQuery) -> Val {
        let axes = match self.type_of(image) {
            TypeInner::Image { dim: ImageDimension::D1, .. } => 1,
            TypeInner::Image { dim: ImageDimension::D3, .. } => 3,
            _ => 2,
        };
        let (level, lanes) = match query {
            ImageQuery::Size { level } => (level, 0..axes),
            ImageQuery::NumLayers => (None, axes..axes + 1),
            ImageQuery::NumLevels | ImageQuery::NumSamples => (None, 3..4),
        };
        let level = level.map_or(0.into(), |level| self.word_of(level));
        self.b.swizzle(self.b.dimensions(self.value(image), level), lanes)
    }
}
