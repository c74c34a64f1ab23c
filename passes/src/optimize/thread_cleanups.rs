//! `thread-cleanups`: sends `break`, `continue` and `return` straight to where they go.
//!
//! To end the lifetimes in a scope, clang sends every way out of it through one block: it stores a number,
//! jumps there, and switches on the number. That hides the loop's shape from the optimiser and joins lanes
//! that had parted. This must run before `sroa`, while such blocks have no phis.
//!
//! ```llvm
//!   store i32 2, ptr %dest                              store i32 2, ptr %dest
//!   br label %cleanup                                   br label %for.end
//! cleanup:
//!   call void @llvm.lifetime.end(ptr %x)
//!   %to = load i32, ptr %dest
//!   switch i32 %to, label %next [i32 2, label %for.end]
//! ```

use cranelift_entity::SecondaryMap;
use dxil_ir::{Block, Body, Cursor, Inst, Intrinsic, Module, Op, Result, Value};

use crate::Context;
use crate::rewrite::{find_insts, infer_tokens, known_target, reachable_cfg, trim_phis};

/// The blocks that one jump is followed through, which bounds the work.
const LONGEST_PATH: usize = 64;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(|cursor| {
        thread(cursor);
        Ok(())
    })
}

fn thread(cursor: &mut Cursor<'_>) {
    let body = &*cursor.body;
    if !body.layout.blocks().any(|block| dispatched_load(body, block).is_some()) {
        return;
    }
    // The block before a `break` is about to leave its loop.
    infer_tokens(cursor, false);
    let body = &*cursor.body;
    let mut uses = SecondaryMap::<Inst, u32>::new();
    body.layout
        .insts()
        .flat_map(|inst| body.operands(inst))
        .filter_map(Value::as_inst)
        .for_each(|used| uses[used] += 1);
    for store in find_insts(body, |data| matches!(data.op, Op::Store(_))) {
        let (number, slot) = (cursor.body.arg(store, 0), cursor.body.arg(store, 1));
        if cursor.bits(number).is_some()
            && matches!(cursor.def(slot), Some((_, Op::Alloca(..))))
            && let Some(jump) = past_lifetime_ends(cursor.body, cursor.body.layout.next_inst(store))
            && cursor.body[jump].op == Op::Br
            && let Some(target) = destination(cursor, &uses, jump, slot, number)
        {
            cursor.body.set_args(jump, &[target.into()]);
        }
    }
    let cfg = reachable_cfg(cursor.body);
    trim_phis(cursor.body, &cfg);
}

/// The load that `block` ends by switching on.
fn dispatched_load(body: &Body, block: Block) -> Option<Inst> {
    let switch = Some(body.terminator(block)).filter(|&last| body[last].op == Op::Switch)?;
    body.arg(switch, 0)
        .as_inst()
        .filter(|&load| matches!(body[load].op, Op::Load(_)) && body.layout.next_inst(load) == Some(switch))
}

fn past_lifetime_ends(body: &Body, start: Option<Inst>) -> Option<Inst> {
    std::iter::successors(start, |&inst| body.layout.next_inst(inst))
        .find(|&inst| body[inst].op != Op::Intrinsic(Intrinsic::LifetimeEnd))
}

/// Where the last switch sends `jump`, given that `slot` holds `number`.
fn destination(
    cursor: &Cursor<'_>,
    uses: &SecondaryMap<Inst, u32>,
    jump: Inst,
    slot: Value,
    number: Value,
) -> Option<Block> {
    let body = &*cursor.body;
    let (mut block, mut decided) = (body.arg(jump, 0).as_block()?, None);
    for _ in 0..LONGEST_PATH {
        let first = past_lifetime_ends(body, body.layout.first_inst(block))?;
        if body[first].op == Op::Br && body[first].hints.looping().is_none() {
            block = body.arg(first, 0).as_block()?;
        } else if dispatched_load(body, block) == Some(first)
            && uses[first] == 1
            && body.arg(first, 0) == slot
            && body[first].ty == cursor.ty(number)
        {
            block = known_target(cursor, Op::Switch, number, body.stored_args(body.terminator(block)))?;
            decided = Some(block).filter(|&target| !body.has_phis(target)).or(decided);
        } else {
            break;
        }
    }
    decided
}
