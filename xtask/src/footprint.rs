//! `cargo xtask footprint`: what embedding costs, in build time and in bytes.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

const BUILD_TIME: Duration = Duration::from_secs(60);
const SHARED_LIBRARY_BYTES: u64 = 2_000_000;

pub fn run() -> Result<()> {
    let (time, bytes) = (clean_build_time()?, shared_library_bytes()?);
    println!("A clean release build of `dxil` takes {time:.0?}. The goal is under {BUILD_TIME:?}.");
    println!("The shared library has {bytes} bytes. The goal is under {SHARED_LIBRARY_BYTES}.");
    ensure!(time < BUILD_TIME && bytes < SHARED_LIBRARY_BYTES, "a goal is missed");
    Ok(())
}

/// As a dependency of another crate, so with Cargo's own release profile and not with ours.
fn clean_build_time() -> Result<Duration> {
    let sh = Shell::new()?;
    let outside = sh.create_temp_dir()?;
    sh.change_dir(outside.path());
    let dxil = crate::project_root().join("dxil");
    let manifest =
        format!("[package]\nname = 'user'\nedition = '2024'\n[dependencies]\ndxil.path = {dxil:?}\n");
    sh.write_file("Cargo.toml", manifest)?;
    sh.write_file("src/lib.rs", "")?;
    cmd!(sh, "cargo fetch --quiet").run()?;
    let start = Instant::now();
    cmd!(sh, "cargo build --quiet --release --target-dir target").run()?;
    Ok(start.elapsed())
}

fn shared_library_bytes() -> Result<u64> {
    let sh = Shell::new()?;
    sh.change_dir(crate::project_root());
    cmd!(sh, "cargo build --quiet --release --package dxil-capi --target-dir target").run()?;
    Ok(fs::metadata(sh.current_dir().join(format!("target/release/{DLL_PREFIX}dxil_capi{DLL_SUFFIX}")))?
        .len())
}
