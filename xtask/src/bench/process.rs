//! `dxilc` as a whole process: beside LLVM on one file, and on a batch with one core and with two.
//!
//! Every run writes new files, as a clean build does. Replacing a file times the disk, not the program.

use std::path::Path;

use anyhow::Result;
use dxil::{Compiler, Options};
use xshell::Shell;

use super::Args;
use super::peer::peer_time;
use super::programs::Run;
use super::workloads::OPTIMISED;
use crate::geometric_mean;

/// Processes are slow to start, so they are run less often than `--reps`.
const MOST_REPS: u32 = 5;

pub(super) fn compare(args: &Args) -> Result<()> {
    let (dxilc, peer) = (args.programs.dxilc()?, args.judges.peer()?);
    let (sh, output) = (Shell::new()?, crate::work_folder("bench")?.join("process.dxil"));
    let mut rows = Vec::new();
    for input in args.corpus.inputs(|input| OPTIMISED.has(input))? {
        let words = ["compile".as_ref(), &*input.path, "-o".as_ref(), &output];
        let mut runs = [Run::new(&dxilc, words), Run::new(peer, &words[1..])];
        if peer_time(args, &OPTIMISED, &input, 1)?.is_some() {
            let megabytes = [runs[0].megabytes()?, runs[1].megabytes()?];
            rows.push([best_in_turns(args, &mut runs, || Ok(sh.remove_path(&output)?))?, megabytes]);
        }
    }
    println!("\n`dxilc compile` beside llvm-peer as processes, geometric mean over {} files", rows.len());
    for (index, unit) in ["ms", "MB at the peak"].into_iter().enumerate() {
        let [ours, theirs] = [0, 1].map(|side| geometric_mean(rows.iter().map(|row| row[index][side])));
        println!("  {:6.1}x {ours:8.2} against {theirs:.2} {unit}", theirs / ours);
    }
    Ok(())
}

pub(super) fn batch(args: &Args) -> Result<()> {
    let (dxilc, sh) = (args.programs.dxilc()?, Shell::new()?);
    let (folder, scratch) = (crate::work_folder("bench/batch")?, sh.create_temp_dir()?);
    let mut compiler = Compiler::new(Options::default());
    let mut files = Vec::new();
    for input in args.corpus.inputs(|input| input.set == "run")? {
        let text = input.text()?;
        if compiler.compile(&text).is_ok() {
            sh.write_file(files.push_mut(folder.join(input.name.replace('/', "-"))), text)?;
        }
    }
    let outputs = scratch.path().join("outputs");
    let mut runs = ["1", "2"].map(|jobs| {
        let options = ["compile", "--jobs", jobs, "--out-dir"].map(Path::new);
        Run::new(&dxilc, options.into_iter().chain([&*outputs]).chain(files.iter().map(|file| &**file)))
    });
    // Moved aside, not deleted: ext4 is slow to make files where many were just deleted.
    let mut aside = (0..).map(|number| scratch.path().join(number.to_string()));
    let clear = || Ok(std::fs::rename(sh.create_dir(&outputs)?, aside.next().unwrap_or_default())?);
    let [one, two] = best_in_turns(args, &mut runs, clear)?;
    println!("\nA batch of {} files", files.len());
    println!("  {:6.2}x {two:8.1} ms on two cores, {one:.1} ms on one", one / two);
    Ok(())
}

/// The best milliseconds of each. They take turns, so that both meet the same load.
fn best_in_turns(
    args: &Args,
    runs: &mut [Run; 2],
    mut clear: impl FnMut() -> Result<()>,
) -> Result<[f64; 2]> {
    let mut best = [f64::INFINITY; 2];
    for _ in 0..args.reps.min(MOST_REPS) {
        for (best, run) in best.iter_mut().zip(&mut *runs) {
            clear()?;
            *best = best.min(run.millis()?);
        }
    }
    Ok(best)
}
