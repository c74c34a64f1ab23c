//! Counts a loop's iterations, by running the part of it that is constant.

use dxil_ir::analysis::Dominators;
use dxil_ir::{Block, Cursor, Inst, Op, Value};
use smallvec::SmallVec;

use crate::analysis::{Loop, Loops};

/// How many instructions deep a counter's step or test may be.
const DEPTH: u32 = 5;

/// The header's phis that are constant in one iteration.
type Counters = SmallVec<[(Inst, Value); 4]>;

/// The most times that the header runs, if that is known and at most `limit`.
pub(super) fn count(
    cursor: &mut Cursor<'_>,
    dominators: &Dominators<'_>,
    loops: &Loops,
    id: Loop,
    [entry, latch]: [Block; 2],
    limit: usize,
) -> Option<usize> {
    // The tests that every iteration makes, and the answer that leaves.
    let always = std::iter::successors(Some(latch), |&block| dominators.parent(block))
        .take_while(|&block| block != entry);
    let exit = |block: Block| {
        let branch =
            Some(cursor.body.terminator(block)).filter(|&branch| cursor.body[branch].op == Op::CondBr)?;
        let leaving = cursor.body.successors(block).position(|target| !loops.contains(id, target))?;
        Some((cursor.body.arg(branch, 0), Value::from(leaving == 0)))
    };
    let mut exits: SmallVec<[(Value, Value); 2]> = always.filter_map(exit).collect();
    let start = |phi| {
        Some((phi, cursor.body.incoming_from(phi, entry).filter(|&value| cursor.bits(value).is_some())?))
    };
    let mut counters: Counters = cursor.body.phis(loops.header(id)).into_iter().filter_map(start).collect();
    for trip in 1..=limit {
        let mut leaves = false;
        exits.retain(|&mut (condition, leaving)| {
            evaluate(cursor, &counters, condition, DEPTH)
                .inspect(|&answer| leaves |= answer == leaving)
                .is_some()
        });
        if leaves || exits.is_empty() {
            return leaves.then_some(trip);
        }
        let earlier = Counters::from_slice(&counters);
        counters.retain(|(phi, value)| {
            let next = cursor
                .body
                .incoming_from(*phi, latch)
                .and_then(|next| evaluate(cursor, &earlier, next, DEPTH));
            next.map(|next| *value = next).is_some()
        });
    }
    None
}

fn evaluate(cursor: &mut Cursor<'_>, counters: &Counters, value: Value, depth: u32) -> Option<Value> {
    let Some((inst, op)) = cursor.def(value) else { return cursor.bits(value).map(|_| value) };
    if op == Op::Phi {
        return counters.iter().find(|&&(phi, _)| phi == inst).map(|&(_, value)| value);
    }
    let depth = depth.checked_sub(1)?;
    let (count, mut args) = (cursor.body.stored_args(inst).len(), [value; 3]);
    let args = args.get_mut(..count)?;
    for (index, arg) in args.iter_mut().enumerate() {
        *arg = evaluate(cursor, counters, cursor.body.arg(inst, index), depth)?;
    }
    cursor.evaluate(op, cursor.body[inst].ty, args).filter(|&result| cursor.bits(result).is_some())
}
