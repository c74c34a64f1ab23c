//! Text in memory to container in memory, file by file beside LLVM. Only we verify, validate and sign.

use anyhow::Result;
use dxil::{Compiler, Options};
use xshell::{Shell, cmd};

use super::workloads::{OPTIMISED, OWN, RAW, Workload, is_large};
use super::{Args, best_time};
use crate::corpus::Input;
use crate::geometric_mean;

struct Timing<'a> {
    input: &'a Input,
    ours: f64,
    theirs: f64,
}

impl Timing<'_> {
    fn speedup(&self) -> f64 {
        self.theirs / self.ours
    }
}

pub(super) fn compare(args: &Args) -> Result<()> {
    let mut compiler = Compiler::new(Options::default());
    for workload in [OPTIMISED, RAW] {
        println!(
            "\n{} beside `{}`, in process",
            workload.form,
            [&["llvm-peer"], workload.peer_flags].concat().join(" ")
        );
        let inputs = workload.inputs(args)?;
        let mut timings = Vec::new();
        for input in &inputs {
            let Some(theirs) = peer_time(args, &workload, input, args.reps)? else { continue };
            let text = input.text()?;
            match best_time(args.reps, || compiler.compile(&text)) {
                Ok(ours) => timings.push(Timing { input, ours, theirs }),
                Err(error) => println!("  we refuse {}: {}", input.name, error.diagnostics()[0].message),
            }
        }
        println!("  both compile {} of {} inputs", timings.len(), inputs.len());
        timings.sort_by(|a, b| a.speedup().total_cmp(&b.speedup()));
        summarise("the corpus", timings.iter().filter(|timing| timing.input.set != OWN).collect(), 5);
        summarise(
            "large shaders",
            timings.iter().filter(|timing| is_large(timing.input)).collect(),
            usize::MAX,
        );
    }
    Ok(())
}

/// The peer's best time in microseconds, unless it refuses the input, crashes or hangs.
pub(super) fn peer_time(args: &Args, workload: &Workload, input: &Input, reps: u32) -> Result<Option<f64>> {
    let (sh, peer) = (Shell::new()?, args.judges.peer()?);
    let (flags, path) = (workload.peer_flags, &input.path);
    let run = |reps: u32, seconds: u32| -> Result<Option<f64>> {
        let [reps, seconds] = [reps, seconds].map(|number| number.to_string());
        let command = cmd!(sh, "timeout {seconds} {peer} {flags...} --reps {reps} {path}");
        let line = command.ignore_status().ignore_stderr().read()?;
        Ok(line.split('\t').nth(1).and_then(|time| time.parse().ok()))
    };
    // One run first, so that a hang costs little.
    match run(1, 2)? {
        Some(_) if reps > 1 => run(reps, 2 * reps),
        once => Ok(once),
    }
}

fn summarise(title: &str, timings: Vec<&Timing<'_>>, worst: usize) {
    if timings.is_empty() {
        return;
    }
    let ours = geometric_mean(timings.iter().map(|timing| timing.ours));
    let theirs = geometric_mean(timings.iter().map(|timing| timing.theirs));
    let row = |ours: f64, theirs: f64, name: &str| {
        println!("  {:6.1}x {ours:10.1} µs {theirs:11.1} µs  {name}", theirs / ours);
    };
    row(ours, theirs, &format!("geometric mean over {title} ({} files), whose worst are:", timings.len()));
    for timing in timings.into_iter().take(worst) {
        row(timing.ours, timing.theirs, &format!("  {}", timing.input.name));
    }
}
