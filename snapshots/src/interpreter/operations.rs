//! The DXIL operations that one thread does alone.

use anyhow::{Context, Result};
use dxil::ir::DxOp;

use super::instructions::Step;
use super::scalar::{Datum, Scalar, lanewise};
use super::{Machine, integers};

impl Machine<'_> {
    pub(super) fn operation(&mut self, op: DxOp, step: Step<'_>) -> Result<Datum> {
        use DxOp::*;
        let axis = || step.word(0) as usize % 3;
        let word = match op {
            ThreadId => self.ids.in_dispatch[axis()],
            GroupId => self.ids.group[axis()],
            ThreadIdInGroup => self.ids.in_group[axis()],
            FlattenedThreadIdInGroup => self.ids.flat,
            WaveGetLaneIndex => self.ids.flat % self.device.wave_size,
            WaveGetLaneCount => self.device.wave_size,
            IsHelperLane => 0,
            _ => {
                let datum = self.resource_operation(op, step)?.or_else(|| self.arithmetic(op, step));
                return datum.with_context(|| format!("`{}` cannot be simulated", op.info().name));
            }
        };
        Ok(Scalar::new(word).alone())
    }

    fn arithmetic(&self, op: DxOp, step: Step<'_>) -> Option<Datum> {
        let ty = *step.types.get(usize::from(op == DxOp::Pack4x8))?;
        let floats = self.floats(ty, step.flags);
        lanewise(step.args, |x| floats.operation(op, x).or_else(|| integers::operation(op, x, floats.width)))
    }
}
