//! The parts of a container that follow from its module.

mod library;

use dxil_container::{PartName, PipelineSource, PipelineState, ShaderKind, SignatureContext, SignaturePart};
use dxil_ir::Module;
use dxil_passes::shader::{Entry, Resource, ShaderFlags, ShaderInfo, groupshared_size};

/// The parts that [`write`] derives for `shader`, in DXC's order.
pub(crate) fn names(shader: &ShaderInfo) -> impl Iterator<Item = PartName> + Clone {
    let entry = shader.sole_entry();
    let parts = [
        (PartName::FEATURES, true),
        (PartName::INPUTS, entry.is_some()),
        (PartName::OUTPUTS, entry.is_some()),
        (PartName::PATCH_CONSTANTS, entry.is_some_and(|entry| !entry.interface.patch_constants.is_empty())),
        (PartName::PIPELINE_STATE, entry.is_some()),
        (PartName::ROOT_SIGNATURE, entry.is_some() && shader.root_signature.is_some()),
        (PartName::RUNTIME_DATA, entry.is_none()),
    ];
    parts.into_iter().filter_map(|(name, is_there)| is_there.then_some(name))
}

/// Appends the data of a part that [`names`] lists.
pub(crate) fn write(name: PartName, module: &Module, shader: &ShaderInfo, out: &mut Vec<u8>) {
    match (name, shader.sole_entry()) {
        (PartName::FEATURES, _) => shader.flags.features().write(out),
        (PartName::ROOT_SIGNATURE, _) => out.extend(shader.root_signature.iter().flatten()),
        (PartName::PIPELINE_STATE, Some(entry)) => pipeline_state(module, shader, entry).write(out),
        (_, Some(entry)) => signature(name, shader, entry).write(shader.validator, out),
        (_, None) => library::runtime_data(module, shader).write(shader.validator, out),
    }
}

/// The signature part called `name`.
fn signature(name: PartName, shader: &ShaderInfo, entry: &Entry) -> SignaturePart {
    let entry = &entry.interface;
    let (elements, is_input) = match name {
        PartName::INPUTS => (&entry.inputs, true),
        PartName::OUTPUTS => (&entry.outputs, false),
        _ => (&entry.patch_constants, entry.stage == ShaderKind::Domain),
    };
    let min_precision = !shader.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION);
    let context =
        SignatureContext { is_input, domain: entry.domain(), min_precision, validator: shader.validator };
    SignaturePart::new(elements, context)
}

fn pipeline_state(module: &Module, shader: &ShaderInfo, entry: &Entry) -> PipelineState {
    PipelineState::new(
        pipeline_source(module, shader, entry),
        shader.resources_in_table_order().map(Resource::binding),
    )
}

pub(crate) fn pipeline_source<'a>(
    module: &Module,
    shader: &'a ShaderInfo,
    entry: &'a Entry,
) -> PipelineSource<'a> {
    PipelineSource {
        entry: &entry.interface,
        validator: shader.validator,
        uses_view_id: shader.flags.contains(ShaderFlags::VIEW_ID),
        groupshared_size: groupshared_size(module),
        view_id_state: &shader.view_id_state,
    }
}
