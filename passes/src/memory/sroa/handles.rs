//! LLVM turns a short `memcpy` into an integer load and store, even when what it copies is handles.

use dxil_ir::{Cursor, Op, Value};

use super::survey::Access;

/// Makes the integer loads among `accesses` loads of the handles that lie there, if they are only stored again.
/// Returns whether it changed any.
pub(super) fn retype_copies(cursor: &mut Cursor<'_>, accesses: &[Access]) -> bool {
    let types = &cursor.module.types;
    let Some(handle) = accesses.iter().find(|access| types.is_resource(access.ty)) else { return false };
    let is_copy = |access: &&Access| {
        let only_stores = |user| {
            matches!(cursor.body[user].op, Op::Store(_))
                || cursor.body.operands(user).all(|arg| arg != Value::from(access.inst))
        };
        types.int_bits(cursor.body[access.inst].ty).is_some()
            && access.size.is_multiple_of(handle.size)
            && cursor.body.layout.insts().all(only_stores)
    };
    let copies: Vec<&Access> = accesses.iter().filter(is_copy).collect();
    for copy in &copies {
        cursor.body[copy.inst].ty = cursor.module.types.array(handle.ty, copy.size / handle.size);
    }
    !copies.is_empty()
}
