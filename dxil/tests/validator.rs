//! Each case makes one change to a valid shader, and names the error that must follow.

use dxil::container::{Container, ContainerWriter, PartName, Signing};
use dxil::{Compiler, Error, Options, Shader, validate};

const COMPUTE: &str = include_str!("data/valid-compute.ll");
const VERTEX: &str = include_str!("data/valid-vertex.ll");
const MADE_BY_DXC: &[u8] = include_bytes!("data/made-by-dxc.dxil");

fn compile(text: &str) -> Result<Shader, Error> {
    Compiler::new(Options::default()).compile(text)
}

#[track_caller]
fn refuses(valid: &str, old: &str, new: &str, expected: &str) -> Error {
    assert_eq!(valid.matches(old).count(), 1, "`{old}` must name one place");
    let error = compile(&valid.replace(old, new)).err().unwrap_or_else(|| panic!("`{new}` is accepted"));
    assert!(error.diagnostics()[0].message.contains(expected), "{error}");
    error
}

/// Puts `code` before the end of the compute shader. The error must be on its last line.
#[track_caller]
fn refuses_code(code: &str, expected: &str) {
    let error = refuses(COMPUTE, "ret void", &format!("{code}\nret void"), expected);
    let line = COMPUTE.lines().position(|line| line.contains("ret void")).unwrap() + code.lines().count();
    assert_eq!(error.diagnostics()[0].location.as_ref().map(|location| location.line), Some(line), "{error}");
}

#[test]
fn valid_shaders_are_signed() {
    for text in [COMPUTE, VERTEX] {
        assert_eq!(validate::container(compile(text).unwrap().as_ref()), Ok(Signing::Signed));
    }
}

#[test]
fn operations() {
    let wave_match = "%m = call %dx.types.fouri32 @dx.op.waveMatch.i32(i32 165, i32 %id)";
    let message = "`WaveMatch` needs shader model 6.5, but the target is 6.0";
    let error = refuses(COMPUTE, "ret void", &format!("{wave_match}\nret void"), message);
    assert_eq!(error.diagnostics()[0].help.as_deref(), Some("compile with `-T cs_6_5`"));

    refuses_code("call void @dx.op.discard(i32 82, i1 true)", "`Discard` cannot be used in a compute shader");
    refuses_code(
        "%s = call double @dx.op.unary.f64(i32 13, double 1.0)",
        "`Sin` has no overload for `double`",
    );
    refuses_code("%l = call float @dx.op.unary.f32(i32 23, float 0x7FF0000000000000)", "`Log` of infinity");
    refuses_code("%d = call float @dx.op.unary.f32(i32 83, float %red)", "needs shader model 6.6");
    refuses_code(
        "call void @dx.op.barrier(i32 80, i32 %id)",
        "`barrierMode` of `Barrier` must be a constant",
    );
    refuses_code("call void @dx.op.barrier(i32 80, i32 1)", "must fence");
    refuses(VERTEX, "ret void", "call void @dx.op.barrier(i32 80, i32 9)\nret void", "needs a thread group");
}

#[test]
fn instructions_and_types() {
    refuses_code("%q = udiv i32 %id, 0", "divides by a constant zero");
    refuses_code("%a = add i32 %id, undef", "not initialised");
    refuses_code("%b = trunc i32 %id to i8", "`i8` only");
    refuses_code("%b = trunc i32 %id to i24", "no integers of 24 bits");
    refuses_code("%v = insertelement <2 x i32> undef, i32 %id, i32 0", "vectors");
    refuses_code("%p = alloca [2 x [2 x i32]]", "no arrays of arrays");
    refuses_code("%p = alloca { <2 x i32> }", "cannot keep `<2 x i32>` in memory");
    refuses_code("%p = alloca i32\n%o = atomicrmw add i32* %p, i32 1 seq_cst", "needs groupshared memory");
    refuses_code("%p = alloca i32\n%w = bitcast i32* %p to double*", "another size");
    refuses_code(
        "%p = getelementptr [64 x i32], [64 x i32] addrspace(3)* @tile, i32 0, i32 64",
        "is outside",
    );
    refuses_code("%p = select i1 true, i32 addrspace(3)* %cell, i32 addrspace(3)* %cell", "one variable");
}

#[test]
fn control_flow() {
    refuses(COMPUTE, "ret void", "unreachable", "only after an operation that does not return");
    refuses(COMPUTE, "ret void", "br label %spin\nspin:\nbr label %spin", "this loop never ends");
    let two_ways_in =
        "br i1 true, label %a, label %b\na:\nbr label %b\nb:\nbr i1 true, label %a, label %c\nc:";
    refuses(COMPUTE, "ret void", &format!("{two_ways_in}\nret void"), "more than one way in");
    refuses_code("call void @main()", "recursive");
}

