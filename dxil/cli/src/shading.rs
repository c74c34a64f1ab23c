//! WGSL and SPIR-V inputs, which naga reads.

use std::panic::resume_unwind;
use std::thread;

use dxil::ir::{Diagnostic, Module, Result, ShaderModel, SourcePos, Stage};
use dxil_naga::naga::{ResourceBinding, ShaderStage};
use dxil_naga::{BindTarget, Register, Source};

use crate::settings::Settings;

#[derive(clap::Args, Default)]
#[group(id = "shading")]
pub struct Args {
    /// Give a WGSL override a value, by its @id if it has one
    #[arg(long = "override", value_name = "NAME=VALUE", value_parser = parse_override)]
    overrides: Vec<(String, f64)>,
    /// Bind a WGSL or SPIR-V resource elsewhere than register @binding of space @group
    #[arg(long, value_name = "GROUP,BINDING=SPACE,REGISTER", value_parser = parse_binding)]
    bind: Vec<(ResourceBinding, BindTarget)>,
}

impl Args {
    pub fn any(&self) -> bool {
        !self.overrides.is_empty() || !self.bind.is_empty()
    }
}

/// naga recurses on each `else if` and each term of a sum. Only the part of this that is used costs memory.
const STACK_BYTES: usize = 512 << 20;

/// Translates the shader that `read` gives.
pub fn translate(read: impl FnOnce() -> Result<Source> + Send, settings: &Settings) -> Result<Module> {
    thread::scope(|scope| {
        let reader = thread::Builder::new().stack_size(STACK_BYTES);
        let reader = reader.spawn_scoped(scope, || read()?.translate(&options(settings)?));
        let reader = reader
            .map_err(|error| Diagnostic::new(SourcePos::NONE, format!("cannot start a thread: {error}")))?;
        reader.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

fn options(settings: &Settings) -> Result<dxil_naga::Options> {
    let (options, args) = (settings.options(), &settings.shading);
    let stage = options.target.map(|target| match target.stage {
        Stage::Compute => Ok(ShaderStage::Compute),
        Stage::Vertex => Ok(ShaderStage::Vertex),
        Stage::Pixel => Ok(ShaderStage::Fragment),
        _ => Err(Diagnostic::new(SourcePos::NONE, format!("WGSL and SPIR-V do not compile for `{target}`"))),
    });
    Ok(dxil_naga::Options {
        entry: options.entry,
        stage: stage.transpose()?,
        shader_model: options.target.map_or(ShaderModel(0), |target| target.model),
        overrides: args.overrides.iter().cloned().collect(),
        bindings: args.bind.iter().copied().collect(),
        ..Default::default()
    })
}

fn parse_override(text: &str) -> Result<(String, f64), &'static str> {
    let parsed = text.split_once('=').and_then(|(name, value)| {
        let number = value.parse().or_else(|_| value.parse::<bool>().map(f64::from));
        Some((name.to_owned(), number.ok()?))
    });
    parsed.ok_or("an override looks like gain=1.5 or shadows=true")
}

fn parse_binding(text: &str) -> Result<(ResourceBinding, BindTarget), &'static str> {
    let pair = |text: &str| text.split_once(',').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
    let parsed = text.split_once('=').and_then(|(from, to)| pair(from).zip(pair(to)));
    let ((group, binding), (space, index)) = parsed.ok_or("a binding looks like 1,0=0,4")?;
    Ok((
        ResourceBinding { group, binding },
        BindTarget { register: Register { space, index }, ..Default::default() },
    ))
}
