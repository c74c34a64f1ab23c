//! The one folder: constant evaluation and algebraic simplification.

use crate::{Cursor, Flags, Op, Type, Value};

impl Cursor<'_> {
    /// A simpler value that equals the operation, if there is one.
    pub fn fold(&mut self, _op: Op, _ty: Type, _flags: Flags, _args: &[Value]) -> Option<Value> {
        None
    }
}
