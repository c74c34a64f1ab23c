//! Every way into the library, on small and large shaders. Time for each byte of the container makes the ways
//! comparable, though their shaders differ.

use std::path::{Path, PathBuf};

use anyhow::Result;
use dxil::{Compiler, Options};
use dxil_naga::Source;
use xshell::{Shell, cmd};

use super::workloads::{OPTIMISED, is_large};
use super::{Args, best_time, built_shader};
use crate::geometric_mean;

/// The container's size from which a WGSL shader counts as large.
const LARGE_BYTES: usize = 4000;

struct Timing {
    work: &'static str,
    is_large: bool,
    micros: f64,
    container_bytes: usize,
}

pub(super) fn report(args: &Args) -> Result<()> {
    let timings: Vec<_> =
        [from_text(args)?, from_builder(args)?, from_wgsl(args)?].into_iter().flatten().collect();
    println!("\nIn process, geometric means: µs, ns for each byte of the container, and shaders");
    println!("{:24}{:>23}{:>23}", "", "small", "large");
    let mut works = Vec::new();
    for &Timing { work, .. } in &timings {
        if !works.contains(&work) {
            works.push(work);
            println!("{work:24}{}", [false, true].map(|is_large| cell(&timings, work, is_large)).concat());
        }
    }
    Ok(())
}

fn cell(timings: &[Timing], work: &str, is_large: bool) -> String {
    let timings = || timings.iter().filter(|timing| timing.work == work && timing.is_large == is_large);
    let micros = geometric_mean(timings().map(|timing| timing.micros));
    let bytes = geometric_mean(timings().map(|timing| timing.container_bytes as f64));
    match timings().count() {
        0 => format!("{:>23}", "-"),
        count => format!("{micros:11.1}{:7.1}{count:5}", 1e3 * micros / bytes),
    }
}

fn of_shader<const N: usize>(
    is_large: bool,
    container: &[u8],
    times: [(&'static str, f64); N],
) -> [Timing; N] {
    times.map(|(work, micros)| Timing { work, is_large, micros, container_bytes: container.len() })
}

fn from_text(args: &Args) -> Result<Vec<Timing>> {
    let (sh, reps) = (Shell::new()?, args.reps);
    let c_timer = build_c_timer(&sh, &args.programs.c_library()?)?;
    let mut compiler = Compiler::new(Options::default());
    let mut timings = Vec::new();
    for input in OPTIMISED.inputs(args)? {
        let text = input.text()?;
        let container = compiler.compile(&text)?.into_bytes();
        let listing = dxil::disassemble(&container)?;
        let times = [
            ("compile", best_time(reps, || compiler.compile(&text))?),
            ("compile, from C", sh.cmd(&c_timer).arg(reps.to_string()).stdin(&text).read()?.parse()?),
            ("validate", best_time(reps, || dxil::validate::container(&container))?),
            ("reflect", best_time(reps, || dxil::reflect(&container))?),
            ("dis", best_time(reps, || dxil::disassemble(&container))?),
            ("asm", best_time(reps, || compiler.compile(&listing))?),
        ];
        timings.extend(of_shader(is_large(&input), &container, times));
    }
    Ok(timings)
}

fn build_c_timer(sh: &Shell, library: &Path) -> Result<PathBuf> {
    let (root, timer) = (crate::project_root(), crate::work_folder("bench")?.join("time_compile"));
    let source = root.join("xtask/src/bench/time_compile.c");
    cmd!(sh, "cc -O2 -I{root}/dxil/capi/include {source} {library} -o {timer}").quiet().run()?;
    Ok(timer)
}

fn from_builder(args: &Args) -> Result<Vec<Timing>> {
    let mut compiler = Compiler::new(Options::default());
    let mut timings = Vec::new();
    for (is_large, stages) in [(false, 2), (true, 200)] {
        let mut compile = || compiler.compile_module(built_shader::filter(stages)?);
        let times = [
            ("builder, to a container", best_time(args.reps, &mut compile)?),
            ("  of which building", best_time(args.reps, || built_shader::filter(stages))?),
        ];
        timings.extend(of_shader(is_large, compile()?.as_ref(), times));
    }
    Ok(timings)
}

fn from_wgsl(args: &Args) -> Result<Vec<Timing>> {
    let mut compiler = Compiler::new(Options::default());
    let mut timings = Vec::new();
    for input in args.corpus.wgsl()?.iter().filter(|input| args.corpus.selects(&input.name)) {
        let text = input.text()?;
        let mut compile = || crate::wgsl::compile(&mut compiler, input, &text);
        let container = compile()?.into_bytes();
        let source = Source::from_wgsl(&text)?;
        let options = dxil_naga::Options { entry: Some(input.shader.clone()), ..Default::default() };
        let times = [
            ("WGSL, to a container", best_time(args.reps, compile)?),
            ("  of which naga", best_time(args.reps, || Source::from_wgsl(&text))?),
            ("  of which translating", best_time(args.reps, || source.translate(&options))?),
        ];
        timings.extend(of_shader(container.len() >= LARGE_BYTES, &container, times));
    }
    Ok(timings)
}
