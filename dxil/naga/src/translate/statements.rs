//! Statements.

use dxil_ir::builder::{Label, Loop, Place, Scalar, Val};
use dxil_ir::{DxOp, IntPredicate, Intrinsic, Type};
use naga::{Barrier, Expression, Handle, Statement, SwitchCase, SwitchValue};

use super::Frame;

/// Where `break` and `continue` go.
#[derive(Clone, Copy, Default)]
pub(super) struct Jumps {
    exit: Label,
    next: Label,
}

impl Frame<'_> {
    pub(super) fn block(&self, block: &naga::Block, jumps: Jumps) {
        for (statement, &span) in block.span_iter() {
            self.at(span);
            self.statement(statement, jumps);
        }
    }

    fn statement(&self, statement: &Statement, jumps: Jumps) {
        let b = self.b;
        match *statement {
            Statement::Block(ref block) => self.block(block, jumps),
            Statement::If { condition, ref accept, ref reject } if reject.is_empty() => {
                b.if_then(self.value(condition), || self.block(accept, jumps));
            }
            Statement::If { condition, ref accept, ref reject } => {
                b.if_else(self.value(condition), || self.block(accept, jumps), || self.block(reject, jumps));
            }
            Statement::Switch { selector, ref cases } => self.switch(self.value(selector), cases, jumps),
            Statement::Loop { ref body, ref continuing, break_if } => self.repeat(body, continuing, break_if),
            Statement::Break => b.jump(jumps.exit),
            Statement::Continue => b.jump(jumps.next),
            _ => self.action(statement),
        }
    }

    /// A statement that holds no others. Keeping these apart keeps the stack small under deep nesting.
    #[inline(never)]
    fn action(&self, statement: &Statement) {
        let b = self.b;
        let give = |result: Option<Handle<Expression>>, value| {
            result.into_iter().for_each(|it| self.define(it, value))
        };
        match *statement {
            Statement::Emit(ref range) => range.clone().for_each(|expression| self.emit(expression)),
            Statement::Return { value } => (self.leave)(value.map(|value| self.value(value))),
            Statement::Kill => _ = b.intrinsic(Intrinsic::Discard, [true.into()]),
            Statement::ControlBarrier(memory) => self.barrier(memory, !memory.contains(Barrier::SUB_GROUP)),
            Statement::MemoryBarrier(memory) => self.barrier(memory, false),
            Statement::Store { pointer, value } => self.store(pointer, self.value(value)),
            Statement::Atomic { pointer, fun, value, result } => {
                give(result, self.atomic_through(pointer, fun, value))
            }
            Statement::WorkGroupUniformLoad { pointer, result } => {
                self.barrier(Barrier::WORK_GROUP, true);
                self.define(result, self.load(pointer));
                self.barrier(Barrier::WORK_GROUP, true);
            }
            Statement::ImageStore { image, coordinate, array_index, value } => {
                self.store_texel(image, self.texel_coordinates(coordinate, array_index), self.value(value));
            }
            Statement::ImageAtomic { image, coordinate, array_index, fun, value } => {
                self.atomic(
                    b.element(self.value(image), self.texel_coordinates(coordinate, array_index)),
                    fun,
                    value,
                );
            }
            Statement::Call { function, ref arguments, result } => {
                let args: Vec<Val> = arguments.iter().map(|&argument| self.value(argument)).collect();
                give(result, b.call(self.functions[function.index()].get(), args));
            }
            Statement::SubgroupBallot { result, predicate } => self.define(result, self.ballot(predicate)),
            Statement::SubgroupGather { mode, argument, result } => {
                self.define(result, self.gather(mode, argument))
            }
            Statement::SubgroupCollectiveOperation { op, collective_op, argument, result } => {
                self.define(result, self.collective(op, collective_op, argument));
            }
            Statement::SubgroupBallotFindBit { .. } => _ = self.unsupported("finding a bit of a ballot"),
            Statement::DebugPrintf { .. } => _ = self.unsupported("`debugPrintf`"),
            Statement::CooperativeStore { .. } => _ = self.unsupported("a cooperative matrix"),
            _ => _ = self.unsupported("ray tracing"),
        }
    }

    fn repeat(&self, body: &naga::Block, continuing: &naga::Block, break_if: Option<Handle<Expression>>) {
        let b = self.b;
        let counter = self.options.bound_loops.then(|| b.variable_from(b.vector([0, 0])));
        b.repeat(
            |Loop { next, exit }| {
                if let Some(counter) = counter {
                    b.jump_if(self.count_iteration(counter), exit);
                }
                self.block(body, Jumps { exit, next });
            },
            |Loop { next, exit }| {
                self.block(continuing, Jumps { exit, next });
                if let Some(condition) = break_if {
                    b.jump_if(self.value(condition), exit);
                }
            },
        );
    }

    /// Adds one to a count in two words, since a device may lack `i64`. Gives whether it has wrapped.
    fn count_iteration(&self, counter: Place) -> Val {
        let (b, count) = (self.b, self.b.load(counter));
        let low = b.add(b.extract(count, 0), 1);
        let carry = b.convert(b.icmp(IntPredicate::Eq, low, 0), Scalar::Bool, Scalar::U32);
        let high = b.add(b.extract(count, 1), carry);
        b.store(counter, b.vector([low, high]));
        b.icmp(IntPredicate::Eq, b.or(low, high), 0)
    }

    fn switch(&self, selector: Val, cases: &[SwitchCase], jumps: Jumps) {
        let (b, exit) = (self.b, self.b.label());
        let labels: Vec<Label> = cases.iter().map(|_| b.label()).collect();
        let (mut numbered, mut default, mut target) = (Vec::new(), exit, exit);
        for (case, &label) in cases.iter().zip(&labels).rev() {
            // `case 1, 2:` arrives as an empty case that falls through.
            if !(case.fall_through && case.body.is_empty()) {
                target = label;
            }
            match case.value {
                SwitchValue::I32(number) => numbered.push((number.into(), target)),
                SwitchValue::U32(number) => numbered.push((number.into(), target)),
                SwitchValue::Default => default = target,
            }
        }
        numbered.reverse();
        b.switch(selector, &numbered, default);
        for (case, label) in cases.iter().zip(labels) {
            b.start(label);
            self.block(&case.body, Jumps { exit, ..jumps });
            if !case.fall_through {
                b.jump(exit);
            }
        }
        b.start(exit);
    }

    /// DXIL has no barrier without a fence, and none for a wave, whose lanes already run together.
    fn barrier(&self, memory: Barrier, waits_for_group: bool) {
        const SYNC_GROUP: u32 = 1;
        const FENCE_DEVICE: u32 = 2;
        const FENCE_GROUPSHARED: u32 = 8;
        let device = memory.intersects(Barrier::STORAGE | Barrier::TEXTURE);
        let groupshared = memory.contains(Barrier::WORK_GROUP) || !device;
        let parts = [(waits_for_group, SYNC_GROUP), (device, FENCE_DEVICE), (groupshared, FENCE_GROUPSHARED)];
        let mode: u32 = parts.iter().filter(|(wanted, _)| *wanted).map(|(_, bit)| bit).sum();
        self.b.dx(DxOp::Barrier, Type::VOID, [mode.into()]);
    }
}
