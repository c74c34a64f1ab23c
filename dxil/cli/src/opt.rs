//! `dxilc opt` and `dxilc passes`.

use std::path::PathBuf;

use anyhow::Result;
use dxil::passes::{PASSES, Pass};
use dxil::{Compiler, Options};

use crate::input::Input;
use crate::settings::Settings;
use crate::trace::{self, Tracer};
use crate::{clashes, files};

const EXAMPLES: &str = "\
Examples:
  dxilc opt blur.ll                              Verify the IR, and print it
  dxilc opt blur.ll --passes inline,sroa,early-cse";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The IR to read, or - for standard input
    input: PathBuf,
    /// The passes to run, in order. `dxilc passes` lists them
    #[arg(short, long, value_name = "A,B,C", value_delimiter = ',', value_parser = parse_pass)]
    passes: Vec<Pass>,
    /// Where to write the IR
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    trace: trace::Args,
}

pub fn run(args: &Args) -> Result<()> {
    args.trace.check(&args.passes)?;
    clashes::check_one(&args.input, &args.output)?;
    let mut compiler =
        Compiler::new(Options { keep_names: true, verify_each: true, ..args.settings.options() });
    let input = Input::read(&args.input, &args.settings)?;
    let mut tracer = Tracer::start(&args.trace, false);
    let module = input.with_module(&mut compiler, |compiler, mut module| {
        tracer.lap("parse");
        compiler.run_passes(&mut module, &args.passes, |step| tracer.step(step)).map(|()| module)
    })?;
    tracer.finish();
    files::write(&args.output, module.to_string())
}

/// A pass by its name. LLVM's parameters, as in `early-cse<memssa>`, choose among variants that we lack.
pub fn parse_pass(text: &str) -> Result<Pass, String> {
    let name = text.strip_suffix('>').and_then(|text| text.split_once('<')).map_or(text, |(name, _)| name);
    Pass::named(name.trim()).ok_or_else(|| format!("there is no pass `{name}`; `dxilc passes` lists them"))
}

pub fn list_passes() -> Result<()> {
    let width = PASSES.iter().map(|pass| pass.name.len()).max().unwrap_or(0);
    files::print(
        PASSES.iter().map(|pass| format!("{:width$}  {}\n", pass.name, pass.summary)).collect::<String>(),
    )
}
