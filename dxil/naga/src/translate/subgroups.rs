//! Subgroup operations, which are Direct3D's wave operations.

use dxil_ir::builder::Val;
use dxil_ir::{DxOp, Intrinsic, Type};
use naga::{CollectiveOperation, Direction, Expression, GatherMode, Handle, SubgroupOperation};

use super::Frame;
use super::operators::by_kind;

impl Frame<'_> {
    pub(super) fn ballot(&self, predicate: Option<Handle<Expression>>) -> Val {
        let vote = predicate.map_or(true.into(), |predicate| self.value(predicate));
        self.b.swizzle(self.b.dx(DxOp::WaveActiveBallot, Type::VOID, [vote]), 0..4)
    }

    pub(super) fn gather(&self, mode: GatherMode, argument: Handle<Expression>) -> Val {
        let (b, value) = (self.b, self.value(argument));
        let own = || b.intrinsic(Intrinsic::WaveLaneIndex, []);
        let read = |lane| b.intrinsic(Intrinsic::WaveReadLane, [value, lane]);
        match mode {
            GatherMode::BroadcastFirst => b.intrinsic(Intrinsic::WaveReadFirstLane, [value]),
            GatherMode::Broadcast(lane) | GatherMode::Shuffle(lane) => read(self.word_of(lane)),
            GatherMode::ShuffleDown(distance) => read(b.add(own(), self.word_of(distance))),
            GatherMode::ShuffleUp(distance) => read(b.sub(own(), self.word_of(distance))),
            GatherMode::ShuffleXor(mask) => read(b.xor(own(), self.word_of(mask))),
            GatherMode::QuadBroadcast(lane) => b.map_lanes(value, |value| {
                b.dx(DxOp::QuadReadLaneAt, b.type_of(value), [value, self.word_of(lane)])
            }),
            GatherMode::QuadSwap(Direction::X) => b.intrinsic(Intrinsic::QuadAcrossX, [value]),
            GatherMode::QuadSwap(Direction::Y) => b.intrinsic(Intrinsic::QuadAcrossY, [value]),
            GatherMode::QuadSwap(Direction::Diagonal) => b.intrinsic(Intrinsic::QuadAcrossDiagonal, [value]),
        }
    }

    pub(super) fn collective(
        &self,
        op: SubgroupOperation,
        over: CollectiveOperation,
        argument: Handle<Expression>,
    ) -> Val {
        use {Intrinsic as I, SubgroupOperation as S};
        let (b, value, element) = (self.b, self.value(argument), self.scalar_of(argument));
        let signed_or = |signed, unsigned| by_kind(element, signed, signed, unsigned);
        let intrinsic = match (op, over == CollectiveOperation::Reduce) {
            (S::All, true) => I::WaveAll,
            (S::Any, true) => I::WaveAny,
            (S::Add, true) => signed_or(I::WaveSum, I::WaveUSum),
            (S::Mul, true) => signed_or(I::WaveProduct, I::WaveUProduct),
            (S::Min, true) => signed_or(I::WaveMin, I::WaveUMin),
            (S::Max, true) => signed_or(I::WaveMax, I::WaveUMax),
            (S::And, true) => I::WaveAnd,
            (S::Or, true) => I::WaveOr,
            (S::Xor, true) => I::WaveXor,
            (S::Add, false) => signed_or(I::WavePrefixSum, I::WavePrefixUSum),
            (S::Mul, false) => signed_or(I::WavePrefixProduct, I::WavePrefixUProduct),
            (_, false) => return self.unsupported(format_args!("a subgroup scan with `{op:?}`")),
        };
        let result = b.intrinsic(intrinsic, [value]);
        match (over, op) {
            (CollectiveOperation::InclusiveScan, S::Add) => b.add(result, value),
            (CollectiveOperation::InclusiveScan, _) => b.mul(result, value),
            _ => result,
        }
    }
}
