//! `instsimplify`: folds constants, simplifies algebra, and follows the branches that become known.
//!
//! One sweep down the dominator tree does it all, since a phi can ignore the edges that are already dead.
//! The rules are those of [`Cursor::fold`]. DXIL needs this even at `-O0`: some operands must be constants,
//! and some constant operands are invalid.
//!
//! ```llvm
//! %a = mul i32 %x, 1
//! br i1 true, label %yes, label %no      br label %yes
//! %p = phi i32 [%a, %yes], [0, %no]      ; its users take %x
//! ```

use cranelift_entity::SecondaryMap;
use dxil_ir::analysis::{Cfg, Dominators};
use dxil_ir::{Block, Cursor, Inst, Module, Op, Result, Value};

use crate::Context;
use crate::analysis::Address;
use crate::rewrite::{known_target, make_jump, reachable_cfg, read_constant, trim_phis};

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(|cursor| {
        sweep(cursor, &mut ());
        Ok(())
    })
}

/// More work that shares the sweep.
pub(super) trait Rider {
    fn enter_block(&mut self, _is_join: bool) {}

    /// Sees an instruction that did not fold, and may give a value to replace it.
    fn visit(&mut self, _: &mut Cursor<'_>, _: &Dominators<'_>, _: Block, _: Inst) -> Option<Value> {
        None
    }
}

impl Rider for () {}

#[derive(Clone, Copy, Default, PartialEq)]
enum Exit {
    #[default]
    Unvisited,
    Never,
    Only(Block),
    Any,
}

struct Sweep<'a> {
    cfg: &'a Cfg,
    dominators: &'a Dominators<'a>,
    exits: SecondaryMap<Block, Exit>,
}

pub(super) fn sweep(cursor: &mut Cursor<'_>, rider: &mut impl Rider) {
    let cfg = reachable_cfg(cursor.body);
    let dominators = Dominators::new(&cfg);
    let mut sweep = Sweep { cfg: &cfg, dominators: &dominators, exits: SecondaryMap::new() };
    sweep.exits.resize(cfg.block_id_count());
    let mut lost_edges = false;
    for &block in dominators.preorder() {
        if !sweep.is_live(block) {
            sweep.exits[block] = Exit::Never;
            continue;
        }
        rider.enter_block(cfg.predecessors(block).len() > 1);
        let (mut previous, mut next) = (None, cursor.body.layout.first_inst(block));
        while let Some(inst) = next {
            let simpler = match sweep.simplify(cursor, block, inst) {
                None => rider.visit(cursor, &dominators, block, inst),
                folded => folded,
            };
            match simpler {
                Some(value) => {
                    cursor.body.replace(inst, value);
                    // What folding has added is visited too.
                    next = previous.map_or(cursor.body.layout.first_inst(block), |kept| {
                        cursor.body.layout.next_inst(kept)
                    });
                }
                None => (previous, next) = (Some(inst), cursor.body.layout.next_inst(inst)),
            }
        }
        let target = sweep.follow_branch(cursor, block);
        lost_edges |= target.is_some();
        sweep.exits[block] = target.map_or(Exit::Any, Exit::Only);
    }
    if lost_edges {
        let cfg = reachable_cfg(cursor.body);
        trim_phis(cursor.body, &cfg);
    }
}

impl Sweep<'_> {
    fn may_take(&self, source: Block, target: Block) -> bool {
        matches!(self.exits[source], Exit::Unvisited | Exit::Any) || self.exits[source] == Exit::Only(target)
    }

    fn is_live(&self, block: Block) -> bool {
        let enters =
            |&source: &Block| self.may_take(source, block) && !self.dominators.dominates(block, source);
        self.cfg.rank(block) == 0 || self.cfg.predecessors(block).iter().any(enters)
    }

    /// Afterwards the stored operands of `inst` are final.
    #[inline(always)]
    fn simplify(&self, cursor: &mut Cursor<'_>, block: Block, inst: Inst) -> Option<Value> {
        match (cursor.refold(inst), cursor.body[inst].op) {
            (_, Op::Phi) => self.simplify_phi(cursor, block, inst),
            (_, Op::Load(_)) => read_table(cursor, inst),
            (folded, _) => folded,
        }
    }

    fn simplify_phi(&self, cursor: &mut Cursor<'_>, block: Block, phi: Inst) -> Option<Value> {
        let (mut only, mut has_undefined) = (None, false);
        for (value, _) in cursor
            .body
            .incoming(phi)
            .filter(|&(value, source)| value != phi.into() && self.may_take(source, block))
        {
            if cursor.is_undefined(value) {
                has_undefined = true;
            } else if *only.get_or_insert(value) != value {
                return None;
            }
        }
        let Some(only) = only else { return Some(cursor.undef(cursor.body[phi].ty)) };
        let home = only.as_inst().and_then(|inst| cursor.body.layout.block_of(inst));
        let is_available = |home| home != block && (!has_undefined || self.dominators.dominates(home, block));
        home.is_none_or(is_available).then_some(only)
    }

    /// Makes the terminator of `block` a jump if its target is known, and gives that target.
    fn follow_branch(&self, cursor: &mut Cursor<'_>, block: Block) -> Option<Block> {
        let terminator = cursor.body.terminator(block);
        let (op, args) = (cursor.body[terminator].op, cursor.body.stored_args(terminator));
        let condition = *args.first().filter(|_| matches!(op, Op::CondBr | Op::Switch))?;
        let target =
            known_target(cursor, op, self.decided(cursor, block, condition).unwrap_or(condition), args)?;
        make_jump(cursor.body, terminator, target);
        Some(target)
    }

    /// The value of `condition`, if a branch on it just above has led to `block`.
    fn decided(&self, cursor: &Cursor<'_>, block: Block, condition: Value) -> Option<Value> {
        let above = std::iter::successors(Some(block), |&block| self.dominators.parent(block)).take(4);
        above.into_iter().find_map(|side| {
            let &[source] = self.cfg.predecessors(side) else { return None };
            let branch = cursor.body.terminator(source);
            let is_opaque = cursor.def(condition).is_some_and(|(_, op)| matches!(op, Op::Intrinsic(_)));
            let decides =
                cursor.body[branch].op == Op::CondBr && cursor.body.arg(branch, 0) == condition && !is_opaque;
            decides.then(|| (cursor.body.arg(branch, 1) == side.into()).into())
        })
    }
}

/// What `load` gives, if it reads a known place in a constant.
fn read_table(cursor: &mut Cursor<'_>, load: Inst) -> Option<Value> {
    let (pointer, ty) = (cursor.body.arg(load, 0), cursor.body[load].ty);
    let global = &cursor.module.globals[cursor.as_global(Address::root_of(cursor, pointer))?];
    let init = global.init.filter(|_| global.is_constant)?;
    let offset = Address::of(cursor, pointer).offset.known()?;
    Some(read_constant(cursor.before(load), init, offset, ty))
}
