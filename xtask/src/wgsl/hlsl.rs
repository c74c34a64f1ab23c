//! The route that we stand in for: naga writes HLSL, and DXC compiles it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use dxil::ir::Target;
use dxil_naga::naga::back::{hlsl, pipeline_constants};
use dxil_naga::{RESERVED_SPACE, Source};
use xshell::{Shell, cmd};

use super::Args;
use crate::corpus::Input;

/// One entry point as HLSL.
pub(super) struct Hlsl {
    text: String,
    entry: String,
    target: Target,
}

/// What DXC made of one.
pub(super) struct Compiled {
    pub micros: f64,
    pub disassembly: String,
}

/// Goes from WGSL text to HLSL text as wgpu does.
pub(super) fn write(input: &Input, wgsl: &str, target: Target) -> Result<Hlsl> {
    let source = Source::from_wgsl(wgsl)?;
    let entry = source.module().entry_points.iter().find(|entry| entry.name == input.shader);
    let stage = entry.context("the entry point is gone")?.stage;
    let chosen = Some((stage, input.shader.as_str()));
    let (module, info) =
        pipeline_constants::process_overrides(source.module(), source.info(), chosen, &Default::default())?;
    let reserved =
        |register| Some(hlsl::BindTarget { space: RESERVED_SPACE as u8, register, ..Default::default() });
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_6,
        special_constants_binding: reserved(0),
        immediates_target: reserved(1),
        ..hlsl::Options::default()
    };
    let pipeline =
        hlsl::PipelineOptions { entry_point: Some((stage, input.shader.clone())), multisampled: false };
    let mut text = String::new();
    let names =
        hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None)?.entry_point_names;
    Ok(Hlsl { text, entry: names.into_iter().next().context("naga wrote no entry point")??, target })
}

/// Compiles each `reps` times in one process. `None` is a shader that DXC refuses.
pub(super) fn compile(args: &Args, shaders: &[&Hlsl], reps: u32) -> Result<Vec<Option<Compiled>>> {
    let folder = crate::work_folder("wgsl/hlsl")?;
    let paths: Vec<PathBuf> = (0..shaders.len()).map(|index| folder.join(format!("{index}.hlsl"))).collect();
    let mut jobs = String::new();
    for (Hlsl { text, entry, target }, path) in shaders.iter().zip(&paths) {
        fs::write(path, text)?;
        let narrow = if target.model.0 >= 2 { " -enable-16bit-types" } else { "" };
        jobs += &format!("{}\t-HV 2018 -Ges -no-warnings -T {target} -E {entry}{narrow}\n", path.display());
    }
    let (script, msdxc) =
        (crate::project_root().join("xtask/src/wgsl/time_dxc.py"), args.judges.tool("msdxc"));
    let (sh, reps) = (Shell::new()?, reps.to_string());
    let times = cmd!(sh, "python3 -B {script} {msdxc} {reps}").stdin(jobs).read()?;
    let read = |(line, path): (&str, &PathBuf)| match line.parse() {
        Ok(micros) => {
            Ok(Some(Compiled { micros, disassembly: fs::read_to_string(path.with_extension("ll"))? }))
        }
        Err(_) => Ok(None),
    };
    times.lines().zip(&paths).map(read).collect()
}
