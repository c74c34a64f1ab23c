//! `inline`: copies every callee into the external functions, and removes the internal ones.
//!
//! Afterwards only declarations are called. DXIL has no call stack, so recursion is an error, and handles and
//! addresses can be resolved only once they no longer cross calls. Each instruction is copied once, straight
//! to its final place, so the work is linear in the result. A variable that is set once, as a parameter's is,
//! is not copied: its loads take that value.
//!
//! ```llvm
//! define internal i32 @twice(i32 %x) { %r = add i32 %x, %x  ret i32 %r }      ; gone
//! %y = call i32 @twice(i32 %a)                                                %r = add i32 %a, %a
//! ```

use std::sync::Arc;

use cranelift_entity::{EntityRef, SecondaryMap};
use dxil_ir::analysis::Cfg;
use dxil_ir::{
    Attributes, Block, Body, Cursor, Diagnostic, Flags, FuncId, Inst, Intrinsic, Kinds, Linkage, Module, Op,
    Result, Type, Value, ValueKind, Values, bail, limits,
};
use smallvec::SmallVec;

use super::global_dce::forget_removed;
use crate::Context;
use crate::rewrite::copy_inst;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    let (roots, internal): (SmallVec<[_; 32]>, SmallVec<[_; 32]>) =
        module.bodies().map(|(id, _)| id).partition(|&id| module.functions[id].linkage == Linkage::External);
    let mut sizes = SecondaryMap::with_capacity(module.functions.len());
    let mut callers = Vec::new();
    for root in roots {
        if let Some(size) = measure(module, root, &mut sizes)? {
            callers.push((root, size));
        }
    }
    if !callers.is_empty() {
        let take = |(id, function): (FuncId, &mut dxil_ir::Function)| {
            function.body.take_if(|_| sizes[id] != Size::Unknown)
        };
        let bodies: Vec<_> = module.functions.iter_mut().map(take).collect();
        let source =
            |mut body: Box<Body>| Source { cfg: body.cfg(), is_fixed: fixed_variables(module, &body), body };
        let sources: Vec<Option<Source>> = bodies.into_iter().map(|body| body.map(source)).collect();
        let flatten = |&(root, size)| (root, Box::new(Copier::flatten(module, &sources, root, size)));
        let flat: Vec<_> = callers.iter().map(flatten).collect();
        for ((_, function), source) in module.functions.iter_mut().zip(sources) {
            function.body = function.body.take().or(source.map(|source| source.body));
        }
        flat.into_iter().for_each(|(root, body)| module.functions[root].body = Some(body));
    }
    if !internal.is_empty() {
        internal.into_iter().for_each(|id| module.remove_function(id));
        forget_removed(module);
    }
    Ok(())
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Size {
    #[default]
    Unknown,
    Measuring,
    Known(usize),
}

/// The instructions that `root` will have, if it calls anything. Refuses recursion and runaway growth.
fn measure(module: &Module, root: FuncId, sizes: &mut SecondaryMap<FuncId, Size>) -> Result<Option<usize>> {
    let enter = |function: FuncId| {
        let body = module.functions[function].body.as_deref()?;
        let insts = body.layout.insts().take_while(|_| body.may_have(Kinds::CALL));
        let calls = insts.filter_map(|inst| match body[inst].op {
            Op::Call(callee) if module.functions[callee].body.is_some() => Some((callee, body[inst].pos)),
            _ => None,
        });
        Some((function, calls.peekable(), body.inst_id_count()))
    };
    let mut stack: Vec<_> = enter(root).into_iter().collect();
    stack.retain_mut(|(_, calls, _)| calls.peek().is_some());
    let mut total = None;
    while let Some((function, calls, size)) = stack.last_mut() {
        sizes[*function] = Size::Measuring;
        let Some(&(callee, pos)) = calls.peek() else {
            (sizes[*function], total) = (Size::Known(*size), Some(*size));
            stack.pop();
            continue;
        };
        match sizes[callee] {
            Size::Unknown => stack.extend(enter(callee)),
            Size::Known(inner) if *size + inner > limits::FUNCTION_INSTRUCTIONS => {
                bail!(pos, "inlining would make more than {} instructions", limits::FUNCTION_INSTRUCTIONS)
            }
            Size::Known(inner) => {
                *size += inner;
                calls.next();
            }
            Size::Measuring => {
                let cycle = stack.iter().map(|frame| frame.0).skip_while(|&id| id != callee).chain([callee]);
                let names: Vec<&str> = cycle.map(|id| &module.symbols[module.functions[id].name]).collect();
                let message = format!("DXIL has no recursion, but `{}`", names.join("` calls `"));
                return Err(Diagnostic::new(pos, message).with_help("write it as a loop"));
            }
        }
    }
    Ok(total)
}