#[test]
fn accesses() {
    refuses(COMPUTE, "Handle %output, i32 %id", "Handle %image, i32 %id", "cannot be a `Texture2D<float>`");
    refuses(COMPUTE, "Handle %output, i32 %id", "Handle undef, i32 %id", "handle that is not initialised");
    refuses(
        COMPUTE,
        "float undef, i8 1)",
        "float undef, i8 3)",
        "`value1` of `BufferStore` is not initialised",
    );
    refuses(COMPUTE, "i32 %id, i32 0, float", "i32 %id, i32 undef, float", "`coord1`");
    refuses(
        COMPUTE,
        "float 0.5, float undef",
        "float 0.5, float 0.5",
        "`coord2` of `SampleLevel` must be `undef`",
    );
    refuses(COMPUTE, "i32 -8", "i32 -9", "needs shader model 6.7");
    refuses(COMPUTE, "%settings, i32 0", "%settings, i32 1", "byte 16 of a cbuffer of 16 bytes");
    refuses(
        COMPUTE,
        "i8 3, i32 0, i32 0",
        "i8 3, i32 0, i32 1",
        "the register s1 is outside the sampler `Sampler`",
    );
    refuses(COMPUTE, "i8 3, i32 0, i32 0", "i8 3, i32 1, i32 0", "not declared");
    refuses(COMPUTE, "i32 1, i32 0, null}", "i32 1, i32 1, null}", "must be a `SamplerState`");
}

#[test]
fn resources() {
    refuses(
        COMPUTE,
        "\"Spare\", i32 0, i32 1",
        "\"Spare\", i32 0, i32 0",
        "`Spare` at register(u0, space0) overlaps",
    );
    refuses(COMPUTE, "!6 = !{i32 1", "!6 = !{i32 2", "has the id 2");
    refuses(COMPUTE, "!{i32 1, i32 4}", "!{i32 1, i32 2052}", "elements of 2052 bytes");
    refuses(COMPUTE, "!{i32 1, i32 4}", "!{i32 9, i32 4}", "the tag 9");
    refuses(COMPUTE, "i32 16, null", "i32 65537, null", "has 65537 bytes");
    refuses(COMPUTE, "i32 11, i1 false, i1 false", "i32 11, i1 false, i1 true", "has a counter");
}

#[test]
fn globals() {
    let with_bytes = |bytes: u32| COMPUTE.replace("[64 x i32]", &format!("[{} x i32]", bytes / 4));
    assert!(compile(&with_bytes(32768)).is_ok());
    let error = compile(&with_bytes(32772)).err().unwrap().to_string();
    assert!(
        error.contains("`@tile` brings groupshared memory to 32772 bytes, but the limit is 32768"),
        "{error}"
    );
    refuses(COMPUTE, "define void", "@idle = internal global i32 0\ndefine void", "`@idle` is never used");
}

#[test]
fn entry_points_and_metadata() {
    refuses(COMPUTE, "i32 64, i32 1, i32 1", "i32 1, i32 1, i32 65", "threads in Z is 65");
    refuses(COMPUTE, "i32 64, i32 1, i32 1", "i32 64, i32 17, i32 1", "threads in a group is 1088");
    refuses(COMPUTE, "i64 16, ", "i64 16, i32 11, !{i32 32}, ", "a wave size needs shader model 6.6");
    refuses(COMPUTE, "i64 16, ", "i64 0, ", "needs the flag RAW_BUFFERS");
    refuses(COMPUTE, "!0 = !{i32 1, i32 0}", "!0 = !{i32 1, i32 1}", "goes with DXIL 1.0");
    refuses(COMPUTE, "!dx.valver", "!dx.other", "DXIL has no `!dx.other`");
    refuses(COMPUTE, "@main() {", "@main() \"fast\"=\"yes\" {", "no function attribute");
}

