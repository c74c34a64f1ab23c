//! Project automation: the checks that need the corpus, the outside judges or a quiet machine.

mod conformance;
mod corpus;
mod judges;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;

/// Checks and measures the compiler.
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Compile the corpus, and have Microsoft's validator judge the result
    Conformance(conformance::Args),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Conformance(args) => conformance::run(&args),
    }
}

fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the project")
}

/// The folder under `target/` in which a task keeps its files.
fn work_folder(task: &str) -> Result<PathBuf> {
    let folder = project_root().join("target").join(task);
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}
