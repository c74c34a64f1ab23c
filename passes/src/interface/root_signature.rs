//! `dxil-root-signature`: turns a front end's root signatures into the bytes that Direct3D takes.
//!
//! Requires `!dx.resources`. Guarantees that each entry point's root signature is valid and, outside a
//! library, supplies every resource that is used: Direct3D would otherwise refuse the pipeline.
//!
//! ```text
//! !dx.rootsignatures = !{!{ptr @main, !{!{!"RootUAV", i32 0, i32 0, i32 0, i32 2}}, i32 2}}
//!   =>
//! !dx.rootSignature = !{!{[48 x i8] c"\02\00…", ptr @main}}
//! ```

use dxil_container::{
    DescriptorRange, ResourceClass, RootContent, RootParameter, RootSignature, RootSignatureVersion,
    StaticSampler, Visibility,
};
use dxil_ir::{Diagnostic, FuncId, Module, Result, Stage, bail};

use crate::Context;
use crate::shader::fields::{Fields, node};
use crate::shader::{ROOT_SIGNATURE, read_resources, shader_kind};

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    let mut serialised = Vec::new();
    for pair in module.take_named_metadata("dx.rootsignatures") {
        let mut fields = Fields::new(module, pair, "a root signature");
        // One without a function is for a library's other users.
        let owner = module.md_as_function(fields.any()?).filter(|&owner| !module.functions[owner].removed);
        if let Some(owner) = owner {
            let signature = read(fields.node()?, fields.u32()?)?;
            check(module, owner, &signature).map_err(|error| error.or_at(fields.pos))?;
            serialised.push(node!(module; &signature.to_bytes()[..], owner));
        }
    }
    if !serialised.is_empty() {
        module.set_named_metadata(ROOT_SIGNATURE, serialised);
    }
    Ok(())
}

fn read(mut elements: Fields<'_>, version: u32) -> Result<RootSignature> {
    let Some(version) = RootSignatureVersion::from_code(version) else {
        let message = format!("root signature version {version} is not 1, for 1.0, or 2, for 1.1");
        return Err(Diagnostic::new(elements.pos, message)
            .with_help("give clang `-fdx-rootsignature-version=rootsig_1_1`"));
    };
    let mut signature = RootSignature { version, ..RootSignature::default() };
    while !elements.is_empty() {
        let mut element = elements.node()?;
        match &element.module.symbols[element.symbol()?] {
            "RootFlags" => signature.flags = element.u32()?,
            "StaticSampler" => signature.static_samplers.push(read_sampler(element)?),
            kind => {
                let visibility = element.code(Visibility::from_code)?;
                signature
                    .parameters
                    .push(RootParameter { visibility, content: read_content(kind, element, version)? });
            }
        }
    }
    Ok(signature)
}

fn read_sampler(mut fields: Fields<'_>) -> Result<StaticSampler> {
    let sampler = StaticSampler::from_words(fields.words()?, fields.code(Visibility::from_code)?);
    if !fields.is_empty() && fields.u32()? != 0 {
        bail!(fields.pos, "a static sampler has flags, which root signatures 1.0 and 1.1 do not have");
    }
    Ok(sampler)
}

fn read_content(kind: &str, mut fields: Fields<'_>, version: RootSignatureVersion) -> Result<RootContent> {
    if kind == "DescriptorTable" {
        return fields.each(|table| read_range(table.node()?, version)).map(RootContent::Table);
    }
    let [register, space, last] = fields.words()?;
    match kind.strip_prefix("Root").and_then(class_named) {
        Some(class) => {
            Ok(RootContent::Descriptor { class, register, space, flags: flags(&fields, last, version)? })
        }
        None if kind == "RootConstants" => Ok(RootContent::Constants { register, space, count: last }),
        None => bail!(fields.pos, "`{kind}` is not an element of a root signature"),
    }
}

fn read_range(mut fields: Fields<'_>, version: RootSignatureVersion) -> Result<DescriptorRange> {
    let class = class_named(&fields.module.symbols[fields.symbol()?]);
    let class = class.ok_or_else(|| fields.malformed("`CBV`, `SRV`, `UAV` or `Sampler`"))?;
    let [count, register, space, offset, stated] = fields.words()?;
    Ok(DescriptorRange { class, count, register, space, offset, flags: flags(&fields, stated, version)? })
}

fn class_named(name: &str) -> Option<ResourceClass> {
    ["SRV", "UAV", "CBV", "Sampler"]
        .iter()
        .position(|&known| known == name)
        .map(|index| ResourceClass::ALL[index])
}

/// Version 1.0 stores no flags: everything in it is volatile, which is all that it may say.
fn flags(at: &Fields<'_>, stated: u32, version: RootSignatureVersion) -> Result<u32> {
    const VOLATILE: u32 = 1 | 2;
    match version {
        RootSignatureVersion::V1_1 => Ok(stated),
        _ if stated & !VOLATILE == 0 => Ok(0),
        _ => bail!(at.pos, "the flags {stated:#x} need root signature version 1.1"),
    }
}

fn check(module: &Module, owner: FuncId, signature: &RootSignature) -> Result<()> {
    let (stage, name) = (module.require_target()?.stage, &module.symbols[module.functions[owner].name]);
    if let Err(fault) = signature.check() {
        bail!(Default::default(), "the root signature of `{name}` is invalid: {fault}");
    }
    // A library's resources are shared by its entry points, and checked when it is linked.
    let resources = if stage == Stage::Library { Vec::new() } else { read_resources(module)? };
    let bindings = resources.iter().map(|resource| (&module.symbols[resource.name], resource.binding()));
    if let Err(fault) = signature.check_bindings(shader_kind(stage), bindings) {
        bail!(Default::default(), "the root signature of `{name}` does not fit the shader: {fault}");
    }
    Ok(())
}
