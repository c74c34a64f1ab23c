//! Containers that DXC 1.8 made from the HLSL beside them, and our own, read back.

use dxil::container::{
    Container, Member, Part, PartName, PipelineState, RootSignature, SignaturePart, Signing,
};
use dxil::{Compiler, Options};

const PIXEL: &[u8] = include_bytes!("data/containers/pixel.dxil");
const DOMAIN: &[u8] = include_bytes!("data/containers/domain.dxil");
const GEOMETRY: &[u8] = include_bytes!("data/containers/geometry.dxil");
const LIBRARY: &[u8] = include_bytes!("data/containers/library.dxil");
const OLD_VERTEX: &[u8] = include_bytes!("data/containers/vertex.dxil");

fn compile(text: &str) -> Vec<u8> {
    Compiler::new(Options::default()).compile(text).unwrap().into_bytes()
}

fn part<'a>(container: &'a [u8], name: &[u8; 4]) -> Option<Part<'a>> {
    Container::parse(container).unwrap().part(PartName(*name))
}

/// Each member's declaration, offset and size, with a struct's fields after it.
fn layout(members: &[Member]) -> Vec<(String, u32, u32)> {
    let rows = |member: &Member| {
        [(member.to_string(), member.offset, member.size)].into_iter().chain(layout(&member.members))
    };
    members.iter().flat_map(rows).collect()
}

#[test]
fn text_gives_back_dxcs_parts_and_then_changes_no_more() {
    for original in [PIXEL, DOMAIN, GEOMETRY, LIBRARY, OLD_VERTEX] {
        let ours = compile(&dxil::disassemble(original).unwrap());
        for name in [b"SFI0", b"ISG1", b"OSG1", b"PSG1", b"PSV0", b"RTS0", b"RDAT"] {
            let [ours, theirs] =
                [&ours, original].map(|container| part(container, name).map(|part| part.data));
            assert_eq!(ours, theirs, "{}", PartName(*name));
        }
        assert_eq!(dxil::validate::container(&ours), Ok(Signing::Signed));
        assert_eq!(compile(&dxil::disassemble(&ours).unwrap()), ours);
    }
}

#[test]
fn parts_are_written_as_they_were_read() {
    for container in [PIXEL, DOMAIN, GEOMETRY, OLD_VERTEX] {
        let (original, mut written) = (part(container, b"PSV0").unwrap(), Vec::new());
        PipelineState::parse(original).unwrap().write(&mut written);
        assert_eq!(written, original.data);
    }
    let original = part(PIXEL, b"RTS0").unwrap();
    assert_eq!(RootSignature::parse(original).unwrap().to_bytes(), original.data);
}

#[test]
fn the_order_within_a_register_does_not_make_a_signature_another() {
    let original = SignaturePart::parse(part(GEOMETRY, b"OSG1").unwrap()).unwrap();
    let mut changed = original.clone();
    changed.parameters.swap(0, 1);
    assert!(changed != original && changed.is_equivalent(&original));
    changed.parameters[0].index += 1;
    assert!(!changed.is_equivalent(&original));
}

#[test]
fn reflection_takes_names_and_members_from_dxcs_stat() {
    let reflection = dxil::reflect(PIXEL).unwrap();
    let bindings =
        reflection.bindings.iter().map(|b| (b.name.as_str(), b.space, b.register, b.count, b.stride));
    let expected = [
        ("Frame", 2, 1, Some(1), 0),
        ("shadow", 0, 0, Some(1), 0),
        ("albedo", 0, 4, None, 0),
        ("depths", 0, 0, Some(1), 0),
        ("samples", 0, 1, Some(1), 12),
    ];
    assert_eq!(bindings.collect::<Vec<_>>(), expected);
    let members = [
        ("column_major float4x3 view", 0, 48),
        ("row_major float2x3 warp[2]", 48, 60),
        ("struct Light lights[3]", 112, 136),
        ("float3 direction", 112, 12),
        ("float range", 124, 4),
        ("uint2 cells[2]", 128, 24),
        ("int tail", 248, 4),
    ];
    assert_eq!(
        layout(&reflection.bindings[0].members),
        members.map(|(text, offset, size)| (text.into(), offset, size))
    );
    assert_eq!(reflection.root_signature.unwrap().parameters.len(), 3);
}

