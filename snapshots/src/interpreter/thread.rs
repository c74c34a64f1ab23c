//! One thread: its calls and branches, up to the next instruction that needs other threads.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use cranelift_entity::EntityRef;
use dxil::ir::{
    Attributes, Block, Body, DxFamily, DxOp, FuncId, Inst, Intrinsic, Op, Type, Value, ValueKind,
};
use smallvec::SmallVec;

use super::Machine;
use super::convergence::{Iterations, Loops};
use super::instructions::Step;
use super::memory::{Object, Pointer, Root};
use super::scalar::{Datum, Scalar};

const DEEPEST_CALL: usize = 256;

/// The functions that have a body.
pub type Functions<'a> = HashMap<FuncId, (&'a Body, Loops)>;

#[derive(Clone, Copy, Default)]
pub struct ThreadIds {
    pub group: [u32; 3],
    pub in_group: [u32; 3],
    pub in_dispatch: [u32; 3],
    pub flat: u32,
}

struct Frame<'a> {
    body: &'a Body,
    loops: &'a Loops,
    params: Vec<Datum>,
    results: Vec<Datum>,
    locals: Vec<Object>,
    iterations: Iterations,
    block: Block,
    next: Inst,
}

/// A wave operation or barrier that a thread has reached.
pub struct Meeting {
    /// See [`Loops::position`].
    pub position: Vec<usize>,
    pub op: DxOp,
    pub args: Vec<Datum>,
    /// The type of the first argument.
    pub ty: Type,
    pub result: Type,
}

pub struct Thread<'a> {
    pub ids: ThreadIds,
    /// What it waits at. A thread that has run and waits at nothing has ended.
    pub meeting: Option<Meeting>,
    functions: &'a Functions<'a>,
    frames: Vec<Frame<'a>>,
}

impl<'a> Thread<'a> {
    pub fn new(
        machine: &mut Machine<'_>,
        functions: &'a Functions<'a>,
        entry: FuncId,
        ids: ThreadIds,
    ) -> Result<Self> {
        let mut thread = Self { ids, meeting: None, functions, frames: Vec::new() };
        thread.call(machine, entry, Vec::new())?;
        Ok(thread)
    }

    /// Gives the waiting instruction its result.
    pub fn leave_meeting(&mut self, result: Datum) {
        self.meeting = None;
        self.finish(result);
    }

