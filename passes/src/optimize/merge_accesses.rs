//! `dxil-merge-accesses`: moves neighbouring scalars of a raw or structured buffer in one operation, and
//! loads only the components that are used.
//!
//! Requires DXIL operations on handles that still have their `target` types. Loads merge within a block until
//! something writes, and a store merges with the one just before it.
//!
//! ```llvm
//! %x = call … @dx.op.rawBufferLoad.f32(i32 139, %h, i32 %i, i32 0, i8 1, i32 4)      …, i32 0, i8 3, i32 4)
//! %y = call … @dx.op.rawBufferLoad.f32(i32 139, %h, i32 %i, i32 4, i8 1, i32 4)      ; gone
//! ```

use cranelift_entity::SecondaryMap;
use dxil_ir::{BinOp, Cursor, DxOp, Effects, Inst, Module, Op, Result, Type, Value, Values};
use smallvec::SmallVec;

use crate::Context;
use crate::analysis::{ResourceType, Shape, reads_constant_state};
use crate::rewrite::{find_insts, visit_block};

/// How many earlier loads a load is compared with.
const WINDOW: usize = 8;
/// In a mask of used components: the status, or the result as a whole.
const UNSPLITTABLE: u8 = 1 << 4;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(merge)
}

/// The components that an operation moves.
#[derive(Clone, Copy)]
struct Span {
    inst: Inst,
    /// What the accesses that can merge share: handle, element index, unknown part of the offset, and type.
    key: (Value, Option<Value>, Option<Value>, Type),
    /// Byte offsets from the unknown part.
    start: i64,
    end: i64,
    size: i64,
    /// A byte address may wrap around, or leave the buffer, only at a multiple of this.
    safe_block: i64,
}

impl Span {
    fn of(cursor: &Cursor<'_>, inst: Inst, ty: Type, mask: u8) -> Option<Self> {
        let arg = |index| cursor.body.arg(inst, index);
        let (index, offset) = match ResourceType::of(&cursor.module.types, cursor.ty(arg(0)))?.shape {
            Shape::Structured => (Some(arg(1)), arg(2)),
            Shape::ByteAddress => (None, arg(1)),
            _ => return None,
        };
        let (base, constant) = match (cursor.bits(offset), cursor.with_constant(offset, BinOp::Add)) {
            (Some(constant), _) => (None, constant),
            (_, Some((base, constant))) => (Some(base), constant),
            _ => (Some(offset), 0),
        };
        let (constant, size) = (i64::from(constant as i32), i64::from(cursor.module.types.bits(ty)? / 8));
        let known_zeros =
            base.filter(|_| index.is_none()).map_or(31, |base| cursor.possible_bits(base).trailing_zeros());
        (mask != 0 && mask < UNSPLITTABLE).then_some(Self {
            inst,
            key: (arg(0), index, base, ty),
            start: constant + size * i64::from(mask.trailing_zeros()),
            end: constant + size * i64::from(8 - mask.leading_zeros()),
            size,
            safe_block: 1 << known_zeros.min(31),
        })
    }

    /// The span of one operation that covers both.
    fn union(self, other: Self) -> Option<Self> {
        let (start, end) = (self.start.min(other.start), self.end.max(other.end));
        let fits = end - start <= 4 * self.size && (self.start - other.start) % self.size == 0;
        let is_safe = start.div_euclid(self.safe_block) == (end - 1).div_euclid(self.safe_block);
        (self.key == other.key && fits && is_safe).then_some(Self { start, end, ..self })
    }

    /// Makes `inst` move this span. `mask_index` is where its mask is, if it has one.
    fn apply(self, cursor: &mut Cursor<'_>, mask_index: usize) {
        let (_, index, base, _) = self.key;
        let base = base.unwrap_or_else(|| cursor.i32(0));
        let offset = cursor.before(self.inst).binary_imm(BinOp::Add, base, self.start);
        let mask = cursor.int(Type::I8, (1 << ((self.end - self.start) / self.size)) - 1);
        let args = cursor.body.args_mut(self.inst);
        args[1 + usize::from(index.is_some())] = offset;
        args.get_mut(mask_index).into_iter().for_each(|arg| *arg = mask);
    }
}

