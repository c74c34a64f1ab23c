//! `!dx.subobjects`: a library's subobjects, while they are in text. A container has them in `RDAT`.

use dxil_container::{Subobject, SubobjectContent::*};
use dxil_ir::{Md, Module, Result};

use super::SUBOBJECTS;
use super::fields::{Fields, node};

pub(super) fn read_subobjects(module: &Module) -> Result<Vec<Subobject>> {
    module
        .named_metadata(SUBOBJECTS)
        .iter()
        .map(|&node| read(Fields::new(module, node, "a subobject")))
        .collect()
}

fn read(mut fields: Fields<'_>) -> Result<Subobject> {
    let name = fields.string()?;
    let content = match fields.u32()? {
        0 => StateObjectConfig(fields.u32()?),
        1 => GlobalRootSignature(fields.node()?.bytes()?),
        2 => LocalRootSignature(fields.node()?.bytes()?),
        8 => Association { subobject: fields.string()?, exports: fields.node()?.each(Fields::string)? },
        9 => ShaderConfig { max_payload_size: fields.u32()?, max_attribute_size: fields.u32()? },
        10 => PipelineConfig { max_recursion_depth: fields.u32()?, flags: None },
        11 => HitGroup {
            is_procedural: fields.bool()?,
            intersection: fields.string()?,
            any_hit: fields.string()?,
            closest_hit: fields.string()?,
        },
        12 => PipelineConfig { max_recursion_depth: fields.u32()?, flags: Some(fields.u32()?) },
        _ => return Err(fields.malformed("a subobject type")),
    };
    Ok(Subobject { name, content })
}

/// Sets the subobjects that a library's container will have.
pub fn write_subobjects(module: &mut Module, subobjects: &[Subobject]) {
    let nodes = subobjects.iter().map(|subobject| write(module, subobject)).collect();
    module.set_named_metadata(SUBOBJECTS, nodes);
}

fn write(module: &mut Module, Subobject { name, content }: &Subobject) -> Md {
    macro_rules! record {
        ($($field:expr),*) => { node!(module; name.as_str(), content.code(), $($field),*) };
    }
    match *content {
        StateObjectConfig(word) | PipelineConfig { max_recursion_depth: word, flags: None } => record!(word),
        GlobalRootSignature(ref bytes) | LocalRootSignature(ref bytes) => {
            record!(node!(module; &bytes[..]), "")
        }
        Association { ref subobject, ref exports } => {
            let exports: Vec<Md> = exports.iter().map(|name| module.md_string(name)).collect();
            record!(subobject.as_str(), module.metadata.node(&exports))
        }
        ShaderConfig { max_payload_size, max_attribute_size } => {
            record!(max_payload_size, max_attribute_size)
        }
        PipelineConfig { max_recursion_depth, flags: Some(flags) } => record!(max_recursion_depth, flags),
        HitGroup { is_procedural, ref any_hit, ref closest_hit, ref intersection } => {
            record!(u32::from(is_procedural), intersection.as_str(), any_hit.as_str(), closest_hit.as_str())
        }
    }
}
