//! Copies instructions, as inlining and unrolling do.

use dxil_ir::{Cursor, InstData, Value};

/// Adds a copy of an instruction with new operands, or gives the value that it folds to.
#[inline(always)]
pub(crate) fn copy_inst(cursor: &mut Cursor<'_>, data: InstData, args: &[Value]) -> Value {
    cursor.pos = data.pos;
    cursor.fold(data.op, data.ty, data.flags, args).unwrap_or_else(|| {
        let copy = cursor.body.create(data, args);
        cursor.place(copy);
        copy.into()
    })
}