fn merge(cursor: &mut Cursor<'_>) -> Result<()> {
    let is_load = |op| matches!(op, Op::Dx(DxOp::RawBufferLoad | DxOp::BufferLoad));
    let mut used = SecondaryMap::<Inst, u8>::new();
    used.resize(cursor.body.inst_id_count());
    for user in cursor.body.layout.insts() {
        let args = cursor.body.stored_args(user);
        match cursor.body[user].op {
            Op::ExtractValue => {
                let component = cursor
                    .as_u32(args[1])
                    .filter(|&index| index < 4)
                    .map_or(UNSPLITTABLE, |index| 1 << index);
                args[0].as_inst().into_iter().for_each(|load| used[load] |= component);
            }
            Op::Dx(_) | Op::Binary(_) => {}
            _ => args.iter().filter_map(|arg| arg.as_inst()).for_each(|load| used[load] |= UNSPLITTABLE),
        }
    }
    let mut loads = Loads::default();
    for block in cursor.body.layout.blocks().collect::<SmallVec<[_; 8]>>() {
        loads.open.clear();
        let mut last_store = None;
        visit_block(cursor, block, |cursor, inst| {
            let (op, ty) = (cursor.body[inst].op, cursor.body[inst].ty);
            if !matches!(op, Op::Dx(_) | Op::Call(_) | Op::Intrinsic(_)) || op.effects().is_empty() {
                return Ok(());
            }
            if is_load(op) {
                let component = cursor.module.types.member(ty, 0).unwrap_or(ty);
                Span::of(cursor, inst, component, used[inst])
                    .into_iter()
                    .for_each(|span| loads.add(span, used[inst]));
            }
            if op.effects().contains(Effects::WRITES) {
                loads.open.retain(|&mut group| reads_constant_state(cursor, loads.groups[group].span.inst));
            }
            if matches!(op, Op::Dx(DxOp::RawBufferStore | DxOp::BufferStore)) {
                last_store = merge_store(cursor, last_store, inst);
            } else if op.effects() != Effects::READS || !reads_constant_state(cursor, inst) {
                last_store = None;
            }
            Ok(())
        })?;
    }
    loads.rewrite(cursor, &used);
    Ok(())
}

#[derive(Default)]
struct Loads {
    groups: Vec<Group>,
    /// The groups that a later load can still join.
    open: SmallVec<[usize; WINDOW]>,
    /// Each load, its group, and the offset of its first component, used or not.
    members: Vec<(Inst, usize, i64)>,
}

struct Group {
    span: Span,
    has_merged: bool,
}

impl Loads {
    fn add(&mut self, span: Span, mask: u8) {
        let joined =
            self.open.iter().rev().find_map(|&group| Some((group, self.groups[group].span.union(span)?)));
        let group = joined.map_or(self.groups.len(), |(group, _)| group);
        if let Some((_, span)) = joined {
            self.groups[group] = Group { span, has_merged: true };
        } else {
            self.groups.push(Group { span, has_merged: false });
            self.open.drain(..self.open.len().saturating_sub(WINDOW - 1));
            self.open.push(group);
        }
        self.members.push((span.inst, group, span.start - span.size * i64::from(mask.trailing_zeros())));
    }

    fn rewrite(&self, cursor: &mut Cursor<'_>, used: &SecondaryMap<Inst, u8>) {
        let mut moves = hashbrown::HashMap::new();
        for &(load, group, origin) in &self.members {
            let Group { span, has_merged } = self.groups[group];
            if has_merged {
                moves.insert(load, (span.inst, (origin - span.start) / span.size));
            } else if cursor.body[load].op == Op::Dx(DxOp::RawBufferLoad) {
                cursor.body.args_mut(load)[3] = cursor.int(Type::I8, u8::MAX >> used[load].leading_zeros());
            }
        }
        if moves.is_empty() {
            return;
        }
        self.groups.iter().filter(|group| group.has_merged).for_each(|group| group.span.apply(cursor, 3));
        for extract in find_insts(cursor.body, |data| data.op == Op::ExtractValue) {
            let Some((leader, shift)) =
                cursor.body.arg(extract, 0).as_inst().and_then(|load| moves.get(&load).copied())
            else {
                continue;
            };
            let index = cursor.binary_imm(BinOp::Add, cursor.body.arg(extract, 1), shift);
            cursor.body.set_args(extract, &[leader.into(), index]);
        }
        for &(load, ..) in
            self.members.iter().filter(|&&(load, group, _)| self.groups[group].span.inst != load)
        {
            cursor.body.layout.remove_inst(load);
        }
    }
}

/// Merges the store before `inst` into it, if they touch or overlap. Gives the span of `inst` afterwards.
fn merge_store(cursor: &mut Cursor<'_>, earlier: Option<Span>, inst: Inst) -> Option<Span> {
    const VALUES: usize = 3;
    const MASK: usize = 7;
    let mask = cursor.as_u32(cursor.body.arg(inst, MASK)).filter(|mask| (mask + 1).is_power_of_two())?;
    let span = Span::of(cursor, inst, cursor.ty(cursor.body.arg(inst, VALUES)), mask as u8)?;
    let touching = earlier.filter(|earlier| earlier.start <= span.end && span.start <= earlier.end);
    let Some((earlier, both)) = touching.and_then(|earlier| Some((earlier, span.union(earlier)?))) else {
        return Some(span);
    };
    let mut values = Values::from_elem(cursor.undef(span.key.3), 4);
    for part in [earlier, span] {
        for (index, at) in (part.start..part.end).step_by(span.size as usize).enumerate() {
            values[((at - both.start) / span.size) as usize] = cursor.body.arg(part.inst, VALUES + index);
        }
    }
    cursor.body.args_mut(inst)[VALUES..MASK].copy_from_slice(&values);
    cursor.body.layout.remove_inst(earlier.inst);
    both.apply(cursor, MASK);
    Some(both)
}
