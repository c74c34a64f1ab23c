//! `cargo xtask footprint`: what embedding costs, in build time and in bytes.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

const BUILD_TIME: Duration = Duration::from_secs(60);
const SHARED_LIBRARY_BYTES: u64 = 2_000_000;

/// The way to the smallest library, as `docs/embedding.md` gives it.
const PACKED: &[&str] =
    if cfg!(target_os = "linux") { &["-Clink-arg=-Wl,-z,pack-relative-relocs"] } else { &[] };

pub fn run() -> Result<()> {
    let time = clean_build_time()?;
    println!("A clean release build of `dxil` takes {time:.0?}. The goal is under {BUILD_TIME:?}.");
    let (fast, small) = (shared_library_bytes("release", &[])?, shared_library_bytes("small", PACKED)?);
    println!(
        "The shared library has {fast} bytes, or {small} built for size. The goal is under {SHARED_LIBRARY_BYTES}."
    );
    ensure!(time < BUILD_TIME && small < SHARED_LIBRARY_BYTES, "a goal is missed");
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

fn shared_library_bytes(profile: &str, flags: &[&str]) -> Result<u64> {
    let sh = Shell::new()?;
    sh.change_dir(crate::project_root());
    cmd!(sh, "cargo rustc --quiet --profile {profile} --package dxil-capi --target-dir target -- {flags...}")
        .run()?;
    let library = format!("target/{profile}/{DLL_PREFIX}dxil_capi{DLL_SUFFIX}");
    Ok(fs::metadata(sh.current_dir().join(library))?.len())
}
