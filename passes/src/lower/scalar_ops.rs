//! `dxil-scalar-ops`: does `dxil-resource-access`, `dxil-intrinsic-expansion` and `scalarizer` in one sweep.
//!
//! One after another, each would build the vectors that the next takes apart. Together they build none.
//!
//! ```llvm
//! %v = load <2 x float>, ptr %element                 %r = call … @dx.op.rawBufferLoad.f32(…)
//! %w = call <2 x float> @llvm.sqrt(<2 x float> %v)    %x = extractvalue %dx.types.ResRet.f32 %r, 0
//!                                                     %w = call float @dx.op.unary.f32(i32 24, float %x)
//! ```

use dxil_ir::{Module, Result};

use super::intrinsics;
use crate::Context;
use crate::memory::scalarizer::scalarize_lowering;
use crate::resources::access::{self, Device};

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    let device = Device::of(module)?;
    module.edit_bodies(|cursor| {
        scalarize_lowering(cursor, |cursor, inst| {
            Ok(access::lower(cursor, device, inst)?.or_else(|| intrinsics::expand(cursor, inst)))
        })
    })
}
