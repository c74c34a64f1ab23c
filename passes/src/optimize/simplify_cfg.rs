//! `simplifycfg`: merges blocks, skips empty ones, and turns small branches into selects.
//!
//! `[flatten]` lifts the limit on size and `[branch]` forbids the select. Nothing with an effect is ever run
//! by more lanes than before, and a loop keeps its one way in and its one way round.
//!
//! ```llvm
//!   br i1 %c, label %then, label %end
//! then:
//!   %y = add i32 %x, 1                            %y = add i32 %x, 1
//!   br label %end
//! end:
//!   %r = phi i32 [%y, %then], [%x, %entry]        %r = select i1 %c, i32 %y, i32 %x
//! ```

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use dxil_ir::analysis::Cfg;
use dxil_ir::{Block, BranchHint, Cursor, Inst, IntPredicate, Module, Op, Result, Tidy, Value, Values};

use super::licm::can_speculate;
use crate::Context;
use crate::analysis::reads_constant_state;
use crate::rewrite::{make_jump, reachable_cfg};

/// The instructions, selects included, that a branch may be traded for.
const SELECT_BUDGET: usize = 8;
/// The edges that a join may have for two of them to be merged, which keeps wide joins linear.
const WIDEST_JOIN: u32 = 16;
/// Each round can flatten one more level of nested branches.
const ROUNDS: usize = 8;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(|cursor| {
        simplify(cursor);
        Ok(())
    })
}

pub(crate) fn simplify(cursor: &mut Cursor<'_>) {
    for _ in 0..ROUNDS {
        if cursor.body.layout.blocks().nth(1).is_none() || cursor.body.is(Tidy::Merged) {
            return;
        }
        let cfg = reachable_cfg(cursor.body);
        let mut round = Round {
            cfg: &cfg,
            edges: SecondaryMap::new(),
            heirs: SecondaryMap::with_capacity(cfg.block_id_count()),
            changed: false,
        };
        round.edges.resize(cfg.block_id_count());
        cfg.order().iter().for_each(|&block| round.edges[block] = cfg.predecessors(block).len() as u32);
        for &block in cfg.order() {
            while cursor.body.layout.has_block(block) && round.simplify_exit(cursor, block) {
                round.changed = true;
            }
        }
        round.rename_sources(cursor);
        if !round.changed {
            return cursor.body.mark(Tidy::Merged);
        }
    }
    reachable_cfg(cursor.body);
}

struct Round<'a> {
    cfg: &'a Cfg,
    /// The edges into each block now.
    edges: SecondaryMap<Block, u32>,
    /// The block that has taken over a removed block's edges. Phis are told once, at the end.
    heirs: SecondaryMap<Block, PackedOption<Block>>,
    changed: bool,
}

