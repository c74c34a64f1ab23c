//! `dxilc` as a whole process: beside LLVM on one file, and on a batch with one core and with two.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use dxil::{Compiler, Options};
use xshell::{Shell, cmd};

use super::peer::peer_time;
use super::workloads::{OPTIMISED, OWN};
use super::{Args, best_time};
use crate::geometric_mean;

/// Processes are slow to start, so they are run less often than `--reps`.
const MOST_REPS: u32 = 5;

pub(super) fn compare(args: &Args) -> Result<()> {
    let (dxilc, peer) = (build_dxilc()?, args.judges.peer()?);
    let output = crate::work_folder("bench")?.join("process.dxil");
    let mut rows = Vec::new();
    for input in OPTIMISED.inputs(args)?.into_iter().filter(|input| input.set != OWN) {
        let files = [input.path.as_os_str(), "-o".as_ref(), output.as_os_str()];
        let ours = [&["compile".as_ref()], &files[..]].concat();
        if peer_time(args, &OPTIMISED, &input, 1)?.is_some() && run(&dxilc, &ours).is_ok() {
            let millis =
                |program, words| best_time(args.reps.min(MOST_REPS), || run(program, words)).map(|t| t / 1e3);
            let times = [millis(&dxilc, &ours)?, millis(peer, &files)?];
            rows.push([times, [peak_megabytes(&dxilc, &ours)?, peak_megabytes(peer, &files)?]]);
        }
    }
    println!(
        "\n`dxilc compile` beside llvm-peer as whole processes, geometric mean over {} files",
        rows.len()
    );
    for (index, unit) in ["ms", "MB at the peak"].into_iter().enumerate() {
        let [ours, theirs] = [0, 1].map(|side| geometric_mean(rows.iter().map(|row| row[index][side])));
        println!("  {:6.1}x {ours:8.2} against {theirs:.2} {unit}", theirs / ours);
    }
    Ok(())
}

pub(super) fn batch(args: &Args) -> Result<()> {
    let (dxilc, folder) = (build_dxilc()?, crate::work_folder("bench/batch")?);
    let mut compiler = Compiler::new(Options::default());
    let mut files = Vec::new();
    for input in args.corpus.inputs(|input| input.text().is_ok_and(|text| compiler.compile(&text).is_ok()))? {
        let file = folder.join(input.name.replace('/', "-"));
        fs::write(&file, input.text()?)?;
        files.push(file);
    }
    let millis = |jobs: &str| {
        let words: Vec<&OsStr> = ["compile", "--jobs", jobs]
            .map(OsStr::new)
            .into_iter()
            .chain(files.iter().map(|f| f.as_os_str()))
            .collect();
        best_time(args.reps.min(MOST_REPS), || run(&dxilc, &words)).map(|time| time / 1e3)
    };
    let (one, two) = (millis("1")?, millis("2")?);
    println!(
        "\nA batch of {} files\n  {:6.2}x {two:8.1} ms on two cores, {one:.1} ms on one",
        files.len(),
        one / two
    );
    Ok(())
}

/// Builds the command in the profile that this program was built in.
pub(super) fn build_dxilc() -> Result<PathBuf> {
    let dxilc = std::env::current_exe()?.with_file_name(format!("dxilc{}", std::env::consts::EXE_SUFFIX));
    let folder = dxilc.parent().and_then(Path::file_name).context("xtask is not in a target folder")?;
    let profile = if folder == "debug" { OsStr::new("dev") } else { folder };
    let sh = Shell::new()?;
    sh.change_dir(crate::project_root());
    cmd!(sh, "cargo build --quiet --package dxilc --profile {profile}").quiet().run()?;
    Ok(dxilc)
}

fn run(program: &Path, words: &[&OsStr]) -> Result<()> {
    let status = Command::new(program).args(words).stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    ensure!(status.success(), "{} ended with {status}", program.display());
    Ok(())
}

/// Asks GNU time, because a child of this process would start from this process's peak.
pub(super) fn peak_megabytes(program: &Path, words: &[&OsStr]) -> Result<f64> {
    let sh = Shell::new()?;
    let report = cmd!(sh, "time --format %M {program} {words...}").ignore_stdout().read_stderr()?;
    Ok(report.lines().last().unwrap_or_default().parse::<f64>()? * 1024.0 / 1e6)
}
