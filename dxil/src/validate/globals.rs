//! Global variables, and how much groupshared memory they take.

use dxil_ir::*;

use super::{FunctionValidator, Validator, refuse};

const MOST_GROUPSHARED_BYTES: u64 = 32 << 10;
const MOST_MESH_GROUPSHARED_BYTES: u64 = 28 << 10;

impl Validator<'_> {
    /// Runs after the functions, which note the globals that they use.
    pub(super) fn globals(&mut self) -> Result<()> {
        let module = self.module;
        for init in module.live_globals().filter_map(|(_, global)| global.init) {
            self.note_addresses(init);
        }
        let most = if self.target.stage == Stage::Mesh {
            MOST_MESH_GROUPSHARED_BYTES
        } else {
            MOST_GROUPSHARED_BYTES
        };
        let mut groupshared = 0u64;
        for (id, global) in module.live_globals() {
            let name = || &module.symbols[global.name];
            if self.is_own(id) && !self.used_globals.contains(id) {
                bail!(global.pos, "`@{}` is never used", name());
            }
            if is_variable(global) {
                self.memory_type(global.ty).map_err(|error| error.or_at(global.pos))?;
            }
            if global.space != AddressSpace::GROUPSHARED {
                continue;
            }
            if !matches!(
                self.target.stage,
                Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Library
            ) {
                bail!(
                    global.pos,
                    "`@{}` is groupshared, but a {} shader has no group",
                    name(),
                    self.target.stage
                );
            }
            groupshared = groupshared.saturating_add(module.types.size(global.ty));
            if groupshared > most {
                bail!(
                    global.pos,
                    "`@{}` brings groupshared memory to {groupshared} bytes, but the limit is {most}",
                    name()
                );
            }
        }
        Ok(())
    }

    /// Whether `global` is something that the shader may use, and therefore must.
    fn is_own(&self, id: GlobalId) -> bool {
        let global = &self.module.globals[id];
        is_variable(global)
            || self.is_library()
                && (self.resource_of[id].is_some() || &self.module.symbols[global.name] == "dx.ishelper")
    }

    /// Notes the globals whose addresses are in `constant`.
    fn note_addresses(&mut self, constant: Const) {
        let constants = &self.module.constants;
        match (&constants[constant].kind, constants.operands(constant)) {
            (&ConstKind::Global(global), _) => _ = self.used_globals.insert(global),
            (_, parts @ [_, ..]) if self.noted_constants.insert(constant) => {
                parts.iter().for_each(|&part| self.note_addresses(part));
            }
            _ => {}
        }
    }

    /// The global that a constant address points into.
    pub(super) fn global_in(&self, mut address: Const) -> Option<GlobalId> {
        loop {
            match &self.module.constants[address].kind {
                ConstKind::Global(global) => return Some(*global),
                ConstKind::Expr(Op::Gep(_) | Op::Cast(CastOp::Bitcast), _, operands) => {
                    address = *operands.first()?
                }
                _ => return None,
            }
        }
    }
}

fn is_variable(global: &Global) -> bool {
    global.space == AddressSpace::GROUPSHARED
        || global.space == AddressSpace::PRIVATE && global.linkage == Linkage::Internal
}

impl FunctionValidator<'_, '_> {
    pub(super) fn note_globals(&mut self, args: &[Value]) -> Result<()> {
        args.iter().filter_map(|arg| arg.as_const()).try_for_each(|constant| self.note_global(constant))
    }

    /// Notes the globals in the operand of an instruction.
    pub(super) fn note_global(&mut self, operand: Const) -> Result<()> {
        let module = self.module;
        if let ConstKind::Global(global) = module.constants[operand].kind
            && !self.shader.is_own(global)
        {
            let name = &module.symbols[module.globals[global].name];
            refuse!("`@{name}` is neither internal to the shader, nor groupshared, nor a resource");
        }
        if module.types.address_space(module.constants[operand].ty) == Some(AddressSpace::GROUPSHARED) {
            self.usage.needs.group.get_or_insert(self.pos);
        }
        self.shader.note_addresses(operand);
        Ok(())
    }

    /// The global that `pointer` points into, when only offsets and casts lie between them.
    pub(super) fn global_behind(&self, mut pointer: Value) -> Option<GlobalId> {
        // The bound keeps a long chain of addresses from taking quadratic time.
        for _ in 0..limits::NESTING {
            match pointer.kind() {
                ValueKind::Const(address) => return self.shader.global_in(address),
                ValueKind::Inst(inst)
                    if matches!(self.body[inst].op, Op::Gep(_) | Op::Cast(CastOp::Bitcast)) =>
                {
                    pointer = self.body.arg(inst, 0);
                }
                _ => break,
            }
        }
        None
    }
}
