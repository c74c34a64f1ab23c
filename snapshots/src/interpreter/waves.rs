//! Wave and quad operations.

use anyhow::{Result, bail};
use dxil::ir::{BinOp, DxOp, Flags, RmwOp};

use super::floats::float_to_bits;
use super::scalar::{Datum, Scalar, mask};
use super::thread::Meeting;
use super::{Machine, integers};

/// What a reduction over lanes does.
#[derive(Clone, Copy, PartialEq)]
enum Reduction {
    Product,
    Other(RmwOp),
}

impl Machine<'_> {
    /// The result for `lane` of an operation that the `active` lanes run together.
    pub(super) fn meet(&self, lane: usize, own: &Meeting, active: &[(usize, &Meeting)]) -> Result<Datum> {
        use DxOp::*;
        use Reduction::{Other, Product};
        let number = |index: usize| own.args[index][0].bits as usize;
        let all = || active.iter().map(|(_, meeting)| &meeting.args[0]);
        let earlier =
            || active.iter().filter(|(other, _)| *other < lane).map(|(_, meeting)| &meeting.args[0]);
        let tainted = |bits: u128| Scalar::new(bits).undefined_if(all().flatten().any(|x| !x.is_defined()));
        let lanes_where = |test: &dyn Fn(&Datum) -> bool| {
            active
                .iter()
                .filter(|(_, meeting)| test(&meeting.args[0]))
                .map(|(lane, _)| 1u128 << lane)
                .sum::<u128>()
        };
        let ballot = || lanes_where(&|vote| vote[0].bits == 1);
        let words = |bits: u128| (0..4).map(|word| tainted(bits >> (32 * word))).collect();
        let read = |source: usize| match active.iter().find(|(lane, _)| *lane == source) {
            Some((_, meeting)) => meeting.args[0].clone(),
            None => own.args[0].iter().map(|_| Scalar::UNDEFINED).collect(),
        };
        let arithmetic = || match (number(1), number(2) == 1) {
            (0, _) => Other(RmwOp::Add),
            (1, _) => Product,
            (2, unsigned) => Other(if unsigned { RmwOp::UMin } else { RmwOp::Min }),
            (_, unsigned) => Other(if unsigned { RmwOp::UMax } else { RmwOp::Max }),
        };
        let datum = match own.op {
            Barrier | BarrierByMemoryType | BarrierByMemoryHandle => Datum::new(),
            WaveIsFirstLane => Scalar::new(lane == active[0].0).alone(),
            WaveAnyTrue => self.reduce(own, Other(RmwOp::Or), all()),
            WaveAllTrue => self.reduce(own, Other(RmwOp::And), all()),
            WaveActiveAllEqual => {
                let floats = self.floats(own.ty, Flags::empty());
                let equal = |a: u128, b: u128| match self.is_float(own.ty) {
                    true => floats.value(a) == floats.value(b),
                    false => a == b,
                };
                let lanes = own.args[0].iter().enumerate();
                lanes
                    .map(|(at, x)| tainted(all().all(|other| equal(other[at].bits, x.bits)).into()))
                    .collect()
            }
            WaveActiveBallot => words(ballot()),
            WaveMatch => words(lanes_where(&|other| *other == own.args[0])),
            WaveAllBitCount => tainted(ballot().count_ones().into()).alone(),
            WavePrefixBitCount => tainted((ballot() & mask(lane as u32)).count_ones().into()).alone(),
            WaveReadLaneAt => read(number(1)),
            WaveReadLaneFirst => read(active[0].0),
            QuadReadLaneAt => read(lane & !3 | number(1) & 3),
            QuadOp => read(lane ^ (number(1) + 1)),
            WaveActiveOp => self.reduce(own, arithmetic(), all()),
            WavePrefixOp => self.reduce(own, arithmetic(), earlier()),
            WaveActiveBit => {
                self.reduce(own, Other([RmwOp::And, RmwOp::Or, RmwOp::Xor][number(1) % 3]), all())
            }
            op => bail!("`{}` cannot be simulated", op.info().name),
        };
        Ok(self.fit(datum, own.result))
    }

    fn reduce<'a>(
        &self,
        own: &Meeting,
        how: Reduction,
        inputs: impl Iterator<Item = &'a Datum> + Clone,
    ) -> Datum {
        let floats = self.floats(own.ty, Flags::FAST);
        let (width, is_float) = (floats.width, self.is_float(own.ty));
        let combine = |a: Scalar, b: Scalar| {
            let bits = match how {
                Reduction::Product if !is_float => {
                    return integers::binary(BinOp::Mul, Flags::empty(), a, b, width);
                }
                Reduction::Other(op) if !is_float => return integers::combine(op, a, b, width),
                Reduction::Product => floats.binary(BinOp::FMul, a.bits, b.bits),
                Reduction::Other(RmwOp::Add) => floats.binary(BinOp::FAdd, a.bits, b.bits),
                Reduction::Other(op) => {
                    floats.extreme(matches!(op, RmwOp::Max | RmwOp::UMax), a.bits, b.bits)
                }
            };
            Scalar::new(bits).undefined_if(!a.is_defined() || !b.is_defined())
        };
        let unit = u8::from(how == Reduction::Product);
        let identity = Scalar::new(if is_float { float_to_bits(unit.into(), width) } else { unit.into() });
        let component = |at: usize| inputs.clone().map(|input| input[at]).reduce(combine).unwrap_or(identity);
        (0..own.args[0].len()).map(component).collect()
    }
}
