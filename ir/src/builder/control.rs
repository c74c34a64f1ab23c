//! Control flow: labels and jumps, and the structured forms made of them.

use cranelift_entity::{EntityRef, EntitySet};

use super::{Builder, State, Val};
use crate::{
    Block, Body, Effects, Flags, InstData, IntPredicate, Intrinsic, Op, Result, Type, Value, Values,
};

/// A point in a function that control can jump to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Label {
    block: Option<Block>,
    function: u32,
}

/// The two ways out of a loop's body.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    /// Jump here to `continue`.
    pub next: Label,
    /// Jump here to `break`.
    pub exit: Label,
}

/// A function or a loop, which wave operations inside it name as their set of lanes.
#[derive(Debug)]
pub(super) struct Scope {
    pub(super) start: Block,
    /// Made when the first such operation needs it.
    pub(super) token: Option<Value>,
}

/// Structured control flow. A value computed in a branch or a loop leaves it through a
/// [variable](Self::variable).
impl Builder {
    /// Runs `then` where `condition` holds.
    pub fn if_then(&self, condition: Val, then: impl FnOnce()) {
        let end = self.label();
        let inside = self.label();
        self.branch(condition, inside, end);
        self.start(inside);
        then();
        self.start(end);
    }

    /// Runs `then` where `condition` holds, and `otherwise` where it does not.
    pub fn if_else(&self, condition: Val, then: impl FnOnce(), otherwise: impl FnOnce()) {
        let end = self.label();
        self.if_then(condition, || {
            then();
            self.jump(end);
        });
        otherwise();
        self.start(end);
    }

    /// Runs `body` and then `between` until one jumps to the loop's [`exit`](Loop::exit).
    ///
    /// A wave operation in the loop sees the lanes of its own iteration, even just before a `break`.
    pub fn repeat(&self, body: impl FnOnce(Loop), between: impl FnOnce(Loop)) {
        let (header, ends) = (self.label(), Loop { next: self.label(), exit: self.label() });
        self.start(header);
        self.attempt(|state| {
            state.code.scopes.push(Scope { start: state.code.block, token: None });
            Ok(())
        });
        body(ends);
        self.start(ends.next);
        between(ends);
        self.jump(header);
        self.attempt(|state| Ok(state.code.scopes.pop()));
        self.start(ends.exit);
    }

    /// Runs `body` for each unsigned integer from `first`, by `step`, that is below `end`. No step may wrap around.
    ///
    /// ```
    /// # use dxil_ir::builder::Builder;
    /// # let b = Builder::new();
    /// # b.compute("main", [1, 1, 1], || {
    /// let sum = b.variable_from(0);
    /// b.for_range(0, b.thread_index(), 1, |i, _| b.store(sum, b.add(b.load(sum), i)));
    /// # });
    /// # b.finish().unwrap();
    /// ```
    pub fn for_range(
        &self,
        first: impl Into<Val>,
        end: impl Into<Val>,
        step: impl Into<Val>,
        body: impl FnOnce(Val, Loop),
    ) {
        let (first, end, step) = (first.into(), end.into(), step.into());
        let counter = self.variable(self.make_type(|state| state.common_type([first, end, step])));
        self.store(counter, first);
        let iteration = |ends: Loop| {
            let index = self.load(counter);
            self.jump_if(self.icmp(IntPredicate::Uge, index, end), ends.exit);
            body(index, ends);
        };
        self.repeat(iteration, |_| self.store(counter, self.add(self.load(counter), step)));
    }
}

/// Labels and jumps. Code that follows a jump or a return, with no label between, is dropped.
impl Builder {
    /// A new label, to be [started](Self::start) once.
    pub fn label(&self) -> Label {
        self.attempt(|state| {
            Ok(Label { block: Some(state.code.body.layout.create_block()), function: state.code.id })
        })
    }

    /// Puts `label` here. The code before it falls through.
    pub fn start(&self, label: Label) {
        self.attempt(|state| {
            let block = state.target(label)?;
            if state.code.body.layout.has_block(block) {
                misuse!("a label is started twice");
            }
            state.cursor().br(block);
            state.enter(block);
            Ok(())
        });
    }

    /// Goes to `label`.
    pub fn jump(&self, label: Label) {
        self.terminate(Op::Br, |state| Ok(Values::from_slice(&[state.target(label)?.into()])));
    }

