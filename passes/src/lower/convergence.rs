//! `dxil-convergence`: keeps wave operations in the loop iteration that their token names, then drops the tokens.
//!
//! The block before a `break` is outside the loop, as far as the graph shows, and a driver may run it once for
//! all lanes. DXIL has no tokens to say otherwise. As DXC does, the block gets an edge back to the loop's
//! header that is never taken, under a condition that no optimiser can see through.
//!
//! ```llvm
//! found:                                                    found:
//!   %n = call i32 @llvm.dx.wave.…() [ token %loop ]           %n = call i32 @llvm.dx.wave.…()
//!   br label %exit                                            %always = call i1 @llvm.dx.break()
//!                                                             br i1 %always, label %leave, label %header
//! ```

use dxil_ir::analysis::Dominators;
use dxil_ir::{Block, Body, Cursor, Inst, Intrinsic, Kinds, Module, Op, Result, Type};

use crate::Context;
use crate::analysis::Loops;
use crate::rewrite::{reachable_cfg, visit_insts};

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(|cursor| {
        keep_in_loops(cursor);
        drop_tokens(cursor)
    })
}

pub(crate) fn drop_tokens(cursor: &mut Cursor<'_>) -> Result<()> {
    if !cursor.body.may_have(Kinds::TOKEN) {
        return Ok(());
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

fn loop_token(body: &Body, inst: Inst) -> Option<Inst> {
    let token = takes_token(body[inst].op).then(|| body.token(inst))??;
    (body[token].op == Op::Intrinsic(Intrinsic::ConvergenceLoop)).then_some(token)
}

/// Adds the edges that keep convergent operations in their loops. Returns whether any was missing.
pub(crate) fn keep_in_loops(cursor: &mut Cursor<'_>) -> bool {
    if !cursor.body.may_have(Kinds::TOKEN) {
        return false;
    }
    let body = &mut *cursor.body;
    let is_bound = |&inst: &Inst| loop_token(body, inst).is_some() && body[inst].ty != Type::TOKEN;
    let bound: Vec<Inst> = body.layout.insts().filter(is_bound).collect();
    if bound.is_empty() {
        return false;
    }
    let cfg = reachable_cfg(body);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let home = |inst| body.layout.block_of(inst).filter(|&block| cfg.is_reachable(block));
    let mut edges = Vec::new();
    for inst in bound {
        let Some(block) = home(inst) else { continue };
        let mut inner = block;
        let tokens = std::iter::successors(loop_token(body, inst), |&token| loop_token(body, token));
        for id in tokens.filter_map(|token| loops.headed_by(home(token)?)) {
            if !loops.contains(id, inner) && dominators.dominates(loops.header(id), block) {
                edges.push((cfg.rank(block), cfg.rank(loops.header(id))));
            }
            inner = loops.header(id);
        }
    }
    // Splitting a block again puts the new edge first, so an inner loop's edge is added last.
    edges.sort_unstable();
    edges.dedup();
    for &(block, header) in &edges {
        add_break_edge(cursor, cfg.order()[block], cfg.order()[header]);
    }
    !edges.is_empty()
}

fn add_break_edge(cursor: &mut Cursor<'_>, block: Block, header: Block) {
    let terminator = cursor.body.terminator(block);
    let (_, rest) = cursor.before(terminator).body.split_block(terminator);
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
