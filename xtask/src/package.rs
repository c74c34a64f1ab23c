//! `cargo xtask package`: whether each way of getting the project works outside the checkout.
//!
//! Everything is built unoptimised, since a missing file or feature shows in any profile.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use dxil::{Compiler, Options};
use dxil_naga::Source;
use xshell::{Shell, cmd};

const LIBRARIES: [&str; 6] = ["dxil", "dxil-container", "dxil-ir", "dxil-naga", "dxil-parser", "dxil-passes"];

/// Takes the same words as `dxilc`.
const USER_PROGRAM: &str = r#"
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(2).ok_or("no input")?;
    let (text, mut compiler) = (std::fs::read_to_string(&path)?, dxil::Compiler::new(Default::default()));
    let shader = match path.ends_with(".wgsl") {
        true => compiler.compile_module(dxil_naga::Source::from_wgsl(&text)?.translate(&Default::default())?)?,
        false => compiler.compile(&text)?,
    };
    Ok(std::io::Write::write_all(&mut std::io::stdout(), shader.as_ref())?)
}
"#;

pub fn run() -> Result<()> {
    let sh = Shell::new()?;
    let outside = sh.create_temp_dir()?;
    // Other people's crates are built once, for both programs and for later runs.
    sh.set_var("CARGO_TARGET_DIR", crate::work_folder("outside")?);
    sh.set_var("CARGO_PROFILE_DEV_DEBUG", "false");
    sh.set_var("CARGO_INCREMENTAL", "0");
    for program in [from_archives(&sh, outside.path())?, from_git(&sh, outside.path())?] {
        for (input, expected) in samples(&sh)? {
            let container = cmd!(sh, "{program} compile {input} -o -").output()?.stdout;
            ensure!(container == expected, "{} compiles {} differently", program.display(), input.display());
        }
    }
    println!("A user of the archives and the installed command both give the expected containers.");
    Ok(())
}

/// A file of IR and one of WGSL, and what this checkout makes of them.
fn samples(sh: &Shell) -> Result<[(PathBuf, Vec<u8>); 2]> {
    let [ir, wgsl] = ["examples/scale.ll", "naga/tests/cases/threads-ids.wgsl"]
        .map(|name| crate::project_root().join("dxil").join(name));
    let mut compiler = Compiler::new(Options::default());
    let from_ir = compiler.compile(&sh.read_file(&ir)?)?;
    let translated = Source::from_wgsl(&sh.read_file(&wgsl)?)?.translate(&Default::default())?;
    Ok([(ir, from_ir.into_bytes()), (wgsl, compiler.compile_module(translated)?.into_bytes())])
}

/// Builds a crate that depends on the `cargo package` archives.
fn from_archives(sh: &Shell, outside: &Path) -> Result<PathBuf> {
    sh.change_dir(crate::project_root());
    let packages = LIBRARIES.map(|name| format!("--package={name}"));
    cmd!(sh, "cargo package --quiet --no-verify --allow-dirty --target-dir {outside} {packages...}").run()?;

    sh.change_dir(outside);
    let version = env!("CARGO_PKG_VERSION");
    let mut manifest = format!(
        "[package]\nname = 'user'\nedition = '2024'\n\
         [dependencies]\ndxil = '{version}'\ndxil-naga = '{version}'\n[patch.crates-io]\n"
    );
    for name in LIBRARIES {
        // With `m`, for the archive's dates are fixed, and Cargo would take an earlier build for this one.
        cmd!(sh, "tar xzmf package/{name}-{version}.crate").quiet().run()?;
        manifest += &format!("{name}.path = '../{name}-{version}'\n");
    }
    sh.write_file("user/Cargo.toml", manifest)?;
    sh.write_file("user/src/main.rs", USER_PROGRAM)?;
    // With our versions of the dependencies, another project's release cannot fail this check.
    sh.copy_file(crate::project_root().join("Cargo.lock"), "user")?;
    cmd!(sh, "cargo build --quiet --manifest-path user/Cargo.toml").run()?;
    Ok(crate::work_folder("outside")?.join("debug/user"))
}

/// Installs the command from the last commit.
fn from_git(sh: &Shell, outside: &Path) -> Result<PathBuf> {
    sh.change_dir(outside);
    let root = crate::project_root();
    cmd!(sh, "cargo install --quiet --debug --locked --git file://{root} --root {outside} dxilc").run()?;
    Ok(outside.join("bin/dxilc"))
}
