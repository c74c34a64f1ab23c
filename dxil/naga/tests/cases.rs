//! Each WGSL file in `cases/` computes what its comments expect: as translated, and as finished DXIL.
//! `cargo xtask wgsl` runs them on a driver too, and from SPIR-V, along with the GLSL files.

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use dxil::Compiler;
use dxil::ir::Module;
use dxil::passes::OptLevel;
use dxil_naga::{Options, Source};
use dxil_snapshots::annotated::Annotated;
use dxil_snapshots::case::Case;
use dxil_snapshots::interpreter::Device;
use libtest_mimic::{Arguments, Trial};

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"))? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".wgsl")) {
            trials.push(Trial::test(name.to_owned(), move || {
                Ok(check(&path).map_err(|error| format!("{error:#}"))?)
            }));
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn check(path: &Path) -> Result<()> {
    let text = fs::read_to_string(path)?;
    let Annotated { case, overrides } = Annotated::read(&text)?;
    let module = Source::from_wgsl(&text)?.translate(&Options { overrides, ..Options::default() })?;
    run(&module, &case).context("as translated")?;
    for opt_level in [OptLevel::None, OptLevel::Full] {
        let mut compiler =
            Compiler::new(dxil::Options { opt_level, verify_each: true, ..Default::default() });
        let shader = compiler.compile_module(module.clone()).map_err(|error| error.in_source(&text))?;
        run(shader.module(), &case).with_context(|| format!("as DXIL, at {opt_level:?}"))?;
    }
    Ok(())
}

fn run(module: &Module, case: &Case) -> Result<()> {
    let outcome = Device::default().run(module, case)?;
    ensure!(outcome.is_defined(), "it {}", outcome.undefined_behaviour.unwrap_or("has an undefined result"));
    case.judge(&outcome)
}
