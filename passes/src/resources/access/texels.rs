//! Typed buffers and textures: only whole elements move, so writing a part reads the rest first.

use dxil_container::{ResourceClass, ResourceKind};
use dxil_ir::{Cursor, DxOp, Type, Value, Values};

use super::Element;
use crate::analysis::{Offset, stored_bytes};
use crate::rewrite::units::{self, Write};
use crate::rewrite::{assemble, pick, put, take_apart};

pub(super) fn load(cursor: &mut Cursor<'_>, element: &mut Element, offset: &Offset, ty: Type) -> Value {
    let (component, size, count) = components(cursor, element);
    let texel = read(cursor, element, component);
    assemble(cursor, ty, 0, &mut |cursor, at, scalar| {
        units::read(cursor, &offset.plus(at), scalar, size, &mut |cursor, place| {
            let index = place.in_units(cursor, size);
            match cursor.as_u32(index) {
                Some(known) => cursor.extract(texel, known.min(3)),
                None => {
                    let lanes: Values = (0..count).map(|lane| cursor.extract(texel, lane)).collect();
                    pick(cursor, &lanes, index)
                }
            }
        })
    })
}

pub(super) fn store(cursor: &mut Cursor<'_>, element: &mut Element, offset: &Offset, value: Value) {
    let (component, size, count) = components(cursor, element);
    let is_whole =
        offset.known() == Some(0) && stored_bytes(&cursor.module.types, cursor.ty(value)) >= size * count;
    let mut lanes = Values::from_elem(cursor.zero(component), count as usize);
    if !is_whole {
        let texel = read(cursor, element, component);
        lanes = (0..count).map(|lane| cursor.extract(texel, lane)).collect();
    }
    take_apart(cursor, value, 0, &mut |cursor, at, scalar| {
        units::write(cursor, &offset.plus(at), scalar, component, &mut |cursor, place, write| {
            let index = place.in_units(cursor, size);
            let old = if matches!(write, Write::Whole(_)) { lanes[0] } else { pick(cursor, &lanes, index) };
            let new = write.over(cursor, old);
            put(cursor, &mut lanes, index, new);
        });
    });
    // The validator wants all four components written, whatever the format has.
    lanes.resize(4, lanes[0]);
    let ([x, y, z], mask) = (coordinates(cursor, element), cursor.int(Type::I8, 15));
    let [r, g, b, a] = [0, 1, 2, 3].map(|lane| lanes[lane]);
    match element.resource.kind {
        ResourceKind::TypedBuffer => {
            cursor.dx(DxOp::BufferStore, component, &[element.handle, x, y, r, g, b, a, mask])
        }
        ResourceKind::Texture2DMs | ResourceKind::Texture2DMsArray => {
            let sample = cursor.i32(0);
            cursor.dx(
                DxOp::TextureStoreSample,
                component,
                &[element.handle, x, y, z, r, g, b, a, mask, sample],
            )
        }
        _ => cursor.dx(DxOp::TextureStore, component, &[element.handle, x, y, z, r, g, b, a, mask]),
    };
}

/// The type, size and number of the components that the operations move. A 64-bit one is two words.
fn components(cursor: &Cursor<'_>, element: &Element) -> (Type, u32, u32) {
    let types = &cursor.module.types;
    let (scalar, lanes) =
        (types.scalar(element.resource.element), types.lanes(element.resource.element).unwrap_or(1));
    match scalar {
        Type::I64 | Type::F64 => (Type::I32, 4, 2 * lanes),
        Type::I1 => (Type::I32, 4, lanes),
        _ => (scalar, stored_bytes(types, scalar), lanes),
    }
}

pub(super) fn coordinates(cursor: &mut Cursor<'_>, element: &Element) -> [Value; 3] {
    let unused = cursor.undef(Type::I32);
    [0, 1, 2].map(|axis| element.position.get(axis).copied().unwrap_or(unused))
}

fn read(cursor: &mut Cursor<'_>, element: &mut Element, component: Type) -> Value {
    let ([x, y, z], unused) = (coordinates(cursor, element), cursor.undef(Type::I32));
    let is_multisampled = element.resource.kind.is_multisampled();
    *element.last_read.insert(if element.resource.kind == ResourceKind::TypedBuffer {
        cursor.dx(DxOp::BufferLoad, component, &[element.handle, x, unused])
    } else {
        let level = if element.resource.class == ResourceClass::Uav && !is_multisampled {
            unused
        } else {
            cursor.i32(0)
        };
        cursor.dx(DxOp::TextureLoad, component, &[element.handle, level, x, y, z, unused, unused, unused])
    })
}
