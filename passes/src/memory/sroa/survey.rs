//! Finds a function's variables and how each is used.

use cranelift_entity::SecondaryMap;
use dxil_ir::{Block, Const, Cursor, GlobalId, Inst, Intrinsic, Module, Op, Type, Value, sort_by_pair};

use crate::analysis::{Address, derives, stored_bytes};

pub(super) struct Variable {
    pub(super) root: Value,
    pub(super) init: Option<Const>,
    /// Whether its address is used for anything but loads and stores.
    pub(super) escapes: bool,
    /// Whether an access is at an offset that is not known.
    pub(super) is_indexed: bool,
    pub(super) is_read: bool,
}

/// A load or store.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub(super) variable: u32,
    pub(super) offset: i64,
    pub(super) size: u32,
    pub(super) ty: Type,
    pub(super) inst: Inst,
}

impl Access {
    pub(super) fn end(&self) -> i64 {
        self.offset.saturating_add(self.size.into())
    }
}

pub(super) struct Survey<'a> {
    pub(super) variables: Vec<Variable>,
    /// By variable, then by offset, then in the order of the blocks that were given.
    pub(super) accesses: Vec<Access>,
    /// The declarations, addresses and lifetime markers that go when their variable does.
    pub(super) scaffolding: Vec<(u32, Inst)>,
    /// One more than the index of each variable, so that 0 is none.
    locals: SecondaryMap<Inst, u32>,
    globals: SecondaryMap<GlobalId, u32>,
    owns: &'a dyn Fn(&Module, GlobalId) -> bool,
    wanted: fn(&Module, Type) -> bool,
}

impl<'a> Survey<'a> {
    pub(super) fn new(
        cursor: &Cursor<'_>,
        order: &[Block],
        owns: &'a dyn Fn(&Module, GlobalId) -> bool,
        wanted: fn(&Module, Type) -> bool,
    ) -> Self {
        let count = cursor.body.layout.inst_count();
        let mut survey = Self {
            variables: Vec::with_capacity(count / 4),
            accesses: Vec::with_capacity(count / 2),
            scaffolding: Vec::with_capacity(count / 2),
            locals: SecondaryMap::with_capacity(cursor.body.inst_id_count()),
            globals: SecondaryMap::new(),
            owns,
            wanted,
        };
        for &block in order {
            cursor.body.layout.block_insts(block).for_each(|inst| survey.note(cursor, inst));
        }
        survey.sort_accesses();
        survey
    }

    #[inline]
    fn note(&mut self, cursor: &Cursor<'_>, inst: Inst) {
        let (data, arg) = (&cursor.body[inst], |index| cursor.body.arg(inst, index));
        let is_pointer = |value| cursor.module.types.is_pointer(cursor.ty(value));
        match data.op {
            Op::Binary(_)
            | Op::Br
            | Op::CondBr
            | Op::ExtractElement
            | Op::ExtractValue
            | Op::FCmp(_)
            | Op::ShuffleVector
            | Op::Switch => {}
            Op::Phi | Op::Select if !cursor.module.types.is_pointer(data.ty) => {}
            Op::Dx(op) if !op.takes_pointer() => {}
            Op::Load(_) => self.note_access(cursor, inst, arg(0), data.ty),
            Op::Store(_) => {
                self.note_access(cursor, inst, arg(1), cursor.ty(arg(0)));
                if is_pointer(arg(0)) {
                    self.note_escape(cursor, arg(0));
                }
            }
            op if (derives(op) || matches!(op, Op::Alloca(_))) && is_pointer(inst.into()) => {
                self.note_scaffolding(cursor, inst, inst.into());
            }
            Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => {
                self.note_scaffolding(cursor, inst, arg(cursor.body.stored_args(inst).len() - 1));
            }
            _ => cursor
                .body
                .operands(inst)
                .filter(|&arg| is_pointer(arg))
                .for_each(|arg| self.note_escape(cursor, arg)),
        }
    }

    fn note_access(&mut self, cursor: &Cursor<'_>, inst: Inst, pointer: Value, ty: Type) {
        let Some(index) = self.variable(cursor, Address::root_of(cursor, pointer)) else { return };
        let address = Address::of(cursor, pointer);
        let variable = &mut self.variables[index as usize];
        variable.is_read |= cursor.body[inst].ty != Type::VOID;
        variable.is_indexed |= address.offset.known().is_none();
        let (offset, size) = (address.offset.constant, stored_bytes(&cursor.module.types, ty));
        self.accesses.push(Access { variable: index, offset, size, ty, inst });
    }

    fn note_escape(&mut self, cursor: &Cursor<'_>, pointer: Value) {
        if let Some(index) = self.variable(cursor, Address::root_of(cursor, pointer)) {
            self.variables[index as usize].escapes = true;
        }
    }

    fn note_scaffolding(&mut self, cursor: &Cursor<'_>, inst: Inst, pointer: Value) {
        if let Some(variable) = self.variable(cursor, Address::root_of(cursor, pointer)) {
            self.scaffolding.push((variable, inst));
        }
    }

    #[inline]
    fn variable(&mut self, cursor: &Cursor<'_>, root: Value) -> Option<u32> {
        let module = &*cursor.module;
        let (known, ty, global) = match cursor.def(root) {
            Some((inst, Op::Alloca(local))) => (&mut self.locals[inst], local.ty(), None),
            _ => cursor.as_global(root).map(|id| (&mut self.globals[id], module.globals[id].ty, Some(id)))?,
        };
        if *known == 0 && (self.wanted)(module, ty) && global.is_none_or(|id| (self.owns)(module, id)) {
            let init = global.and_then(|id| module.globals[id].init);
            self.variables.push(Variable { root, init, escapes: false, is_indexed: false, is_read: false });
            *known = self.variables.len() as u32;
        }
        known.checked_sub(1)
    }

    /// Counts the accesses into place by variable, which is linear; most then have one offset.
    fn sort_accesses(&mut self) {
        let mut starts = vec![0; self.variables.len() + 1];
        self.accesses.iter().for_each(|access| starts[access.variable as usize + 1] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        for access in self.accesses.clone() {
            let next = &mut starts[access.variable as usize];
            self.accesses[*next] = access;
            *next += 1;
        }
        for accesses in self.accesses.chunk_by_mut(|a, b| a.variable == b.variable) {
            sort_by_pair(accesses, |access| (access.offset, 0));
        }
    }
}
