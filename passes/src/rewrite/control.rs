//! Edits of control flow.

use std::sync::Arc;

use cranelift_entity::{EntityRef, SecondaryMap};
use dxil_ir::analysis::Cfg;
use dxil_ir::{Block, Body, Cursor, Flags, Hints, Inst, InstData, IntPredicate, Op, Type, Value, Values};
use smallvec::SmallVec;

use super::{assemble_from, each_scalar, supersede, take_apart};

/// Removes the blocks that the entry does not reach, and returns the graph of the rest.
pub(crate) fn reachable_cfg(body: &mut Body) -> Arc<Cfg> {
    let cfg = body.cfg();
    if cfg.order().len() == body.layout.block_id_count() {
        return cfg;
    }
    let dead: Vec<Block> = body.layout.blocks().filter(|&block| !cfg.is_reachable(block)).collect();
    if !dead.is_empty() {
        dead.into_iter().for_each(|block| body.layout.remove_block(block));
        for &block in cfg.order() {
            body.retain_incoming(block, |source| cfg.is_reachable(source));
        }
    }
    cfg
}

/// Where a branch goes, if that is known. `condition` stands for its first operand.
pub(crate) fn known_target(cursor: &Cursor<'_>, op: Op, condition: Value, args: &[Value]) -> Option<Block> {
    let target = match op {
        Op::CondBr if condition == Value::TRUE || args[1] == args[2] => args[1],
        Op::CondBr if condition.as_const().is_some() => args[2],
        Op::Switch
            if cursor.bits(condition).is_some() || cursor.is_undefined(condition) || args.len() == 2 =>
        {
            args[2..].chunks_exact(2).find(|case| case[0] == condition).map_or(args[1], |case| case[1])
        }
        _ => return None,
    };
    target.as_block()
}

/// Makes `terminator` a jump to `target`. The caller mends the phis.
pub(crate) fn make_jump(body: &mut Body, terminator: Inst, target: Block) {
    let mut jump = InstData::new(Op::Br, Type::VOID);
    (jump.pos, jump.hints) = (body[terminator].pos, Hints::new(None, body[terminator].hints.looping()));
    body.redefine(terminator, jump, &[target.into()]);
}

/// Gives each phi exactly the edges that its block has, after branches have lost some.
pub(crate) fn trim_phis(body: &mut Body, cfg: &Cfg) {
    let mut edges = SecondaryMap::<Block, u32>::new();
    for &block in cfg.order() {
        let sources = cfg.predecessors(block);
        for phi in body.phis(block) {
            if body.stored_args(phi).len() == 2 * sources.len() {
                continue;
            }
            sources.iter().for_each(|&source| edges[source] += 1);
            let mut take = |source| edges[source].checked_sub(1).map(|left| edges[source] = left).is_some();
            let kept = body.incoming(phi).filter(|&(_, source)| take(source));
            let args: Values = kept.flat_map(|(value, source)| [value, source.into()]).collect();
            body.set_args(phi, &args);
        }
    }
}

/// Ends the cursor's block with a jump to `targets[selector]`.
pub(crate) fn jump_table(cursor: &mut Cursor<'_>, selector: Value, targets: &[Block]) {
    if let [first, second] = *targets {
        let is_flag = cursor.ty(selector) == Type::I1;
        let (predicate, targets) =
            if is_flag { (IntPredicate::Ne, [second, first]) } else { (IntPredicate::Eq, [first, second]) };
        let condition = cursor.icmp_imm(predicate, selector, 0);
        cursor.cond_br(condition, targets[0], targets[1]);
        return;
    }
    let mut args = Values::from_slice(&[selector, targets[0].into()]);
    for (&target, case) in targets.iter().zip(0..).skip(1) {
        args.extend([cursor.i32(case), target.into()]);
    }
    cursor.insert(Op::Switch, Type::VOID, Flags::empty(), &args);
}

