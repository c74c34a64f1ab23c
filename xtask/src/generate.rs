//! `cargo xtask generate`: checks generated programs, and shrinks those that fail.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, panic};

use anyhow::{Result, ensure};
use dxil_snapshots::generator::Program;
use dxil_snapshots::interpreter::Device;
use dxil_snapshots::shrink::shrink;
use rayon::prelude::*;
use xshell::{Shell, cmd};

use crate::judges::{Judges, Verdict};

#[derive(clap::Args)]
pub struct Args {
    /// The number of programs
    #[arg(default_value_t = 1000)]
    count: u64,
    /// The first program's seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Have Microsoft's validator judge this many of them
    #[arg(long, value_name = "COUNT", default_value_t = 0)]
    validate: usize,
    /// Run this many of them on a Vulkan driver
    #[arg(long, value_name = "COUNT", default_value_t = 0)]
    run: usize,
    /// Shrink this many programs for each kind of failure
    #[arg(long, value_name = "COUNT", default_value_t = 1)]
    shrink: usize,
    /// Pipe each program through this shell command first, such as `opt -O3 -S`, and skip those that it refuses
    #[arg(long, value_name = "COMMAND")]
    through: Option<String>,
    #[command(flatten)]
    judges: Judges,
}

/// The outside judges, and the interpreter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Judge {
    Interpreter,
    Validator,
    Driver,
}

struct Campaign<'a> {
    args: &'a Args,
    folder: PathBuf,
    /// The seeds that fail, by the judge and its objection.
    failures: BTreeMap<(Judge, String), Vec<u64>>,
}

pub fn run(args: &Args) -> Result<()> {
    // Shrinking repeats a panic many times.
    let seen = Mutex::new(HashSet::new());
    panic::set_hook(Box::new(move |panic| {
        if seen.lock().is_ok_and(|mut seen| seen.insert(panic.location().map(ToString::to_string))) {
            eprintln!("{panic}");
        }
    }));
    let mut campaign = Campaign { args, folder: crate::work_folder("generate")?, failures: BTreeMap::new() };
    let passed = campaign.interpret(args.seed..args.seed + args.count);
    let valid =
        campaign.submit(Judge::Validator, &passed[..args.validate.max(args.run).min(passed.len())])?;
    campaign.submit(Judge::Driver, &valid[..args.run.min(valid.len())])?;
    for ((judge, objection), seeds) in &campaign.failures {
        println!("\n{} x {objection}\n  seeds {:?}", seeds.len(), &seeds[..seeds.len().min(10)]);
        for &seed in seeds.iter().take(args.shrink) {
            campaign.save_shrunk(*judge, objection, seed)?;
        }
    }
    ensure!(campaign.failures.is_empty(), "some programs fail");
    Ok(())
}

impl Campaign<'_> {
    fn program(&self, seed: u64) -> Result<Program> {
        let mut program = Program::generate(seed);
        if let Some(command) = &self.args.through {
            let sh = Shell::new()?;
            program.text = cmd!(sh, "sh -c {command}").stdin(&program.text).ignore_stderr().read()?;
        }
        Ok(program)
    }

    fn interpret(&mut self, seeds: Range<u64>) -> Vec<u64> {
        let check = |seed| {
            let objection = self.objection(Judge::Interpreter, seed, &self.program(seed).ok()?);
            Some((seed, objection.map_or(Ok(()), Err)))
        };
        let verdicts: Vec<_> = seeds.into_par_iter().filter_map(check).collect();
        self.record(Judge::Interpreter, verdicts)
    }

    fn submit(&mut self, judge: Judge, seeds: &[u64]) -> Result<Vec<u64>> {
        let files = seeds.par_iter().map(|&seed| self.write(judge, seed, &self.program(seed)?));
        let files: Vec<PathBuf> = files.collect::<Result<_>>()?;
        let verdicts = self.ask(judge, &files)?;
        for (file, _) in files.iter().zip(&verdicts).filter(|(_, verdict)| verdict.is_ok()) {
            [file, &file.with_extension("json")].into_iter().try_for_each(fs::remove_file)?;
        }
        Ok(self.record(judge, seeds.iter().copied().zip(verdicts).collect()))
    }

    /// Gives the seeds that pass.
    fn record(&mut self, judge: Judge, verdicts: Vec<(u64, Verdict)>) -> Vec<u64> {
        let (total, mut passed) = (verdicts.len(), Vec::new());
        for (seed, verdict) in verdicts {
            match verdict {
                Ok(()) => passed.push(seed),
                Err(objection) => self.failures.entry((judge, kind_of(&objection))).or_default().push(seed),
            }
        }
        let claim =
            ["keep their results in the interpreter", "are valid", "agree on the driver"][judge as usize];
        println!("{} of {total} programs {claim}", passed.len());
        passed
    }

    /// Writes the container and, beside it, a case that expects what the interpreter computes.
    fn write(&self, judge: Judge, seed: u64, program: &Program) -> Result<PathBuf> {
        let mut trial = program.trial.clone();
        if judge == Judge::Driver {
            trial.device.wave_size = Device::default().wave_size;
        }
        let (shader, outcome) = trial.check_ends(&program.text)?;
        ensure!(outcome.is_defined() || judge != Judge::Driver, "program {seed} leaves a result undefined");
        trial.case.expect(&outcome);
        let file = self.folder.join(format!("{seed}.dxil"));
        fs::write(&file, shader)?;
        fs::write(file.with_extension("json"), serde_json::to_vec(&trial.case)?)?;
        Ok(file)
    }

    fn ask(&self, judge: Judge, files: &[PathBuf]) -> Result<Vec<Verdict>> {
        let containers = files.iter().map(PathBuf::as_path);
        match judge {
            Judge::Driver => self
                .args
                .judges
                .execute(&containers.map(|file| (file.with_extension("json"), file)).collect::<Vec<_>>()),
            _ => self.args.judges.validate(&containers.collect::<Vec<&Path>>()),
        }
    }

    fn objection(&self, judge: Judge, seed: u64, program: &Program) -> Option<String> {
        match judge {
            Judge::Interpreter => {
                program.trial.check_ends(&program.text).err().map(|fault| fault.to_string())
            }
            _ => self.ask(judge, &[self.write(judge, seed, program).ok()?]).ok()?.pop()?.err(),
        }
    }

    fn save_shrunk(&self, judge: Judge, kind: &str, seed: u64) -> Result<()> {
        let program = self.program(seed)?;
        fs::write(self.folder.join(format!("{seed}-whole.ll")), &program.text)?;
        let objection =
            |text: &str| self.objection(judge, seed, &Program { text: text.into(), ..program.clone() });
        let small =
            shrink(&program.text, |text| objection(text).is_some_and(|other| kind_of(&other) == kind));
        let file = self.folder.join(format!("{seed}.ll"));
        let (level, why) = (program.trial.options.opt_level, objection(&small).unwrap_or_default());
        fs::write(&file, format!("; {why} (optimisation: {level:?})\n{small}"))?;
        println!("  {}", file.display());
        Ok(())
    }
}

/// An objection without what differs between programs: quoted names, numbers and the place of a wrong value.
fn kind_of(objection: &str) -> String {
    let objection = objection
        .split_once(" value ")
        .filter(|(_, rest)| rest.contains(": got "))
        .map_or(objection, |(start, _)| start);
    let general =
        objection.split_once('[').map_or(objection, |(start, _)| start.trim_end_matches(char::is_alphabetic));
    let unquoted: String = general.split(['`', '\'']).step_by(2).collect();
    unquoted.chars().filter(|c| !c.is_ascii_digit()).take(120).collect()
}