    /// Runs to the next meeting, or to the end.
    pub fn run(&mut self, machine: &mut Machine<'_>) -> Result<()> {
        machine.ids = self.ids;
        let (mut args, mut types) = (Vec::new(), Vec::new());
        while self.meeting.is_none()
            && let Some(frame) = self.frames.last_mut()
        {
            machine.steps += 1;
            ensure!(machine.steps <= machine.device.step_limit, "the shader does not end");
            let (body, inst) = (frame.body, frame.next);
            let (data, operands) = (body[inst], body.stored_args(inst));
            args.clear();
            types.clear();
            for &operand in operands {
                let ty = body.type_of(machine.module, operand);
                if ty != Type::TOKEN && ty != Type::LABEL {
                    args.push(frame.evaluate(machine, operand)?);
                    types.push(ty);
                }
            }
            let op = spell_as_dxil(data.op, &mut args);
            match op {
                Op::Br | Op::CondBr | Op::Switch => frame.branch(machine, op, operands, &args)?,
                Op::Ret => {
                    frame.locals.iter().for_each(|&local| machine.memory.release(local));
                    self.frames.pop();
                    self.finish(args.pop().unwrap_or_default());
                }
                Op::Unreachable => bail!("the shader reaches `unreachable`"),
                Op::Call(callee) => self.call(machine, callee, std::mem::take(&mut args))?,
                Op::Alloca(local) => {
                    let pointer = frame.allocate(machine, local.ty())?;
                    self.finish(pointer.pack().alone());
                }
                Op::Dx(op) if is_meeting(op) => {
                    let (ty, args) = (types.first().copied().unwrap_or(Type::I32), std::mem::take(&mut args));
                    self.meeting = Some(Meeting { position: self.position(), op, args, ty, result: data.ty });
                }
                _ => {
                    let step = Step { flags: data.flags, result: data.ty, args: &args, types: &types };
                    self.finish(machine.execute(op, step)?);
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, result: Datum) {
        if let Some(frame) = self.frames.last_mut() {
            frame.results[frame.next.index()] = result;
            frame.next = frame.body.layout.next_inst(frame.next).expect("a block ends with a terminator");
        }
    }

    fn call(&mut self, machine: &mut Machine<'_>, callee: FuncId, params: Vec<Datum>) -> Result<()> {
        let function = &machine.module.functions[callee];
        let name = &machine.module.symbols[function.name];
        let (body, loops) = self.functions.get(&callee).with_context(|| format!("`{name}` has no body"))?;
        ensure!(self.frames.len() < DEEPEST_CALL, "`{name}` is recursive");
        ensure!(params.len() == function.params.len(), "`{name}` lacks its arguments");
        let block = body.layout.entry().context("a function has no blocks")?;
        let mut frame = Frame {
            body,
            loops,
            params,
            results: vec![Datum::new(); body.inst_id_count()],
            locals: Vec::new(),
            iterations: Iterations::new(),
            block,
            next: body.layout.first_inst(block).context("a block is empty")?,
        };
        for (index, param) in function.params.iter().enumerate() {
            if let Some(ty) = param.pointee.filter(|_| param.attributes.contains(Attributes::BYVAL)) {
                let (original, copy) =
                    (Pointer::unpack(frame.params[index][0]), frame.allocate(machine, ty)?);
                let bytes = machine.read_bytes(original, machine.module.types.size(ty))?;
                machine.write_bytes(copy, bytes)?;
                frame.params[index] = copy.pack().alone();
            }
        }
        self.frames.push(frame);
        Ok(())
    }

    fn position(&self) -> Vec<usize> {
        let mut position = Vec::new();
        for frame in &self.frames {
            frame.loops.position(frame.body, frame.block, frame.next, &frame.iterations, &mut position);
        }
        position
    }
}

impl Frame<'_> {
    fn evaluate(&self, machine: &mut Machine<'_>, value: Value) -> Result<Datum> {
        Ok(match value.kind() {
            ValueKind::Inst(inst) => Datum::from_slice(&self.results[inst.index()]),
            ValueKind::Const(constant) => machine.constant(constant)?,
            ValueKind::Param(index) => self.params[index as usize].clone(),
            ValueKind::Block(_) => Datum::new(),
        })
    }

    fn allocate(&mut self, machine: &mut Machine<'_>, ty: Type) -> Result<Pointer> {
        let object = machine.memory.allocate(machine.module.types.size(ty))?;
        self.locals.push(object);
        Ok(Pointer { root: Root::Local(object), offset: 0 })
    }

    /// Follows a terminator, whose `args` are its operands without the blocks.
    fn branch(
        &mut self,
        machine: &mut Machine<'_>,
        op: Op,
        operands: &[Value],
        args: &[Datum],
    ) -> Result<()> {
        if args.first().is_some_and(|condition| !condition[0].is_defined()) {
            machine.misbehave("branches on an undefined value");
        }
        let taken = match op {
            Op::Br => 0,
            Op::CondBr => 2 - args[0][0].bits as usize,
            _ => args[1..]
                .iter()
                .position(|case| case[0].bits == args[0][0].bits)
                .map_or(1, |case| 3 + 2 * case),
        };
        let (body, source) = (self.body, self.block);
        let target = operands[taken].as_block().context("a branch has no target")?;
        let phis = body.phis(target);
        let incoming = phis.iter().map(|&phi| {
            self.evaluate(machine, body.incoming_from(phi, source).context("a phi lacks an edge")?)
        });
        for (phi, datum) in phis.iter().zip(incoming.collect::<Result<SmallVec<[Datum; 4]>>>()?) {
            self.results[phi.index()] = datum;
        }
        self.loops.follow(source, target, &mut self.iterations);
        self.block = target;
        self.next = body.layout.block_insts(target).nth(phis.len()).context("a block has no terminator")?;
        Ok(())
    }
}

/// Turns an intrinsic that is one DXIL operation into that operation.
fn spell_as_dxil(op: Op, args: &mut Vec<Datum>) -> Op {
    let Op::Intrinsic(intrinsic) = op else { return op };
    match intrinsic.info().direct {
        Some((op, extras)) => {
            args.extend(extras.iter().map(|&extra| Scalar::new(extra).alone()));
            Op::Dx(op)
        }
        None if intrinsic == Intrinsic::WaveBallot => Op::Dx(DxOp::WaveActiveBallot),
        None => op,
    }
}

fn is_meeting(op: DxOp) -> bool {
    match op {
        DxOp::WaveGetLaneIndex | DxOp::WaveGetLaneCount => false,
        DxOp::Barrier | DxOp::BarrierByMemoryType | DxOp::BarrierByMemoryHandle => true,
        _ => op.info().family == DxFamily::Wave,
    }
}
