//! Phis and selects as one thing, a merge, and twins of a merge that carry other values along its edges.

use dxil_ir::{Body, Cursor, Flags, Inst, Op, Type, Value, Values};
use hashbrown::HashMap;

/// Whether `op` gives one of several values.
pub(crate) fn is_merge(op: Op) -> bool {
    matches!(op, Op::Phi | Op::Select)
}

/// The values that `merge` chooses from.
pub(crate) fn merged_values(body: &Body, merge: Inst) -> Values {
    match body[merge].op {
        Op::Phi => body.incoming(merge).map(|(value, _)| value).collect(),
        _ => body.operands(merge).skip(1).collect(),
    }
}

/// A merge of type `ty` that chooses as `merge` does. [`fill_twin`] must give it its values.
pub(crate) fn add_twin(cursor: &mut Cursor<'_>, merge: Inst, ty: Type) -> Inst {
    let args = cursor.body.args(merge);
    let op = cursor.body[merge].op;
    let twin = cursor.before(merge).insert(op, ty, Flags::empty(), &args);
    cursor.body.copy_name(merge.into(), twin.into());
    twin
}

/// Gives `twin` what `translate` makes of each of the original's values, at a place where it is needed.
pub(crate) fn fill_twin(
    cursor: &mut Cursor<'_>,
    twin: Inst,
    mut translate: impl FnMut(&mut Cursor<'_>, Value) -> Value,
) {
    let mut args = cursor.body.args(twin);
    if cursor.body[twin].op == Op::Select {
        args[1..].iter_mut().for_each(|arg| *arg = translate(cursor.before(twin), *arg));
    } else {
        // Two edges from one block must carry one value.
        let mut by_source = HashMap::new();
        for edge in args.chunks_exact_mut(2) {
            let Some(source) = edge[1].as_block() else { continue };
            edge[0] = *by_source
                .entry(source)
                .or_insert_with(|| translate(cursor.before_terminator(source), edge[0]));
        }
    }
    cursor.body.set_args(twin, &args);
}
