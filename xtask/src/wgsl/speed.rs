//! WGSL text to container, in process. Both routes start with the same parsing and validation by naga.

use anyhow::Result;
use dxil::{Compiler, Options};
use dxil_naga::Source;

use super::{Args, hlsl};
use crate::bench::best_time;
use crate::geometric_mean;

/// Microseconds for one entry point.
struct Timing<'a> {
    name: &'a str,
    reading: f64,
    ours: f64,
    theirs: f64,
}

pub(super) fn compare(args: &Args) -> Result<()> {
    let mut compiler = Compiler::new(Options::default());
    let inputs = args.corpus.select(args.corpus.wgsl()?)?;
    let (mut timings, mut written) = (Vec::new(), Vec::new());
    for input in &inputs {
        let text = input.text()?;
        let Ok(shader) = super::compile(&mut compiler, input, &text) else { continue };
        let target = shader.module().require_target()?;
        let Ok(shader) = hlsl::write(input, &text, target) else { continue };
        written.push(shader);
        timings.push(Timing {
            name: &input.name,
            reading: best_time(args.reps, || Source::from_wgsl(&text))?,
            ours: best_time(args.reps, || super::compile(&mut compiler, input, &text))?,
            theirs: best_time(args.reps, || hlsl::write(input, &text, target))?,
        });
    }
    let compiled = hlsl::compile(args, &written.iter().collect::<Vec<_>>(), args.reps)?;
    let add_dxc = |(timing, dxc): (Timing<'_>, Option<hlsl::Compiled>)| {
        Some((timing.name.to_owned(), [timing.ours, timing.reading, timing.theirs + dxc?.micros]))
    };
    let mut rows: Vec<_> = timings.into_iter().zip(compiled).filter_map(add_dxc).collect();
    rows.sort_by(|(_, a), (_, b)| (a[2] / a[0]).total_cmp(&(b[2] / b[0])));
    let print = |name: &str, [ours, reading, theirs]: [f64; 3]| {
        println!(
            "{:6.1}x {ours:9.1} µs ({reading:7.1} in naga) against {theirs:9.1} µs  {name}",
            theirs / ours
        );
    };
    let means = [0, 1, 2].map(|column| geometric_mean(rows.iter().map(|(_, times)| times[column])));
    let both = format!("the {} of {} entry points that both compile", rows.len(), inputs.len());
    print(&format!("geometric mean over {both}, whose worst are:"), means);
    rows.iter().take(5).for_each(|(name, times)| print(name, *times));
    Ok(())
}
