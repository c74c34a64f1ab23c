//! Project automation: the checks that need the corpus, the outside judges or a quiet machine.

mod bench;
mod conformance;
mod corpus;
mod footprint;
mod generate;
mod graphics;
mod interpret;
mod judges;
mod package;
mod quality;
mod round_trip;
mod textures;
mod validator;
mod wgsl;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;

/// Checks and measures the compiler.
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Compile the corpus, and have Microsoft's validator judge the result
    Conformance(conformance::Args),
    /// Time the compiler beside LLVM's DirectX back end
    Bench(bench::Args),
    /// Count our instructions beside DXC's
    Quality(quality::Args),
    /// Run the corpus's cases after each pass, and name the first pass that changes a result
    Interpret(interpret::Args),
    /// Check generated programs, and shrink those that fail
    Generate(generate::Args),
    /// Run the WGSL and SPIR-V cases, and compare with the route through HLSL and DXC
    Wgsl(wgsl::Args),
    /// Compare our validator with Microsoft's, on its containers and on faulty variants of them
    Validator(validator::Args),
    /// Take DXC's containers to text and back, and compare their parts
    RoundTrip(round_trip::Args),
    /// Compare the parts of vertex and pixel shaders with DXC's
    Graphics(graphics::Args),
    /// Compare the operands of every texture operation with DXC's
    Textures(judges::Judges),
    /// Install and depend on the project from outside the checkout
    Package,
    /// Time a clean release build of the library, and weigh the C library
    Footprint,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Conformance(args) => conformance::run(&args),
        Task::Bench(args) => bench::run(&args),
        Task::Quality(args) => quality::run(&args),
        Task::Interpret(args) => interpret::run(&args),
        Task::Generate(args) => generate::run(&args),
        Task::Wgsl(args) => wgsl::run(&args),
        Task::Validator(args) => validator::run(&args),
        Task::RoundTrip(args) => round_trip::run(&args),
        Task::Graphics(args) => graphics::run(&args),
        Task::Textures(judges) => textures::run(&judges),
        Task::Package => package::run(),
        Task::Footprint => footprint::run(),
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

fn geometric_mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value.ln(), count + 1.0));
    (sum / count).exp()
}
