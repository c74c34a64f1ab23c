//! What the builder makes goes through the whole compiler.

#[expect(dead_code)]
#[path = "../../dxil/examples/histogram.rs"]
mod histogram;
#[expect(dead_code)]
#[path = "../../dxil/examples/sprite.rs"]
mod sprite;

use dxil::container::{Container, PartName, SignaturePart};
use dxil::ir::builder::{Access, Builder, Register, ResourceKind, Scalar, Shape, Texel, Uniformity, Val};
use dxil::ir::{DxOp, Type};
use dxil::{Compiler, Options, Shader};
use dxil_snapshots::annotated::Annotated;
use dxil_snapshots::case::Kind;
use dxil_snapshots::interpreter::Device;

const FIRST: Register = Register::new(0, 0);

/// The finished DXIL, as text.
fn compile(build: impl FnOnce(&Builder)) -> String {
    let b = Builder::new();
    build(&b);
    let mut compiler = Compiler::new(Options { verify_each: true, ..Options::default() });
    compiler.compile_module(b.finish().unwrap()).unwrap().module().to_string()
}

#[track_caller]
fn assert_has(text: &str, pieces: &[&str]) {
    pieces.iter().for_each(|piece| assert!(text.contains(piece), "there is no `{piece}` in\n{text}"));
}

#[test]
fn the_compute_example_counts() {
    let comments =
        "// The last word is past the length.\n// b0: 131\n// t0: 0*70 17*60 0xff 2\n// u0 = 70 60 0*13 1";
    let mut case = Annotated::read(comments).unwrap().case;
    (case.resources[1].kind, case.resources[2].kind) = (Kind::StructuredBuffer, Kind::RWStructuredBuffer);
    let outcome = Device::default().run(histogram::histogram().unwrap().module(), &case).unwrap();
    assert!(outcome.is_defined());
    case.judge(&outcome).unwrap();
}

#[test]
fn the_graphics_example_links_and_has_one_root_signature() {
    let part = |shader: &Shader, name: &[u8; 4]| {
        Container::parse(shader.as_ref()).unwrap().require(PartName(*name)).unwrap().data.to_vec()
    };
    let places = |shader, name: &[u8; 4]| -> Vec<_> {
        let signature =
            SignaturePart::parse(dxil::container::Part::new(PartName(*name), &part(shader, name))).unwrap();
        signature
            .parameters
            .iter()
            .map(|it| (signature.names[it.name].clone(), it.register, it.mask))
            .collect()
    };
    let (vertex, pixel) = (sprite::vertex_shader().unwrap(), sprite::pixel_shader().unwrap());
    assert_eq!(places(&vertex, b"OSG1"), [("SV_Position".to_owned(), 0, 15), ("UV".to_owned(), 1, 3)]);
    assert_eq!(places(&vertex, b"OSG1"), places(&pixel, b"ISG1"));
    assert_eq!(part(&vertex, b"RTS0"), part(&pixel, b"RTS0"));
}

#[test]
fn a_ray_query_is_made_of_dxil_operations() {
    let text = compile(|b| {
        let scene = b.resource("scene", ResourceKind::AccelerationStructure, FIRST);
        let hits = b.resource("hits", ResourceKind::Typed(Texel(Scalar::F32, 1), Access::READ_WRITE), FIRST);
        b.compute("main", [1, 1, 1], || {
            let query = b.variable_from(b.dx(DxOp::AllocateRayQuery, Type::VOID, [0.into()]));
            let ray = [0, 0xff, 0, 0, 0, 0, 0, 0, 1, 100].map(Val::from);
            b.dx(
                DxOp::RayQueryTraceRayInline,
                Type::VOID,
                [&[b.load(query), b.handle(scene)], &ray[..]].concat(),
            );
            b.repeat(
                |ends| b.jump_if(b.not(b.dx(DxOp::RayQueryProceed, Type::I1, [b.load(query)])), ends.exit),
                |_| _ = b.dx(DxOp::RayQueryCommitNonOpaqueTriangleHit, Type::VOID, [b.load(query)]),
            );
            b.store(
                b.element(b.handle(hits), 0),
                b.dx(DxOp::RayQueryCommittedRayT, Type::F32, [b.load(query)]),
            );
        });
    });
    assert_has(
        &text,
        &["!\"cs\", i32 6, i32 5", "@dx.op.rayQuery_TraceRayInline(", "@dx.op.rayQuery_Proceed.i1("],
    );
}

#[test]
fn a_view_keeps_its_coherence_order_and_format() {
    let text = compile(|b| {
        let image = ResourceKind::Texture(Shape::D2, Texel(Scalar::Unorm, 4), Access::RASTERIZER_ORDERED);
        let image = b.resource("image", image, FIRST);
        let words = b.resource("words", ResourceKind::Bytes(Access::GLOBALLY_COHERENT), Register::new(1, 0));
        b.pixel("main", || {
            b.store(b.element(b.handle(image), b.vector([1, 2])), 0.5);
            b.store(b.bytes(b.handle(words), 4, Type::I32), 7);
        });
    });
    // After the binding come the kind, and whether it is coherent, has a counter and is ordered.
    let image = "!\"image\", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 true";
    let words = "!\"words\", i32 0, i32 1, i32 1, i32 11, i1 true, i1 false, i1 false";
    assert_has(&text, &[image, words, &format!("!{{i32 0, i32 {}}}", Scalar::Unorm as u32)]);
}

#[test]
fn handles_come_from_arrays_and_heaps_and_pass_through_calls() {
    let text = compile(|b| {
        let kind = ResourceKind::Structured(Type::I32, Access::READ_WRITE);
        let lists = b.resource_array("lists", kind, FIRST, None);
        let append = b.function("append", &[b.handle_type(kind)], Type::VOID, |args| {
            b.store(b.element(args[0], b.update_counter(args[0], 1)), 1);
        });
        b.compute("main", [32, 1, 1], || {
            b.wave_size(32);
            b.call(append, [b.handle_at(lists, b.thread_index(), Uniformity::NonUniform)]);
            b.call(append, [b.heap_handle(kind, 3, Uniformity::Uniform)]);
        });
    });
    assert_has(
        &text,
        &[
            "i32 0, i32 -1, i32 0, i8 1 }",
            "i1 true)",
            "(i32 218, i32 3, i1 false, i1 false)",
            "bufferUpdateCounter",
        ],
    );
}

#[test]
fn an_export_makes_a_library() {
    let text =
        compile(|b| _ = b.export("twice", &[Type::F32], Type::F32, |args| b.ret(Some(b.mul(args[0], 2)))));
    assert_has(&text, &["!\"lib\", i32 6, i32 3", "define float @twice(float"]);
}