#[test]
fn signatures() {
    refuses(VERTEX, "i8 3, float %x", "i8 2, float %x", "not all of the output `SV_Position` is written");
    refuses(VERTEX, "i32 4, i32 0, i32 0", "i32 4, i32 1, i32 0", "`inputSigId` of `LoadInput` is 1");
    refuses(VERTEX, "i32 1, i8 2, null", "i32 1, i8 1, null", "the output `FOG` overlaps");
    refuses(
        VERTEX,
        "\"FOG\", i8 9, i8 0, !3, i8 2",
        "\"FOG\", i8 9, i8 0, !3, i8 1",
        "interpolated otherwise",
    );
    refuses(VERTEX, "\"FOG\", i8 9", "\"FOG\", i8 5", "must be `nointerpolation`");
    refuses(VERTEX, "\"FOG\"", "\"F\\00G\"", "has a zero byte in its name");
    refuses(VERTEX, "\"FOG\"", "\"uv\"", "`uv0` is used twice");
    refuses(VERTEX, "\"FOG\", i8 9, i8 0", "\"SV_Depth\", i8 9, i8 17", "has no place in this signature");
}

/// What `validate` says of the container that `text` gives when nothing checks it first.
fn verdict_after(text: &str, changes: &[(&str, &str)]) -> Result<Signing, String> {
    let text = changes.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "`{old}` is not there");
        text.replace(old, new)
    });
    let mut module = Compiler::new(Options::default()).parse(&text).unwrap();
    dxil::ir::verify(&mut module).unwrap();
    let container = dxil::assemble(&mut module).map_err(|error| error.to_string())?;
    validate::container(&container).map_err(|error| error.diagnostics()[0].message.clone())
}

#[test]
fn undefined_enumerators_pass_where_they_do_in_microsofts_validator() {
    let sampler =
        |kind| verdict_after(COMPUTE, &[("i32 1, i32 0, null}", &format!("i32 1, i32 {kind}, null}}"))]);
    assert_eq!(sampler(17), Ok(Signing::Signed));
    assert!(sampler(3).unwrap_err().contains("SamplerKind"));
    let unread_tags = ("!{i32 1, i32 4}", "!{i32 1, i32 4, i32 2, i32 24, i32 0, i32 99}");
    assert_eq!(verdict_after(COMPUTE, &[unread_tags]), Ok(Signing::Signed));
    assert!(
        verdict_after(COMPUTE, &[("!{i32 0, i32 9}", "!{i32 0, i32 99}")])
            .unwrap_err()
            .contains("cannot hold")
    );
}

#[test]
fn a_dispatch_grid_of_an_undefined_scalar_passes_only_in_others_containers() {
    let library = dxil::disassemble(include_bytes!("data/containers/library.dxil")).unwrap();
    let (old, new) = ("!{i32 0, i32 5, i32 3}", "!{i32 0, i32 99, i32 3}");
    assert_eq!(verdict_after(&library, &[(old, new)]), Ok(Signing::Signed));
    refuses(&library, old, new, "a scalar that DXIL does not define");
}

#[test]
fn irregular_elements_pass_only_in_others_containers() {
    for (old, new) in [
        ("\"FOG\", i8 9, i8 0, !3,", "\"FOG\", i8 9, i8 0, !{i32 0, i32 1},"),
        ("i32 1, i8 1, i32 1, i8 2, null", "i32 1, i8 0, i32 1, i8 2, null"),
    ] {
        assert_eq!(verdict_after(VERTEX, &[(old, new)]), Ok(Signing::Signed), "{new}");
        refuses(VERTEX, old, new, "needs a row and a column");
    }
}

#[test]
fn a_system_value_that_only_passes_through_is_arbitrary() {
    let marked = VERTEX.replace("\"FOG\", i8 9, i8 0", "\"FOG\", i8 9, i8 2");
    let outputs = |text| compile(text).unwrap().reflection().unwrap().entry_points.remove(0).outputs;
    assert!(marked != VERTEX && outputs(&marked) == outputs(VERTEX));
}

#[test]
fn metadata_that_no_driver_reads_is_still_well_formed() {
    let is_valid = |name, node| compile(&format!("{COMPUTE}!{name} = !{{!20}}\n!20 = {node}")).is_ok();
    assert_eq!(
        ["!{!\"dxc\"}", "!{}", "!{i32 0}"].map(|node| is_valid("llvm.ident", node)),
        [true, false, false]
    );
    let structs = [
        "!{i32 0, %Resource undef, !{i32 4, !{i32 6, !\"x\"}}}",
        "!{i32 0, %Resource undef, !{i32 4, !{i32 6, i32 0}}}",
        "!{i32 0, %Resource undef, !{i32 4, !{}, !{}, !{}}}",
        "!{i32 0, i32 undef, !{i32 4}}",
    ];
    assert_eq!(structs.map(|node| is_valid("dx.typeAnnotations", node)), [true, false, false, false]);
}

