//! Constant buffers: rows of 16 bytes, from which components are picked.

use dxil_ir::{BinOp, Cursor, DxOp, DxType, TargetType, Type, TypeData, Types, Value, Values};

use super::Element;
use crate::analysis::{Descent, Offset, Term, descend, stored_bytes};
use crate::rewrite::units;
use crate::rewrite::{assemble, pick};
use crate::shader::CBUFFER_ROW as ROW;

pub(super) fn load(cursor: &mut Cursor<'_>, cbuffer: &Element, offset: &Offset, ty: Type) -> Value {
    let mut last_row = None;
    assemble(cursor, ty, 0, &mut |cursor, at, scalar| {
        let place = spread_arrays(&cursor.module.types, cbuffer.resource.element, offset.plus(at));
        load_scalar(cursor, cbuffer, &place, scalar, &mut last_row)
    })
}

/// The struct `ty` of all the components of a row.
pub(super) fn load_row(cursor: &mut Cursor<'_>, cbuffer: &mut Element, row: Value, ty: Type) -> Value {
    let (component, count) =
        (cursor.module.types.member(ty, 0).unwrap_or(ty), cursor.module.types.member_count(ty));
    let native = cursor.module.dx_type(DxType::CBufRet, component);
    if cursor.module.types.member_count(native) == count {
        let loaded = cursor.dx(DxOp::CBufferLoadLegacy, component, &[cbuffer.handle, row]);
        let components: Values = (0..count.unwrap_or(0)).map(|index| cursor.extract(loaded, index)).collect();
        return cursor.compose(ty, &components);
    }
    let (mut offset, mut last_row) = (Offset::default(), None);
    offset.add(cursor, row, ROW);
    assemble(cursor, ty, 0, &mut |cursor, at, scalar| {
        load_scalar(cursor, cbuffer, &offset.plus(at), scalar, &mut last_row)
    })
}

/// `last_row` remembers a row by its constant part and type, for the next scalar of the same access.
fn load_scalar(
    cursor: &mut Cursor<'_>,
    cbuffer: &Element,
    offset: &Offset,
    ty: Type,
    last_row: &mut Option<((i64, Type), Value)>,
) -> Value {
    let size = stored_bytes(&cursor.module.types, ty);
    let is_native = matches!(ty, Type::F32 | Type::F64 | Type::I64)
        || cbuffer.device.has_16_bit && matches!(ty, Type::F16 | Type::I16);
    let (unit, unit_size) =
        if is_native && units::grain(offset, size, size) == size { (ty, size) } else { (Type::I32, 4) };
    units::read(cursor, offset, ty, unit_size, &mut |cursor, place| {
        let (whole, partial) = place.terms.iter().copied().partition(|term| term.stride % ROW == 0);
        let rows = Offset { constant: place.constant & -i64::from(ROW), terms: whole };
        let rest = Offset { constant: place.constant & i64::from(ROW - 1), terms: partial };
        let key = (rows.constant, unit);
        let row = match *last_row {
            Some((known, row)) if known == key && rest.known().is_some() => row,
            _ => {
                // The rest is negative when an index steps back from a later element.
                let (first, bytes) = (rows.in_units(cursor, ROW), rest.bytes(cursor));
                let shift = if cursor.possible_bits(bytes) >> 31 == 0 { BinOp::LShr } else { BinOp::AShr };
                let further = cursor.binary_imm(shift, bytes, ROW.ilog2());
                let index = cursor.binary(BinOp::Add, first, further);
                last_row.insert((key, cursor.dx(DxOp::CBufferLoadLegacy, unit, &[cbuffer.handle, index]))).1
            }
        };
        let index = rest.in_units(cursor, unit_size);
        let index = cursor.binary_imm(BinOp::URem, index, ROW / unit_size);
        match cursor.as_u32(index) {
            Some(known) => cursor.extract(row, known),
            None => {
                let components: Values =
                    (0..ROW / unit_size).map(|index| cursor.extract(row, index)).collect();
                pick(cursor, &components, index)
            }
        }
    })
}

/// In a `dx.Layout`, each array element starts a row although the array's type is dense. This turns an
/// offset by the types into the true one. Layouts with explicit `dx.Padding` need no such help.
fn spread_arrays(types: &Types, ty: Type, mut offset: Offset) -> Offset {
    if !matches!(types[ty], TypeData::Target(TargetType::Layout, ..)) {
        return offset;
    }
    let steps = descend(types, ty, offset.at_first_elements() as u64);
    let mut dense = std::mem::take(&mut offset.terms);
    for Descent { index, member, .. } in steps.filter(|step| matches!(types[step.outer], TypeData::Array(..)))
    {
        let (size, stride) = (types.size(member), spread_size(types, member).next_multiple_of(ROW.into()));
        let gaps = u64::from(index).wrapping_mul(stride.wrapping_sub(size));
        offset.constant = offset.constant.wrapping_add(gaps as i64);
        dense.retain(|term| {
            let steps_here = u64::from(term.stride) % size == 0;
            if steps_here {
                let stride = (u64::from(term.stride) / size * stride) as u32;
                let further = i64::from(term.bias).wrapping_mul(i64::from(stride) - i64::from(term.stride));
                offset.constant = offset.constant.wrapping_add(further);
                offset.terms.push(Term { stride, ..*term });
            }
            !steps_here
        });
    }
    offset.terms.extend(dense);
    offset
}

fn spread_size(types: &Types, ty: Type) -> u64 {
    match types[ty] {
        TypeData::Array(element, len) => {
            spread_size(types, element).next_multiple_of(ROW.into()) * u64::from(len)
        }
        _ => types.size(ty),
    }
}
