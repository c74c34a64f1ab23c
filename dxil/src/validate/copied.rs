//! What goes into a part as it is stated: the root signature, and the dependencies of outputs on inputs.
//! Anyone may have changed those, and the digest vouches for them too.

use dxil_container::{Part, PartName, RootContent, RootSignature};
use dxil_ir::*;
use dxil_passes::shader::{self, ShaderInfo};

use super::refuse;
use crate::parts;

pub(crate) fn copied_parts(module: &Module, shader: &ShaderInfo) -> Result<()> {
    if let Some(bytes) = &shader.root_signature {
        let pos = module.metadata.pos(module.named_metadata(shader::ROOT_SIGNATURE)[0]);
        if shader.sole_entry().is_none() {
            bail!(pos, "a library has root signatures only as subobjects");
        }
        let signature = RootSignature::parse(Part::new(PartName::ROOT_SIGNATURE, bytes))
            .map_err(|error| Diagnostic::new(pos, format!("the root signature is malformed: {error}")))?;
        root_signature(&signature, module, shader).map_err(|error| error.or_at(pos))?;
        // Microsoft's validator cannot read one that is near the end.
        if signature.parameters.iter().any(|parameter| parameter.content == RootContent::Table(Vec::new())) {
            bail!(pos, "the root signature has a descriptor table with no ranges");
        }
    }
    view_id_state(module, shader)
}

pub(super) fn root_signature(signature: &RootSignature, module: &Module, shader: &ShaderInfo) -> Result<()> {
    let stage = shader::shader_kind(shader.target.stage);
    let bindings =
        shader.resources.iter().map(|resource| (&module.symbols[resource.name], resource.binding()));
    if let Err(fault) = signature.check().and_then(|()| signature.check_bindings(stage, bindings)) {
        refuse!("the root signature cannot be used: {fault}");
    }
    Ok(())
}

/// Microsoft's validator trusts the counts in it, and reads past its end if they are wrong.
fn view_id_state(module: &Module, shader: &ShaderInfo) -> Result<()> {
    if let (Some(entry), &[node, ..]) = (shader.sole_entry(), module.named_metadata(shader::VIEW_ID_STATE))
        && !parts::pipeline_source(module, shader, entry).has_fitting_view_id_state()
    {
        let error =
            Diagnostic::new(module.metadata.pos(node), "`!dx.viewIdState` does not fit the signatures");
        return Err(error.with_help("it counts the scalars of each signature, and has a row for each input"));
    }
    Ok(())
}
