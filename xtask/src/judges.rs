//! The outside programs that judge our output: Microsoft's validator, and a Vulkan driver that runs it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use rayon::prelude::*;
use xshell::{Cmd, Shell, cmd};

/// Files that one process of a judge is given.
const BATCH: usize = 100;

#[derive(clap::Args)]
pub struct Judges {
    /// The folder that holds msdxc, run-dxil and llvm-peer
    #[arg(long, value_name = "FOLDER", default_value_os_t = crate::project_root().join("../shared/tools"))]
    tools: PathBuf,
    #[arg(skip)]
    peer: OnceLock<PathBuf>,
}

/// A judge's objection to one file, if it has any.
pub type Verdict = Result<(), String>;

impl Judges {
    pub fn tool(&self, name: &str) -> PathBuf {
        self.tools.join(name)
    }

    /// LLVM's back end itself, so that its time is not that of the script which builds and starts it.
    pub fn peer(&self) -> Result<&Path> {
        if let Some(peer) = self.peer.get() {
            return Ok(peer);
        }
        let (sh, script) = (Shell::new()?, self.tool("llvm-peer"));
        cmd!(sh, "{script}").quiet().run()?;
        let cache = sh.var("XDG_CACHE_HOME").or_else(|_| sh.var("HOME").map(|home| home + "/.cache"))?;
        Ok(self.peer.get_or_init(|| Path::new(&cache).join("dxil-judges/llvm-peer")))
    }

    /// Whether Microsoft's validator accepts each container.
    pub fn validate(&self, containers: &[&Path]) -> Result<Vec<Verdict>> {
        let msdxc = self.tool("msdxc");
        in_batches(containers, |sh, batch| verdicts(cmd!(sh, "{msdxc} validate {batch...}"), "valid", batch))
    }

    /// Whether each `(case, container)` computes the case's expected values.
    pub fn execute(&self, runs: &[(PathBuf, &Path)]) -> Result<Vec<Verdict>> {
        let runner = self.tool("run-dxil");
        in_batches(runs, |sh, batch| {
            let folder = sh.create_temp_dir()?;
            let list = folder.path().join("list");
            let lines =
                batch.iter().map(|(case, shader)| format!("{}\t{}\n", case.display(), shader.display()));
            sh.write_file(&list, lines.collect::<String>())?;
            let containers: Vec<_> = batch.iter().map(|run| run.1).collect();
            verdicts(cmd!(sh, "{runner} --list {list}"), "pass", &containers)
        })
    }
}

fn in_batches<T: Sync>(
    items: &[T],
    judge: impl Fn(&Shell, &[T]) -> Result<Vec<Verdict>> + Sync,
) -> Result<Vec<Verdict>> {
    let batches = items.par_chunks(BATCH).map(|batch| judge(&Shell::new()?, batch));
    Ok(batches.collect::<Result<Vec<_>>>()?.concat())
}

/// Reads a judge's lines of `word<TAB>path<TAB>why`. A file that it says nothing of is an error.
fn verdicts(judge: Cmd<'_>, approval: &str, containers: &[&Path]) -> Result<Vec<Verdict>> {
    let output = judge.ignore_status().output()?;
    let stdout = String::from_utf8_lossy(&output.stdout);
    let mut by_path = HashMap::new();
    for line in stdout.lines() {
        if let [word, path, why @ ..] = &line.split('\t').collect::<Vec<_>>()[..] {
            let verdict = if *word == approval { Ok(()) } else { Err(format!("{word}: {}", why.join(" "))) };
            by_path.insert(Path::new(*path), verdict);
        }
    }
    let verdict = |path: &&Path| {
        by_path.remove(*path).with_context(|| {
            format!(
                "the judge gave no verdict on {}: {}",
                path.display(),
                String::from_utf8_lossy(&output.stderr)
            )
        })
    };
    containers.iter().map(verdict).collect()
}
