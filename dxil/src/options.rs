//! What a caller can ask of the compiler.

use dxil_ir::{Diagnostic, Form, Module, Result, ShaderModel, SourcePos, Target, bail};
use dxil_passes::{OptLevel, Pipeline};

/// How to compile. The default optimises, for the target that the module names.
///
/// ```
/// let options = dxil::Options { target: Some("cs_6_6".parse()?), ..Default::default() };
/// # Ok::<(), dxil::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The stage and shader model, in place of the module's own.
    pub target: Option<Target>,
    /// How much work to do.
    pub opt_level: OptLevel,
    /// The entry point to compile, when the module has several.
    pub entry: Option<String>,
    /// The validator to write for, such as `(1, 8)`, in place of the module's `!dx.valver`.
    pub validator_version: Option<(u32, u32)>,
    /// Whether to add a `STAT` part, from which DXC's reflection and ours read the members of cbuffers.
    pub embed_reflection: bool,
    /// The passes to run, in place of [`Pipeline::new`]. The module is verified after each of your own.
    pub pipeline: Option<Pipeline>,
    /// Whether to verify the module after each pass, which finds the pass that breaks it.
    pub verify_each: bool,
    /// Whether to keep the names of values and blocks, for printing. They never reach the container.
    pub keep_names: bool,
}

impl Options {
    /// Writes the options that override the module's own statements into it.
    pub(crate) fn apply(&self, module: &mut Module) -> Result<()> {
        match (self.target, module.target) {
            (Some(asked), Some(own)) if module.form == Form::Dxil && asked != own => {
                let message = format!("the module is finished DXIL for `{own}`, and cannot become `{asked}`");
                return Err(Diagnostic::new(SourcePos::NONE, message).with_help("leave the target out"));
            }
            _ => module.target = self.target.or(module.target),
        }
        if let Some((major, minor)) = self.validator_version {
            let least = module.target.map_or(0, |target| target.model.0);
            let latest = ShaderModel::LATEST.0;
            if major != 1 || !(least.into()..=latest.into()).contains(&minor) {
                bail!(
                    SourcePos::NONE,
                    "shader model 6.{least} needs a validator from 1.{least} to 1.{latest}, not {major}.{minor}"
                );
            }
            let version = [major, minor].map(|number| module.md_i32(number));
            let node = module.metadata.node(&version);
            module.set_named_metadata("dx.valver", vec![node]);
        }
        Ok(())
    }
}
