//! Constants, and the instructions that neither branch nor wait for other threads.

use anyhow::{Context, Result, bail, ensure};
use cranelift_entity::EntityRef;
use dxil::ir::{CastOp, Const, ConstKind, Flags, IntPredicate, Op, Type, limits};
use smallvec::smallvec;

use super::floats::Floats;
use super::memory::{Pointer, Root, visit_leaves};
use super::scalar::{Datum, Scalar, lane_of, mask, regroup, signed};
use super::{Machine, integers};

/// An instruction with its operands evaluated.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub flags: Flags,
    pub result: Type,
    pub args: &'a [Datum],
    pub types: &'a [Type],
}

impl Step<'_> {
    pub fn scalar(&self, index: usize) -> Scalar {
        self.args[index][0]
    }

    pub fn word(&self, index: usize) -> u32 {
        self.scalar(index).bits as u32
    }

    pub fn pointer(&self, index: usize) -> Pointer {
        Pointer::unpack(self.scalar(index))
    }

    fn pairwise(&self, operation: impl Fn(Scalar, Scalar) -> Scalar) -> Datum {
        self.args[0].iter().zip(&self.args[1]).map(|(&a, &b)| operation(a, b)).collect()
    }
}

/// The old value, unless it is `expected`.
pub fn exchange(old: Scalar, expected: Scalar, new: Scalar) -> Scalar {
    select(integers::compare(IntPredicate::Eq, old, expected, 128), new, old)
}

fn select(condition: Scalar, if_true: Scalar, if_false: Scalar) -> Scalar {
    let chosen = if condition.bits & 1 == 1 { if_true } else { if_false };
    chosen.undefined_if(!condition.is_defined() && if_true != if_false)
}

