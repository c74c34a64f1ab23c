//! Compiles vertex and pixel shaders from IR, and compares their parts with DXC's for the same in HLSL.

mod description;
mod hlsl;
mod ir;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use dxil::{Compiler, Options};
use rayon::prelude::*;
use xshell::{Shell, cmd};

use crate::judges::Judges;
use description::Shader;

#[derive(clap::Args)]
pub struct Args {
    /// The descriptions of the shaders
    #[arg(long, value_name = "FILE", default_value_os_t = crate::project_root().join("xtask/src/graphics/shaders.txt"))]
    shaders: PathBuf,
    #[command(flatten)]
    judges: Judges,
}

pub fn run(args: &Args) -> Result<()> {
    let (text, folder) = (fs::read_to_string(&args.shaders)?, crate::work_folder("graphics")?);
    let shaders = description::parse(&text)?;
    let outcomes: Vec<_> = shaders.par_iter().map(|shader| compare(shader, &args.judges, &folder)).collect();
    let mut passed = 0;
    for (shader, outcome) in shaders.iter().zip(outcomes) {
        match outcome {
            Ok(()) => passed += 1,
            Err(fault) => println!("{}: {fault}", shader.name),
        }
    }
    println!("{passed} of {} are valid, alone and in a library, and have DXC's parts", shaders.len());
    ensure!(passed == shaders.len(), "a shader differs; its files are in {}", folder.display());
    Ok(())
}

fn compare(shader: &Shader<'_>, judges: &Judges, folder: &Path) -> Result<()> {
    let [source, theirs, input, ours, library] = ["hlsl", "dxc.dxil", "ll", "dxil", "lib.dxil"]
        .map(|extension| folder.join(shader.name).with_extension(extension));
    let text = ir::write(shader);
    fs::write(&source, hlsl::write(shader))?;
    fs::write(input, &text)?;
    let (sh, msdxc, profile) = (Shell::new()?, judges.tool("msdxc"), shader.target.to_string());
    let native = shader.has_native_16_bit().then_some("-enable-16bit-types");
    cmd!(sh, "{msdxc} compile {source} {theirs} -T {profile} {native...}").quiet().run()?;

    for (path, target) in [(&ours, shader.target), (&library, "lib_6_8".parse()?)] {
        let options = Options { target: Some(target), verify_each: true, ..Options::default() };
        fs::write(path, Compiler::new(options).compile(&text)?)?;
    }
    judges
        .validate(&[&ours, &library])?
        .into_iter()
        .collect::<Result<(), _>>()
        .map_err(anyhow::Error::msg)?;
    crate::round_trip::compare_parts(&fs::read(ours)?, &fs::read(theirs)?)
}
