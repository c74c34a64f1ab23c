//! `dxilc compile`.

mod outputs;

use std::hint::black_box;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use dxil::passes::Pipeline;
use dxil::{Compiler, Options};
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::input::Input;
use crate::report::{Reporter, WrongUsage};
use crate::settings::Settings;
use crate::trace::{self, Tracer};
use crate::{files, header};

const EXAMPLES: &str = "\
Examples:
  dxilc compile blur.ll -o blur.dxil -T cs_6_6
  dxilc compile shaders/*.ll --out-dir build --emit header
  dxilc compile blur.wgsl -E main --override radius=4
  dxilc compile blur.ll --emit asm -o -
  dxilc compile blur.ll --print-changed";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The IR, .wgsl or .spv files to compile, or - for standard input
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// Where to write the one output, or - for standard output [default: beside the input]
    #[arg(short, long, value_name = "FILE", conflicts_with = "out_dir")]
    output: Option<PathBuf>,
    /// The folder for the outputs, each named after its input
    #[arg(long, value_name = "FOLDER")]
    out_dir: Option<PathBuf>,
    /// What to write
    #[arg(long, value_name = "KIND", default_value = "container")]
    emit: Emit,
    /// Add a STAT part, from which reflection reads the members of cbuffers
    #[arg(long)]
    embed_reflection: bool,
    /// The name of the array in a C header [default: g_ and the input's name]
    #[arg(long, value_name = "NAME", value_parser = header::parse_name)]
    variable_name: Option<String>,
    /// How many inputs to compile at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    trace: trace::Args,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Emit {
    /// A signed container (.dxil)
    Container,
    /// The finished DXIL as text (.dxil.ll)
    Asm,
    /// The container as an array in a C header (.h)
    Header,
}

pub fn run(args: &Args, reporter: &Reporter) -> Result<()> {
    let keep_names = args.emit == Emit::Asm || args.trace.prints_ir();
    let (verify_each, embed_reflection) = (args.trace.verify_each, args.embed_reflection);
    let options = Options { keep_names, verify_each, embed_reflection, ..args.settings.options() };
    args.trace.check(&Pipeline::new(options.opt_level).passes)?;
    if args.inputs.len() > 1 && args.trace.prints() {
        return Err(WrongUsage("passes can only be printed or timed for one input at a time".into()).into());
    }
    if args.variable_name.is_some() && args.emit != Emit::Header {
        return Err(WrongUsage("`--variable-name` needs `--emit header`".into()).into());
    }
    let outputs = outputs::plan(args)?;
    let mut compiler = Compiler::new(options);
    match (&args.inputs[..], &outputs[..]) {
        ([input], [output]) => compile(args, &mut compiler, input, output),
        _ => compile_batch(args, compiler, &outputs, reporter),
    }
}

fn compile_batch(args: &Args, compiler: Compiler, outputs: &[PathBuf], reporter: &Reporter) -> Result<()> {
    keep_freed_memory();
    let progress = ProgressBar::new(outputs.len() as u64);
    let jobs = args.jobs.unwrap_or(0).min(outputs.len());
    rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?.install(|| {
        // The bridge hands out one input at a time, so no thread is left with a long run of large ones.
        args.inputs.iter().zip(outputs).par_bridge().for_each_with(compiler, |compiler, (input, output)| {
            if let Err(error) = compile(args, compiler, input, output) {
                progress.suspend(|| reporter.outcome(Err(error)));
            }
            progress.inc(1);
        });
    });
    progress.finish_and_clear();
    Ok(())
}

/// glibc gives freed memory back to the kernel after each shader, which interrupts the other cores, and then
/// faults it in again. Once it has seen a large block freed, it keeps twice that much.
fn keep_freed_memory() {
    black_box(Vec::<u8>::with_capacity(16 << 20));
}

fn compile(args: &Args, compiler: &mut Compiler, path: &Path, output: &Path) -> Result<()> {
    let input = Input::read(path, &args.settings)?;
    let mut tracer = Tracer::start(&args.trace, true);
    let shader = input.with_module(compiler, |compiler, mut module| {
        if !args.trace.prints() {
            return compiler.compile_module(module);
        }
        tracer.lap("parse");
        compiler.lower(&mut module, |step| tracer.step(step))?;
        compiler.assemble(module)
    })?;
    tracer.lap("validate, write and sign");
    tracer.finish();
    match args.emit {
        Emit::Container => files::write(output, shader),
        Emit::Asm => files::write(output, shader.listing()?),
        Emit::Header => {
            let name = args.variable_name.clone().unwrap_or_else(|| header::default_name(path));
            files::write(output, header::c_header(&name, shader.as_ref()))
        }
    }
}
