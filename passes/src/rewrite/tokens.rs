//! Convergence tokens, which name the loop iteration that a wave operation belongs to, and the edges that
//! stand for them in DXIL. `dxil-convergence` shows one.

use cranelift_entity::SecondaryMap;
use dxil_ir::analysis::{Cfg, Dominators};
use dxil_ir::{
    Block, Body, Cursor, Effects, Flags, Inst, InstData, Intrinsic, Kinds, Op, Result, Type, Value, bail,
};

use super::{Move, find_insts, move_edges, reachable_cfg, split_off, visit_insts};
use crate::analysis::{Loop, Loops};

/// Each round ties one more level of loops that run just before a `break`.
const ROUNDS: usize = 16;

/// Says with edges what the tokens say, and removes them.
pub(crate) fn drop_tokens(cursor: &mut Cursor<'_>) -> Result<()> {
    if !cursor.body.may_have(Kinds::TOKEN) {
        return Ok(());
    }
    if keep_in_loops(cursor) && keep_in_loops(cursor) {
        let pos = find_insts(cursor.body, is_wave_operation)
            .last()
            .map_or(cursor.pos, |&last| cursor.body[last].pos);
        bail!(
            pos,
            "wave operations are in more than {ROUNDS} levels of loops that each run just before a `break`"
        );
    }
    visit_insts(cursor, |cursor, inst| {
        if cursor.body[inst].ty == Type::TOKEN {
            cursor.body.layout.remove_inst(inst);
        } else if takes_token(cursor.body[inst].op) && cursor.body.token(inst).is_some() {
            let args = cursor.body.call_args(inst);
            cursor.body.set_args(inst, &args);
        }
        Ok(())
    })
}

fn takes_token(op: Op) -> bool {
    matches!(op, Op::Dx(_) | Op::Intrinsic(_) | Op::Call(_))
}

/// Whether its result depends on which lanes run it, and on nothing else but its operands.
pub(crate) fn is_wave_operation(data: &InstData) -> bool {
    takes_token(data.op) && data.op.effects() == Effects::CONVERGENT && data.ty != Type::TOKEN
}

fn loop_token(body: &Body, inst: Inst) -> Option<Inst> {
    let token = takes_token(body[inst].op).then(|| body.token(inst))??;
    (body[token].op == Op::Intrinsic(Intrinsic::ConvergenceLoop)).then_some(token)
}

/// Ties each wave operation to the loops that it is in now, if the front end gave no tokens, as clang 22 does.
/// One in no loop may be just before a `break`, so it is tied to the entry only if the graph `is_exact`.
pub(crate) fn infer_tokens(cursor: &mut Cursor<'_>, is_exact: bool) {
    let is_token = |inst| cursor.body[inst].ty == Type::TOKEN;
    if cursor.body.may_have(Kinds::TOKEN) && cursor.body.layout.insts().any(is_token) {
        return;
    }
    let convergent = find_insts(cursor.body, is_wave_operation);
    if convergent.is_empty() {
        return;
    }
    let cfg = reachable_cfg(cursor.body);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let mut define = |block, intrinsic, args: &[Value]| {
        let first = cursor.body.layout.block_insts(block).find(|&inst| cursor.body[inst].op != Op::Phi)?;
        Some(cursor.before(first).insert(Op::Intrinsic(intrinsic), Type::TOKEN, Flags::empty(), args).into())
    };
    let entry = define(cfg.order()[0], Intrinsic::ConvergenceEntry, &[]);
    let mut tokens = SecondaryMap::<Loop, Option<Value>>::new();
    for id in loops.outermost_first() {
        let outer = loops.parent(id).map_or(entry, |parent| tokens[parent]);
        tokens[id] = define(loops.header(id), Intrinsic::ConvergenceLoop, outer.as_slice());
    }
    for inst in convergent {
        let home = cursor.body.layout.block_of(inst).and_then(|block| loops.of(block));
        if let Some(token) = home.map_or(entry.filter(|_| is_exact), |id| tokens[id]) {
            cursor.body.push_args(inst, [token]);
        }
    }
}

/// Adds the edges that keep convergent operations in their loops. Returns whether any was missing.
pub(crate) fn keep_in_loops(cursor: &mut Cursor<'_>) -> bool {
    if !cursor.body.may_have(Kinds::TOKEN) {
        return false;
    }
    let is_bound =
        |&inst: &Inst| loop_token(cursor.body, inst).is_some() && cursor.body[inst].ty != Type::TOKEN;
    let bound: Vec<Inst> = cursor.body.layout.insts().filter(is_bound).collect();
    !bound.is_empty() && (0..ROUNDS).take_while(|_| tie_strays(cursor, &bound)).count() > 0
}

