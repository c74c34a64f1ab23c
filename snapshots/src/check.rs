//! Runs a shader before and after each pass, and names the first pass that changes a result.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, ensure};
use dxil::container::Container;
use dxil::ir::{Module, verify};
use dxil::{Compiler, Options, Shader};

use crate::case::Case;
use crate::interpreter::{Device, Outcome};

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Problem {
    /// The input is malformed, cannot be run or has no defined result, so it shows nothing of the compiler.
    Unfit,
    /// The compiler refused the input.
    Refused,
    /// The compiler panicked.
    Crashed,
    /// The IR no longer passes the verifier.
    IllFormed,
    /// The shader computes something else.
    Wrong,
}

/// A failed check.
#[derive(Clone, Debug)]
pub struct Fault {
    /// What went wrong.
    pub problem: Problem,
    /// The pass that is to blame, or the step before or after the passes.
    pub stage: &'static str,
    /// The details.
    pub message: String,
}

impl Fault {
    fn new(problem: Problem, stage: &'static str, error: impl Into<anyhow::Error>) -> Self {
        let message = format!("{:#}", error.into());
        Self { problem, stage, message: message.lines().next().unwrap_or_default().into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} at {}: {}", self.problem, self.stage, self.message)
    }
}

impl std::error::Error for Fault {}

const INPUT: &str = "the input";
const CONTAINER: &str = "the container";

/// How to compile and run a shader.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The inputs. If it expects nothing, each stage is held to what the input computes.
    pub case: Case,
    /// What runs the shader.
    pub device: Device,
    /// How it is compiled.
    pub options: Options,
}

impl Trial {
    /// Runs `text`, the IR after each pass, and the DXIL in its container.
    ///
    /// # Errors
    /// The first stage that fails.
    pub fn check_each_pass(&self, text: &str) -> Result<Shader, Fault> {
        let (module, original) = self.original(text)?;
        self.compile(module, &original, true)
    }

    /// Runs `text` and its container, and looks at the passes between only to find the one to blame. Gives the
    /// container and what it computes.
    ///
    /// # Errors
    /// The first stage that fails.
    pub fn check_ends(&self, text: &str) -> Result<(Shader, Outcome), Fault> {
        let (module, original) = self.original(text)?;
        match self.compile(module.clone(), &original, false) {
            Ok(shader) => Ok((shader, original)),
            Err(fault) => Err(self.compile(module, &original, true).err().unwrap_or(fault)),
        }
    }

    fn original(&self, text: &str) -> Result<(Module, Outcome), Fault> {
        let run = || -> Result<_> {
            let mut module = Compiler::new(self.options.clone()).parse(text)?;
            verify(&mut module)?;
            let outcome = self.reference(&module)?;
            Ok((module, outcome))
        };
        run().map_err(|error| Fault::new(Problem::Unfit, INPUT, error))
    }

    /// What `module` computes, provided that other stages can be held to it.
    fn reference(&self, module: &Module) -> Result<Outcome> {
        let outcome = self.device.run(module, &self.case)?;
        self.case.judge(&outcome)?;
        if self.case.checks.is_empty() {
            ensure!(
                outcome.undefined_behaviour.is_none(),
                "it {}",
                outcome.undefined_behaviour.unwrap_or_default()
            );
            let backwards = Device { backwards: true, ..self.device }.run(module, &self.case)?;
            backwards.refines(&outcome).context("its threads race")?;
        }
        Ok(outcome)
    }

    fn compare(&self, module: &Module, original: &Outcome) -> Result<()> {
        let outcome = self.device.run(module, &self.case)?;
        if self.case.checks.is_empty() {
            return outcome.refines(original);
        }
        self.case.judge(&outcome)?;
        outcome.is_as_defined_as(original)
    }

    fn check_stage(&self, stage: &'static str, mut module: Module, original: &Outcome) -> Result<(), Fault> {
        verify(&mut module).map_err(|error| Fault::new(Problem::IllFormed, stage, error))?;
        self.compare(&module, original).map_err(|error| Fault::new(Problem::Wrong, stage, error))
    }

    fn compile(&self, mut module: Module, original: &Outcome, each_pass: bool) -> Result<Shader, Fault> {
        let mut compiler = Compiler::new(self.options.clone());
        let (mut running, mut so_far, mut last_text) = (INPUT, Ok(()), String::new());
        let compiled = catch_unwind(AssertUnwindSafe(|| {
            compiler.lower(&mut module, |step| {
                if each_pass && so_far.is_ok() {
                    let text = step.module.to_string();
                    if !step.done.is_empty() && text != last_text {
                        so_far = self.check_stage(running, step.module.clone(), original);
                    }
                    last_text = text;
                }
                running = step.remaining.first().map_or(CONTAINER, |next| next.name);
            })?;
            compiler.assemble(module)
        }));
        so_far?;
        let shader = compiled.map_err(|payload| {
            let message =
                payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
            Fault { problem: Problem::Crashed, stage: running, message: message.unwrap_or_default().into() }
        })?;
        let shader = shader.map_err(|error| Fault::new(Problem::Refused, running, error))?;
        let module = read_back(&shader).map_err(|error| Fault::new(Problem::IllFormed, CONTAINER, error))?;
        self.check_stage(CONTAINER, module, original).map(|()| shader)
    }
}

fn read_back(shader: &Shader) -> Result<Module> {
    Ok(dxil::bitcode::read(Container::parse(shader.as_ref())?.program()?.bitcode)?)
}

/// The sets of inputs that a snapshot case is tried on.
const SEEDS: u64 = 8;

/// Runs a snapshot case on seeded inputs before and after each of its passes. Gives the number of sets of inputs
/// on which it has a defined result: none, unless it is a compute shader that binds a buffer.
///
/// # Errors
/// A pass changes a result.
pub fn check_snapshot(snapshot: &dxil::snapshot::Case<'_>) -> Result<usize> {
    let compiler = Compiler::new(snapshot.options.clone());
    let mut module = compiler.parse(snapshot.text)?;
    verify(&mut module)?;
    let device = Device { step_limit: 1_000_000, ..Device::default() };
    let runnable = (0..SEEDS).filter_map(|seed| {
        let case = device.invent_case(&module, seed).ok().filter(|case| !case.resources.is_empty())?;
        let trial = Trial { case, device, options: snapshot.options.clone() };
        Some((trial.reference(&module).ok()?, trial))
    });
    let trials: Vec<_> = runnable.collect();
    for &pass in &snapshot.passes {
        // A refusal is for the snapshot itself to show.
        if compiler.run_passes(&mut module, &[pass], |_| {}).is_err() {
            break;
        }
        for (original, trial) in &trials {
            trial.check_stage(pass.name, module.clone(), original)?;
        }
    }
    Ok(trials.len())
}
