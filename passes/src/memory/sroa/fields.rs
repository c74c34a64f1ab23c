//! Gives each array in a local struct a variable of its own, so that an unknown index pins only that array.

use dxil_ir::{Cursor, Inst, Op, Type, TypeData, Types, Value};

use super::survey::Access;
use crate::analysis::{Address, accessed, member_at, pointer_operand};

/// A field that is not a struct: where it starts, and its type.
type Field = (i64, Type);

/// Moves the accesses to indexed fields of `root` elsewhere. Returns whether anything changed.
///
/// Requires that the address of `root` does not escape. An index is taken to stay in the field that it
/// indexes, as the source language promises; pointer arithmetic promises nothing, and keeps the struct whole.
pub(super) fn separate(cursor: &mut Cursor<'_>, root: Value, accesses: &[Access]) -> Option<bool> {
    let Some((_, Op::Alloca(local))) = cursor.def(root) else { return None };
    let ty = local.ty();
    let TypeData::Struct(_) = cursor.module.types[ty] else { return None };
    let mut places = Vec::with_capacity(accesses.len());
    for access in accesses {
        let (anchor, is_indexed) = anchor(cursor, access.inst)?;
        places.push((anchor, is_indexed.then(|| field_at(&cursor.module.types, ty, anchor))));
    }
    let mut fields: Vec<Field> = places.iter().filter_map(|&(_, field)| field).collect();
    dxil_ir::sort_by_pair(&mut fields, |&(start, _)| (start, 0));
    fields.dedup();

    let end = |types: &Types, (start, ty): Field| start + types.size(ty) as i64;
    let mut moves = Vec::new();
    for (access, &(anchor, indexed)) in accesses.iter().zip(&places) {
        let types = &cursor.module.types;
        let index = fields.partition_point(|&field| end(types, field) <= anchor);
        let access_end = anchor.saturating_add(access.size.into());
        match fields.get(index).copied().filter(|&(start, _)| start < access_end) {
            Some(field) if field.0 <= anchor && access_end <= end(types, field) => {
                moves.push((access.inst, index))
            }
            Some(_) => {
                return types
                    .member_count(access.ty)
                    .map(|_| super::cut(cursor, std::slice::from_ref(access)));
            }
            None => indexed.map_or(Some(()), |_| None)?,
        }
    }
    let variables: Vec<Value> = fields.iter().map(|&(_, ty)| cursor.alloca(ty)).collect();
    variables.iter().for_each(|&variable| cursor.body.copy_name(root, variable));
    for (inst, index) in moves {
        let mut offset = Address::of(cursor, accessed(cursor, inst)?.0).offset;
        offset.constant -= fields[index].0;
        let position = pointer_operand(cursor.body[inst].op);
        cursor.body.args_mut(inst)[position] = offset.apply(cursor.before(inst), variables[index]);
    }
    Some(true)
}

/// Where `inst` accesses when each unknown index is zero, and whether there is one.
fn anchor(cursor: &Cursor<'_>, inst: Inst) -> Option<(i64, bool)> {
    let (mut pointer, mut anchor, mut is_indexed) = (accessed(cursor, inst)?.0, 0i64, false);
    while let Some((gep, Op::Gep(mut ty))) = cursor.def(pointer) {
        let (args, types) = (cursor.body.args(gep), &cursor.module.types);
        let steps = |index| cursor.as_u32(index).map(|steps| i64::from(steps as i32));
        anchor = anchor.checked_add(steps(*args.get(1)?)?.checked_mul(types.size(ty) as i64)?)?;
        for &index in &args[2..] {
            let known = u32::try_from(steps(index).unwrap_or(0)).ok()?;
            is_indexed |= steps(index).is_none();
            anchor = anchor.checked_add(types.offset(ty, known) as i64)?;
            ty = types.member(ty, known)?;
        }
        pointer = args[0];
    }
    matches!(cursor.def(pointer), Some((_, Op::Alloca(_)))).then_some((anchor, is_indexed))
}

fn field_at(types: &Types, mut ty: Type, offset: i64) -> Field {
    let mut start = 0;
    while let TypeData::Struct(_) = types[ty]
        && let Some((_, field, at)) = member_at(types, ty, (offset - start) as u64)
    {
        (ty, start) = (field, start + at as i64);
    }
    (start, ty)
}
