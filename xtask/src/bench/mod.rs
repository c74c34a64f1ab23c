//! `cargo xtask bench`: our speed beside LLVM's, where the time goes, and how it grows with the input.

mod built_shader;
mod peer;
mod process;
mod programs;
mod scaling;
mod shapes;
mod stages;
mod tools;
mod workloads;

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::ValueEnum;

use crate::corpus::Corpus;
use crate::judges::Judges;
use programs::Programs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    corpus: Corpus,
    #[command(flatten)]
    judges: Judges,
    #[command(flatten)]
    programs: Programs,
    /// Take only these measurements
    #[arg(long, value_delimiter = ',', default_value = "peer,stages,tools,process,batch,scaling")]
    only: Vec<Measurement>,
    /// Each time is the best of this many, for us and for the peer
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    reps: u32,
    /// Instructions in the larger input of each scaling shape
    #[arg(long, default_value_t = 1_000_000)]
    size: usize,
    /// Where the judges' `front-ends` installs clang's headers, for the large shaders in xtask/shaders
    #[arg(long, value_name = "FOLDER", default_value_os_t = crate::project_root().join("target/front-ends"))]
    front_ends: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Measurement {
    /// Text to container in process, beside LLVM
    Peer,
    /// The share of each stage and pass, beside the floor of lexing and hashing
    Stages,
    /// Validating, reflecting, disassembling, assembling, the builder, WGSL and the C interface
    Tools,
    /// Time and memory of a whole process, beside LLVM
    Process,
    /// Many files on two cores and on one
    Batch,
    /// Compiling ten times the input, in each shape. Filters choose shapes
    Scaling,
    /// The same, and then validating, reflecting, disassembling and assembling the result. It takes minutes
    ToolScaling,
}

pub fn run(args: &Args) -> Result<()> {
    if cfg!(debug_assertions) {
        eprintln!("warning: this is not a release build, so its times mean little");
    }
    args.only.iter().try_for_each(|measurement| match measurement {
        Measurement::Peer => peer::compare(args),
        Measurement::Stages => stages::report(args),
        Measurement::Tools => tools::report(args),
        Measurement::Process => process::compare(args),
        Measurement::Batch => process::batch(args),
        Measurement::Scaling => scaling::compiling(args),
        Measurement::ToolScaling => scaling::tools(args),
    })
}

/// The shortest of `reps` runs of `work`, in microseconds. Dropping its result counts.
pub fn best_time<T, E>(reps: u32, mut work: impl FnMut() -> Result<T, E>) -> Result<f64, E> {
    (0..reps).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        black_box(work()?);
        Ok(best.min(micros_since(start)))
    })
}

fn micros_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e6
}