/// Ties the operations that are outside their loop, or if there are none, the loops that are outside theirs.
fn tie_strays(cursor: &mut Cursor<'_>, bound: &[Inst]) -> bool {
    let cfg = reachable_cfg(cursor.body);
    let dominators = Dominators::new(&cfg);
    let (body, loops) = (&*cursor.body, Loops::new(&cfg, &dominators));
    let home = |inst| body.layout.block_of(inst).filter(|&block| cfg.is_reachable(block));
    let (mut edges, mut owners) = (Vec::new(), SecondaryMap::<Loop, Option<Loop>>::new());
    // From the end of each block, so that no instruction is moved twice. A loop needs one edge from each block.
    let mut last_source = SecondaryMap::<Loop, Option<Block>>::new();
    for &inst in bound.iter().rev() {
        let Some(block) = home(inst) else { continue };
        let tokens = std::iter::successors(loop_token(body, inst), |&token| loop_token(body, token));
        let mut inner = None;
        for id in tokens.filter_map(|token| loops.headed_by(home(token)?)) {
            let start = inner.map_or(block, |inner| loops.header(inner));
            if !loops.contains(id, start) && dominators.dominates(loops.header(id), start) {
                match inner {
                    None if last_source[id].replace(block) == Some(block) => {}
                    None => edges.push((inst, loops.header(id))),
                    Some(inner) => owners[inner] = Some(id),
                }
                // The loop's exits are about to change, so those around it wait.
                break;
            }
            inner = Some(id);
        }
    }
    if edges.is_empty() {
        return tie_exits(cursor, &cfg, &loops, &owners);
    }
    let (mut moves, mut breaks) = (Vec::new(), Vec::new());
    for (inst, header) in edges {
        if let Some(next) = cursor.body.layout.next_inst(inst) {
            breaks.push((inst, split_off(cursor.body, next, &mut moves).1, header));
        }
    }
    move_edges(cursor.body, moves);
    for (inst, rest, header) in breaks {
        if let Some(block) = cursor.body.layout.block_of(inst) {
            add_break_edge(cursor.before(inst), block, rest, header);
        }
    }
    true
}

/// Puts an edge to the header of its owner on each exit of a loop that has one. Returns whether any has.
fn tie_exits(
    cursor: &mut Cursor<'_>,
    cfg: &Cfg,
    loops: &Loops,
    owners: &SecondaryMap<Loop, Option<Loop>>,
) -> bool {
    let mut strays = SecondaryMap::<Loop, Option<(Loop, Loop)>>::new();
    for id in loops.outermost_first() {
        strays[id] = owners[id].map(|owner| (id, owner)).or_else(|| strays[loops.parent(id)?]);
    }
    let (mut moves, mut breaks) = (Vec::new(), Vec::new());
    // For each target, the newest source of an exit to it, and the block that this exit goes to instead.
    let mut detours = SecondaryMap::<Block, Option<(Block, Block)>>::new();
    for &old in cfg.order() {
        let Some((stray, owner)) = loops.of(old).and_then(|id| strays[id]) else { continue };
        let branch = cursor.body.terminator(old);
        for (index, arg) in cursor.body.args(branch).into_iter().enumerate() {
            let Some(target) = arg.as_block().filter(|&to| !loops.contains(stray, to)) else { continue };
            let known = detours[target].filter(|&(source, _)| source == old);
            let (_, detour) = *detours[target].insert(known.unwrap_or_else(|| {
                let detour = cursor.body.add_block_after(old);
                let new = cursor.body.add_block_after(detour);
                cursor.before(branch).at_end(new).br(target);
                moves.push(Move { target, old, new });
                breaks.push((branch, detour, new, loops.header(owner)));
                (old, detour)
            }));
            cursor.body.args_mut(branch)[index] = detour.into();
        }
    }
    move_edges(cursor.body, moves);
    for &(branch, detour, rest, header) in &breaks {
        add_break_edge(cursor.before(branch), detour, rest, header);
    }
    !breaks.is_empty()
}

/// Ends `block` with a branch to `rest` that could also go to `header`.
fn add_break_edge(cursor: &mut Cursor<'_>, block: Block, rest: Block, header: Block) {
    let always = cursor.at_end(block).intrinsic(Intrinsic::Break, Type::I1, &[]);
    cursor.cond_br(always, rest, header);
    for phi in cursor.body.phis(header) {
        let unused = cursor.undef(cursor.body[phi].ty);
        cursor.body.push_args(phi, [unused, block.into()]);
    }
}

/// Whether the edge from `block` to `header` is one that is never taken.
pub(crate) fn is_break_edge(cursor: &Cursor<'_>, block: Block, header: Block) -> bool {
    let branch = cursor.body.terminator(block);
    cursor.body[branch].op == Op::CondBr
        && cursor.def(cursor.body.arg(branch, 0)).is_some_and(|(_, op)| op == Op::Intrinsic(Intrinsic::Break))
        && cursor.body.arg(branch, 2) == header.into()
}