#[test]
fn reflection_lists_a_librarys_functions_and_subobjects() {
    let reflection = dxil::reflect(LIBRARY).unwrap();
    let entries = reflection
        .entry_points
        .iter()
        .map(|entry| (entry.name.as_str(), entry.stage.name(), entry.payload_size));
    assert_eq!(entries.collect::<Vec<_>>(), [("hit", "closesthit", 16), ("split", "node", 0)]);
    assert_eq!((&reflection.exports[..], reflection.subobjects.len()), (&["twice".to_owned()][..], 5));
}

#[test]
fn a_compile_knows_its_cbuffers_and_embeds_them_on_request() {
    let text = include_str!("../../snapshots/dxil-record-cbuffers/members.ll");
    let members = [
        ("float3 tint", 0, 12),
        ("int weights[3]", 16, 36),
        ("struct Light light", 64, 20),
        ("float2 field0", 64, 8),
        ("float field1", 80, 4),
    ];
    let members = members.map(|(text, offset, size)| (text.to_owned(), offset, size));
    for embed_reflection in [false, true] {
        let shader = Compiler::new(Options { embed_reflection, ..Options::default() }).compile(text).unwrap();
        let (direct, read) = (shader.reflection().unwrap(), dxil::reflect(shader.as_ref()).unwrap());
        assert_eq!(layout(&direct.bindings[0].members), members);
        assert_eq!(read.bindings[0].name, "Scene");
        assert_eq!(read == direct, embed_reflection);
    }
}

#[test]
fn a_name_cannot_leave_the_header_comment() {
    let text = dxil::disassemble(DOMAIN).unwrap().replace("!\"CENTRE\"", "!\"A\\0Aret\\0D\\1B\"");
    let container = compile(&text);
    assert_eq!(compile(&dxil::disassemble(&container).unwrap()), container);
}

#[test]
fn damage_outside_the_bitcode_is_refused_or_read_but_never_panics() {
    for original in [PIXEL, GEOMETRY, LIBRARY] {
        let cut = dxil::reflect(&original[..original.len() - 1]).unwrap_err();
        assert_eq!(cut.diagnostics()[0].offset, Some(24));
        for offset in (0..part(original, b"STAT").unwrap().offset).step_by(4) {
            let mut damaged = original.to_vec();
            damaged[offset..offset + 4].copy_from_slice(&0xffff_fff0u32.to_le_bytes());
            let parts = Container::parse(&damaged).map(|container| container.parts().to_vec());
            for part in parts.unwrap_or_default() {
                let errors = [
                    PipelineState::parse(part).err(),
                    SignaturePart::parse(part).err(),
                    RootSignature::parse(part).err(),
                    dxil::container::Subobject::parse_all(part).err(),
                ];
                let inside = part.offset..=part.offset + part.data.len();
                assert!(errors.iter().flatten().all(|error| inside.contains(&error.offset)));
            }
        }
    }
}

#[test]
fn shader_model_5_is_named() {
    let mut writer = dxil::container::ContainerWriter::new(1);
    writer.part(PartName(*b"SHEX")).extend([0x50, 0, 5, 0, 2, 0, 0, 0]);
    assert!(dxil::reflect(&writer.finish()).unwrap_err().to_string().contains("shader model 5"));
}

#[test]
fn a_root_signature_that_was_edited_in_text_is_checked_before_it_is_signed() {
    let text = dxil::disassemble(PIXEL).unwrap();
    // The flags are the sixth word. This denies pixel shaders access.
    let (head, tail) = text.split_once(r"\00\00\00\01\00\00\00\01\00\00\00").unwrap();
    let edited = [head, r"\00\00\00\20\00\00\00\01\00\00\00", tail].concat();
    let error = Compiler::new(Options::default()).compile(&edited).unwrap_err();
    assert!(error.to_string().contains("denies pixel shaders access"), "{error}");
}

#[test]
fn metadata_that_disagrees_with_itself_is_not_signed() {
    let text = dxil::disassemble(PIXEL).unwrap();
    for (old, new, complaint) in [
        ("[i32 6, i32 4,", "[i32 33, i32 4,", "does not fit the signatures"),
        ("[i32 6, i32 4,", "[i32 5, i32 4,", "does not fit the signatures"),
        ("!dx.resources = !{!4}", "", "must repeat the node"),
    ] {
        let error = Compiler::new(Options::default()).compile(&text.replace(old, new)).unwrap_err();
        assert!(error.to_string().contains(complaint), "{error}");
    }
}

#[test]
fn a_root_signature_may_have_the_flags_that_microsofts_validator_knows() {
    let check = |flags| RootSignature { flags, ..RootSignature::default() }.check();
    assert_eq!(check(0x8000_0fff), Ok(()));
    assert!(check(0x1000).is_err());
}
