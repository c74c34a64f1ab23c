//! Whether ten times the input costs ten times the time and memory, in each of the [`SHAPES`].

use std::fs;
use std::path::Path;

use anyhow::Result;
use dxil::{Compiler, Options};

use super::Args;
use super::process::{build_dxilc, peak_megabytes};
use super::shapes::SHAPES;
use super::stages::laps;

struct Cost {
    millis: f64,
    megabytes: f64,
    slowest_stage: &'static str,
}

pub(super) fn report(args: &Args) -> Result<()> {
    let (dxilc, folder) = (build_dxilc()?, crate::work_folder("bench/scaling")?);
    println!(
        "\nFrom {} to {} instructions (the inputs are in target/bench/scaling)",
        args.size / 10,
        args.size
    );
    for (name, shape) in SHAPES.iter().filter(|(name, _)| args.corpus.selects(name)) {
        let cost = |size| cost(&dxilc, &folder.join(format!("{name}-{size}.ll")), &shape(size));
        match cost(args.size / 10).and_then(|small| Ok((small, cost(args.size)?))) {
            Ok((small, large)) => println!(
                "  {name:16}{:6.1}x the time ({:7.1} ms){:6.1}x the memory ({:5.0} MB)  slowest: {}",
                large.millis / small.millis,
                large.millis,
                large.megabytes / small.megabytes,
                large.megabytes,
                large.slowest_stage,
            ),
            Err(error) => println!("  {name:16}{}", error.to_string().lines().next().unwrap_or_default()),
        }
    }
    Ok(())
}

/// The best of three times in process, and the peak memory of a process.
fn cost(dxilc: &Path, file: &Path, text: &str) -> Result<Cost> {
    fs::write(file, text)?;
    let mut compiler = Compiler::new(Options::default());
    let (mut millis, mut slowest_stage) = (f64::INFINITY, "");
    for _ in 0..3 {
        let laps = laps(&mut compiler, text)?;
        millis = millis.min(laps.iter().map(|lap| lap.1).sum::<f64>() / 1e3);
        slowest_stage = laps.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or("", |lap| lap.0);
    }
    let megabytes = peak_megabytes(dxilc, &["compile".as_ref(), file.as_os_str()])?;
    Ok(Cost { millis, megabytes, slowest_stage })
}
