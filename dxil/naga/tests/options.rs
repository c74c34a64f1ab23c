//! What a caller can choose, and what it is told when a shader cannot be compiled.

use std::collections::BTreeMap;

use dxil::container::{Container, PartName, SignaturePart};
use dxil::ir::ShaderModel;
use dxil::{Compiler, Error, Shader};
use dxil_naga::naga::ResourceBinding;
use dxil_naga::{BindTarget, Options, Register, SamplerHeaps, Source};
use dxil_snapshots::annotated::Annotated;
use dxil_snapshots::interpreter::Device;

const INTERFACE: &str = include_str!("graphics/interface.wgsl");
const TEXTURES: &str = include_str!("graphics/textures.wgsl");

fn compile(text: &str, options: &Options) -> Result<Shader, Error> {
    let module = Source::from_wgsl(text).and_then(|source| source.translate(options)).map_err(Error::from);
    let shader = module.and_then(|module| Compiler::new(dxil::Options::default()).compile_module(module));
    shader.map_err(|error| error.in_source(text))
}

fn entry(name: &str) -> Options {
    Options { entry: Some(name.into()), ..Options::default() }
}

fn bound(binding: u32, target: BindTarget) -> BTreeMap<ResourceBinding, BindTarget> {
    [(ResourceBinding { group: 0, binding }, target)].into()
}

/// Whether `shader` gives the defined results that the comments of `text` expect.
fn is_right(shader: &Shader, text: &str) -> bool {
    let case = Annotated::read(text).unwrap().case;
    let outcome = Device::default().run(shader.module(), &case).unwrap();
    outcome.is_defined() && case.judge(&outcome).is_ok()
}

#[test]
fn a_vertex_shader_links_with_any_reader_of_a_subset() {
    let places = |name, part| -> Vec<_> {
        let shader = compile(INTERFACE, &entry(name)).unwrap();
        let signature =
            SignaturePart::parse(Container::parse(shader.as_ref()).unwrap().require(part).unwrap()).unwrap();
        let passed = signature
            .parameters
            .iter()
            .map(|it| (signature.names[it.name].clone(), it.index, it.register, it.mask));
        passed.filter(|(name, ..)| name == "LOC" || name == "SV_Position").collect()
    };
    let outputs = places("everything", PartName(*b"OSG1"));
    for (reader, count) in [("reads_all", 6), ("reads_some", 1), ("dual_source", 1), ("conservative", 1)] {
        let inputs = places(reader, PartName(*b"ISG1"));
        assert_eq!(
            inputs.iter().filter(|input| outputs.contains(input)).count(),
            count,
            "{reader}: {inputs:?}"
        );
    }
}

#[test]
fn the_shader_model_is_the_lowest_that_the_entry_point_needs() {
    let target = |options| compile(INTERFACE, &options).unwrap().module().target.unwrap().to_string();
    assert_eq!(target(entry("clipped")), "vs_6_0");
    assert_eq!(target(entry("reads_all")), "ps_6_2");
    assert_eq!(target(Options { shader_model: ShaderModel(7), ..entry("clipped") }), "vs_6_7");
}

#[test]
fn every_kind_of_texture_call_compiles() {
    for point in &Source::from_wgsl(TEXTURES).unwrap().module().entry_points {
        let text = compile(TEXTURES, &entry(&point.name)).unwrap().module().to_string();
        assert!(
            ["@dx.op.sample", "@dx.op.texture", "@dx.op.getDimensions"]
                .iter()
                .any(|call| text.contains(call))
        );
    }
}

#[test]
fn a_map_moves_a_buffer_and_offsets_it() {
    let text = "// The buffer starts 8 bytes into u7 of space 3.
// b2: 0 8
// u7,3 = _ _ 3 _ _
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@compute @workgroup_size(1) fn main() { data[0] = arrayLength(&data); }";
    let target = BindTarget { register: Register::new(7, 3), dynamic_offset: Some(1), array_size: None };
    let mut options = Options { bindings: bound(0, target), ..Options::default() };
    let error = compile(text, &options).unwrap_err();
    assert_eq!(error.diagnostics()[0].message, "the options bind no such dynamic offset for group 0");
    options.dynamic_offsets.insert(0, (Register::new(2, 0), 2));
    assert!(is_right(&compile(text, &options).unwrap(), text));
}

