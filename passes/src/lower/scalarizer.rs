//! `scalarizer`: replaces each vector, array and struct value with its scalars.
//!
//! DXIL computes on scalars. Afterwards a composite value is left only where a call gives or takes one.
//!
//! ```llvm
//! %v = load <2 x float>, ptr %p          %v = load float, ptr %p
//! %w = fneg <2 x float> %v               %0 = getelementptr i8, ptr %p, i32 4
//!                                        %1 = load float, ptr %0
//!                                        %w = fneg float %v
//!                                        %2 = fneg float %1
//! ```

use cranelift_entity::SecondaryMap;
use dxil_ir::{CastOp, Cursor, Inst, InstData, Module, Op, Result, Type, Types, Value, Values, bail, limits};
use smallvec::SmallVec;

use crate::Context;
use crate::analysis::gcd;
use crate::rewrite::{
    add_twin, assemble_from, each_scalar, fill_twin, join, load_part, pick, put, reachable_cfg, split,
    store_part, take_apart, visit_block, width,
};

const MOST_SELECTED_LANES: usize = 8;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(scalarize)
}

pub(crate) fn scalarize(cursor: &mut Cursor<'_>) -> Result<()> {
    let mut scalarizer = Scalarizer::default();
    for &block in reachable_cfg(cursor.body).order() {
        visit_block(cursor, block, |cursor, inst| scalarizer.visit(cursor, inst))?;
    }
    for (twin, index) in std::mem::take(&mut scalarizer.twins) {
        fill_twin(cursor, twin, |cursor, whole| scalarizer.scalar(cursor, whole, index));
    }
    Ok(())
}

#[derive(Default)]
struct Scalarizer {
    /// For each value that has been taken apart, where its scalars end in `scalars`.
    ends: SecondaryMap<Inst, u32>,
    scalars: Vec<Value>,
    /// The scalar phis that await their edges, and which scalar each is.
    twins: Vec<(Inst, usize)>,
    /// The vector that was last copied to an array, in which block, and the array.
    last_array: Option<(Value, Option<dxil_ir::Block>, Value)>,
}

fn is_composite(cursor: &Cursor<'_>, ty: Type) -> bool {
    cursor.module.types.member_count(ty).is_some()
}

fn is_insertion(op: Op) -> bool {
    matches!(op, Op::InsertElement | Op::InsertValue)
}

impl Scalarizer {
    #[inline]
    fn visit(&mut self, cursor: &mut Cursor<'_>, inst: Inst) -> Result<()> {
        let data = cursor.body[inst];
        // These read no composite unless they give one.
        let reads_own_type =
            matches!(data.op, Op::Binary(_) | Op::Phi | Op::Select | Op::Load(_) | Op::Gep(_) | Op::Br);
        let reads_composite =
            || !reads_own_type && cursor.body.operands(inst).any(|arg| is_composite(cursor, cursor.ty(arg)));
        if is_composite(cursor, data.ty) || reads_composite() {
            self.rewrite(cursor.before(inst), inst, data)
        } else {
            Ok(())
        }
    }

    fn rewrite(&mut self, cursor: &mut Cursor<'_>, inst: Inst, data: InstData) -> Result<()> {
        let args = cursor.body.args(inst);
        let is_whole =
            |value: Value| value.as_inst().is_some_and(|inst| cursor.body.layout.block_of(inst).is_some());
        let scalars = match data.op {
            // A chain of insertions is read only when its end is needed, which keeps it linear.
            op if is_insertion(op) && cursor.bits(args[2]).is_some() => {
                cursor.body.layout.remove_inst(inst);
                return Ok(());
            }
            Op::ExtractValue if is_whole(args[0]) && args.len() == 2 && !is_composite(cursor, data.ty) => {
                return Ok(());
            }
            Op::Call(_) | Op::Intrinsic(_) | Op::Dx(_) | Op::Ret | Op::CmpXchg => {
                self.rebuild_operands(cursor, inst);
                return Ok(());
            }
            Op::Store(_) => {
                let places = places(cursor, cursor.ty(args[0]));
                self.of(cursor, args[0])
                    .into_iter()
                    .zip(places)
                    .for_each(|(scalar, (at, _))| store_part(cursor, inst, at, scalar));
                cursor.body.layout.remove_inst(inst);
                return Ok(());
            }
            Op::Gep(_) | Op::AtomicRmw(_) => {
                bail!(data.pos, "DXIL has no vectors of pointers, and no atomics on vectors")
            }
            _ => self.compute(cursor, inst, data, &args),
        };
        if cursor.body.inst_id_count() + self.scalars.len() / 16 > 4 * limits::FUNCTION_INSTRUCTIONS {
            bail!(data.pos, "as scalars, the function has too many instructions");
        }
        if is_composite(cursor, data.ty) {
            scalars
                .iter()
                .filter(|scalar| scalar.as_inst().is_some())
                .for_each(|&scalar| cursor.body.copy_name(inst.into(), scalar));
            self.record(inst, &scalars);
            cursor.body.layout.remove_inst(inst);
        } else {
            let scalar = scalars.first().copied().unwrap_or_else(|| cursor.undef(data.ty));
            cursor.body.replace(inst, scalar);
        }
        Ok(())
    }