impl Round<'_> {
    fn simplify_exit(&mut self, cursor: &mut Cursor<'_>, block: Block) -> bool {
        self.absorb_successors(cursor, block);
        let terminator = cursor.body.terminator(block);
        if cursor.body[terminator].op == Op::CondBr && self.form_selects(cursor, block, terminator).is_some()
        {
            return true;
        }
        self.skip_empty_blocks(cursor, block, terminator) | self.narrow_branch(cursor, terminator)
    }

    /// Appends to `block` the chain of blocks that only it leads to.
    fn absorb_successors(&mut self, cursor: &mut Cursor<'_>, block: Block) {
        while let Some(next) =
            jump_target(cursor, block).filter(|&next| self.edges[next] == 1 && next != block)
        {
            for phi in cursor.body.phis(next) {
                cursor.body.replace(phi, cursor.body.arg(phi, 0));
            }
            cursor.body.layout.remove_inst(cursor.body.terminator(block));
            cursor
                .body
                .layout
                .first_inst(next)
                .into_iter()
                .for_each(|first| cursor.body.layout.move_tail(first, block));
            self.remove(cursor, next, block);
        }
    }

    fn remove(&mut self, cursor: &mut Cursor<'_>, block: Block, heir: Block) {
        cursor.body.layout.remove_block(block);
        (self.heirs[block], self.changed) = (heir.into(), true);
    }

    fn heir(&self, mut block: Block) -> Block {
        while let Some(heir) = self.heirs[block].expand() {
            block = heir;
        }
        block
    }

    fn form_selects(&mut self, cursor: &mut Cursor<'_>, block: Block, branch: Inst) -> Option<()> {
        let hints = cursor.body[branch].hints;
        let targets = [cursor.body.arg(branch, 1).as_block()?, cursor.body.arg(branch, 2).as_block()?];
        let is_own = |round: &Self, target: Block| {
            round.edges[target] == 1 && round.cfg.rank(target) > round.cfg.rank(block)
        };
        for target in targets {
            if is_own(self, target) {
                self.absorb_successors(cursor, target);
            }
        }
        // Each side is a block that only this branch leads to, or the edge straight to the join.
        let ends = targets.map(|target| jump_target(cursor, target).filter(|_| is_own(self, target)));
        let (join, sides) = match ends {
            [Some(a), Some(b)] if a == b => (a, targets),
            [Some(a), _] if a == targets[1] => (a, [targets[0], block]),
            [_, Some(b)] if b == targets[0] => (b, [block, targets[1]]),
            _ => return None,
        };
        let is_flattened = hints.branch() == Some(BranchHint::Flatten);
        if hints.branch() == Some(BranchHint::Branch)
            || self.edges[join] > WIDEST_JOIN
            || !self.cfg.back_edges(join).is_empty()
        {
            return None;
        }
        let own_sides = sides.into_iter().filter(|&side| side != block);
        let work = own_sides.clone().flat_map(|side| cursor.body.layout.block_insts(side));
        let work = work.filter(|&inst| cursor.body[inst].op != Op::Br);
        let budget = if is_flattened { usize::MAX } else { SELECT_BUDGET };
        let work: smallvec::SmallVec<[Inst; 12]> = work.take(budget.saturating_add(1)).collect();
        let is_safe = |inst| {
            can_speculate(cursor, inst)
                || is_flattened
                    && reads_constant_state(cursor, inst)
                    && cursor.body[inst].op.effects() == dxil_ir::Effects::READS
        };
        if work.len() > budget || !work.iter().all(|&inst| is_safe(inst)) {
            return None;
        }
        let phis = cursor.body.phis(join);
        let choices = |&phi: &Inst| {
            let from = |side| {
                cursor.body.incoming(phi).find(|&(_, source)| self.heir(source) == side).map(|edge| edge.0)
            };
            Some([from(sides[0])?, from(sides[1])?])
        };
        let choices: Vec<[Value; 2]> = phis.iter().map(choices).collect::<Option<_>>()?;
        if work.len() + choices.iter().filter(|[a, b]| a != b).count() > budget {
            return None;
        }

        for inst in work {
            cursor.body.layout.remove_inst(inst);
            cursor.body.layout.insert_inst(inst, branch);
        }
        let condition = cursor.body.arg(branch, 0);
        for (phi, [a, b]) in phis.into_iter().zip(choices) {
            let others = cursor.body.incoming(phi).filter(|&(_, source)| !sides.contains(&self.heir(source)));
            let mut args: Values = others.flat_map(|(value, source)| [value, source.into()]).collect();
            args.extend([cursor.before(branch).select(condition, a, b), block.into()]);
            cursor.body.set_args(phi, &args);
        }
        own_sides.for_each(|side| self.remove(cursor, side, block));
        make_jump(cursor.body, branch, join);
        self.edges[join] -= 1;
        Some(())
    }

    /// Sends the edges out of `block` past blocks that only jump on.
    fn skip_empty_blocks(&mut self, cursor: &mut Cursor<'_>, block: Block, terminator: Inst) -> bool {
        let (mut changed, is_two_way) = (false, cursor.body[terminator].op == Op::CondBr);
        // A switch keeps blocks of its own: see `dxil-structure`.
        for index in (1..3).filter(|_| is_two_way) {
            let Some(empty) = cursor.body.stored_args(terminator)[index].as_block() else { continue };
            let only_jumps = cursor.body.layout.first_inst(empty) == cursor.body.layout.last_inst(empty);
            let Some(target) = jump_target(cursor, empty)
                .filter(|&target| only_jumps && self.cfg.back_edges(target).is_empty())
            else {
                continue;
            };

            // A phi can tell the edge from the others only while it is this block's only one to the target.
            let is_distinct = || cursor.body.successors(block).all(|other| other != target);
            if cursor.body.has_phis(target) && (self.edges[empty] != 1 || !is_distinct()) {
                continue;
            }
            cursor.body.args_mut(terminator)[index] = target.into();
            self.edges[empty] -= 1;
            match self.edges[empty] {
                0 => self.remove(cursor, empty, block),
                _ => self.edges[target] += 1,
            }
            changed = true;
        }
        changed
    }

    /// Drops the edges that decide nothing, or that lead only to `unreachable`.
    fn narrow_branch(&mut self, cursor: &mut Cursor<'_>, terminator: Inst) -> bool {
        let is_dead_end = |target: Value| {
            let first = target.as_block().and_then(|block| cursor.body.layout.first_inst(block));
            first.is_some_and(|first| cursor.body[first].op == Op::Unreachable)
        };
        let data = cursor.body[terminator];
        if data.op == Op::Br {
            return false;
        }
        let (kept, dropped) = match (data.op, &*cursor.body.args(terminator)) {
            (Op::CondBr, &[_, a, b]) if is_dead_end(b) => (a, b),
            (Op::CondBr, &[_, a, b]) if is_dead_end(a) => (b, a),
            (Op::CondBr, &[_, a, b]) if a == b && a.as_block().is_some_and(|a| !cursor.body.has_phis(a)) => {
                (a, b)
            }
            (Op::CondBr, &[condition, a, b])
                if let Some((opposite, 1)) = cursor.with_constant(condition, dxil_ir::BinOp::Xor) =>
            {
                cursor.body.set_args(terminator, &[opposite, b, a]);
                return true;
            }
            (Op::Switch, &[_, only]) => {
                cursor.body.redefine(terminator, data.with_op(Op::Br), &[only]);
                return true;
            }
            (Op::Switch, &[value, default, case, target]) => {
                let is_case = cursor.before(terminator).icmp(IntPredicate::Eq, value, case);
                cursor.body.redefine(terminator, data.with_op(Op::CondBr), &[is_case, target, default]);
                return true;
            }
            (Op::Switch, &[value, default, ref cases @ .., _, last])
                if is_dead_end(default) && !is_dead_end(last) =>
            {
                let args: Values = [value, last].into_iter().chain(cases.iter().copied()).collect();
                cursor.body.set_args(terminator, &args);
                default.as_block().into_iter().for_each(|default| self.edges[default] -= 1);
                return true;
            }
            _ => return false,
        };
        if let (Some(kept), Some(dropped)) = (kept.as_block(), dropped.as_block()) {
            make_jump(cursor.body, terminator, kept);
            self.edges[dropped] -= 1;
        }
        true
    }

    fn rename_sources(&self, cursor: &mut Cursor<'_>) {
        for &block in self.cfg.order().iter().filter(|_| self.changed) {
            for phi in cursor.body.phis(block) {
                for source in cursor.body.args_mut(phi).iter_mut().skip(1).step_by(2) {
                    *source = source.as_block().map_or(*source, |source| self.heir(source).into());
                }
            }
        }
    }
}

fn jump_target(cursor: &Cursor<'_>, block: Block) -> Option<Block> {
    let terminator = cursor.body.terminator(block);
    (cursor.body[terminator].op == Op::Br).then(|| cursor.body.stored_args(terminator)[0].as_block())?
}
