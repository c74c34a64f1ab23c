//! An entry point's signatures, in DXIL's metadata.

use dxil_container::{
    ComponentType, EntryPoint, Interpolation, SIGNATURE_REGISTERS as REGISTERS, SemanticKind,
    SignatureElement,
};
use dxil_ir::{Md, Module, Result};

use super::fields::{Fields, List, node};

/// No more elements fit in the registers of a geometry shader's streams and the byte that counts them.
const MOST_ELEMENTS: u32 = 255;

const SHAPE: &str = "1 to 4 columns, and 1 to 32 rows with a semantic index each";

const STREAM: u32 = 0;
const DYNAMIC_MASK: u32 = 2;
const USAGE_MASK: u32 = 3;

/// Reads `!{inputs, outputs, patch constants}`, or `null`, into `entry`.
pub(crate) fn read_signatures(mut lists: Fields<'_>, entry: &mut EntryPoint) -> Result<()> {
    if !lists.is_empty() {
        for elements in [&mut entry.inputs, &mut entry.outputs, &mut entry.patch_constants] {
            *elements = read_list(lists.node()?, read_element)?;
        }
    }
    Ok(())
}

/// Reads each element of a list.
pub(crate) fn read_list<'a, T>(
    list: Fields<'a>,
    mut read: impl FnMut(Fields<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut room = 0..MOST_ELEMENTS;
    list.each(|list| match room.next() {
        Some(_) => read(list.node()?),
        None => Err(list.malformed("at most 255 elements in a signature")),
    })
}

fn read_element(mut fields: Fields<'_>) -> Result<SignatureElement> {
    // Operations name an element by its position, whatever id it states.
    fields.u32()?;
    let mut element = read_leniently(&mut fields)?;
    if matches!(element.component, ComponentType::PackedS8x32 | ComponentType::PackedU8x32) {
        element.component = ComponentType::U32;
    }
    fields.node()?.tagged(|tag, value| {
        match tag {
            STREAM => element.stream = value.u32()?,
            DYNAMIC_MASK => element.dynamic_mask = value.u32()? as u8,
            USAGE_MASK => element.usage_mask = value.u32()? as u8,
            _ => {}
        }
        Ok(())
    })?;
    Ok(element)
}

/// Reads what lies between an element's id and its masks, which a front end's elements have too.
pub(crate) fn read_declaration(fields: &mut Fields<'_>) -> Result<SignatureElement> {
    let element = read_leniently(fields)?;
    if element.is_regular() { Ok(element) } else { Err(fields.malformed(SHAPE)) }
}

/// As Microsoft's validator does, this takes an element that is not [regular](SignatureElement::is_regular).
fn read_leniently(fields: &mut Fields<'_>) -> Result<SignatureElement> {
    let mut element = SignatureElement {
        name: fields.string()?,
        component: fields.code(ComponentType::from_code)?,
        kind: fields.code(SemanticKind::from_code)?,
        indices: fields.node()?.each(Fields::u32)?,
        interpolation: fields.code(Interpolation::from_code)?,
        ..SignatureElement::default()
    };
    let [rows, columns, register, first_column] = fields.words()?;
    if element.indices.is_empty() && element.kind != SemanticKind::Arbitrary {
        element.indices.push(0);
    }
    if rows.max(element.rows()) > REGISTERS || columns > 4 {
        return Err(fields.malformed(SHAPE));
    }
    element.odd_rows = (rows != element.rows()).then_some(rows);
    element.columns = columns as u8;
    if register != u32::MAX {
        if register > REGISTERS - rows || first_column > 4 - columns {
            return Err(fields.malformed("a signature element that lies within 32 registers of 4 columns"));
        }
        (element.register, element.first_column) = (Some(register), first_column as u8);
    }
    Ok(element)
}

/// `!{inputs, outputs, patch constants}`, or `null` if all are empty.
pub(crate) fn write_signatures(module: &mut Module, entry: &EntryPoint) -> Md {
    let lists = entry.signatures().map(|elements| {
        let nodes = elements.iter().zip(0..).map(|(element, id)| write_element(module, element, id));
        nodes.collect::<List>().finish(module)
    });
    if lists == [Md::NULL; 3] { Md::NULL } else { module.metadata.node(&lists) }
}

fn write_element(module: &mut Module, element: &SignatureElement, id: u32) -> Md {
    let usage_mask = if super::validator(module) >= (1, 5) { element.usage_mask } else { 0 };
    let mut tags = List::default();
    for (tag, value) in [
        (STREAM, element.stream),
        (DYNAMIC_MASK, element.dynamic_mask.into()),
        (USAGE_MASK, usage_mask.into()),
    ] {
        if value != 0 {
            tags.tag(module, tag, value);
        }
    }
    let (register, column) = element.register.map_or((u32::MAX, u8::MAX), |row| (row, element.first_column));
    node!(module;
        id, element.name.as_str(), element.component as u8, element.kind as u8, &element.indices[..],
        element.interpolation as u8, element.rows(), element.columns, register, column, tags.finish(module),
    )
}