#[test]
fn samplers_can_come_from_a_heap() {
    let heaps = SamplerHeaps {
        standard: Register::new(0, 8),
        comparison: Register::new(2048, 8),
        index_buffers: [(0, Register::new(0, 9))].into(),
    };
    let bindings = bound(14, BindTarget { register: Register::new(5, 0), ..BindTarget::default() });
    let options = Options { sampler_heaps: Some(heaps), bindings, ..entry("comparisons") };
    let text = compile(TEXTURES, &options).unwrap().module().to_string();
    let has_line = |parts: &[&str]| text.lines().any(|line| parts.iter().all(|part| line.contains(part)));
    assert!(has_line(&["@dx.op.bufferLoad.i32(", "i32 5, i32 0)"]), "{text}");
    assert!(has_line(&["!\"comparison_heap\", i32 8, i32 2048, i32 2048"]), "{text}");
}

#[test]
fn the_guarantees_can_be_turned_off() {
    let zeroing = include_str!("cases/zero-workgroup-memory.wgsl");
    let bounds = include_str!("cases/bounds-storage-array.wgsl");
    for (text, options) in [
        (zeroing, Options { zero_workgroup_memory: false, ..Options::default() }),
        (bounds, Options { bounds_checks: false, ..Options::default() }),
    ] {
        assert!(!is_right(&compile(text, &options).unwrap(), text));
    }
}

#[test]
fn bounded_loops_compute_the_same_and_may_lack_an_exit() {
    let bounded = Options { bound_loops: true, ..Options::default() };
    let text = include_str!("cases/control-switch-in-loop.wgsl");
    assert!(is_right(&compile(text, &bounded).unwrap(), text));
    let endless = "@group(0) @binding(0) var<storage, read_write> n: u32;
        @compute @workgroup_size(1) fn main() { loop { n++; } }";
    assert!(compile(endless, &Options::default()).unwrap_err().to_string().contains("never ends"));
    assert!(compile(endless, &bounded).is_ok());
}

#[test]
fn spirv_computes_what_its_wgsl_does() {
    let text = include_str!("cases/functions-rounding.wgsl");
    let wgsl = Source::from_wgsl(text).unwrap();
    let words = naga::back::spv::write_vec(wgsl.module(), wgsl.info(), &Default::default(), None).unwrap();
    let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    let module = Source::from_spirv(&bytes).unwrap().translate(&Options::default()).unwrap();
    assert!(is_right(&Compiler::new(dxil::Options::default()).compile_module(module).unwrap(), text));
    assert!(Source::from_spirv(&bytes[..bytes.len() - 40]).is_err());
}

#[test]
fn a_refusal_points_at_its_line() {
    let cases = [
        ("\u{feff}fn f() {\r\n  let x = y;\r\n}", (2, 11), "no definition in scope"),
        ("fn f() -> u32 {\n  return 1u + 1.0f;\n}", (2, 10), "Add"),
        ("\noverride n: u32;\n@compute @workgroup_size(n) fn f() {}", (2, 1), "has no value"),
        (
            "@group(0) @binding(0)\nvar t: texture_external;\n@compute @workgroup_size(1) fn f() { _ = textureDimensions(t); }",
            (2, 1),
            "`texture_external` is not supported",
        ),
        (
            "enable wgpu_ray_query;\n@compute @workgroup_size(1) fn f() {\n  var q: ray_query;\n}",
            (3, 3),
            "a ray query is not supported",
        ),
        (
            "@fragment fn f(@location(0) a: f32) -> @location(0) f32 {\n  return f32(exp2(f64(a)));\n}",
            (2, 14),
            "`exp2`",
        ),
        ("@fragment fn f(@location(31) a: f32) {\n  discard;\n}", (2, 3), "`@location(31)` is past 30"),
    ];
    for (text, place, message) in cases {
        let error = compile(text, &Options::default()).unwrap_err();
        let cause = &error.diagnostics()[0];
        assert!(cause.message.contains(message), "{error}");
        assert_eq!(cause.location.as_ref().map(|at| (at.line, at.column)), Some(place), "{error}");
    }
}

#[test]
fn several_entry_points_need_a_name() {
    let error = compile(INTERFACE, &Options::default()).unwrap_err();
    assert!(error.to_string().contains("choose one with `-E`: `everything` (Vertex), `clipped`"), "{error}");
}
