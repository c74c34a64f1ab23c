//! Any bytes are refused as a container, or can be taken apart, reflected, disassembled and validated.

#![no_main]

use dxil::container::{
    Container, Features, PartName, PipelineState, RootSignature, SignaturePart, Subobject,
};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(container) = Container::parse(data) else { return };
    for &part in container.parts() {
        let _ = match part.name {
            PartName::FEATURES => Features::parse(part).map(drop),
            PartName::PIPELINE_STATE => PipelineState::parse(part).map(drop),
            PartName::ROOT_SIGNATURE => RootSignature::parse(part).map(drop),
            PartName::RUNTIME_DATA => Subobject::parse_all(part).map(drop),
            _ => SignaturePart::parse(part).map(drop),
        };
    }
    drop(dxil::reflect(data));
    drop(dxil::disassemble(data));
    drop(dxil::validate::container(data));
});