/// Replaces `inst` with one copy for each of `cases` values of `selector`, each in a branch of its own.
/// `operand` makes each copy's operand at `index`. Returns the copies.
///
/// Only the one instruction is copied, never its users, which may be convergent. It [splits](split_off) the block.
pub(crate) fn branch_around(
    cursor: &mut Cursor<'_>,
    (inst, index): (Inst, usize),
    selector: Value,
    cases: usize,
    moves: &mut Vec<Move>,
    mut operand: impl FnMut(&mut Cursor<'_>, usize) -> Value,
) -> Vec<Inst> {
    let data = cursor.body[inst];
    let (head, tail) = split_off(cursor.before(inst).body, inst, moves);
    let mut phis = SmallVec::<[Inst; 5]>::new();
    each_scalar(&cursor.module.types, data.ty, 0, &mut |_, ty| phis.push(cursor.body.add_phi(tail, ty)));

    let (mut arms, mut copies) = (Vec::with_capacity(cases), Vec::with_capacity(cases));
    for case in 0..cases {
        let arm = cursor.body.add_block_after(arms.last().copied().unwrap_or(head));
        let mut args = cursor.body.args(inst);
        args[index] = operand(cursor.at_end(arm), case);
        let copy = cursor.insert(data.op, data.ty, data.flags, &args);
        let mut phis = phis.iter();
        take_apart(cursor, copy.into(), 0, &mut |cursor, _, part| {
            phis.next().into_iter().for_each(|&phi| cursor.body.push_args(phi, [part, arm.into()]));
        });
        cursor.br(tail);
        arms.push(arm);
        copies.push(copy);
    }
    jump_table(cursor.at_end(head), selector, &arms);
    let parts: Values = phis.into_iter().map(Value::from).collect();
    let result = assemble_from(cursor.before(inst), data.ty, &parts);
    supersede(cursor, inst, result);
    copies
}

/// Puts a loop before `inst` that runs `step` for each `i32` from 0 up to `count`. It [splits](split_off) the block.
pub(crate) fn repeat(
    cursor: &mut Cursor<'_>,
    inst: Inst,
    count: Value,
    moves: &mut Vec<Move>,
    step: impl FnOnce(&mut Cursor<'_>, Value),
) {
    let (head, tail) = split_off(cursor.body, inst, moves);
    let body = cursor.body.add_block_after(head);
    let counter = cursor.body.add_phi(body, Type::I32);
    let zero = cursor.i32(0);
    let is_empty = cursor.at_end(head).icmp(IntPredicate::Eq, count, zero);
    cursor.cond_br(is_empty, tail, body);
    step(cursor.at_end(body), counter.into());
    let next = cursor.binary_imm(dxil_ir::BinOp::Add, counter.into(), 1);
    let goes_on = cursor.icmp(IntPredicate::Ult, next, count);
    cursor.cond_br(goes_on, body, tail);
    cursor.body.set_args(counter, &[zero, head.into(), next, body.into()]);
}

/// Sends the edges from `sources` to `block` through one new block, and gives its jump.
pub(crate) fn funnel(cursor: &mut Cursor<'_>, sources: &[Block], block: Block) -> Inst {
    let last = sources[sources.len() - 1];
    let funnel = cursor.body.add_block_after(last);
    let mut sorted = sources.to_vec();
    dxil_ir::sort_unique(&mut sorted);
    for phi in cursor.body.phis(block) {
        let (mut moved, mut kept) = (Values::new(), Values::new());
        for (value, source) in cursor.body.incoming(phi) {
            (if sorted.binary_search(&source).is_ok() { &mut moved } else { &mut kept })
                .extend([value, source.into()]);
        }
        let mut merged = moved[0];
        if moved.iter().step_by(2).any(|&value| value != merged) {
            let phi = cursor.body.add_phi(funnel, cursor.body[phi].ty);
            cursor.body.set_args(phi, &moved);
            merged = phi.into();
        }
        kept.extend([merged, funnel.into()]);
        cursor.body.set_args(phi, &kept);
    }
    let jump = cursor.before_terminator(last).at_end(funnel).br(block);
    for source in sorted {
        let terminator = cursor.body.terminator(source);
        cursor.body.retarget(terminator, block, funnel);
        let hints = cursor.body[terminator].hints;
        if hints.looping().is_some() {
            cursor.body.set_hints(jump, Hints::new(None, hints.looping()));
            cursor.body.set_hints(terminator, Hints::new(hints.branch(), None));
        }
    }
    jump
}

/// An edge to `target` that came from `old`, and now comes from `new`.
pub(crate) struct Move {
    pub(crate) target: Block,
    pub(crate) old: Block,
    pub(crate) new: Block,
}

/// As [`Body::split_block`], but leaves the phis to [`move_edges`], since one may have an edge from each of many
/// blocks that are split. Go through a block backwards: the new one must not be split before that.
pub(crate) fn split_off(body: &mut Body, first: Inst, moves: &mut Vec<Move>) -> (Block, Block) {
    let old = body.layout.block_of(first).expect("the instruction to split at is placed");
    let new = body.add_block_after(old);
    body.layout.move_tail(first, new);
    moves.extend(body.successors(new).map(|target| Move { target, old, new }));
    (old, new)
}

/// Tells the phis, rewriting each once. Where some of a block's edges to a target have moved, the rest are gone.
pub(crate) fn move_edges(body: &mut Body, mut moves: Vec<Move>) {
    dxil_ir::sort_by_pair(&mut moves, |edge| (edge.target.index() as i64, edge.old.index() as i64));
    for moves in moves.chunk_by(|a, b| a.target == b.target) {
        for phi in body.phis(moves[0].target) {
            let mut used = vec![0; moves.len()];
            let edges = body.incoming(phi).filter_map(|(value, source)| {
                let first = moves.partition_point(|edge| edge.old.index() < source.index());
                if moves.get(first).is_none_or(|edge| edge.old != source) {
                    return Some([value, source.into()]);
                }
                let edge = moves.get(first + used[first]).filter(|edge| edge.old == source)?;
                used[first] += 1;
                Some([value, edge.new.into()])
            });
            let args: Values = edges.flatten().collect();
            body.set_args(phi, &args);
        }
    }
}
