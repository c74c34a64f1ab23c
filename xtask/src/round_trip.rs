//! Takes DXC's containers to text and back: our own text, and that of DXC's disassembler.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use dxil::container::{Container, PartName};
use dxil::passes::shader::{ShaderFlags, ShaderInfo};
use dxil::{Compiler, Options};
use rayon::prelude::*;
use xshell::{Shell, cmd};

use crate::corpus::Corpus;
use crate::judges::Judges;

/// The share of the containers that must come through, in percent.
const LEAST_PASSED: usize = 99;

/// The parts that must be as they were.
const DERIVED: [PartName; 7] = [
    PartName::FEATURES,
    PartName::INPUTS,
    PartName::OUTPUTS,
    PartName::PATCH_CONSTANTS,
    PartName::PIPELINE_STATE,
    PartName::RUNTIME_DATA,
    PartName::ROOT_SIGNATURE,
];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    corpus: Corpus,
    #[command(flatten)]
    judges: Judges,
}

type Route = fn(&Judges, &Path, &[u8]) -> Result<Vec<u8>>;

pub fn run(args: &Args) -> Result<()> {
    let (samples, folder) = (args.corpus.containers()?, crate::work_folder("round-trip")?);
    let mut is_met = true;
    for (label, route) in [("ours", through_our_text as Route), ("dxc", through_dxc_text)] {
        let attempt = |(name, original): &(String, Vec<u8>)| -> Result<PathBuf> {
            let path = folder.join(name.replace('/', "-"));
            let output = path.with_extension(format!("{label}.dxil"));
            fs::write(&output, route(&args.judges, &path, original)?)?;
            Ok(output)
        };
        let outcomes: Vec<_> = samples.par_iter().map(attempt).collect();
        let outputs: Vec<&Path> = outcomes.iter().flatten().map(PathBuf::as_path).collect();
        let mut verdicts = args.judges.validate(&outputs)?.into_iter();
        let mut passed = 0;
        for ((name, _), outcome) in samples.iter().zip(&outcomes) {
            match outcome
                .as_ref()
                .map_err(ToString::to_string)
                .and_then(|_| verdicts.next().expect("each is judged"))
            {
                Ok(()) => passed += 1,
                Err(fault) => println!("{name}: {fault}"),
            }
        }
        println!("text by {label}: {passed} of {} came back valid\n", samples.len());
        is_met &= passed * 100 >= samples.len() * LEAST_PASSED;
    }
    ensure!(is_met, "under {LEAST_PASSED}% came back valid");
    Ok(())
}

fn assemble(text: &str) -> Result<Vec<u8>> {
    Ok(Compiler::new(Options::default()).compile(text)?.into_bytes())
}

fn through_our_text(_: &Judges, _: &Path, original: &[u8]) -> Result<Vec<u8>> {
    let module = dxil::read(original)?;
    let ShaderInfo { target, resources, entries, flags, .. } = ShaderInfo::read(&module)?;
    let computed = ShaderFlags::of_module(&module, target, &resources, &entries, flags);
    ensure!(computed == flags, "we compute {computed:?}, and DXC {flags:?}");

    let first = assemble(&dxil::disassemble(original)?)?;
    compare_parts(&first, original)?;
    ensure!(assemble(&dxil::disassemble(&first)?)? == first, "a second round trip changes it");
    Ok(first)
}

/// The disassembly is kept beside `path`, since starting the judge for each container is slow.
fn through_dxc_text(judges: &Judges, path: &Path, original: &[u8]) -> Result<Vec<u8>> {
    let text = path.with_extension("ll");
    if !text.exists() || fs::read(path).ok().as_deref() != Some(original) {
        let (sh, msdxc) = (Shell::new()?, judges.tool("msdxc"));
        fs::write(path, original)?;
        fs::write(&text, cmd!(sh, "{msdxc} disassemble {path}").output()?.stdout)?;
    }
    assemble(&fs::read_to_string(text)?)
}

pub fn compare_parts(ours: &[u8], theirs: &[u8]) -> Result<()> {
    let (ours, theirs) = (Container::parse(ours)?, Container::parse(theirs)?);
    for name in DERIVED {
        let [a, b] = [&ours, &theirs].map(|container| container.part(name).map_or(&[][..], |part| part.data));
        if a != b {
            let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
            bail!("{name} differs from DXC's at byte {same}; ours has {}, and DXC's {}", a.len(), b.len());
        }
    }
    Ok(())
}
