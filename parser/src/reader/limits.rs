//! The limits that can be checked only when the whole module has been read.

use cranelift_entity::SecondaryMap;
use dxil_ir::{AddressSpace, Md, Metadata, Module, Op, Result, SourcePos, Type, bail, limits};

pub(super) fn check(module: &Module) -> Result<()> {
    let types = &module.types;
    let is_large =
        |ty| types.size(ty) > limits::VARIABLE_BYTES || types.scalar_count(ty) > limits::VALUE_SCALARS;
    if types.iter().any(is_large) {
        check_sizes(module)?;
    }
    if module.metadata.id_count() > limits::NESTING as usize {
        let mut heights = SecondaryMap::new();
        for &root in module.metadata.named.iter().flat_map(|named| &named.nodes) {
            height(&module.metadata, root, 0, &mut heights)?;
        }
    }
    Ok(())
}

fn check_sizes(module: &Module) -> Result<()> {
    // Any other declaration takes no memory: it may be a huge array of resources.
    for (_, global) in
        module.live_globals().filter(|(_, g)| g.init.is_some() || g.space == AddressSpace::GROUPSHARED)
    {
        check_variable(module, global.ty, global.pos)?;
    }
    for (_, function) in module.live_functions() {
        for param in &function.params {
            check_value(module, param.ty, function.pos)?;
            param.pointee.map_or(Ok(()), |pointee| check_variable(module, pointee, function.pos))?;
        }
    }
    for (_, body) in module.bodies() {
        for inst in body.layout.insts() {
            let data = body[inst];
            if let Op::Alloca(ty, _) = data.op {
                check_variable(module, ty, data.pos)?;
            }
            let mut used = body.operands(inst).map(|operand| body.type_of(module, operand)).chain([data.ty]);
            used.try_for_each(|ty| check_value(module, ty, data.pos))?;
        }
    }
    Ok(())
}

fn check_variable(module: &Module, ty: Type, pos: SourcePos) -> Result<()> {
    if module.types.size(ty) > limits::VARIABLE_BYTES {
        let (ty, limit) = (module.display_type(ty), limits::VARIABLE_BYTES >> 20);
        bail!(pos, "a variable of type `{ty}` is larger than the limit of {limit} MB");
    }
    Ok(())
}

fn check_value(module: &Module, ty: Type, pos: SourcePos) -> Result<()> {
    if module.types.scalar_count(ty) > limits::VALUE_SCALARS {
        let (ty, limit) = (module.display_type(ty), limits::VALUE_SCALARS);
        bail!(pos, "a value of type `{ty}` has more than the limit of {limit} scalars");
    }
    Ok(())
}

/// The levels of nodes in `md`, which is `depth` levels down. A node adds nothing to a cycle through itself.
fn height(
    metadata: &Metadata,
    md: Md,
    depth: u32,
    heights: &mut SecondaryMap<Md, Option<u32>>,
) -> Result<u32> {
    let operands = metadata.operands(md);
    if heights[md].is_none() && !operands.is_empty() && depth <= limits::NESTING {
        heights[md] = Some(0);
        let mut tallest = 0;
        for &operand in operands {
            tallest = tallest.max(height(metadata, operand, depth + 1, heights)?);
        }
        heights[md] = Some(tallest + 1);
    }
    let height = heights[md].unwrap_or(0);
    if depth + height > limits::NESTING {
        bail!(metadata.pos(md), "metadata is nested more than {} deep", limits::NESTING);
    }
    Ok(height)
}
