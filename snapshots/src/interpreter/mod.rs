//! Runs a compute shader at any stage, from a front end's output to DXIL read back from a container.
//!
//! It is the reference that the passes are held to, so it shares no arithmetic with the constant folder. Each
//! bit knows whether it is defined. Threads run one at a time, and meet at wave operations and barriers.

mod convergence;
mod dispatch;
mod entry;
mod floats;
mod handles;
mod instructions;
mod integers;
mod intrinsics;
mod memory;
mod operations;
mod outcome;
mod resources;
mod scalar;
mod thread;
mod waves;

use std::cell::Cell;
use std::collections::HashMap;

use anyhow::Result;
use dxil::ir::{GlobalId, Module};

pub(crate) use floats::{float_from_bits, float_to_bits};
pub use memory::Byte;
pub use outcome::Outcome;

use crate::case::Case;
use entry::Entry;
use memory::{Memory, Object};
use resources::Buffer;
use scalar::Datum;
use thread::ThreadIds;

/// The device that is simulated.
#[derive(Clone, Copy, Debug)]
pub struct Device {
    /// The lanes in a wave, unless the shader asks for another number.
    pub wave_size: u32,
    /// Whether the last thread runs first. A shader with no races gives the same result either way.
    pub backwards: bool,
    /// The instructions after which a dispatch is given up.
    pub step_limit: u64,
}

impl Default for Device {
    fn default() -> Self {
        Self { wave_size: 8, backwards: false, step_limit: 500_000_000 }
    }
}

impl Device {
    /// Dispatches the compute entry point of `module`, which must pass the verifier, on the buffers of `case`.
    ///
    /// # Errors
    /// The shader uses what cannot be simulated, such as a texture, or a buffer that the case lacks, or it
    /// does not end.
    pub fn run(self, module: &Module, case: &Case) -> Result<Outcome> {
        let mut machine = Machine::new(module, case.clone(), self);
        machine.dispatch(&Entry::find(module)?)?;
        Ok(machine.into_outcome())
    }

    /// A case with seeded contents for each buffer that `module` binds when it runs.
    pub fn invent_case(self, module: &Module, seed: u64) -> Result<Case> {
        let mut machine = Machine::new(module, Case::empty(), self);
        machine.inventor = Some(fastrand::Rng::with_seed(seed));
        machine.dispatch(&Entry::find(module)?)?;
        Ok(machine.case)
    }
}

/// The state of a dispatch, apart from the threads' own frames.
struct Machine<'a> {
    module: &'a Module,
    device: Device,
    case: Case,
    /// Fills the buffers that the case lacks.
    inventor: Option<fastrand::Rng>,
    buffers: Vec<Buffer>,
    /// The class, space and first register of each binding so far, and the order of those that are implicit.
    bindings: HashMap<(u32, u32, u32), Option<u32>>,
    memory: Memory,
    /// The copies of the global variables in this group, by the thread that owns each.
    instances: HashMap<(GlobalId, Option<u32>), Object>,
    constants: Vec<Option<Datum>>,
    /// The thread that is running.
    ids: ThreadIds,
    steps: u64,
    inexact: Cell<bool>,
    undefined_behaviour: Cell<Option<&'static str>>,
}

impl<'a> Machine<'a> {
    fn new(module: &'a Module, case: Case, device: Device) -> Self {
        let mut machine = Self {
            module,
            device,
            case: Case { resources: Vec::new(), ..case },
            inventor: None,
            buffers: Vec::new(),
            bindings: HashMap::new(),
            memory: Memory::default(),
            instances: HashMap::new(),
            constants: vec![None; module.constants.iter().len()],
            ids: ThreadIds::default(),
            steps: 0,
            inexact: Cell::new(false),
            undefined_behaviour: Cell::new(None),
        };
        case.resources.into_iter().for_each(|resource| machine.bind(resource));
        machine
    }

    /// Notes undefined behaviour. The run goes on, as it would on a GPU.
    fn misbehave(&self, what: &'static str) {
        self.undefined_behaviour.set(self.undefined_behaviour.get().or(Some(what)));
    }

    fn into_outcome(self) -> Outcome {
        let contents = |index| {
            let buffers = self.buffers.iter().filter(|buffer| buffer.resource == index);
            buffers.map(|buffer| self.memory[buffer.object].to_vec()).collect()
        };
        let resources = self.case.resources.iter().enumerate();
        Outcome {
            resources: resources.map(|(index, resource)| (resource.name.clone(), contents(index))).collect(),
            counters: self.buffers.iter().map(|buffer| buffer.counter).collect(),
            inexact: self.inexact.get(),
            undefined_behaviour: self.undefined_behaviour.get(),
        }
    }
}