impl Machine<'_> {
    pub(super) fn constant(&mut self, constant: Const) -> Result<Datum> {
        if let Some(known) = &self.constants[constant.index()] {
            return Ok(known.clone());
        }
        let module = self.module;
        let ty = module.constants[constant].ty;
        let count = module.types.scalar_count(ty);
        ensure!(count <= limits::VARIABLE_BYTES, "a constant is too large");
        let parts = module.constants.operands(constant);
        let args = parts.iter().map(|&part| self.constant(part)).collect::<Result<Vec<_>>>()?;
        let datum = match &module.constants[constant].kind {
            ConstKind::Undef | ConstKind::Poison => {
                self.fit(smallvec![Scalar::UNDEFINED; count as usize], ty)
            }
            ConstKind::Zero => smallvec![Scalar::default(); count as usize],
            ConstKind::Bits(bits) => Scalar::new(*bits).alone(),
            ConstKind::Aggregate(_) => args.into_iter().flatten().collect(),
            ConstKind::Bytes(bytes) => bytes.iter().map(|&byte| Scalar::new(byte)).collect(),
            ConstKind::Global(id) => {
                Pointer { root: Root::Global(id.index() as u32), offset: 0 }.pack().alone()
            }
            ConstKind::Function(_) => Scalar::UNDEFINED.alone(),
            &ConstKind::Expr(op, flags, _) => {
                let types: Vec<Type> = parts.iter().map(|&part| module.constants[part].ty).collect();
                self.execute(op, Step { flags, result: ty, args: &args, types: &types })?
            }
        };
        Ok(self.constants[constant.index()].insert(datum).clone())
    }

    /// Truncates each scalar to its width in `ty`.
    pub(super) fn fit(&self, mut datum: Datum, ty: Type) -> Datum {
        let mut scalars = datum.iter_mut();
        visit_leaves(self.module, ty, 0, &mut |_, leaf| {
            scalars.next().into_iter().for_each(|scalar| *scalar = scalar.truncate(self.width(leaf)));
        });
        datum
    }

    pub(super) fn floats(&self, ty: Type, flags: Flags) -> Floats<'_> {
        Floats { width: self.width(ty), loose: flags.intersects(Flags::FAST), inexact: &self.inexact }
    }

    pub(super) fn is_float(&self, ty: Type) -> bool {
        self.module.types.scalar(ty).is_float()
    }

    pub(super) fn execute(&mut self, op: Op, step: Step<'_>) -> Result<Datum> {
        let Step { flags, result, args, types } = step;
        let first_type = types.first().copied().unwrap_or(result);
        let width = self.width(first_type);
        let of_floats = |operation: &dyn Fn(Floats<'_>, u128, u128) -> u128| {
            step.pairwise(|a, b| {
                let bits = operation(self.floats(first_type, flags), a.bits, b.bits);
                Scalar::new(bits).undefined_if(a.undefined | b.undefined != 0)
            })
        };
        let datum = match op {
            Op::Binary(op) if op.is_float() => of_floats(&|floats, x, y| floats.binary(op, x, y)),
            Op::Binary(op) => step.pairwise(|a, b| integers::binary(op, flags, a, b, width)),
            Op::FCmp(predicate) => of_floats(&|floats, x, y| floats.compare(predicate, x, y).into()),
            Op::ICmp(predicate) => step.pairwise(|a, b| integers::compare(predicate, a, b, width)),
            Op::FNeg => args[0].iter().map(|&x| Scalar { bits: x.bits ^ 1 << (width - 1), ..x }).collect(),
            // A frozen value is still any value, so nothing may be expected of it.
            Op::Freeze => args[0].clone(),
            Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => regroup(&args[0], width, self.width(result)),
            Op::Cast(op) => args[0].iter().map(|&x| self.cast(op, x, step)).collect::<Result<_>>()?,
            Op::Select => {
                let lane = |lane| select(lane_of(&args[0], lane), args[1][lane], args[2][lane]);
                (0..args[1].len()).map(lane).collect()
            }
            Op::ExtractElement => element(&args[0], step.scalar(1)).alone(),
            Op::InsertElement => {
                let (mut vector, index) = (args[0].clone(), step.scalar(2));
                match vector.get_mut(index.bits as usize).filter(|_| index.is_defined()) {
                    Some(lane) => *lane = step.scalar(1),
                    None => vector.fill(Scalar::UNDEFINED),
                }
                vector
            }
            Op::ShuffleVector => {
                let both = [&args[0][..], &args[1][..]].concat();
                args[2].iter().map(|&index| element(&both, index)).collect()
            }
            Op::ExtractValue => args[0][self.member_range(first_type, &args[1..])?].into(),
            Op::InsertValue => {
                let mut aggregate = args[0].clone();
                aggregate[self.member_range(first_type, &args[2..])?].copy_from_slice(&args[1]);
                aggregate
            }
            Op::Gep(ty) => self.address(ty, step)?.alone(),
            Op::Load(_) => self.load(step.pointer(0), result)?,
            Op::Store(_) => self.store(step.pointer(1), first_type, &args[0]).map(|()| Datum::new())?,
            Op::AtomicRmw(op) => {
                let width = self.width(result);
                self.update(step.pointer(0), result, |old| integers::combine(op, old, step.scalar(1), width))?
                    .alone()
            }
            Op::CmpXchg => {
                let (expected, new) = (step.scalar(1), step.scalar(2));
                let old = self.update(step.pointer(0), types[1], |old| exchange(old, expected, new))?;
                smallvec![old, integers::compare(IntPredicate::Eq, old, expected, 128)]
            }
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic, step)?,
            Op::Dx(op) => self.operation(op, step)?,
            _ => bail!("{op:?} cannot be evaluated"),
        };
        Ok(self.fit(datum, result))
    }

    fn cast(&self, op: CastOp, x: Scalar, step: Step<'_>) -> Result<Scalar> {
        let (source, target) = (self.floats(step.types[0], step.flags), self.floats(step.result, step.flags));
        let (from, to) = (source.width, target.width);
        let value = signed(x.bits, from);
        let broken = |flag, condition| x.is_defined() && condition && step.flags.contains(flag);
        let converted = |bits| Scalar::new(bits).undefined_if(!x.is_defined());
        let result = match op {
            CastOp::Trunc => x.undefined_if(
                broken(Flags::NUW, x.bits > mask(to))
                    || broken(Flags::NSW, signed(x.bits & mask(to), to) != value),
            ),
            CastOp::ZExt => x,
            CastOp::SExt => x.map(|bits| signed(bits, from) as u128),
            CastOp::FpToUi | CastOp::FpToSi => {
                let (bits, clamped) = source.to_int(x.bits, op == CastOp::FpToSi, to);
                converted(bits).undefined_if(clamped)
            }
            CastOp::UiToFp => converted(target.of_int(x.bits, false)),
            CastOp::SiToFp => converted(target.of_int(value.unsigned_abs(), value < 0)),
            CastOp::FpTrunc | CastOp::FpExt => converted(target.round(source.value(x.bits))),
            _ => bail!("`{op}` cannot be simulated"),
        };
        Ok(result.undefined_if(broken(Flags::NNEG, value < 0)))
    }

    /// Where a nested member is among the scalars of an aggregate.
    fn member_range(&self, mut ty: Type, indices: &[Datum]) -> Result<std::ops::Range<usize>> {
        let types = &self.module.types;
        let mut start = 0;
        for index in indices.iter().map(|index| index[0].bits as u32) {
            let earlier = (0..index).filter_map(|earlier| types.member(ty, earlier));
            start += earlier.map(|member| types.scalar_count(member) as usize).sum::<usize>();
            ty = types.member(ty, index).context("an aggregate lacks a member")?;
        }
        Ok(start..start + types.scalar_count(ty) as usize)
    }

    fn address(&self, mut ty: Type, step: Step<'_>) -> Result<Scalar> {
        let types = &self.module.types;
        ensure!(types.is_pointer(step.result), "a vector of addresses cannot be simulated");
        let mut offset = 0u64;
        for position in 1..step.args.len() {
            let index = signed(step.scalar(position).bits, self.width(step.types[position])) as u64;
            let outer = ty;
            if position > 1 {
                ty = types.member(outer, index as u32).context("an address steps into a scalar")?;
            }
            let is_field = position > 1 && types.member(outer, u32::MAX).is_none();
            let bytes =
                if is_field { types.offset(outer, index as u32) } else { index.wrapping_mul(types.size(ty)) };
            offset = offset.wrapping_add(bytes);
        }
        let tainted = step.args.iter().any(|arg| !arg[0].is_defined());
        // Offsets wrap at the 32 bits of a pointer.
        let base = step.pointer(0);
        let low = u64::from((base.offset as u32).wrapping_add(offset as u32));
        Ok(Pointer { offset: base.offset & !u64::from(u32::MAX) | low, ..base }.pack().undefined_if(tainted))
    }
}

fn element(vector: &[Scalar], index: Scalar) -> Scalar {
    vector.get(index.bits as usize).map_or(Scalar::UNDEFINED, |lane| lane.undefined_if(!index.is_defined()))
}
