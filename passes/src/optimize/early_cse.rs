//! `early-cse`: computes each value once, forwards stores to loads, and drops stores that are overwritten.
//!
//! It rides on the sweep of `instsimplify`. An instruction is replaced by an equal one that dominates it. A read
//! also needs that nothing has written its memory since: each variable is apart from the others and from
//! resources, all UAVs may alias, and other resources never change. Convergent operations are left alone.
//!
//! ```llvm
//! store i32 %x, ptr @g          store i32 %x, ptr @g
//! %a = load i32, ptr @g         %b = add i32 %x, 1
//! %b = add i32 %a, 1            ; the users of %c take %b
//! %c = add i32 %x, 1
//! ```

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use dxil_ir::analysis::Dominators;
use dxil_ir::{
    Align, Block, Cursor, Effects, Flags, Inst, Interner, Intrinsic, Module, Op, Result, ShortHash, Tidy,
    Type, Value,
};
use hashbrown::HashMap;

use super::instsimplify::{Rider, sweep};
use crate::Context;
use crate::analysis::{Address, accessed, reads_constant_state, resource_pointer, variable_type};

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(|cursor| {
        eliminate(cursor);
        Ok(())
    })
}

pub(crate) fn eliminate(cursor: &mut Cursor<'_>) {
    if cursor.body.is(Tidy::Simplified) {
        return;
    }
    let (before, count) = (cursor.body.revision(), cursor.body.layout.inst_count());
    let (table, latest) = (Interner::with_capacity(count + count / 2), PrimaryMap::with_capacity(count));
    let mut available = Available { table, latest, history: History::default() };
    let is_straight = cursor.body.layout.blocks().nth(1).is_none();
    sweep(cursor, &mut available);
    // Only through a branch or a variable can one sweep's work give another more to do.
    if cursor.body.revision() == before || is_straight && available.history.variables.is_empty() {
        cursor.body.mark(Tidy::Simplified);
    }
}

struct Available {
    table: Interner,
    /// The latest instruction that computes each expression, and when it did.
    latest: PrimaryMap<Expression, (Inst, u32)>,
    history: History,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Expression(u32);
entity_impl!(Expression);

/// What makes two instructions give one value. A store counts as the load that would follow it.
#[derive(Clone, Copy)]
struct Key<'a> {
    op: Op,
    ty: Type,
    args: &'a [Value],
}

impl<'a> Key<'a> {
    #[inline(always)]
    fn of(cursor: &'a Cursor<'_>, inst: Inst) -> Self {
        let (data, args) = (&cursor.body[inst], cursor.body.stored_args(inst));
        match data.op {
            Op::Load(_) => Self { op: Op::Load(Align::NONE), ty: data.ty, args },
            Op::Store(_) => Self { op: Op::Load(Align::NONE), ty: cursor.ty(args[0]), args: &args[1..] },
            op => Self { op, ty: data.ty, args },
        }
    }

    #[inline]
    fn swaps(self) -> bool {
        matches!(self.op, Op::Binary(op) if op.is_commutative())
    }

    #[inline]
    fn hash(self, table: &Interner) -> ShortHash {
        const LOW_BITS: u64 = 7 << 32 | 7;
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let op = match self.op {
            Op::Binary(op) => op as u32,
            Op::ICmp(predicate) => 32 + predicate as u32,
            Op::Dx(op) => 64 + op as u32,
            _ => 0,
        };
        let word = |value: Value| value.index() as u64;
        let args = match *self.args {
            [a, b] if self.swaps() => word(a.max(b)) << 32 | word(a.min(b)),
            [a, b] => word(b) << 32 | word(a),
            _ => self
                .args
                .iter()
                .fold(0, |all: u64, &arg| all.wrapping_mul(GOLDEN_RATIO).rotate_left(32) ^ word(arg)),
        };

        table.hash((args & !LOW_BITS, op, self.ty)).nearby((args & 7) as u8 + 3 * (args >> 32 & 7) as u8)
    }

    #[inline]
    fn matches(self, other: Self) -> bool {
        let same_args =
            || self.args == other.args || self.swaps() && self.args.iter().eq(other.args.iter().rev());
        self.op == other.op && self.ty == other.ty && same_args()
    }
}

impl Rider for Available {
    fn enter_block(&mut self, is_join: bool) {
        if is_join {
            self.history.touch(Memory::Any, Effects::all());
        }
    }

