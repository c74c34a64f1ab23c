//! What else the library does with a shader, beside compiling it.

use anyhow::Result;
use dxil::{Compiler, Error, Options};

use super::workloads::{OPTIMISED, is_large};
use super::{Args, best_time};
use crate::geometric_mean;

const TOOLS: [&str; 5] = ["compile", "validate", "reflect", "dis", "asm"];

/// The best microseconds of each of the [`TOOLS`], on the shader in `text`.
pub(super) fn times(text: &str, reps: u32) -> Result<[f64; 5], Error> {
    let mut compiler = Compiler::new(Options::default());
    let container = compiler.compile(text)?.into_bytes();
    let listing = dxil::disassemble(&container)?;
    Ok([
        best_time(reps, || compiler.compile(text))?,
        best_time(reps, || dxil::validate::container(&container))?,
        best_time(reps, || dxil::reflect(&container))?,
        best_time(reps, || dxil::disassemble(&container))?,
        best_time(reps, || compiler.compile(&listing))?,
    ])
}

pub(super) fn heading() -> String {
    TOOLS.map(|tool| format!("{tool:>10}")).concat()
}

pub(super) fn report(args: &Args) -> Result<()> {
    let mut rows = Vec::new();
    for input in OPTIMISED.inputs(args)? {
        rows.extend(times(&input.text()?, args.reps).map(|times| (is_large(&input), times)));
    }
    println!("\nMicroseconds in process, geometric mean\n{}", heading());
    for (large, size) in [(false, "small"), (true, "large")] {
        let rows: Vec<_> = rows.iter().filter(|row| row.0 == large).collect();
        let cell = |tool| format!("{:10.1}", geometric_mean(rows.iter().map(|row| row.1[tool])));
        if !rows.is_empty() {
            println!("{}  {} {size} shaders", (0..TOOLS.len()).map(cell).collect::<String>(), rows.len());
        }
    }
    Ok(())
}
