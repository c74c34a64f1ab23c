//! The sweep over a body: where instructions stand, and whether their operands are defined there.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::control_flow::Edges;
use super::instruction::Operation;
use super::{Verifier, refuse};
use crate::analysis::{Cfg, Dominators};
use crate::{
    Block, Body, Diagnostic, Function, Inst, Module, Op, Result, SourcePos, Type, Value, ValueKind, limits,
};

/// Buffers that one body leaves to the next.
pub(super) struct Scratch {
    passed: Vec<Option<(Block, Type)>>,
    arg_types: Vec<Type>,
}

impl Scratch {
    pub(super) fn new(module: &Module) -> Self {
        let largest = module.bodies().map(|(_, body)| body.inst_id_count()).max().unwrap_or(0);
        Self { passed: Vec::with_capacity(largest), arg_types: Vec::with_capacity(16) }
    }
}

/// The state of the sweep over one body.
struct Sweep<'a> {
    body: &'a Body,
    returns: Type,
    cfg: &'a Cfg,
    /// Made for the first phi.
    edges: Option<Edges>,
    /// The block and the type of each value that the sweep has passed.
    passed: &'a mut [Option<(Block, Type)>],
    arg_types: &'a mut Vec<Type>,
    /// For an address that is derived from another, how many steps lead to it.
    steps: SecondaryMap<Inst, u32>,
}

impl Verifier<'_> {
    pub(super) fn body(
        &mut self,
        function: &Function,
        body: &Body,
        cfg: &Cfg,
        scratch: &mut Scratch,
    ) -> Result<()> {
        if !function.params.iter().map(|param| &param.ty).eq(&body.params) {
            refuse!("the body's parameters differ from the function's");
        }

        scratch.passed.clear();
        scratch.passed.resize(body.inst_id_count(), None);
        let mut sweep = Sweep {
            body,
            returns: function.result,
            cfg,
            edges: None,
            passed: &mut scratch.passed,
            arg_types: &mut scratch.arg_types,
            steps: SecondaryMap::new(),
        };

        for block in body.layout.blocks() {
            for inst in body.layout.block_insts(block) {
                self.inst(&mut sweep, block, inst).map_err(|error| error.or_at(body[inst].pos))?;
                sweep.passed[inst.index()] = Some((block, body[inst].ty)).filter(|&(_, ty)| ty != Type::VOID);
            }
        }
        if body.layout.inst_count() > limits::FUNCTION_INSTRUCTIONS {
            refuse!("a function has more than the limit of {} instructions", limits::FUNCTION_INSTRUCTIONS);
        }
        Ok(())
    }

    #[inline]
    fn inst(&mut self, sweep: &mut Sweep<'_>, block: Block, inst: Inst) -> Result<()> {
        let body = sweep.body;
        let (op, result, args) = (body[inst].op, body[inst].ty, body.stored_args(inst));
        if result != Type::VOID {
            self.value_type(result)?;
        }
        sweep.arg_types.clear();
        for (index, &arg) in args.iter().enumerate() {
            let ty = match arg.kind() {
                ValueKind::Inst(definition)
                    if let Some(&Some((home, ty))) = sweep.passed.get(definition.index())
                        && home == block
                        && op != Op::Phi =>
                {
                    sweep.arg_types.push(ty);
                    continue;
                }
                ValueKind::Inst(definition) if op == Op::Phi => {
                    sweep.incoming(definition, args.get(index + 1))?
                }
                ValueKind::Inst(definition) => sweep.operand(definition, block)?,
                ValueKind::Const(constant) => self.constant(constant)?,
                ValueKind::Param(index) => match body.params.get(index as usize) {
                    Some(&ty) => ty,
                    None => refuse!("the function has no parameter {index}"),
                },
                ValueKind::Block(_) if op == Op::Phi || op.is_terminator() => {
                    sweep.arg_types.push(Type::LABEL);
                    continue;
                }
                ValueKind::Block(_) => refuse!("a block is used as a value"),
            };
            self.value_type(ty)?;
            sweep.arg_types.push(ty);
        }
        let operation = Operation { op, result, args, arg_types: sweep.arg_types };
        self.operation(&operation)?;

        if op == Op::Phi {
            if body.layout.prev_inst(inst).is_some_and(|previous| body[previous].op != Op::Phi) {
                refuse!("a `phi` must come before the other instructions of its block");
            }
            sweep
                .edges
                .get_or_insert_with(|| Edges::new(body, sweep.cfg))
                .check_phi(body, sweep.cfg, block, inst)?;
        } else if let Op::Gep(_) = op
            && let Some(base) = args[0].as_inst().filter(|&base| matches!(body[base].op, Op::Gep(_)))
        {
            sweep.steps[inst] = sweep.steps[base] + 1;
            if sweep.steps[inst] >= limits::ADDRESS_STEPS {
                refuse!("an address is derived in more than the limit of {} steps", limits::ADDRESS_STEPS);
            }
        } else if op.is_terminator() {
            if body.layout.next_inst(inst).is_some() {
                refuse!("a terminator must be the last instruction of its block");
            }
            let returned = sweep.arg_types.first().copied().unwrap_or(Type::VOID);
            if op == Op::Ret && returned != sweep.returns {
                let [expected, found] = [sweep.returns, returned].map(|ty| self.module.display_type(ty));
                refuse!("the function returns `{expected}`, but this `ret` gives `{found}`");
            }
        }
        Ok(())
    }
}

impl Sweep<'_> {
    /// The type of `definition`, which an instruction of `block` uses, but which is no earlier value of `block`.
    fn operand(&self, definition: Inst, block: Block) -> Result<Type> {
        let home = self.home(definition)?;
        // Else dead code could compute a value from itself, and a pass that follows it would never end.
        if !self.cfg.is_reachable(block)
            && !self.cfg.is_reachable(home)
            && self.passed[definition.index()].is_none()
        {
            refuse!("in unreachable code, a value must be defined above its use");
        }
        self.available(definition, block, home != block && self.dominates(home, block))
    }

    /// The type of `definition`, which a phi takes from the end of `source`.
    fn incoming(&self, definition: Inst, source: Option<&Value>) -> Result<Type> {
        let home = self.home(definition)?;
        match source.and_then(|source| source.as_block()) {
            Some(source) => self.available(definition, source, self.dominates(home, source)),
            None => Ok(self.body[definition].ty),
        }
    }

    fn home(&self, definition: Inst) -> Result<Block> {
        if definition.index() >= self.body.inst_id_count() {
            refuse!("an operand is an instruction of another function");
        }
        match self.body.layout.block_of(definition) {
            Some(home) if self.body.layout.has_block(home) => Ok(home),
            _ => refuse!("an operand is an instruction that was removed, or never placed"),
        }
    }

    /// Nothing runs in an unreachable block, so it needs no dominance.
    fn available(&self, definition: Inst, block: Block, dominates: bool) -> Result<Type> {
        if dominates || !self.cfg.is_reachable(block) {
            return Ok(self.body[definition].ty);
        }
        Err(Diagnostic::new(SourcePos::NONE, "a value is used where its definition does not dominate")
            .with_help("every path to this use must pass through the definition first; a `phi` joins paths"))
    }

    fn dominates(&self, home: Block, block: Block) -> bool {
        self.cfg.is_reachable(home)
            && self.cfg.is_reachable(block)
            && Dominators::new(self.cfg).dominates(home, block)
    }
}
