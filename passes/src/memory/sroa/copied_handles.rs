//! LLVM turns a short `memcpy` into an integer load and store, even when what it copies is handles.

use cranelift_entity::SecondaryMap;
use dxil_ir::{Cursor, Inst, Op, Value};

use super::survey::Access;

/// Makes the integer loads in each of the `ranges` loads of the handles that lie there, if they are only stored
/// again. Returns whether it changed any.
pub(super) fn retype_copies<'a>(cursor: &mut Cursor<'_>, ranges: impl Iterator<Item = &'a [Access]>) -> bool {
    let (body, types, mut copies) = (&*cursor.body, &cursor.module.types, Vec::new());
    for range in ranges {
        let Some(handle) = range.iter().find(|access| types.is_resource(access.ty)) else { continue };
        let is_copy = |access: &&Access| {
            types.int_bits(body[access.inst].ty).is_some() && access.size.is_multiple_of(handle.size)
        };
        copies
            .extend(range.iter().filter(is_copy).map(|copy| (copy.inst, handle.ty, copy.size / handle.size)));
    }
    if copies.is_empty() {
        return false;
    }
    let mut is_computed_with = SecondaryMap::<Inst, bool>::new();
    for user in body.layout.insts().filter(|&user| !matches!(body[user].op, Op::Store(_))) {
        body.operands(user).filter_map(Value::as_inst).for_each(|used| is_computed_with[used] = true);
    }
    copies.retain(|&(load, ..)| !is_computed_with[load]);
    for &(load, handle, count) in &copies {
        cursor.body.set_type(load, cursor.module.types.array(handle, count));
    }
    !copies.is_empty()
}
