//! `scalarizer`: replaces each vector, array and struct value with its scalars.
//!
//! DXIL computes on scalars. Afterwards a composite value is left only where a call gives or takes one. While
//! the pass runs, each such value is a [bundle](Op::Bundle) of its members, which users pick from for free.
//!
//! ```llvm
//! %v = load <2 x float>, ptr %p          %v = load float, ptr %p
//! %w = fneg <2 x float> %v               %0 = getelementptr i8, ptr %p, i32 4
//!                                        %1 = load float, ptr %0
//!                                        %w = fneg float %v
//!                                        %2 = fneg float %1
//! ```

use dxil_ir::{Block, CastOp, Cursor, Inst, InstData, Module, Op, Result, Type, Value, Values, bail, limits};
use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::Context;
use crate::analysis::gcd;
use crate::rewrite::{
    assemble, join, load_part, pick, put, reachable_cfg, split, store_part, supersede, take_apart,
    visit_block, width,
};

const MOST_SELECTED_LANES: usize = 8;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(scalarize)
}

pub(crate) fn scalarize(cursor: &mut Cursor<'_>) -> Result<()> {
    scalarize_lowering(cursor, |_, _| Ok(None))
}

/// Scalarizes, but first offers each instruction to `lower`, which may give the value to replace it with.
#[inline]
pub(crate) fn scalarize_lowering(
    cursor: &mut Cursor<'_>,
    mut lower: impl FnMut(&mut Cursor<'_>, Inst) -> Result<Option<Value>>,
) -> Result<()> {
    let mut scalarizer = Scalarizer::default();
    cursor.makes_bundles = true;
    cursor.body.reserve(cursor.body.layout.inst_count());
    for &block in reachable_cfg(cursor.body).order() {
        visit_block(cursor, block, |cursor, inst| scalarizer.visit(cursor, inst, &mut lower))?;
    }
    for (phi, scalar_phis) in std::mem::take(&mut scalarizer.phis) {
        scalarizer.fill_phis(cursor, phi, &scalar_phis);
    }
    cursor.makes_bundles = false;

    Ok(())
}

#[derive(Default)]
struct Scalarizer {
    /// Each composite phi, and the scalar ones that await its edges.
    phis: Vec<(Inst, SmallVec<[Inst; 4]>)>,
    /// The vector that was last copied to an array, in which block, and the array.
    last_array: Option<(Value, Option<Block>, Value)>,
    /// Whether any chain of insertions has been put off.
    has_chains: bool,
    bundled_members: usize,
}

#[inline]
fn is_composite(cursor: &Cursor<'_>, ty: Type) -> bool {
    !ty.is_builtin() && cursor.module.types.member_count(ty).is_some()
}

/// The insertion at a known place that `value` is, if it has been put off.
fn deferred_insertion(cursor: &Cursor<'_>, value: Value) -> Option<Inst> {
    let (inst, op) = cursor.def(value)?;
    (matches!(op, Op::InsertElement | Op::InsertValue) && cursor.body.layout.block_of(inst).is_none())
        .then_some(inst)
}

impl Scalarizer {
    #[inline]
    fn visit(
        &mut self,
        cursor: &mut Cursor<'_>,
        inst: Inst,
        lower: &mut impl FnMut(&mut Cursor<'_>, Inst) -> Result<Option<Value>>,
    ) -> Result<()> {
        let data = cursor.body[inst];
        let gives_composite = is_composite(cursor, data.ty);
        // These read no composite unless they give one.
        if !gives_composite
            && matches!(data.op, Op::Binary(_) | Op::Phi | Op::Select | Op::Gep(_) | Op::Br | Op::CondBr)
        {
            return Ok(());
        }
        let is_insertion = matches!(data.op, Op::InsertElement | Op::InsertValue)
            && cursor.bits(cursor.body.arg(inst, 2)).is_some();
        cursor.before(inst);
        if self.has_chains && data.op != Op::Phi {
            for index in usize::from(is_insertion)..cursor.body.stored_args(inst).len() {
                bundle_chain(cursor, cursor.body.arg(inst, index));
            }
        }
        if is_insertion {
            // A chain of insertions is read only when its end is needed, which keeps it linear.
            cursor.body.layout.remove_inst(inst);
            self.has_chains = true;
            return Ok(());
        }
        let value = match lower(cursor, inst)? {
            None if gives_composite
                || cursor.body.operands(inst).any(|arg| is_composite(cursor, cursor.ty(arg))) =>
            {
                self.rewrite(cursor, inst, data)?
            }
            lowered => lowered,
        };
        let Some(value) = value else { return Ok(()) };
        if gives_composite {
            self.bundled_members += cursor.module.types.scalar_count(data.ty) as usize;
            if cursor.body.inst_id_count().max(self.bundled_members / 4) > 2 * limits::FUNCTION_INSTRUCTIONS {
                bail!(data.pos, "as scalars, the function has too many instructions");
            }
            name_members(cursor, inst, value);
        }
        supersede(cursor, inst, value);
        Ok(())
    }

    /// What replaces `inst`, or `None` if it stays.
    fn rewrite(&mut self, cursor: &mut Cursor<'_>, inst: Inst, data: InstData) -> Result<Option<Value>> {
        let args = cursor.body.args(inst);
        let is_whole = |value| cursor.def(value).is_some_and(|(_, op)| op != Op::Bundle);
        let lanes = |ty| cursor.module.types.lanes(ty);
        Ok(Some(match data.op {
            Op::ExtractValue if is_whole(args[0]) && args.len() == 2 && !is_composite(cursor, data.ty) => {
                return Ok(None);
            }
            Op::Call(_) | Op::Intrinsic(_) | Op::Dx(_) | Op::Ret | Op::CmpXchg => {
                for (index, arg) in args.into_iter().enumerate() {
                    cursor.body.args_mut(inst)[index] = cursor.unbundle(arg);
                }
                return Ok(None);
            }
            Op::Gep(_) | Op::AtomicRmw(_) => {
                bail!(data.pos, "DXIL has no vectors of pointers, and no atomics on vectors")
            }
            Op::Load(_) => {
                assemble(cursor, data.ty, 0, &mut |cursor, at, ty| load_part(cursor, inst, at, ty))
            }
            Op::Store(_) => {
                take_apart(cursor, args[0], 0, &mut |cursor, at, scalar| {
                    store_part(cursor, inst, at, scalar)
                });
                args[0]
            }
            Op::Phi => {
                let mut phis = SmallVec::<[Inst; 4]>::new();
                let whole = assemble(cursor, data.ty, 0, &mut |cursor, _, ty| {
                    phis.push(cursor.insert(Op::Phi, ty, data.flags, &[]));
                    phis[phis.len() - 1].into()
                });
                self.phis.push((inst, phis));
                whole
            }
            Op::ExtractElement if cursor.bits(args[1]).is_none() => {
                self.unknown_lane(cursor, args[0], args[1])
            }
            Op::ExtractElement if cursor.bits(args[1]) >= lanes(cursor.ty(args[0])).map(u128::from) => {
                cursor.undef(data.ty)
            }
            Op::ExtractElement | Op::ExtractValue => args[1..]
                .iter()
                .fold(args[0], |whole, &index| cursor.extract(whole, cursor.as_u32(index).unwrap_or(0))),
            Op::InsertElement => {
                let mut all = cursor.lanes(args[0]);
                put(cursor, &mut all, args[2], args[1]);
                cursor.compose(data.ty, &all)
            }
            Op::ShuffleVector => {
                let len = lanes(cursor.ty(args[0])).unwrap_or(1);
                let mut chosen = cursor.lanes(args[2]);
                for lane in &mut chosen {
                    *lane = match cursor.as_u32(*lane).filter(|&lane| lane < 2 * len) {
                        Some(lane) => cursor.extract(args[(lane / len) as usize], lane % len),
                        None => cursor.undef(cursor.module.types.scalar(data.ty)),
                    };
                }
                cursor.compose(data.ty, &chosen)
            }
            Op::Cast(CastOp::Bitcast) if lanes(data.ty) != lanes(cursor.ty(args[0])) => {
                regroup(cursor, args[0], data.ty)
            }
            _ => memberwise(cursor, data, data.ty, &args),
        }))
    }

    /// A short vector's lane is picked by selects. A long one goes through an array, which later picks share.
    fn unknown_lane(&mut self, cursor: &mut Cursor<'_>, vector: Value, index: Value) -> Value {
        let lanes = cursor.lanes(vector);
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

    fn fill_phis(&self, cursor: &mut Cursor<'_>, phi: Inst, scalar_phis: &[Inst]) {
        // Two edges from one block must carry the same values.
        let mut first_edges = HashMap::new();
        for (edge, (value, source)) in
            cursor.body.incoming(phi).collect::<SmallVec<[_; 4]>>().into_iter().enumerate()
        {
            let first = *first_edges.entry(source).or_insert(edge);
            let mut scalars: Values = scalar_phis
                .iter()
                .filter(|_| first != edge)
                .map(|&phi| cursor.body.arg(phi, 2 * first))
                .collect();
            if first == edge {
                let value = cursor.body.resolve(value);
                let value = bundle_chain(cursor.before_terminator(source), value);
                take_apart(cursor, value, 0, &mut |_, _, scalar| scalars.push(scalar));
            }
            scalar_phis
                .iter()
                .zip(scalars)
                .for_each(|(&phi, scalar)| cursor.body.push_args(phi, [scalar, source.into()]));
        }
    }
}

/// Replaces a chain of insertions that was put off with the bundle that it builds.
#[inline]
fn bundle_chain(cursor: &mut Cursor<'_>, value: Value) -> Value {
    let Some(last) = deferred_insertion(cursor, value) else { return value };
    let (mut chain, mut base) = (SmallVec::<[Inst; 8]>::new(), value);
    while let Some(inst) = deferred_insertion(cursor, base) {
        chain.push(inst);
        base = cursor.body.arg(inst, 0);
    }
    // What is taken out of the base must be there for every later user too.
    let bundle = cursor.excursion(|cursor| {
        match base.as_inst().filter(|&base| cursor.body.layout.block_of(base).is_some()) {
            Some(base) => cursor.after(base),
            None => cursor.at_entry(),
        };
        let mut members = members(cursor, base);
        for inst in chain.into_iter().rev() {
            let args = cursor.body.args(inst);
            insert_at(cursor, &mut members, &args[2..], args[1]);
        }
        cursor.compose(cursor.ty(value), &members)
    });
    cursor.body.replace(last, bundle);
    bundle
}

fn members(cursor: &mut Cursor<'_>, whole: Value) -> Values {
    let count = cursor.module.types.member_count(cursor.ty(whole)).unwrap_or(0);
    (0..count).map(|index| cursor.extract(whole, index)).collect()
}

fn insert_at(cursor: &mut Cursor<'_>, outer: &mut [Value], path: &[Value], value: Value) {
    let Some(member) = cursor.bits(path[0]).and_then(|index| outer.get_mut(usize::try_from(index).ok()?))
    else {
        return;
    };
    if path.len() == 1 {
        *member = value;
        return;
    }
    let mut inner = cursor.excursion(|cursor| {
        if let Some(whole) = member.as_inst().filter(|&whole| cursor.body.layout.block_of(whole).is_some()) {
            cursor.after(whole);
        }
        members(cursor, *member)
    });
    insert_at(cursor, &mut inner, &path[1..], value);
    *member = cursor.compose(cursor.ty(*member), &inner);
}

/// Does an operation to each member. A scalar operand goes to all of them.
fn memberwise(cursor: &mut Cursor<'_>, data: InstData, ty: Type, args: &[Value]) -> Value {
    let Some(count) = cursor.module.types.member_count(ty) else {
        return cursor.emit(data.op, ty, data.flags, args);
    };
    let (mut results, mut operands) = (Values::new(), Values::from_slice(args));
    for index in 0..count {
        for (operand, &arg) in operands.iter_mut().zip(args) {
            *operand = if is_composite(cursor, cursor.ty(arg)) { cursor.extract(arg, index) } else { arg };
        }
        results.push(memberwise(
            cursor,
            data,
            cursor.module.types.member(ty, index).unwrap_or(ty),
            &operands,
        ));
    }
    cursor.compose(ty, &results)
}

/// The `ty` with the same bits as `value`, which has another number of lanes.
fn regroup(cursor: &mut Cursor<'_>, value: Value, ty: Type) -> Value {
    let (scalars, to) = (cursor.lanes(value), cursor.module.types.scalar(ty));
    let (from_bits, to_bits) = (width(cursor, cursor.ty(scalars[0])), width(cursor, to));
    let common = gcd(from_bits, to_bits);
    let piece = cursor.module.types.int(common);
    let pieces: Values =
        scalars.iter().flat_map(|&scalar| split(cursor, scalar, piece, from_bits / common)).collect();
    let lanes: Values =
        pieces.chunks((to_bits / common) as usize).map(|pieces| join(cursor, pieces, to)).collect();
    cursor.compose(ty, &lanes)
}

fn name_members(cursor: &mut Cursor<'_>, original: Inst, bundle: Value) {
    if !cursor.body.names.is_empty()
        && let Some((bundle, Op::Bundle)) = cursor.def(bundle)
    {
        let members = cursor.body.args(bundle).into_iter().filter(|member| member.as_inst().is_some());
        members.for_each(|member| cursor.body.copy_name(original.into(), member));
    }
}
