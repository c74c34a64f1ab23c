//! The passes by name, and the order in which they run.

use dxil_ir::{Module, Result};

/// How much work a compile does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OptLevel {
    /// Only what legal DXIL needs.
    None,
    /// Optimise.
    #[default]
    Full,
}

/// What a pass knows besides the module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Context {
    /// How much work to do.
    pub opt_level: OptLevel,
    /// The entry point to compile, when the module has several.
    pub entry: Option<String>,
}

/// A transformation of a module.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// Its name on the command line.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// The function that does it.
    pub run: fn(&mut Module, &Context) -> Result<()>,
}

impl Pass {
    /// The built-in pass called `name`.
    pub fn named(name: &str) -> Option<Self> {
        PASSES.iter().copied().find(|pass| pass.name == name)
    }
}

/// Every built-in pass.
pub const PASSES: &[Pass] = &[
    Pass {
        name: "dxil-signatures",
        summary: "Packs the signatures, and accesses inputs and outputs one scalar at a time",
        run: crate::interface::signatures::run,
    },
    Pass {
        name: "dxil-root-signature",
        summary: "Checks the root signature against the bindings, and serialises it",
        run: crate::interface::root_signature::run,
    },
    Pass {
        name: "dxil-translate-metadata",
        summary: "Writes DXIL's entry points and flags, and drops other metadata and attributes",
        run: crate::interface::translate_metadata::run,
    },
];

/// A flat list of passes.
#[derive(Clone, Debug)]
pub struct Pipeline {
    /// The passes, in order. One may come more than once.
    pub passes: Vec<Pass>,
}

impl Pipeline {
    /// The passes that take a front end's output to DXIL.
    pub fn new(_level: OptLevel) -> Self {
        Self { passes: PASSES.to_vec() }
    }
}
