//! The bitcode writer and reader, against each other and against DXC's output.

use dxil::bitcode::{read, write};
use dxil::container::{Container, PartName, Program};
use dxil::ir::{Md, Module, limits, verify};

const EVERY_RECORD: &str = include_str!("data/every-record.ll");
const MADE_BY_DXC: &[u8] = include_bytes!("data/made-by-dxc.dxil");

fn parse(text: &str) -> Module {
    let mut module = dxil::parser::parse(text, &Default::default()).unwrap();
    verify(&mut module).unwrap();
    module
}

fn bitcode(mut module: Module) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut module, &mut bytes).unwrap();
    bytes
}

fn dxc_bitcode(part: PartName) -> &'static [u8] {
    Program::parse(Container::parse(MADE_BY_DXC).unwrap().require(part).unwrap()).unwrap().bitcode
}

#[test]
fn what_is_written_is_read_back() {
    let module = parse(EVERY_RECORD);
    assert_eq!(read(&bitcode(module.clone())).unwrap().to_string(), module.to_string());
}

#[test]
fn the_bytes_depend_only_on_the_text() {
    for module in [parse(EVERY_RECORD), read(dxc_bitcode(PartName::PROGRAM)).unwrap()] {
        let bytes = bitcode(module.clone());
        assert_eq!(bitcode(parse(&module.to_string())), bytes);
        assert_eq!(bitcode(read(&bytes).unwrap()), bytes);
    }
}

#[test]
fn writing_twice_gives_the_same_bytes() {
    let (mut module, mut twice) = (parse(EVERY_RECORD), Vec::new());
    write(&mut module, &mut twice).unwrap();
    write(&mut module, &mut twice).unwrap();
    assert_eq!(twice, bitcode(module).repeat(2));
}

#[test]
fn poison_is_written_as_undef() {
    let with = |first, second| {
        let text = format!(
            "target triple = \"dxil-ms-dx\"
             @a = global [2 x i32] [i32 1, i32 {first}]
             @b = global [2 x i32] [i32 1, i32 {second}]"
        );
        bitcode(parse(&text))
    };
    assert_eq!(with("poison", "undef"), with("undef", "undef"));
}

#[test]
fn what_llvm_3_7_lacks_is_refused_at_its_line() {
    let text = EVERY_RECORD.replace("%rest = frem float %cosine, %sum", "%rest = fneg float %cosine");
    let mut bytes = Vec::new();
    let error = write(&mut parse(&text), &mut bytes).unwrap_err();
    assert_eq!(error.message(), "DXIL has no `fneg`");
    assert!(text[error.pos().offset().unwrap()..].lines().next().unwrap().ends_with("fneg float %cosine"));
    assert!(bytes.is_empty());
}

#[test]
fn dxc_output_is_read() {
    let module = read(dxc_bitcode(PartName::PROGRAM)).unwrap();
    assert_eq!(module.target, "cs_6_0".parse().ok());
    let text = module.to_string();
    for expected in [
        "[3 x float] [float 2.500000e-01, float 5.000000e-01, float 1.250000e-01]",
        "@dx.op.createHandle(i32 57, i8 2, i32 0, i32 2, i1 false)",
        "atomicrmw add i32 addrspace(3)* ",
        "fadd fast float",
        "!\"dx.controlflow.hints\", i32 1}",
        "!{!\"llvm.loop.unroll.disable\"}",
        "!{i32 8, i32 2, i32 1}",
    ] {
        assert!(text.contains(expected), "no `{expected}` in:\n{text}");
    }
}

#[test]
fn debug_information_is_dropped() {
    let code = |part| {
        let module = read(dxc_bitcode(part)).unwrap();
        assert!(module.named_metadata("llvm.dbg.cu").is_empty());
        assert_eq!(module.live_functions().count(), 1);
        let (_, body) = module.bodies().next().unwrap();
        body.layout.insts().map(|inst| (body[inst].flags, body[inst].hints)).collect::<Vec<_>>()
    };
    assert_eq!(code(PartName::DEBUG_PROGRAM), code(PartName::PROGRAM));
}

#[test]
fn every_truncation_is_refused_with_an_offset() {
    let bytes = dxc_bitcode(PartName::PROGRAM);
    for len in 0..bytes.len() {
        let offset = read(&bytes[..len]).unwrap_err().pos().offset();
        assert!(offset.is_some_and(|offset| offset <= len), "{offset:?} in {len} bytes");
    }
}

#[test]
fn a_flipped_bit_gives_an_error_or_a_module_that_can_be_used() {
    for original in [dxc_bitcode(PartName::PROGRAM), &bitcode(parse(EVERY_RECORD))] {
        for bit in (0..original.len() * 8).step_by(11) {
            let mut bytes = original.to_vec();
            bytes[bit / 8] ^= 1 << (bit % 8);
            match read(&bytes) {
                Err(error) => assert!(error.pos().offset().is_some_and(|offset| offset <= bytes.len())),
                Ok(mut module) => _ = (dxil::validate::module(&module), write(&mut module, &mut Vec::new())),
            }
        }
    }
}

#[test]
fn a_long_chain_of_metadata_is_refused() {
    let mut module = parse(EVERY_RECORD);
    let chain = (0..100_000).fold(Md::NULL, |inner, _| module.metadata.node(&[inner]));
    module.set_named_metadata("chain", vec![chain]);
    let error = write(&mut module, &mut Vec::new()).unwrap_err();
    assert_eq!(error.message(), format!("metadata is nested more than {} deep", limits::NESTING));
}
