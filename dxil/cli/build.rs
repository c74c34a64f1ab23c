//! On Linux, links the command so that it starts quickly: a small shader takes less time than loading does.

use std::env::var;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=rare-code.ld");
    let is_native_linux = var("TARGET")? == var("HOST")? && var("TARGET")?.ends_with("-linux-gnu");
    let may_link = |flag: &str| !flag.starts_with("-Cprofile-use=");
    let has_own_flags =
        var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f').any(may_link) || var("RUSTC_LINKER").is_ok();
    if !is_native_linux || has_own_flags {
        return Ok(());
    }
    // `crt-static` can only be set for a whole build, which the C library and the macros would not survive.
    // These scripts stand in for the shared libraries that rustc names.
    let folder = PathBuf::from(var("OUT_DIR")?);
    fs::write(folder.join("libc.so"), "GROUP(-l:libc.a -lgcc_eh -lgcc)")?;
    fs::write(folder.join("libm.so"), "INPUT(-l:libm.a)")?;
    fs::write(folder.join("libgcc_s.so"), "INPUT(-lgcc_eh)")?;
    let flags = [
        // Nothing to load, and nothing to relocate.
        "-static",
        "-no-pie",
        &format!("-L{}", folder.display()),
        &format!("-T{}/rare-code.ld", var("CARGO_MANIFEST_DIR")?),
    ];

    // Not every linker takes them, and not every system has a static C library.
    let probe = folder.join("probe.rs");
    fs::write(&probe, "fn main() {}")?;
    let mut rustc = Command::new(var("RUSTC")?);
    rustc.arg(probe).arg("--out-dir").arg(&folder).args(flags.map(|flag| format!("-Clink-arg={flag}")));
    if rustc.output()?.status.success() && Command::new(folder.join("probe")).status()?.success() {
        flags.iter().for_each(|flag| println!("cargo::rustc-link-arg-bins={flag}"));
    }
    Ok(())
}
