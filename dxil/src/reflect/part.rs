//! `STAT`: the module without its code and with its cbuffers' members, where DXC's reflection looks for them.

use dxil_ir::{AddressSpace, ConstKind, Linkage, Module, Result, Type, TypeData};
use dxil_passes::shader::{LAYOUTS, Layouts, Resource, ShaderInfo, TYPE_ANNOTATIONS, write_resources};

pub(crate) fn reflection_bitcode(module: &Module, shader: &ShaderInfo) -> Result<Vec<u8>> {
    let (layouts, mut outline) = (Layouts::new(module)?, module.clone());
    for (_, function) in &mut outline.functions {
        (function.body, function.linkage) = (None, Linkage::External);
    }
    let mut resources = shader.resources.clone();
    for resource in &mut resources {
        if let Some(layout) = layouts.struct_of(resource) {
            point_at(&mut outline, resource, layout);
        }
    }
    replace_resources(&mut outline, &resources);
    let mut annotations = outline.take_named_metadata(LAYOUTS);
    annotations.extend(outline.take_named_metadata(TYPE_ANNOTATIONS));
    if !annotations.is_empty() {
        outline.set_named_metadata(TYPE_ANNOTATIONS, annotations);
    }
    crate::assemble::write_bitcode(&mut outline)
}

/// Gives a resource's symbol the type `layout`, or an array of it.
fn point_at(module: &mut Module, resource: &mut Resource, layout: Type) {
    let own = resource.symbol.and_then(|symbol| module.types.pointee(module.constants[symbol].ty));
    let ty = match own.map(|own| &module.types[own]) {
        Some(&TypeData::Array(_, len)) => module.types.array(layout, len),
        _ => layout,
    };
    let pointer = module.types.pointer(Some(ty), AddressSpace::PRIVATE);
    resource.symbol = Some(module.constants.intern(pointer, ConstKind::Undef));
}

/// Sets `!dx.resources`, and the operand of the first entry point that repeats it.
fn replace_resources(module: &mut Module, resources: &[Resource]) {
    const RESOURCES_OPERAND: usize = 3;
    write_resources(module, resources);
    let mut entries = module.named_metadata("dx.entryPoints").to_vec();
    if let (Some(&all), Some(first)) = (module.named_metadata("dx.resources").first(), entries.first_mut()) {
        let mut operands = module.metadata.operands(*first).to_vec();
        operands[RESOURCES_OPERAND] = all;
        *first = module.metadata.node(&operands);
        module.set_named_metadata("dx.entryPoints", entries);
    }
}