    fn compute(&mut self, cursor: &mut Cursor<'_>, inst: Inst, data: InstData, args: &[Value]) -> Values {
        let lanes = |cursor: &Cursor<'_>, ty| cursor.module.types.lanes(ty);
        let each = places(cursor, data.ty);
        match data.op {
            Op::Load(_) => each.into_iter().map(|(at, ty)| load_part(cursor, inst, at, ty)).collect(),
            Op::Phi => {
                let twin = |(index, (_, ty))| {
                    let twin = add_twin(cursor, inst, ty);
                    self.twins.push((twin, index));
                    twin.into()
                };
                each.into_iter().enumerate().map(twin).collect()
            }
            Op::ExtractElement if cursor.bits(args[1]).is_none() => {
                Values::from_elem(self.unknown_lane(cursor, args[0], args[1]), 1)
            }
            Op::ExtractElement | Op::ExtractValue => {
                let Some(first) = first_scalar(cursor, cursor.ty(args[0]), &args[1..]) else {
                    return Values::new();
                };
                (first..first + cursor.module.types.scalar_count(data.ty) as usize)
                    .map(|index| self.scalar(cursor, args[0], index))
                    .collect()
            }
            Op::InsertElement => {
                let mut all = self.of(cursor, args[0]);
                put(cursor, &mut all, args[2], args[1]);
                all
            }
            Op::ShuffleVector => {
                let len = lanes(cursor, cursor.ty(args[0])).unwrap_or(1) as usize;
                let mask = cursor.lanes(args[2]);
                let chosen =
                    |lane| match cursor.as_u32(lane).map(|lane| lane as usize).filter(|&lane| lane < 2 * len)
                    {
                        Some(lane) => self.scalar(cursor, args[lane / len], lane % len),
                        None => cursor.undef(cursor.module.types.scalar(data.ty)),
                    };
                mask.into_iter().map(chosen).collect()
            }
            Op::Cast(CastOp::Bitcast) if lanes(cursor, data.ty) != lanes(cursor, cursor.ty(args[0])) => {
                let from = self.of(cursor, args[0]);
                regroup(cursor, &from, cursor.module.types.scalar(data.ty))
            }
            _ => {
                let scalar = |(index, (_, ty))| {
                    let operands: Values = args.iter().map(|&arg| self.scalar(cursor, arg, index)).collect();
                    cursor.emit(data.op, ty, data.flags, &operands)
                };
                each.into_iter().enumerate().map(scalar).collect()
            }
        }
    }

    /// A short vector's lane is picked by selects. A long one goes through an array, which later picks share.
    fn unknown_lane(&mut self, cursor: &mut Cursor<'_>, vector: Value, index: Value) -> Value {
        let lanes = self.of(cursor, vector);
        if lanes.len() <= MOST_SELECTED_LANES || cursor.possible_bits(index) < MOST_SELECTED_LANES as u128 {
            return pick(cursor, &lanes, index);
        }
        let ty = cursor.ty(lanes[0]);
        let array =
            match self.last_array.filter(|&(known, block, _)| (known, block) == (vector, cursor.block())) {
                Some((.., array)) => array,
                None => {
                    let array = cursor.module.types.array(ty, lanes.len() as u32);
                    let array = cursor.alloca(array);
                    for (&lane, position) in lanes.iter().zip(0..) {
                        let position = cursor.i32(position);
                        let element = cursor.gep(ty, array, &[position]);
                        cursor.store(lane, element);
                    }
                    self.last_array.insert((vector, cursor.block(), array)).2
                }
            };
        let index = cursor.resize(CastOp::ZExt, index, Type::I32);
        let element = cursor.gep(ty, array, &[index]);
        cursor.load(ty, element)
    }

    fn rebuild_operands(&mut self, cursor: &mut Cursor<'_>, inst: Inst) {
        for index in 0..cursor.body.stored_args(inst).len() {
            let arg = cursor.body.arg(inst, index);
            if arg.as_inst().is_some_and(|whole| cursor.body.layout.block_of(whole).is_none()) {
                let scalars = self.of(cursor, arg);
                cursor.body.args_mut(inst)[index] = assemble_from(cursor, cursor.ty(arg), &scalars);
            }
        }
    }

