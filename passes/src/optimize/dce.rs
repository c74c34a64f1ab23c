//! `dce`: removes the instructions that no effect depends on, cycles of phis included.
//!
//! ```llvm
//! %unused = add i32 %a, 1      ; gone
//! store i32 %a, ptr @out       store i32 %a, ptr @out
//! ```

use dxil_ir::{Module, Result};

use crate::Context;
use crate::rewrite::sweep;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(|cursor| {
        sweep(cursor);
        Ok(())
    })
}
