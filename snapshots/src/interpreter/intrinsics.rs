//! The intrinsics that are not a single DXIL operation.

use anyhow::{Context, Result, ensure};
use dxil::ir::{BinOp, DxOp, Flags, Intrinsic, RmwOp, Type, limits};

use super::floats::Widths;
use super::instructions::Step;
use super::memory::Byte;
use super::scalar::{Datum, Scalar, lanewise};
use super::{Machine, integers};

impl Machine<'_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, step: Step<'_>) -> Result<Datum> {
        use Intrinsic::*;
        match intrinsic {
            ConvergenceEntry | ConvergenceAnchor | ConvergenceLoop | Assume => {}
            Break => return Ok(Scalar::new(true).alone()),
            SplitDouble => return self.operation(DxOp::SplitDouble, step),
            MemCpy | MemMove | MemSet => {
                let len = step.scalar(2).bits as u64;
                ensure!(len <= limits::VARIABLE_BYTES, "{len} bytes are too many to write");
                let bytes = match intrinsic {
                    MemSet => vec![Byte::from(step.scalar(1)); len as usize],
                    _ => self.read_bytes(step.pointer(1), len)?,
                };
                self.write_bytes(step.pointer(0), bytes)?;
            }
            // clang 22 fills an `inout` argument before its lifetime starts, so the markers cannot be believed.
            LifetimeStart | LifetimeEnd => {}
            InterlockedAdd | InterlockedOr => {
                let op = if intrinsic == InterlockedAdd { RmwOp::Add } else { RmwOp::Or };
                return self.execute(dxil::ir::Op::AtomicRmw(op), step);
            }
            _ => {
                return match self.resource_intrinsic(intrinsic, step)? {
                    Some(datum) => Ok(datum),
                    None => (self.across_lanes(intrinsic, step).or_else(|| self.each_lane(intrinsic, step)))
                        .with_context(|| format!("`llvm.{}` cannot be simulated", intrinsic.info().name)),
                };
            }
        }
        Ok(Datum::new())
    }

    fn each_lane(&self, intrinsic: Intrinsic, step: Step<'_>) -> Option<Datum> {
        let (first, last) = (*step.types.first()?, *step.types.last()?);
        let widths = Widths { last_arg: self.width(last), result: self.width(step.result) };
        lanewise(step.args, |x| match self.is_float(first) {
            true => self.floats(first, step.flags).intrinsic(intrinsic, x, widths),
            false => integers::intrinsic(intrinsic, x, self.width(first)),
        })
    }

    fn across_lanes(&self, intrinsic: Intrinsic, step: Step<'_>) -> Option<Datum> {
        use Intrinsic::*;
        let (ty, a, b) = (*step.types.first()?, step.args.first()?, step.args.last()?);
        let floats = self.floats(ty, step.flags);
        let width = floats.width;
        let tainted = |bits| Scalar::new(bits).undefined_if(a.iter().chain(b).any(|x| !x.is_defined()));
        let reduce = |op| a.iter().copied().reduce(|x, y| integers::combine(op, x, y, width));
        let truths = a.iter().map(|x| {
            let truth = if self.is_float(ty) { floats.value(x.bits) != 0.0 } else { x.bits != 0 };
            Scalar::new(truth).undefined_if(!x.is_defined()).truncate(1)
        });
        let length = || floats.value(self.dot(ty, a, a).bits).sqrt();
        let fold = |combine: &dyn Fn(u128, u128) -> u128| {
            step.args.iter().flatten().map(|x| x.bits).reduce(combine).map(tainted)
        };
        let scalar = match intrinsic {
            All => truths.reduce(|x, y| integers::combine(RmwOp::And, x, y, 1))?,
            Any => truths.reduce(|x, y| integers::combine(RmwOp::Or, x, y, 1))?,
            FDot | SDot | UDot => self.dot(ty, a, b),
            Length => tainted(floats.loosely().round(length())),
            ReduceAdd => reduce(RmwOp::Add)?,
            ReduceAnd => reduce(RmwOp::And)?,
            ReduceOr => reduce(RmwOp::Or)?,
            ReduceXor => reduce(RmwOp::Xor)?,
            ReduceSMax => reduce(RmwOp::Max)?,
            ReduceSMin => reduce(RmwOp::Min)?,
            ReduceUMax => reduce(RmwOp::UMax)?,
            ReduceUMin => reduce(RmwOp::UMin)?,
            ReduceMul => fold(&u128::wrapping_mul)?,
            ReduceFMax | ReduceFMin => fold(&|x, y| floats.extreme(intrinsic == ReduceFMax, x, y))?,
            ReduceFAdd => fold(&|x, y| floats.binary(BinOp::FAdd, x, y))?,
            ReduceFMul => fold(&|x, y| floats.binary(BinOp::FMul, x, y))?,
            Normalize => {
                self.inexact.set(true);
                return Some(
                    a.iter().map(|x| tainted(floats.round(floats.value(x.bits) / length()))).collect(),
                );
            }
            Cross => {
                let product = |i: usize, j: usize| self.dot(ty, &[a[i % 3]], &[b[j % 3]]).bits;
                let lane = |i: usize| {
                    floats.loosely().binary(BinOp::FSub, product(i + 1, i + 2), product(i + 2, i + 1))
                };
                return Some((0..3).map(lane).map(tainted).collect());
            }
            MatrixTranspose => {
                let (rows, columns) = (step.word(1) as usize, step.word(2) as usize);
                return (0..a.len()).map(|at| a.get(at % columns * rows + at / columns).copied()).collect();
            }
            MatrixMultiply => {
                let (rows, inner) = (step.word(2) as usize, step.word(3) as usize);
                let row = |row| a.iter().copied().skip(row).step_by(rows).collect::<Vec<_>>();
                let cells =
                    step.args[1].chunks(inner).flat_map(|column| (0..rows).map(move |at| (at, column)));
                return Some(cells.map(|(at, column)| self.dot(ty, &row(at), column)).collect());
            }
            _ => return None,
        };
        Some(scalar.alone())
    }

    fn dot(&self, ty: Type, a: &[Scalar], b: &[Scalar]) -> Scalar {
        let [x, y] = [a, b].map(|vector| vector.iter().map(|x| x.bits).collect::<Vec<_>>());
        let bits = match self.is_float(ty) {
            true => self.floats(ty, Flags::empty()).dot(None, &x, &y),
            false => x.iter().zip(&y).fold(0u128, |sum, (x, y)| sum.wrapping_add(x.wrapping_mul(*y))),
        };
        Scalar::new(bits).undefined_if(a.iter().chain(b).any(|x| !x.is_defined()))
    }
}