#[test]
fn a_nodes_property_passes_in_any_stage_if_it_has_its_shape() {
    let with = |property| verdict_after(COMPUTE, &[("i64 16, ", &format!("i64 16, {property}, "))]).is_ok();
    assert_eq!(["i32 16, i32 1", "i32 18, i32 1", "i32 20, !{i32 0}"].map(with), [true, false, false]);
    refuses(COMPUTE, "i64 16, ", "i64 16, i32 16, i32 1, ", "whose tag is 16");
}

#[test]
fn resources_come_from_the_entry_point() {
    assert_eq!(verdict_after(COMPUTE, &[("!dx.resources = !{!3}", "")]), Ok(Signing::Signed));
    let unlisted = verdict_after(COMPUTE, &[("null, !3, ", "null, null, ")]);
    assert!(unlisted.unwrap_err().contains("not declared"));
    refuses(COMPUTE, "!dx.resources = !{!3}", "", "must repeat the node of `!dx.resources`");
}

#[test]
fn a_parameters_semantic_indices_are_numbers() {
    let annotated = |indices| {
        let list = format!("!{{i32 1, void ()* @main, !{{!{{i32 0, !{{}}, {indices}}}}}}}");
        compile(&format!("{COMPUTE}!dx.typeAnnotations = !{{!20}}\n!20 = {list}")).is_ok()
    };
    assert_eq!(["!{i32 0}", "!{!\"0\"}", "i32 0", "null"].map(annotated), [true, false, false, false]);
}

#[test]
fn instructions_that_the_ir_lacks_are_valid_but_cannot_be_read() {
    let container = include_bytes!("data/containers/exotic.dxil");
    assert_eq!(validate::container(container), Ok(Signing::Unsigned));
    assert!(dxil::read(container).unwrap_err().to_string().contains("more than 64 bits is not supported"));
}

/// DXC's container with its parts changed, and signed.
fn with_parts(change: impl FnOnce(&mut Vec<(PartName, Vec<u8>)>)) -> Vec<u8> {
    let container = Container::parse(MADE_BY_DXC).unwrap();
    let mut parts = container.parts().iter().map(|part| (part.name, part.data.to_vec())).collect();
    change(&mut parts);
    let mut writer = ContainerWriter::new(parts.len());
    parts.iter().for_each(|(name, data)| writer.part(*name).extend(data));
    writer.finish()
}

#[test]
fn parts_must_agree_with_the_module() {
    for name in [PartName::FEATURES, PartName::INPUTS, PartName::PIPELINE_STATE, PartName::HASH] {
        let mut bytes = with_parts(|parts| parts.iter_mut().find(|part| part.0 == name).unwrap().1[4] ^= 1);
        let (before, error) = (bytes.clone(), validate::container(&bytes).unwrap_err());
        assert!(error.diagnostics()[0].message.starts_with(&format!("the {name} part")), "{error}");
        assert_eq!(dxil::sign(&mut bytes), Err(error));
        assert_eq!(bytes, before);
    }
    let message = |bytes: Vec<u8>| validate::container(&bytes).unwrap_err().diagnostics()[0].message.clone();
    assert_eq!(message(with_parts(|parts| drop(parts.remove(0)))), "the container has no SFI0 part");
    assert_eq!(message(with_parts(|parts| parts.push(parts[0].clone()))), "the container has two SFI0 parts");
    assert!(
        message(with_parts(|parts| parts.push((PartName::RUNTIME_DATA, vec![])))).contains("has no place")
    );
}

#[test]
fn parameters_of_one_register_may_come_in_any_order() {
    let mut bytes = include_bytes!("data/containers/geometry.dxil").to_vec();
    let first = Container::parse(&bytes).unwrap().require(PartName::OUTPUTS).unwrap().offset + 8;
    bytes[first..first + 64].rotate_left(32);
    assert_eq!(validate::container(&bytes), Ok(Signing::Unsigned));
    bytes[first + 8] += 1;
    assert!(validate::container(&bytes).unwrap_err().to_string().contains("OSG1 part does not agree"));
}

#[test]
fn signing_changes_only_the_digest() {
    assert_eq!(validate::container(MADE_BY_DXC), Ok(Signing::Unsigned));
    let mut bytes = MADE_BY_DXC.to_vec();
    bytes[7] = 1;
    assert_eq!(validate::container(&bytes).unwrap_err().diagnostics()[0].message, "the digest is wrong");
    dxil::sign(&mut bytes).unwrap();
    assert_eq!(validate::container(&bytes), Ok(Signing::Signed));
    assert_eq!((&bytes[..4], &bytes[20..]), (&MADE_BY_DXC[..4], &MADE_BY_DXC[20..]));
}