struct Source {
    body: Box<Body>,
    cfg: Arc<Cfg>,
    /// By instruction: whether it is a variable that only ever holds the first thing stored in it.
    is_fixed: Marks,
}

/// One for each instruction.
type Marks = SmallVec<[bool; 48]>;

/// Finds the variables that the entry block sets once, and that are otherwise only loaded. A front end keeps each
/// parameter in one, which is over half of its output, and copying those for `sroa` to remove would be waste.
fn fixed_variables(module: &Module, body: &Body) -> Marks {
    let [mut is_fixed, mut is_set] = [(); 2].map(|()| Marks::from_elem(false, body.inst_id_count()));
    let entry = body.layout.entry();
    for inst in body.layout.insts().take_while(|_| body.may_have(Kinds::VARIABLE)) {
        let (data, args) = (&body[inst], body.stored_args(inst));
        is_fixed[inst.index()] = matches!(data.op, Op::Alloca(_)) && body.layout.block_of(inst) == entry;
        for (position, variable) in
            args.iter().enumerate().filter_map(|(position, arg)| Some((position, arg.as_inst()?)))
        {
            let Op::Alloca(local) = body[variable].op else { continue };
            is_fixed[variable.index()] &= match data.op {
                Op::Load(_) => data.ty == local.ty() && is_set[variable.index()],
                Op::Store(_) if position == 1 && body.layout.block_of(inst) == entry => {
                    body.type_of(module, args[0]) == local.ty()
                        && !std::mem::replace(&mut is_set[variable.index()], true)
                }
                _ => false,
            };
        }
    }
    is_fixed
}

/// A function that is being copied.
struct Frame<'s> {
    source: &'s Source,
    /// Where its part of [`Copier::copies`] starts: instructions, block starts, block ends, then parameters.
    base: usize,
    /// The token of the call, which is what `convergence.entry` means in the callee.
    token: Option<Value>,
    rank: usize,
    next: Option<Inst>,
    returns: SmallVec<[(Option<Value>, Block); 1]>,
}

impl Frame<'_> {
    #[inline]
    fn slot(&self, value: Value) -> Option<usize> {
        let body = &self.source.body;
        Some(match value.kind() {
            ValueKind::Const(_) => return None,
            ValueKind::Inst(inst) => self.base + inst.index(),
            ValueKind::Block(block) => self.base + body.inst_id_count() + block.index(),
            ValueKind::Param(index) => {
                self.end_slot(Block::new(body.layout.block_id_count())) + index as usize
            }
        })
    }

    fn end_slot(&self, block: Block) -> usize {
        self.base
            + self.source.body.inst_id_count()
            + self.source.body.layout.block_id_count()
            + block.index()
    }
}

struct Copier<'s, 'c> {
    cursor: Cursor<'c>,
    sources: &'s [Option<Source>],
    /// What each value of each open frame has become.
    copies: Vec<Value>,
    callers: Vec<Frame<'s>>,
}

