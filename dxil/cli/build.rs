//! On Linux, links the command so that it starts quickly: a small shader takes less time than loading does.

use std::env::var;
use std::path::Path;
use std::process::Command;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=rare-code.ld");
    let is_native_linux = var("TARGET")? == var("HOST")? && var("TARGET")?.ends_with("-linux-gnu");
    let has_own_flags = !var("CARGO_ENCODED_RUSTFLAGS")?.is_empty() || var("RUSTC_LINKER").is_ok();
    if !is_native_linux || has_own_flags {
        return Ok(());
    }
    let flags = [
        // Nothing to relocate.
        "-no-pie",
        // The unwinder, so that libgcc_s need not be loaded.
        "-Wl,--push-state,--whole-archive,-lgcc_eh,--pop-state",
        &format!("-T{}/rare-code.ld", var("CARGO_MANIFEST_DIR")?),
    ];

    // Not every linker takes them.
    let probe = Path::new(&var("OUT_DIR")?).join("probe.rs");
    std::fs::write(&probe, "fn main() {}")?;
    let mut rustc = Command::new(var("RUSTC")?);
    rustc
        .arg(probe)
        .arg("--out-dir")
        .arg(var("OUT_DIR")?)
        .args(flags.map(|flag| format!("-Clink-arg={flag}")));
    if rustc.output()?.status.success() {
        flags.iter().for_each(|flag| println!("cargo::rustc-link-arg-bins={flag}"));
    }
    Ok(())
}
