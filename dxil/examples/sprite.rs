//! Builds a vertex shader and a pixel shader, which draw a textured sprite with its clear parts cut out.
//!
//! `cargo run -p dxil --example sprite` writes `sprite.vs.dxil` and `sprite.ps.dxil`.

use dxil::ir::builder::{
    Access, Builder, Descriptor, DescriptorRange, Register, ResourceKind, RootElement, SamplerState,
    Sampling, Scalar, Semantic, Shape, Texel, Varying, Visibility,
};
use dxil::ir::{FloatPredicate, Intrinsic, Type};
use dxil::{Compiler, Error, Options, Shader};

const FIRST: Register = Register::new(0, 0);

fn root_signature(b: &Builder) {
    b.root_signature(&[
        RootElement::ALLOW_INPUT_LAYOUT,
        RootElement::Constants(Visibility::Vertex, FIRST, 4),
        RootElement::Table(Visibility::Pixel, &[DescriptorRange::new(Descriptor::Srv, FIRST, 1)]),
        RootElement::StaticSampler(Visibility::Pixel, FIRST, SamplerState::default()),
    ]);
}

/// What passes between the stages. Both declare it in this order, so they link.
fn between_stages() -> [Varying<'static>; 2] {
    [Varying::new(Semantic::Position, Scalar::F32, 4), Varying::new(Semantic::User("UV", 0), Scalar::F32, 2)]
}

/// Scales and moves a corner of the unit square.
pub fn vertex_shader() -> Result<Shader, Error> {
    let b = Builder::new();
    let placement = b.resource("placement", ResourceKind::Constants(16), FIRST);
    b.vertex("place", || {
        root_signature(&b);
        let corner = b.input(Varying::new(Semantic::User("CORNER", 0), Scalar::F32, 2));
        let [position, uv] = between_stages().map(|varying| b.output(varying));

        let float2 = b.vector_type(Type::F32, 2);
        let [size, origin] = [0, 8].map(|offset| b.load(b.bytes(b.handle(placement), offset, float2)));
        b.write_output(position, b.vector([b.add(b.mul(corner, size), origin), 0.into(), 1.into()]));
        b.write_output(uv, corner);
    });
    Compiler::new(Options::default()).compile_module(b.finish()?)
}

/// Samples the sprite.
pub fn pixel_shader() -> Result<Shader, Error> {
    let b = Builder::new();
    let image =
        b.resource("image", ResourceKind::Texture(Shape::D2, Texel(Scalar::F32, 4), Access::READ), FIRST);
    let filter = b.resource("filter", ResourceKind::Sampler, FIRST);
    b.pixel("shade", || {
        root_signature(&b);
        let [_, uv] = between_stages().map(|varying| b.input(varying));
        let target = b.output(Varying::new(Semantic::Target(0), Scalar::F32, 4));

        let color = b.sample(b.handle(image), b.handle(filter), uv, Sampling::default());
        b.intrinsic(Intrinsic::Discard, [b.fcmp(FloatPredicate::Olt, b.extract(color, 3), 0.5)]);
        b.write_output(target, color);
    });
    Compiler::new(Options::default()).compile_module(b.finish()?)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    std::fs::write("sprite.vs.dxil", vertex_shader()?)?;
    std::fs::write("sprite.ps.dxil", pixel_shader()?)?;
    Ok(())
}
