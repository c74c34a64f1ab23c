//! `cargo xtask interpret`: runs the corpus's cases after each pass, and names the first that changes a result.

use std::fs;

use anyhow::{Result, ensure};
use dxil::Options;
use dxil::ir::Target;
use dxil::passes::OptLevel;
use dxil_snapshots::check::{Fault, Problem, Trial};
use dxil_snapshots::interpreter::Device;
use rayon::prelude::*;

use crate::corpus::{Corpus, Input};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    corpus: Corpus,
    /// Compile for this profile, not for each module's own
    #[arg(short = 'T', value_name = "PROFILE")]
    target: Option<Target>,
    /// 0 does not optimise
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 3)]
    opt_level: u8,
    /// Run the passes' output only when the container is wrong, which is quicker
    #[arg(long)]
    ends: bool,
}

/// clang 22 writes no convergence tokens, so this IR does not say that its wave operation is inside the loop.
fn has_lost_its_meaning(input: &Input) -> bool {
    input.shader.ends_with("loop_peeling") && input.form.contains("clang22")
}

pub fn run(args: &Args) -> Result<()> {
    let inputs = args.corpus.inputs(|input| input.set == "run" && !has_lost_its_meaning(input))?;
    let faults: Vec<_> = inputs.par_iter().map(|input| check(args, input)).collect::<Result<_>>()?;
    let problems: Vec<Problem> = faults.into_iter().flatten().map(|fault| fault.problem).collect();
    // `conformance` keeps the list of the inputs that may be refused.
    let refused = problems.iter().filter(|&&problem| problem == Problem::Refused).count();
    println!(
        "{} of {} inputs keep their results; {refused} are refused",
        inputs.len() - problems.len(),
        inputs.len()
    );
    ensure!(problems.len() == refused, "{} inputs fail", problems.len() - refused);
    Ok(())
}

fn check(args: &Args, input: &Input) -> Result<Option<Fault>> {
    let opt_level = if args.opt_level == 0 { OptLevel::None } else { OptLevel::Full };
    let trial = Trial {
        case: serde_json::from_slice(&fs::read(input.case_file())?)?,
        device: Device::default(),
        options: Options { target: args.target, opt_level, ..Options::default() },
    };
    let text = input.text()?;
    let fault = if args.ends { trial.check_ends(&text).err() } else { trial.check_each_pass(&text).err() };
    Ok(fault.inspect(|fault| println!("{}: {fault}", input.name)))
}
