//! `!dx.typeAnnotations`, which describes the fields of structs and the parameters of functions.

use dxil_ir::*;

const STRUCTS: u64 = 0;
const FUNCTIONS: u64 = 1;

/// Checks one list: a tag, and then pairs of a struct or a function and its annotation.
pub fn check(module: &Module, list: Md) -> Result<()> {
    let is_well_formed = match module.metadata.operands(list) {
        [tag, pairs @ ..] if !pairs.is_empty() && pairs.len() % 2 == 0 => pairs.chunks_exact(2).all(|pair| {
            let annotation = module.metadata.operands(pair[1]);
            match module.md_as_bits(*tag) {
                Some(STRUCTS) => fits_struct(module, pair[0], annotation),
                Some(FUNCTIONS) => fits_function(module, pair[0], annotation),
                _ => false,
            }
        }),
        _ => false,
    };
    if !is_well_formed {
        bail!(module.metadata.pos(list), "this list of `!dx.typeAnnotations` is malformed");
    }
    Ok(())
}

/// A size, a record for each field, and perhaps a template's arguments. An empty struct has only the size.
fn fits_struct(module: &Module, subject: Md, annotation: &[Md]) -> bool {
    let ty = module.md_as_const(subject).map(|value| &module.types[module.constants[value].ty]);
    let (Some(TypeData::Struct(definition)), [size, rest @ ..]) = (ty, annotation) else { return false };
    let count = definition.fields.len();
    module.md_as_bits(*size).is_some()
        && (rest.is_empty() || rest.len() == count || rest.len() == count + 1)
        && rest.iter().take(count).all(|&field| is_field(module, field))
}

/// A record for the result, and one for each parameter.
fn fits_function(module: &Module, subject: Md, annotation: &[Md]) -> bool {
    let is_number = |&md: &Md| module.md_as_bits(md).is_some();
    let is_parameter = |&record: &Md| match *module.metadata.operands(record) {
        [qualifier, field, indices] => {
            is_number(&qualifier)
                && is_field(module, field)
                && operands(module, indices).is_some_and(|indices| indices.iter().all(is_number))
        }
        _ => false,
    };
    module.md_as_function(subject).is_some_and(|id| annotation.len() == module.functions[id].params.len() + 1)
        && annotation.iter().all(is_parameter)
}

/// Tags and their values.
fn is_field(module: &Module, field: Md) -> bool {
    let is_property = |pair: &[Md]| match (module.md_as_bits(pair[0]), pair.get(1)) {
        (Some(4 | 6), Some(&text)) => module.md_as_str(text).is_some(),
        (Some(2), Some(&matrix)) => operands(module, matrix)
            .is_some_and(|shape| shape.len() == 3 && shape.iter().all(|&md| module.md_as_bits(md).is_some())),
        (Some(11), Some(&node)) => operands(module, node).is_some(),
        (Some(10), Some(&value)) => module.md_as_const(value).is_some(),
        (Some(3 | 5 | 7..=9 | 12 | 13), Some(&value)) => module.md_as_bits(value).is_some(),
        _ => false,
    };
    operands(module, field).is_some_and(|pairs| pairs.chunks(2).all(is_property))
}

fn operands(module: &Module, md: Md) -> Option<&[Md]> {
    matches!(module.metadata.get(md), MdData::Node(_)).then(|| module.metadata.operands(md))
}
