//! `cargo xtask conformance`: how much of the corpus compiles to DXIL that is valid and right.

mod attempt;
mod known;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use dxil::Options;
use dxil::ir::Target;
use dxil::passes::OptLevel;
use rayon::prelude::*;

use crate::corpus::{Corpus, Input, WGSL};
use crate::judges::{Judges, Verdict};
use known::KnownFailures;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    corpus: Corpus,
    #[command(flatten)]
    judges: Judges,
    /// Also run the shaders that have expected values
    #[arg(long)]
    run: bool,
    /// Compile for this profile, not for each module's own
    #[arg(short = 'T', value_name = "PROFILE")]
    target: Option<Target>,
    /// 0 does not optimise
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 3)]
    opt_level: u8,
    /// Compile each input four ways: as it is, at -O0, and for cs_6_6 and cs_6_8
    #[arg(long, conflicts_with_all = ["target", "opt_level"])]
    variants: bool,
    /// Verify the IR after each pass
    #[arg(long)]
    verify_each: bool,
    /// Check that the IR printed after each pass compiles to the same container
    #[arg(long)]
    reprint: bool,
    /// Record these results in xtask/known-failures.txt
    #[arg(long)]
    bless: bool,
}

/// The ways to fail, in the order of the table's columns.
const FAULTS: [&str; 5] = [REFUSED, CRASHED, INVALID, WRONG, UNSTABLE];
const REFUSED: &str = "refused";
const CRASHED: &str = "crashed";
const INVALID: &str = "invalid";
const WRONG: &str = "wrong";
const UNSTABLE: &str = "unstable";

struct Failure {
    fault: &'static str,
    message: String,
}

/// One input, compiled one way.
struct Trial<'a> {
    input: &'a Input,
    /// The options as the command line spells them, each after a space.
    flags: String,
    container: PathBuf,
    failure: Option<Failure>,
}

impl Trial<'_> {
    fn name(&self) -> String {
        format!("{}{}", self.input.name, self.flags)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let inputs = args.corpus.select([args.corpus.all()?, args.corpus.wgsl()?].concat())?;
    let mut trials = Vec::new();
    for options in variants(args)? {
        // An entry point in WGSL has a stage of its own, which a profile would contradict.
        let suited = inputs.par_iter().filter(|input| input.set != WGSL || options.target.is_none());
        let compiled = suited.map(|input| compile(args, input, &options));
        trials.extend(compiled.collect::<Result<Vec<_>>>()?);
    }

    let compiled: Vec<_> = trials.iter_mut().filter(|trial| trial.failure.is_none()).collect();
    let verdicts =
        args.judges.validate(&compiled.iter().map(|trial| &*trial.container).collect::<Vec<_>>())?;
    record(compiled, verdicts, INVALID);
    if args.run {
        let valid: Vec<_> =
            trials.iter_mut().filter(|t| t.failure.is_none() && t.input.set == "run").collect();
        let runs: Vec<_> = valid.iter().map(|trial| (trial.input.case_file(), &*trial.container)).collect();
        let verdicts = args.judges.execute(&runs)?;
        record(valid, verdicts, WRONG);
    }

    let mut known = KnownFailures::load()?;
    let unchecked = [(!args.run).then_some(WRONG), (!args.reprint).then_some(UNSTABLE)];
    let regressions = known.compare(&trials, |fault| !unchecked.contains(&Some(fault)));
    print_table(&trials, args.run);
    if args.bless {
        return known.save();
    }
    ensure!(regressions == 0, "{regressions} failures are not in xtask/known-failures.txt");
    Ok(())
}

fn variants(args: &Args) -> Result<Vec<Options>> {
    let variant = |target, level| Options {
        target,
        opt_level: if level == 0 { OptLevel::None } else { OptLevel::Full },
        verify_each: args.verify_each,
        ..Options::default()
    };
    let mut variants = vec![variant(args.target, args.opt_level)];
    if args.variants {
        variants.extend([
            variant(None, 0),
            variant(Some("cs_6_6".parse()?), 3),
            variant(Some("cs_6_8".parse()?), 3),
        ]);
    }
    Ok(variants)
}

fn compile<'a>(args: &Args, input: &'a Input, options: &Options) -> Result<Trial<'a>> {
    let level = (options.opt_level == OptLevel::None).then(|| " -O0".to_owned());
    let flags: String =
        level.into_iter().chain(options.target.map(|target| format!(" -T {target}"))).collect();
    let folder = crate::work_folder(&format!("conformance/{}/{}", input.set, input.shader))?;
    let container = folder.join(
        Path::new(&input.form).with_extension("").display().to_string() + &flags.replace(' ', "") + ".dxil",
    );
    let failure = match attempt::compile(input, options.clone(), args.reprint)? {
        Ok(bytes) => fs::write(&container, bytes).map(|()| None)?,
        Err(failure) => {
            // A container from an earlier run would mislead, if there is one.
            let _ = fs::remove_file(&container);
            Some(failure)
        }
    };
    Ok(Trial { input, flags, container, failure })
}

fn record(trials: Vec<&mut Trial<'_>>, verdicts: Vec<Verdict>, fault: &'static str) {
    for (trial, verdict) in trials.into_iter().zip(verdicts) {
        trial.failure = verdict.err().map(|message| Failure { fault, message });
    }
}

fn print_table(trials: &[Trial<'_>], were_run: bool) {
    let mut rows: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Trial { input, flags, failure, .. } in trials {
        let files = if input.set == WGSL { "*.wgsl".to_owned() } else { format!("*/{}", input.form) };
        rows.entry((flags, input.set, files)).or_default().push(failure.as_ref().map(|f| f.fault));
    }
    println!("\n{:36}{:>7}{:>7}{:8}{}", "", "inputs", "pass", "", FAULTS.map(|f| format!("{f:>9}")).concat());
    for ((flags, set, files), faults) in rows {
        let count = |wanted| faults.iter().filter(|&&fault| fault == wanted).count();
        let (total, passed) = (faults.len(), count(None));
        let share = 100.0 * passed as f64 / total as f64;
        let columns = FAULTS.map(|fault| format!("{:9}", count(Some(fault)))).concat();
        println!("{:36}{total:7}{passed:7}{share:7.1}%{columns}", format!("{set}/{files}{flags}"));
    }
    let meaning = if were_run { "is valid and, under run/, computes the right values" } else { "is valid" };
    println!("\nA pass {meaning}. The containers are in target/conformance.");
}
