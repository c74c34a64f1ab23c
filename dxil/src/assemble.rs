//! From finished DXIL to a signed container. Compiling and assembling text both end here.

use dxil_container::{ContainerWriter, PartName, Program, ShaderHash};
use dxil_ir::{Form, Module, Result, SourcePos, bail};
use dxil_passes::shader::{self, ShaderInfo};

use crate::reflect::reflection_bitcode;
use crate::{bitcode, parts, validate};

/// Metadata that only text has. A container has the same in its parts, and validators refuse it in bitcode.
const TEXT_ONLY: [&str; 3] = [shader::ROOT_SIGNATURE, shader::SUBOBJECTS, shader::LAYOUTS];

/// Writes the signed container of a verified module in [`Form::Dxil`], and derives each part from the module.
///
/// This does not validate, though the digest tells Direct3D that the shader is valid: the
/// [`Compiler`](crate::Compiler) does both.
///
/// # Errors
/// The module is not finished DXIL, or its metadata is malformed.
pub fn assemble(module: &mut Module) -> Result<Vec<u8>> {
    if module.form != Form::Dxil {
        bail!(SourcePos::NONE, "the module is not finished DXIL, so it must be compiled");
    }
    let shader = ShaderInfo::read(module)?;
    validate::copied_parts(module, &shader)?;
    write_container(module, &shader, false)
}

pub(crate) fn write_container(
    module: &mut Module,
    shader: &ShaderInfo,
    embeds_reflection: bool,
) -> Result<Vec<u8>> {
    let bitcode = write_bitcode(module)?;
    let (derived, has_hash) = (parts::names(shader), shader.validator >= (1, 5));
    let optional = usize::from(embeds_reflection) + usize::from(has_hash);
    let mut container = ContainerWriter::new(derived.clone().count() + optional + 1);
    for name in derived {
        parts::write(name, module, shader, container.part(name));
    }
    let (kind, model) = (shader::shader_kind(shader.target.stage), shader.target.model.0);
    if embeds_reflection {
        Program::new(kind, model, &reflection_bitcode(module, shader)?)
            .write(container.part(PartName::REFLECTION));
    }
    if has_hash {
        ShaderHash::of(&bitcode).write(container.part(PartName::HASH));
    }
    Program::new(kind, model, &bitcode).write(container.part(PartName::PROGRAM));
    Ok(container.finish())
}

pub(crate) fn write_bitcode(module: &mut Module) -> Result<Vec<u8>> {
    let Module { metadata, symbols, .. } = module;
    let text_only: Vec<_> =
        metadata.named.extract_if(.., |named| TEXT_ONLY.contains(&&symbols[named.name])).collect();
    let instructions: usize = module.bodies().map(|(_, body)| body.layout.inst_count()).sum();
    let mut bitcode = Vec::with_capacity(3000 + 10 * instructions);
    let written = bitcode::write(module, &mut bitcode);
    module.metadata.named.extend(text_only);
    written.map(|()| bitcode)
}