impl<'s> Copier<'s, '_> {
    fn flatten(module: &mut Module, sources: &'s [Option<Source>], root: FuncId, size: usize) -> Body {
        let mut body = Body::new(module.functions[root].params.iter().map(|param| param.ty));
        body.reserve(size);
        let entry = body.layout.create_block();
        body.layout.append_block(entry);
        let params: Values = (0..body.params.len() as u32).map(Value::param).collect();
        let mut copier = Copier {
            cursor: Cursor::new(module, &mut body),
            sources,
            copies: Vec::with_capacity(256),
            callers: Vec::with_capacity(8),
        };
        copier.cursor.at_end(entry);
        if let Some(source) = &sources[root.index()] {
            let frame = copier.enter(source, &params, None);
            for value in params.into_iter().chain(source.body.layout.entry().map(Value::from)) {
                copier.record(&frame, value, if value.as_block().is_some() { entry.into() } else { value });
            }
            copier.copy_all(frame);
        }
        body
    }

    fn enter(&mut self, source: &'s Source, args: &[Value], token: Option<Value>) -> Frame<'s> {
        let next = source.body.layout.first_inst(source.cfg.order()[0]);
        let frame = Frame { source, base: self.copies.len(), token, rank: 0, next, returns: SmallVec::new() };
        self.copies.resize(frame.end_slot(Block::new(source.body.layout.block_id_count())), Value::FALSE);
        self.copies.extend_from_slice(args);
        for &block in &source.cfg.order()[1..] {
            let copy = self.cursor.body.layout.create_block();
            self.record(&frame, block.into(), copy.into());
        }
        frame
    }

    fn copy_all(&mut self, mut frame: Frame<'s>) {
        let mut args = Vec::with_capacity(16);
        loop {
            if let Some(inst) = frame.next {
                match self.copy(&mut frame, inst, &mut args) {
                    Some(callee) => self.callers.push(std::mem::replace(&mut frame, callee)),
                    None => frame.next = frame.source.body.layout.next_inst(inst),
                }
                continue;
            }
            let order = frame.source.cfg.order();
            self.copies[frame.end_slot(order[frame.rank])] = self.current_block().into();
            frame.rank += 1;
            if let Some(&block) = order.get(frame.rank) {
                let copy =
                    self.translate(&frame, block.into()).as_block().expect("a block's copy is a block");
                self.start(copy);
                frame.next = frame.source.body.layout.first_inst(block);
                continue;
            }
            self.fill_phis(&frame);
            let Some(caller) = self.callers.pop() else { return };
            let callee = std::mem::replace(&mut frame, caller);
            let call = frame.next.expect("a caller waits at its call");
            let result = self.leave(callee, frame.source.body[call].ty);
            self.record(&frame, call.into(), result);
            frame.next = frame.source.body.layout.next_inst(call);
        }
    }

    /// Copies `inst`, or returns the frame of the function that it calls. `args` is only a buffer.
    fn copy(&mut self, frame: &mut Frame<'s>, inst: Inst, args: &mut Vec<Value>) -> Option<Frame<'s>> {
        let body = &frame.source.body;
        let data = body[inst];
        let stored = if data.op == Op::Phi { &[] } else { body.stored_args(inst) };
        // The copy of a fixed variable is the value that it holds.
        let is_fixed =
            |value: Value| value.as_inst().is_some_and(|variable| frame.source.is_fixed[variable.index()]);
        match (data.op, stored) {
            (Op::Alloca(_), _) if is_fixed(inst.into()) => return None,
            (Op::Store(_), &[value, variable]) if is_fixed(variable) => {
                return self.alias(frame, variable, value);
            }
            (Op::Load(_), &[variable]) if is_fixed(variable) => {
                return self.alias(frame, inst.into(), variable);
            }
            _ => {}
        }
        args.clear();
        args.extend(stored.iter().map(|&arg| self.translate(frame, arg)));
        let copy = match (data.op, frame.token) {
            (Op::Call(callee), _) if let Some(source) = &self.sources[callee.index()] => {
                let token = body.token(inst).and_then(|_| args.pop());
                self.cursor.pos = data.pos;
                self.copy_byval_arguments(callee, args);
                return Some(self.enter(source, args, token));
            }
            (Op::Ret, _) if !self.callers.is_empty() => {
                frame.returns.push((args.pop(), self.current_block()));
                return None;
            }
            (Op::Intrinsic(Intrinsic::ConvergenceEntry), Some(token)) => token,
            (Op::Alloca(_), _) => self.cursor.excursion(|cursor| copy_inst(cursor.at_entry(), data, args)),
            _ => copy_inst(&mut self.cursor, data, args),
        };
        self.record(frame, inst.into(), copy);
        None
    }

    fn alias(&mut self, frame: &Frame<'s>, original: Value, same_as: Value) -> Option<Frame<'s>> {
        self.copies[frame.slot(original)?] = self.translate(frame, same_as);
        None
    }

    fn copy_byval_arguments(&mut self, callee: FuncId, args: &mut [Value]) {
        let cursor = &mut self.cursor;
        for (index, arg) in args.iter_mut().enumerate() {
            let param = cursor.module.functions[callee].params[index];
            if let Some(ty) = param.pointee.filter(|_| param.attributes.contains(Attributes::BYVAL)) {
                let (copy, size) = (cursor.alloca(ty), cursor.i32(cursor.module.types.size(ty) as u32));
                let memcpy = Op::Intrinsic(Intrinsic::MemCpy);
                cursor.insert(memcpy, Type::VOID, Flags::empty(), &[copy, *arg, size, Value::FALSE]);
                *arg = copy;
            }
        }
    }

    fn fill_phis(&mut self, frame: &Frame<'s>) {
        let Source { body, cfg, .. } = frame.source;
        for phi in cfg.order()[1..].iter().flat_map(|&block| body.phis(block)) {
            let edges = body.incoming(phi).filter(|&(_, source)| cfg.is_reachable(source));
            let edges = edges.flat_map(|(value, source)| {
                [self.translate(frame, value), self.copies[frame.end_slot(source)]]
            });
            let (args, copy): (Values, _) = (edges.collect(), self.translate(frame, phi.into()));
            self.cursor.body.set_args(copy.as_inst().expect("a phi is never folded"), &args);
        }
    }

    /// Joins the callee's returns, goes to where the caller continues, and gives the call's result.
    fn leave(&mut self, callee: Frame<'s>, ty: Type) -> Value {
        self.copies.truncate(callee.base);
        if let [(value, block)] = *callee.returns {
            self.cursor.at_end(block);
            return value.unwrap_or(Value::FALSE);
        }
        let join = self.cursor.body.layout.create_block();
        let mut edges = Values::new();
        for (value, block) in callee.returns {
            self.cursor.at_end(block).br(join);
            edges.extend(value.into_iter().flat_map(|value| [value, block.into()]));
        }
        self.start(join);
        match edges.is_empty() {
            true => self.cursor.undef(ty),
            false => self.cursor.insert(Op::Phi, ty, Flags::empty(), &edges).into(),
        }
    }

    fn start(&mut self, block: Block) {
        self.cursor.body.layout.append_block(block);
        self.cursor.at_end(block);
    }

    fn current_block(&self) -> Block {
        self.cursor.block().expect("the copier is always in a block")
    }

    #[inline]
    fn translate(&self, frame: &Frame<'s>, value: Value) -> Value {
        frame.slot(value).map_or(value, |slot| self.copies[slot])
    }

    #[inline]
    fn record(&mut self, frame: &Frame<'s>, original: Value, copy: Value) {
        frame.slot(original).into_iter().for_each(|slot| self.copies[slot] = copy);
        let names = &frame.source.body.names;
        if !names.is_empty()
            && copy.as_const().is_none()
            && let Some(&name) = names.get(&original)
        {
            self.cursor.body.names.entry(copy).or_insert(name);
        }
    }
}
