//! `licm`: moves what a loop computes the same way each time to before the loop.
//!
//! Only instructions that are safe to run at any time move, the known rows of known cbuffers among them.
//!
//! ```llvm
//!                                   %step = mul i32 %a, %b
//! loop:                           loop:
//!   %step = mul i32 %a, %b          %next = add i32 %i, %step
//!   %next = add i32 %i, %step
//! ```

use dxil_ir::analysis::Dominators;
use dxil_ir::{BinOp, Cursor, DxOp, Inst, Intrinsic, Kinds, Module, Op, Result, Value, low_bits};

use crate::Context;
use crate::analysis::Loops;
use crate::rewrite::{visit_block, width};

/// The loops that one instruction can leave, which keeps deep nests linear.
const FURTHEST_MOVE: usize = 8;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(hoist)
}

fn hoist(cursor: &mut Cursor<'_>) -> Result<()> {
    if !cursor.body.may_have(Kinds::BRANCH) {
        return Ok(());
    }
    let cfg = cursor.body.cfg();
    if !cfg.has_cycle() {
        return Ok(());
    }
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    for &block in cfg.order().iter().filter(|&&block| loops.of(block).is_some()) {
        visit_block(cursor, block, |cursor, inst| {
            let body = &*cursor.body;
            let homes = || {
                body.operands(inst)
                    .filter_map(Value::as_inst)
                    .filter_map(|operand| body.layout.block_of(operand))
            };
            let around =
                std::iter::successors(loops.of(block), |&inner| loops.parent(inner)).take(FURTHEST_MOVE);
            let left = around.take_while(|&id| homes().all(|home| !loops.contains(id, home)));
            let before = |id| {
                dominators.parent(loops.header(id)).filter(|&before| loops.of(before) == loops.parent(id))
            };
            if let Some(target) = left.filter_map(before).last().filter(|_| can_speculate(cursor, inst)) {
                cursor.body.layout.remove_inst(inst);
                cursor.before_terminator(target).place(inst);
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Whether running `inst` where the program would not have is harmless.
pub(super) fn can_speculate(cursor: &Cursor<'_>, inst: Inst) -> bool {
    let arg = |index| cursor.body.arg(inst, index);
    match cursor.body[inst].op {
        Op::Phi | Op::Alloca(..) => false,
        Op::Binary(op) if op.is_int_division() => cursor.bits(arg(1)).is_some_and(|divisor| {
            let minus_one = low_bits(width(cursor, cursor.body[inst].ty));
            divisor != 0 && (divisor != minus_one || matches!(op, BinOp::UDiv | BinOp::URem))
        }),
        // An index that the program has not checked yet may name no descriptor.
        Op::Intrinsic(Intrinsic::HandleFromHeap) => false,
        Op::Intrinsic(Intrinsic::HandleFromBinding | Intrinsic::HandleFromImplicitBinding) => {
            arg(3).as_const().is_some()
        }
        Op::Dx(DxOp::CBufferLoadLegacy) => {
            let is_bound = |(handle, op)| matches!(op, Op::Intrinsic(_)) && can_speculate(cursor, handle);
            arg(1).as_const().is_some() && cursor.def(arg(0)).is_some_and(is_bound)
        }
        op => op.effects().is_empty() && !op.is_terminator(),
    }
}