    /// Goes to `label` where `condition` holds, and carries on where it does not.
    pub fn jump_if(&self, condition: Val, label: Label) {
        let rest = self.label();
        self.branch(condition, label, rest);
        self.start(rest);
    }

    /// Goes to one of two labels.
    pub fn branch(&self, condition: Val, if_true: Label, if_false: Label) {
        self.terminate(Op::CondBr, |state| {
            let condition = state.operand_as(condition, Type::I1)?;
            Ok(Values::from_slice(&[
                condition,
                state.target(if_true)?.into(),
                state.target(if_false)?.into(),
            ]))
        });
    }

    /// Goes to the label of the case that equals the integer `selector`, or else to `default`.
    pub fn switch(&self, selector: Val, cases: &[(i64, Label)], default: Label) {
        self.terminate(Op::Switch, |state| {
            let (selector, ty) = state.operand(selector)?;
            let mut args = Values::from_slice(&[selector, state.target(default)?.into()]);
            for &(case, label) in cases {
                args.extend([state.operand_as(case.into(), ty)?, state.target(label)?.into()]);
            }
            Ok(args)
        });
    }

    /// Leaves the function, with a value unless it returns `void`.
    pub fn ret(&self, value: Option<Val>) {
        self.terminate(Op::Ret, |state| match (value, state.code.result) {
            (None, Type::VOID) => Ok(Values::new()),
            (Some(_), Type::VOID) => misuse!("the function returns no value"),
            (None, result) => misuse!("the function must return `{}`", state.spell(result)),
            (Some(value), result) => Ok(Values::from_slice(&[state.operand_as(value, result)?])),
        });
    }

    fn terminate(&self, op: Op, args: impl FnOnce(&mut State) -> Result<Values>) {
        self.attempt(|state| {
            let args = args(state)?;
            state.cursor().insert(op, Type::VOID, Flags::empty(), &args);
            let unreached = state.code.body.layout.create_block();
            state.enter(unreached);
            Ok(())
        });
    }
}

impl State {
    fn target(&self, label: Label) -> Result<Block> {
        match label.block {
            Some(block)
                if label.function == self.code.id
                    && block.index() < self.code.body.layout.block_id_count() =>
            {
                Ok(block)
            }
            _ => misuse!("a label is used outside its function"),
        }
    }

    fn enter(&mut self, block: Block) {
        self.code.body.layout.append_block(block);
        self.code.block = block;
    }

    pub(super) fn is_convergent(&self, op: Op) -> bool {
        match op {
            Op::Call(callee) => self.convergent.contains(callee),
            _ => op.effects().contains(Effects::CONVERGENT),
        }
    }

    /// The token of the innermost scope. Each loop's token is made from that of the scope around it.
    pub(super) fn convergence_token(&mut self) -> Value {
        let (body, scopes) = (&mut self.code.body, &mut self.code.scopes);
        let made = scopes.iter().rposition(|scope| scope.token.is_some());
        let mut outer = made.and_then(|index| scopes[index].token);
        for scope in &mut scopes[made.map_or(0, |index| index + 1)..] {
            let kind = if outer.is_some() { Intrinsic::ConvergenceLoop } else { Intrinsic::ConvergenceEntry };
            let token = body.create(InstData::new(Op::Intrinsic(kind), Type::TOKEN), outer.as_slice());
            match body.layout.first_inst(scope.start) {
                Some(first) => body.layout.insert_inst(token, first),
                None => body.layout.append_inst(token, scope.start),
            }
            scope.token = Some(token.into());
            outer = scope.token;
        }
        outer.expect("a function is a scope")
    }
}

/// Drops the blocks that nothing reaches, and gives the others.
pub(super) fn keep_reachable(body: &mut Body) -> Result<EntitySet<Block>> {
    let (mut reached, mut pending) = (EntitySet::new(), Vec::from_iter(body.layout.entry()));
    while let Some(block) = pending.pop() {
        if !body.layout.has_block(block) {
            misuse!("a jump goes to a label that is never started");
        }
        if reached.insert(block) {
            pending.extend(body.successors(block));
        }
    }
    for block in body.layout.blocks().filter(|&block| !reached.contains(block)).collect::<Vec<_>>() {
        while let Some(inst) = body.layout.first_inst(block) {
            body.layout.remove_inst(inst);
        }
        body.layout.remove_block(block);
    }
    Ok(reached)
}
