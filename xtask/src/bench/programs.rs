//! The programs that are measured from outside, and what one run of a program costs.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::best_time;

/// Seconds after which a program is taken to hang.
const PATIENCE: &str = "30";

#[derive(clap::Args)]
pub(super) struct Programs {
    /// Take dxilc and the C library from this folder as they are [default: build them as xtask was built]
    #[arg(long, value_name = "FOLDER")]
    built: Option<PathBuf>,
}

impl Programs {
    pub(super) fn dxilc(&self) -> Result<PathBuf> {
        self.find("dxilc", &format!("dxilc{EXE_SUFFIX}"))
    }

    pub(super) fn c_library(&self) -> Result<PathBuf> {
        self.find("dxil-capi", &format!("{DLL_PREFIX}dxil_capi{DLL_SUFFIX}"))
    }

    fn find(&self, package: &str, file: &str) -> Result<PathBuf> {
        let path = self.built.clone().map_or_else(|| build(package), Ok)?.join(file);
        path.canonicalize().with_context(|| format!("cannot find {}", path.display()))
    }
}

/// Builds `package` in the profile that this program was built in, and gives the folder of both.
fn build(package: &str) -> Result<PathBuf> {
    let folder = std::env::current_exe()?.with_file_name("");
    let name = folder.file_name().context("xtask is not in a target folder")?;
    let profile = if name == "debug" { OsStr::new("dev") } else { name };
    let sh = Shell::new()?;
    sh.change_dir(crate::project_root());
    cmd!(sh, "cargo build --quiet --package {package} --profile {profile}").quiet().run()?;
    Ok(folder)
}

/// A program and its arguments.
pub(super) struct Run(Command);

impl Run {
    pub(super) fn new(program: &Path, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let mut command = Command::new(program);
        // Cargo's library path would send the loader through folders that a user does not have.
        command.args(words).env_remove("LD_LIBRARY_PATH").stdout(Stdio::null()).stderr(Stdio::null());
        Self(command)
    }

    /// Milliseconds from its start to its end.
    pub(super) fn millis(&mut self) -> Result<f64> {
        let micros = best_time(1, || {
            let status = self.0.status()?;
            ensure!(status.success(), "{} ended with {status}", self.0.get_program().display());
            Ok(())
        });
        Ok(micros? / 1e3)
    }

    /// Its peak resident memory. GNU time starts it, because a child of ours would inherit our own peak.
    /// Unlike [`millis`](Self::millis), this gives up on a program that hangs.
    pub(super) fn megabytes(&self) -> Result<f64> {
        let (sh, program, words) = (Shell::new()?, self.0.get_program(), self.0.get_args());
        let run = cmd!(sh, "timeout {PATIENCE} time --format %M {program} {words...}");
        let output = run.ignore_stdout().ignore_status().output()?;
        let report = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.code() != Some(124), "takes more than {PATIENCE} s");
        ensure!(output.status.success(), "{}", report.lines().next().unwrap_or("fails"));
        Ok(report.lines().last().unwrap_or_default().parse::<f64>()? * 1024.0 / 1e6)
    }
}
