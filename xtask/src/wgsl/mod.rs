//! `cargo xtask wgsl`: whether WGSL and SPIR-V compile to the right values, the same calls as by way of HLSL,
//! and how much sooner.

mod agreement;
mod cases;
mod hlsl;
mod speed;

use anyhow::Result;
use clap::ValueEnum;
use dxil::{Compiler, Error, Shader};
use dxil_naga::{Options, Source};

use crate::corpus::{Corpus, Input};
use crate::judges::Judges;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    corpus: Corpus,
    #[command(flatten)]
    judges: Judges,
    /// Make only these checks
    #[arg(long, value_delimiter = ',', default_value = "cases,agreement,speed")]
    only: Vec<Check>,
    /// Each time is the best of this many, for us and for DXC
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    reps: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Check {
    /// Validate and run dxil/naga/tests/cases, from WGSL and from SPIR-V. Needs glslangValidator
    Cases,
    /// Compare texture calls and signatures with those of naga's HLSL through DXC
    Agreement,
    /// Time WGSL text to container, beside naga's HLSL through DXC
    Speed,
}

pub fn run(args: &Args) -> Result<()> {
    args.only.iter().try_for_each(|check| match check {
        Check::Cases => cases::run(args),
        Check::Agreement => agreement::compare(args),
        Check::Speed => speed::compare(args),
    })
}

/// Compiles the entry point that `input` names, whose file holds `text`.
pub fn compile(compiler: &mut Compiler, input: &Input, text: &str) -> Result<Shader, Error> {
    let options = Options { entry: Some(input.shader.clone()), ..Options::default() };
    let module = Source::from_wgsl(text).and_then(|source| source.translate(&options));
    module
        .map_err(Error::from)
        .and_then(|module| compiler.compile_module(module))
        .map_err(|error| error.in_source(text))
}

fn own_folder(name: &str) -> std::path::PathBuf {
    crate::project_root().join("dxil/naga/tests").join(name)
}