    /// The scalar of `value` at `index`. A scalar stands for all its copies.
    #[inline]
    fn scalar(&mut self, cursor: &mut Cursor<'_>, value: Value, index: usize) -> Value {
        let ty = cursor.ty(value);
        match (value.as_inst(), cursor.module.types.lanes(ty)) {
            _ if !is_composite(cursor, ty) => value,
            (Some(inst), _) => {
                let start = self.take_apart(cursor, inst).start;
                cursor.body.resolve(self.scalars[start + index])
            }
            (None, Some(_)) => cursor.extract(value, index as u32),
            (None, None) => self.of(cursor, value)[index],
        }
    }

    /// All the scalars of `value`.
    fn of(&mut self, cursor: &mut Cursor<'_>, value: Value) -> Values {
        match value.as_inst().filter(|&inst| is_composite(cursor, cursor.body[inst].ty)) {
            Some(inst) => {
                let range = self.take_apart(cursor, inst);
                self.scalars[range].iter().map(|&scalar| cursor.body.resolve(scalar)).collect()
            }
            None => extract_all(cursor, value),
        }
    }

    /// Where the scalars of `inst` are in `scalars`.
    #[inline]
    fn take_apart(&mut self, cursor: &mut Cursor<'_>, inst: Inst) -> std::ops::Range<usize> {
        if self.ends[inst] == 0 {
            let scalars = match is_insertion(cursor.body[inst].op) {
                true => self.replay_insertions(cursor, inst),
                false => cursor.excursion(|cursor| extract_all(cursor.after(inst), inst.into())),
            };
            self.record(inst, &scalars);
        }
        let end = self.ends[inst] as usize;
        end - cursor.module.types.scalar_count(cursor.body[inst].ty) as usize..end
    }

    fn replay_insertions(&mut self, cursor: &mut Cursor<'_>, last: Inst) -> Values {
        let (mut chain, mut base) = (SmallVec::<[Inst; 8]>::new(), Value::from(last));
        while let Some(inst) =
            base.as_inst().filter(|&inst| self.ends[inst] == 0 && is_insertion(cursor.body[inst].op))
        {
            chain.push(inst);
            base = cursor.body.arg(inst, 0);
        }
        // A parameter's scalars must be there for every later user.
        cursor.excursion(|cursor| {
            cursor.at_entry();
            let mut scalars = self.of(cursor, base);
            for args in
                chain.into_iter().rev().map(|inst| cursor.body.args(inst)).collect::<SmallVec<[_; 4]>>()
            {
                if let Some(first) = first_scalar(cursor, cursor.ty(base), &args[2..]) {
                    let inserted = self.of(cursor, args[1]);
                    scalars[first..][..inserted.len()].copy_from_slice(&inserted);
                }
            }
            scalars
        })
    }

    fn record(&mut self, inst: Inst, scalars: &[Value]) {
        self.scalars.extend_from_slice(scalars);
        self.ends[inst] = self.scalars.len() as u32;
    }
}

fn extract_all(cursor: &mut Cursor<'_>, value: Value) -> Values {
    let mut scalars = Values::new();
    take_apart(cursor, value, 0, &mut |_, _, scalar| scalars.push(scalar));
    scalars
}

/// The byte offset and type of each scalar of `ty`.
fn places(cursor: &Cursor<'_>, ty: Type) -> SmallVec<[(u32, Type); 8]> {
    let mut places = SmallVec::new();
    each_scalar(&cursor.module.types, ty, 0, &mut |at, scalar| places.push((at, scalar)));
    places
}

/// How many scalars of `ty` come before the member that `path` names, if it has that member.
fn first_scalar(cursor: &Cursor<'_>, mut ty: Type, path: &[Value]) -> Option<usize> {
    let types: &Types = &cursor.module.types;
    let mut before = 0;
    for &index in path {
        let index =
            cursor.bits(index).filter(|&index| Some(index) < types.member_count(ty).map(u128::from))? as u32;
        before += match &types[ty] {
            dxil_ir::TypeData::Struct(definition) => {
                definition.fields[..index as usize].iter().map(|&field| types.scalar_count(field)).sum()
            }
            _ => u64::from(index) * types.scalar_count(types.member(ty, index)?),
        };
        ty = types.member(ty, index)?;
    }
    Some(before as usize)
}

/// The same bits as `scalars`, in scalars of type `to`.
fn regroup(cursor: &mut Cursor<'_>, scalars: &[Value], to: Type) -> Values {
    let (from_bits, to_bits) = (width(cursor, cursor.ty(scalars[0])), width(cursor, to));
    let common = gcd(from_bits, to_bits);
    let piece = cursor.module.types.int(common);
    let pieces: Values =
        scalars.iter().flat_map(|&scalar| split(cursor, scalar, piece, from_bits / common)).collect();
    pieces.chunks((to_bits / common) as usize).map(|pieces| join(cursor, pieces, to)).collect()
}