    #[inline]
    fn visit(
        &mut self,
        cursor: &mut Cursor<'_>,
        dominators: &Dominators<'_>,
        block: Block,
        inst: Inst,
    ) -> Option<Value> {
        let (data, effects) = (cursor.body[inst], cursor.body[inst].op.effects());
        if data.op.is_terminator() || matches!(data.op, Op::Alloca(..)) || effects == Effects::CONVERGENT {
            return None;
        }
        let memory = if effects.is_empty() { Memory::Constant } else { Memory::of(cursor, inst) };
        let is_store = matches!(data.op, Op::Store(_));
        if !is_store && !(effects - Effects::READS).is_empty() || data.flags.contains(Flags::VOLATILE) {
            self.history.touch(memory, effects);
            return None;
        }
        let key = Key::of(cursor, inst);
        let hash = key.hash(&self.table);
        let is_same = |known| key.matches(Key::of(cursor, self.latest[known].0));
        let known = self.table.find_or_add(hash, self.latest.next_key(), is_same);
        if let Some((earlier, time)) = known.map(|known| self.latest[known])
            && let Some(home) = cursor.body.layout.block_of(earlier)
        {
            let was_store = matches!(cursor.body[earlier].op, Op::Store(_));
            let reaches = home == block || data.op != Op::Phi && dominators.dominates(home, block);
            if is_store {
                if was_store && home == block && self.history.last(memory).read <= time {
                    cursor.body.layout.remove_inst(earlier);
                }
            } else if reaches && self.history.last(memory).written <= time {
                if was_store {
                    return Some(cursor.body.arg(earlier, 0));
                }
                // The one that stays may assume only what both did.
                let (kept, marks) = (cursor.body[earlier].flags, Flags::PRECISE | Flags::NON_UNIFORM);
                cursor.body.set_flags(earlier, kept & data.flags | (kept | data.flags) & marks);
                return Some(earlier.into());
            }
        }
        self.history.touch(memory, effects);
        match known {
            Some(known) => self.latest[known] = (inst, self.history.now),
            None => _ = self.latest.push((inst, self.history.now)),
        }
        None
    }
}

/// What an instruction reads or writes.
#[derive(Clone, Copy)]
enum Memory {
    Constant,
    Variable(Value),
    /// UAVs, outputs, and the rest of the device's state.
    Device,
    Any,
}

impl Memory {
    fn of(cursor: &Cursor<'_>, inst: Inst) -> Self {
        let op = cursor.body[inst].op;
        let marked = matches!(op, Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd));
        let pointer = accessed(cursor, inst).map(|(pointer, _)| pointer);
        if let Some(pointer) = pointer.or_else(|| cursor.body.operands(inst).next_back().filter(|_| marked)) {
            let root = Address::root_of(cursor, pointer);
            return match cursor.as_global(root) {
                Some(global) if cursor.module.globals[global].is_constant => Self::Constant,
                _ if variable_type(cursor, root).is_some() => Self::Variable(root),
                _ if resource_pointer(cursor, root).is_some() => Self::Device,
                _ => Self::Any,
            };
        }
        if !op.effects().contains(Effects::WRITES) && reads_constant_state(cursor, inst) {
            return Self::Constant;
        }
        let may_take_pointer = !matches!(op, Op::Dx(op) if !op.takes_pointer());
        let takes_pointer = may_take_pointer
            && cursor.body.operands(inst).any(|arg| cursor.module.types.is_pointer(cursor.ty(arg)));
        if takes_pointer || op.effects().is_all() { Self::Any } else { Self::Device }
    }
}

/// When something was last read and written.
#[derive(Clone, Copy, Default)]
struct Times {
    read: u32,
    written: u32,
}

#[derive(Default)]
struct History {
    now: u32,
    variables: HashMap<Value, Times>,
    device: Times,
    /// Accesses that could have been to anything.
    unknown: Times,
    /// All accesses.
    latest: Times,
}

impl History {
    #[inline(always)]
    fn touch(&mut self, memory: Memory, effects: Effects) {
        if !matches!(memory, Memory::Constant) {
            self.record(memory, effects);
        }
    }

    fn record(&mut self, memory: Memory, effects: Effects) {
        let times = match memory {
            Memory::Constant => return,
            Memory::Variable(root) => self.variables.entry(root).or_default(),
            Memory::Device => &mut self.device,
            Memory::Any => &mut self.unknown,
        };
        self.now += 1;
        for times in [times, &mut self.latest] {
            times.read = if effects.contains(Effects::READS) { self.now } else { times.read };
            times.written = if effects.contains(Effects::WRITES) { self.now } else { times.written };
        }
    }

    #[inline]
    fn last(&self, memory: Memory) -> Times {
        let own = match memory {
            Memory::Constant => return Times::default(),
            Memory::Variable(root) => self.variables.get(&root).copied().unwrap_or_default(),
            Memory::Device => self.device,
            Memory::Any => self.latest,
        };
        Times { read: own.read.max(self.unknown.read), written: own.written.max(self.unknown.written) }
    }
}
