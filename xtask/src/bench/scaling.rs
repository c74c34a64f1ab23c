//! Whether ten times the input costs ten times the time and memory, in each of the [`SHAPES`].

use std::fs;
use std::path::Path;

use anyhow::Result;
use dxil::{Compiler, Options};

use super::process::{build_dxilc, peak_megabytes};
use super::shapes::SHAPES;
use super::stages::laps;
use super::{Args, tools};

/// Large inputs are run less often than `--reps`.
const MOST_REPS: u32 = 3;

struct Cost {
    /// Of each tool, in process.
    micros: [f64; 5],
    /// Of compiling, as a whole process.
    megabytes: f64,
    slowest_stage: &'static str,
}

pub(super) fn report(args: &Args) -> Result<()> {
    let (dxilc, folder) = (build_dxilc()?, crate::work_folder("bench/scaling")?);
    println!("\nGrowth from {} to {} instructions (see target/bench/scaling)", args.size / 10, args.size);
    println!("{:16}{}{:>10}  the larger compile", "", tools::heading(), "memory");
    for (name, shape) in SHAPES.iter().filter(|(name, _)| args.corpus.selects(name)) {
        let cost = |size| cost(args, &dxilc, &folder.join(format!("{name}-{size}.ll")), &shape(size));
        let row = cost(args.size / 10).and_then(|small| Ok(row(&small, &cost(args.size)?)));
        println!("{name:16}{}", row.unwrap_or_else(|error| error.to_string()));
    }
    Ok(())
}

fn cost(args: &Args, dxilc: &Path, file: &Path, text: &str) -> Result<Cost> {
    fs::write(file, text)?;
    let laps = laps(&mut Compiler::new(Options::default()), text)?;
    Ok(Cost {
        micros: tools::times(text, args.reps.min(MOST_REPS))?,
        megabytes: peak_megabytes(dxilc, &["compile".as_ref(), file.as_os_str()])?,
        slowest_stage: laps.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or("", |lap| lap.0),
    })
}

fn row(small: &Cost, large: &Cost) -> String {
    let pairs = large.micros.into_iter().zip(small.micros).chain([(large.megabytes, small.megabytes)]);
    let growth: String = pairs.map(|(large, small)| format!("{:9.1}x", large / small)).collect();
    let millis = large.micros[0] / 1e3;
    format!("{growth}  {millis:.0} ms, {:.0} MB, most in {}", large.megabytes, large.slowest_stage)
}
