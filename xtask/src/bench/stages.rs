//! Where the time goes, beside the floor: lexing the input and hashing the output.

use std::time::Instant;

use anyhow::Result;
use dxil::{Compiler, Error, Options};

use super::workloads::{OPTIMISED, RAW, is_large};
use super::{Args, best_time, micros_since};

/// Microseconds by stage, in order.
type Laps = Vec<(&'static str, f64)>;

pub(super) fn report(args: &Args) -> Result<()> {
    let mut compiler = Compiler::new(Options::default());
    for workload in [OPTIMISED, RAW] {
        let (mut small, mut large) = (Vec::new(), Vec::new());
        for input in workload.inputs(args)? {
            if let Ok(shares) = shares(&mut compiler, &input.text()?, args.reps) {
                if is_large(&input) { &mut large } else { &mut small }.push(shares);
            }
        }
        println!(
            "\n{}: the mean share of each stage, over {} small and {} large files",
            workload.form,
            small.len(),
            large.len()
        );
        let Some(first) = small.first().or(large.first()) else { continue };
        for (index, (name, _)) in first.iter().enumerate() {
            let cell = |files: &[Laps]| match files.len() {
                0 => format!("{:>8}", "-"),
                count => {
                    format!("{:7.1}%", files.iter().map(|file| file[index].1).sum::<f64>() / count as f64)
                }
            };
            println!("{}{}  {name}", cell(&small), cell(&large));
        }
    }
    Ok(())
}

/// Each stage's best time and the floor, as percentages of the stages' sum.
fn shares(compiler: &mut Compiler, text: &str, reps: u32) -> Result<Laps, Error> {
    let mut best = laps(compiler, text)?;
    for _ in 1..reps {
        best.iter_mut().zip(laps(compiler, text)?).for_each(|(best, lap)| best.1 = best.1.min(lap.1));
    }
    let total: f64 = best.iter().map(|lap| lap.1).sum();
    let shader = compiler.compile(text)?;
    let lexing = best_time(reps, || Ok::<_, Error>(dxil::parser::count_tokens(text)))?;
    let hashing = best_time(reps, || Ok::<_, Error>(dxil::container::digest(shader.as_ref())))?;
    best.extend([("(floor: lexing alone)", lexing), ("(floor: one digest)", hashing)]);
    Ok(best.into_iter().map(|(name, time)| (name, 100.0 * time / total)).collect())
}

fn laps(compiler: &mut Compiler, text: &str) -> Result<Laps, Error> {
    let mut laps = Vec::with_capacity(64);
    let mut start = Instant::now();
    let mut lap = |name| {
        laps.push((name, micros_since(start)));
        start = Instant::now();
    };
    let mut module = compiler.parse(text)?;
    lap("parse");
    compiler.lower(&mut module, |step| lap(step.done.last().map_or("verify", |pass| pass.name)))?;
    let shader = compiler.assemble(module)?;
    lap("validate, write and sign");
    drop(shader);
    lap("free");
    Ok(laps)
}
