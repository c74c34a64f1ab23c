//! The passes that describe a shader to the pipeline around it.

mod control_dependence;
mod denormals;
mod dependencies;
pub mod record_cbuffers;
pub mod root_signature;
pub mod signatures;
pub mod translate_metadata;

use std::fmt::Display;

use dxil_ir::{Diagnostic, Result, ShaderModel, SourcePos, Target};

fn require_model(what: &dyn Display, model: ShaderModel, target: Target, pos: SourcePos) -> Result<()> {
    if target.model >= model {
        return Ok(());
    }
    let message = format!("{what} needs shader model {model}, but the target is {}", target.model);
    Err(Diagnostic::new(pos, message).with_help(format!("compile with `-T {}`", Target { model, ..target })))
}
