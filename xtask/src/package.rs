//! `cargo xtask package`: whether each way of getting the project works outside the checkout.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use dxil::{Compiler, Options};
use xshell::{Shell, cmd};

const LIBRARIES: [&str; 5] = ["dxil", "dxil-container", "dxil-ir", "dxil-parser", "dxil-passes"];
const SHARED_LIBRARY_BYTES: u64 = 2_000_000;

const USER_PROGRAM: &str = r#"
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::fs::read_to_string(std::env::args().nth(1).ok_or("no input")?)?;
    let shader = dxil::Compiler::new(dxil::Options::default()).compile(&text)?;
    Ok(std::io::Write::write_all(&mut std::io::stdout(), shader.as_ref())?)
}
"#;

pub fn run() -> Result<()> {
    let sh = Shell::new()?;
    let outside = sh.create_temp_dir()?;
    let example = crate::project_root().join("dxil/tests/data/scale.ll");
    let expected = Compiler::new(Options::default()).compile(&sh.read_file(&example)?)?.into_bytes();

    ensure!(from_archives(&sh, outside.path(), &example)? == expected, "the archives compile differently");
    ensure!(
        from_git(&sh, outside.path(), &example)? == expected,
        "the installed command compiles differently"
    );
    println!("The archives and the installed command both give the expected container.");
    shared_library(&sh)
}

fn shared_library(sh: &Shell) -> Result<()> {
    sh.change_dir(crate::project_root());
    cmd!(sh, "cargo build --quiet --release --package dxil-capi --target-dir target").run()?;
    let library = crate::project_root().join(format!("target/release/{DLL_PREFIX}dxil_capi{DLL_SUFFIX}"));
    let bytes = fs::metadata(library)?.len();
    println!("The shared library has {bytes} bytes.");
    ensure!(bytes < SHARED_LIBRARY_BYTES, "that misses the goal of {SHARED_LIBRARY_BYTES}");
    Ok(())
}

/// What a crate that depends on the `cargo package` archives makes of `example`.
fn from_archives(sh: &Shell, outside: &Path, example: &Path) -> Result<Vec<u8>> {
    sh.change_dir(crate::project_root());
    let packages = LIBRARIES.map(|name| format!("--package={name}"));
    cmd!(sh, "cargo package --quiet --no-verify --allow-dirty --target-dir {outside} {packages...}").run()?;

    sh.change_dir(outside);
    let version = env!("CARGO_PKG_VERSION");
    let mut manifest = format!(
        "[package]\nname = 'user'\nedition = '2024'\n[dependencies]\ndxil = '{version}'\n[patch.crates-io]\n"
    );
    for name in LIBRARIES {
        cmd!(sh, "tar xzf package/{name}-{version}.crate").quiet().run()?;
        manifest += &format!("{name}.path = '../{name}-{version}'\n");
    }
    sh.write_file("user/Cargo.toml", manifest)?;
    sh.write_file("user/src/main.rs", USER_PROGRAM)?;
    sh.change_dir("user");
    cmd!(sh, "cargo fetch --quiet").run()?;
    let start = Instant::now();
    cmd!(sh, "cargo build --quiet --release --target-dir target").run()?;
    println!("A clean release build of a crate that uses `dxil` takes {:.0?}.", start.elapsed());
    Ok(cmd!(sh, "target/release/user {example}").output()?.stdout)
}

/// What the command, installed from the last commit, makes of `example`.
fn from_git(sh: &Shell, outside: &Path, example: &Path) -> Result<Vec<u8>> {
    sh.change_dir(outside);
    let root = crate::project_root();
    cmd!(sh, "cargo install --quiet --git file://{root} --root {outside} dxilc").run()?;
    Ok(cmd!(sh, "{outside}/bin/dxilc compile {example} -o -").output()?.stdout)
}
