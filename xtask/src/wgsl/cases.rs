//! Our own cases on a driver: WGSL as it is and as naga's SPIR-V, and GLSL as glslang's SPIR-V.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use dxil::Compiler;
use dxil::passes::OptLevel;
use dxil_naga::naga::back::pipeline_constants;
use dxil_naga::naga::back::spv::{self, Capability};
use dxil_naga::{Options, Source};
use dxil_snapshots::annotated::Annotated;
use xshell::{Shell, cmd};

use super::Args;
use crate::corpus::names_in;

/// Given more, naga writes 8-bit integers and packed dot products, which it cannot read back.
const READABLE: [Capability; 13] = [
    Capability::Float16,
    Capability::Float64,
    Capability::Int64,
    Capability::Int64Atomics,
    Capability::StorageBuffer16BitAccess,
    Capability::UniformAndStorageBuffer16BitAccess,
    Capability::StorageInputOutput16,
    Capability::ShaderNonUniform,
    Capability::GroupNonUniform,
    Capability::GroupNonUniformArithmetic,
    Capability::GroupNonUniformBallot,
    Capability::GroupNonUniformShuffle,
    Capability::GroupNonUniformVote,
];

/// naga writes `pack4xI8Clamp` as a signed clamp of an unsigned value, which its own reader refuses.
const ONLY_FROM_WGSL: &str = "functions-pack-signed-clamp.wgsl";

/// One case, by one route, at one level.
struct Run {
    route: &'static str,
    case: PathBuf,
    container: PathBuf,
    failure: Option<String>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let (sources, folder) = (super::own_folder("cases"), crate::work_folder("wgsl/cases")?);
    let mut runs = Vec::new();
    for name in names_in(&sources)?.into_iter().filter(|name| args.corpus.selects(name)) {
        let text = fs::read_to_string(sources.join(&name))?;
        let (Annotated { case, overrides }, case_file) =
            (Annotated::read(&text)?, folder.join(format!("{name}.json")));
        fs::write(&case_file, serde_json::to_string(&case)?)?;
        let options = Options { overrides, ..Options::default() };
        let routes = if name.ends_with(".wgsl") {
            let source = Source::from_wgsl(&text)?;
            let by_spirv =
                naga_spirv(&source, &options).and_then(|bytes| from_spirv(&bytes, &Options::default()));
            vec![("WGSL", source.translate(&options).map_err(Into::into)), ("naga's SPIR-V", by_spirv)]
        } else {
            vec![("glslang's SPIR-V", from_spirv(&glslang_spirv(&sources.join(&name), &folder)?, &options))]
        };
        for (index, (route, module)) in
            routes.into_iter().take(if name == ONLY_FROM_WGSL { 1 } else { 2 }).enumerate()
        {
            for opt_level in [OptLevel::None, OptLevel::Full] {
                let mut compiler = Compiler::new(dxil::Options { opt_level, ..Default::default() });
                let container = folder.join(format!("{name}.{index}.{opt_level:?}.dxil"));
                let failure = match module.as_ref().map(|module| compiler.compile_module(module.clone())) {
                    Ok(Ok(shader)) => fs::write(&container, shader).map(|()| None)?,
                    Ok(Err(error)) => Some(error.diagnostics()[0].message.clone()),
                    Err(error) => Some(error.to_string()),
                };
                runs.push(Run { route, case: case_file.clone(), container, failure });
            }
        }
    }
    let mut compiled: Vec<_> = runs.iter_mut().filter(|run| run.failure.is_none()).collect();
    let pairs: Vec<_> = compiled.iter().map(|run| (run.case.clone(), &*run.container)).collect();
    let validated = args.judges.validate(&pairs.iter().map(|pair| pair.1).collect::<Vec<_>>())?;
    let executed = args.judges.execute(&pairs)?;
    for ((run, valid), right) in compiled.iter_mut().zip(validated).zip(executed) {
        run.failure = valid.and(right).err();
    }
    report(&runs)
}

fn report(runs: &[Run]) -> Result<()> {
    let mut tallies = BTreeMap::<_, (u32, u32)>::new();
    for Run { route, container, failure, .. } in runs {
        failure.iter().for_each(|why| println!("{route}, {}: {why}", container.display()));
        let (passed, total) = tallies.entry(route).or_default();
        (*passed, *total) = (*passed + u32::from(failure.is_none()), *total + 1);
    }
    for (route, (passed, total)) in tallies {
        println!("From {route}: {passed} of {total} are valid and right, each case at -O0 and -O3");
    }
    ensure!(runs.iter().all(|run| run.failure.is_none()), "some cases fail");
    Ok(())
}

fn from_spirv(bytes: &[u8], options: &Options) -> Result<dxil::ir::Module> {
    Ok(Source::from_spirv(bytes)?.translate(options)?)
}

/// With none of naga's own bounds checks or zeroing of workgroup memory, so that ours are what is tested.
fn naga_spirv(source: &Source, options: &Options) -> Result<Vec<u8>> {
    let values = options.overrides.clone().into_iter().collect();
    let (module, info) =
        pipeline_constants::process_overrides(source.module(), source.info(), None, &values)?;
    let options = spv::Options {
        lang_version: (1, 3),
        capabilities: Some(READABLE.into_iter().collect()),
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        ..spv::Options::default()
    };
    Ok(spv::write_vec(&module, &info, &options, None)?.into_iter().flat_map(u32::to_le_bytes).collect())
}

fn glslang_spirv(source: &Path, folder: &Path) -> Result<Vec<u8>> {
    let (sh, output) = (Shell::new()?, folder.join("glslang.spv"));
    cmd!(sh, "glslangValidator --quiet --target-env vulkan1.1 {source} -o {output}").quiet().run()?;
    Ok(fs::read(output)?)
}
