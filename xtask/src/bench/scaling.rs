//! Whether ten times the input costs ten times the time and memory, in each of the [`SHAPES`].
//!
//! Each run is a process, so that both sizes start with cold memory, and a hang spoils one figure only. What the
//! same command costs on a tiny input is taken off, so that starting up does not hide growth.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::Args;
use super::programs::Run;
use super::shapes::SHAPES;

const TINY: usize = 12;
/// Milliseconds after which a command is not run again, even before `--reps`.
const BUDGET: f64 = 1500.0;

/// A command of `dxilc`, and the extensions of the files that it reads and writes.
type Tool = (&'static str, &'static str, Option<&'static str>);

/// Each reads what one before it wrote.
const TOOLS: [Tool; 5] = [
    ("compile", "ll", Some("dxil")),
    ("validate", "dxil", None),
    ("reflect", "dxil", None),
    ("dis", "dxil", Some("txt")),
    ("asm", "txt", Some("again.dxil")),
];

struct Cost {
    millis: f64,
    megabytes: f64,
}

pub(super) fn compiling(args: &Args) -> Result<()> {
    report(args, &TOOLS[..1])
}

pub(super) fn tools(args: &Args) -> Result<()> {
    report(args, &TOOLS)
}

fn report(args: &Args, tools: &[Tool]) -> Result<()> {
    let (dxilc, folder) = (args.programs.dxilc()?, crate::work_folder("bench/scaling")?);
    let sizes = [TINY, args.size / 10, args.size];
    println!("\nGrowth from {} to {} instructions, of the files in target/bench/scaling", sizes[1], sizes[2]);
    println!("{:25}{:>8}{:>8}  the larger", "", "time", "memory");
    for &(name, shape) in SHAPES.iter().filter(|(name, _)| args.corpus.selects(name)) {
        let stems = sizes.map(|size| folder.join(format!("{name}-{size}")));
        for (stem, size) in stems.iter().zip(sizes) {
            fs::write(stem.with_extension("ll"), shape(size))?;
        }
        for &tool in tools {
            let costs = stems.iter().map(|stem| cost(command(&dxilc, tool, stem), args.reps));
            let row = costs.collect::<Result<Vec<_>>>().map(|costs| row(&costs[0], &costs[1], &costs[2]));
            println!("{name:16}{:9}{}", tool.0, row.as_ref().map_or_else(ToString::to_string, Clone::clone));
            if row.is_err() {
                break;
            }
        }
    }
    Ok(())
}

fn command(dxilc: &Path, (name, input, output): Tool, stem: &Path) -> Run {
    let output = output.into_iter().flat_map(|extension| ["-o".into(), stem.with_extension(extension)]);
    Run::new(dxilc, [name.into(), stem.with_extension(input)].into_iter().chain(output))
}

fn cost(mut run: Run, reps: u32) -> Result<Cost> {
    let megabytes = run.megabytes()?;
    let mut times = Vec::new();
    while times.len() < reps as usize && times.iter().sum::<f64>() < BUDGET {
        times.push(run.millis()?);
    }
    Ok(Cost { millis: times.into_iter().fold(f64::INFINITY, f64::min), megabytes })
}

fn row(tiny: &Cost, small: &Cost, large: &Cost) -> String {
    // Within a millisecond or a megabyte of the tiny input, a difference is noise.
    let growth = |of: fn(&Cost) -> f64| (of(large) - of(tiny)).max(1.0) / (of(small) - of(tiny)).max(1.0);
    let (time, memory) = (growth(|cost| cost.millis), growth(|cost| cost.megabytes));
    format!("{time:7.1}x{memory:7.1}x  {:.0} ms, {:.0} MB", large.millis, large.megabytes)
}
