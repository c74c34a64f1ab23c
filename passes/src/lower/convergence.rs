//! `dxil-convergence`: keeps wave operations in the loop iteration that their token names, then drops the tokens.
//!
//! The block before a `break` is outside the loop, as far as the graph shows, and a driver may run it once for
//! all lanes. DXIL has no tokens to say otherwise. As DXC does, the block gets an edge back to the loop's
//! header that is never taken, under a condition that no optimiser can see through. The edge leaves right
//! after the last such operation, since what follows the loop may have been merged into the same block. A whole loop
//! before a `break` gets the edge on its exits.
//!
//! ```llvm
//! found:                                                    found:
//!   %n = call i32 @llvm.dx.wave.…() [ token %loop ]           %n = call i32 @llvm.dx.wave.…()
//!   br label %exit                                            %always = call i1 @llvm.dx.break()
//!                                                             br i1 %always, label %leave, label %header
//! ```

use dxil_ir::{Module, Result};

use crate::Context;
use crate::rewrite::drop_tokens;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(drop_tokens)
}
