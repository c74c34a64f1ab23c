//! DXIL's rules, which a shader must keep before it is signed.
//!
//! A digest tells Direct3D that a shader is valid, so every compile ends with [`module`]. Each file here
//! holds one family of rules. `docs/validation.md` lists them, and those of Microsoft's that are left out.

mod accesses;
mod annotations;
mod calls;
mod container;
mod control_flow;
mod copied;
mod entries;
mod functions;
mod globals;
mod handles;
mod instructions;
mod metadata;
mod operations;
mod resources;
mod signatures;
mod stage_operations;
mod tags;
mod types;

use std::fmt::Display;

use cranelift_entity::{EntitySet, SecondaryMap};
use dxil_ir::*;
use dxil_passes::shader::{Entry, Resource, ShaderFlags, ShaderInfo};

pub use container::{container, sign};
pub(crate) use copied::copied_parts;

use functions::FunctionValidator;

/// Checks a [verified](verify) module in [`Form::Dxil`] against DXIL's rules.
///
/// # Errors
/// The first rule that it breaks, at the position of the instruction, global or function that does.
pub fn module(module: &Module) -> Result<()> {
    finished(module, Rigour::Specification).map(drop)
}

/// As [`module`], and gives what the metadata says.
pub(crate) fn finished(module: &Module, rigour: Rigour) -> Result<ShaderInfo> {
    if module.form != Form::Dxil {
        refuse!("the module is not finished DXIL, so it must be compiled");
    }
    let shader = ShaderInfo::read(module)?;
    check(module, &shader, rigour)?;
    copied_parts(module, &shader)?;
    Ok(shader)
}

/// Which rules count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rigour {
    /// Those that Microsoft's validator enforces. A container that keeps them is valid.
    Validator,
    /// Also those that only DXIL's specification states. What we make ourselves keeps these too.
    Specification,
    /// The same, for what the built-in pipeline has just made. Its flags need not be derived a second time.
    Compiled,
}

fn check(module: &Module, shader: &ShaderInfo, rigour: Rigour) -> Result<()> {
    let mut validator = Validator {
        module,
        target: shader.target,
        resources: &shader.resources,
        entries: &shader.entries,
        min_precision: !shader.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION),
        is_strict: rigour != Rigour::Validator,
        last_body: module.bodies().last().map(|(function, _)| function),
        resource_of: SecondaryMap::new(),
        used_globals: EntitySet::new(),
        noted_constants: EntitySet::new(),
        checked_structs: EntitySet::new(),
        passed_structs: EntitySet::new(),
        counts_up: Vec::new(),
    };
    let at = |name| {
        move |error: Diagnostic| {
            let node = module.named_metadata(name).first();
            error.or_at(node.map_or(SourcePos::NONE, |&node| module.metadata.pos(node)))
        }
    };
    validator.metadata().map_err(at("dx.shaderModel"))?;
    validator.resources().map_err(at("dx.resources"))?;
    validator.functions()?;
    validator.globals()?;
    if rigour == Rigour::Specification {
        validator.float_widths()?;
    }
    if rigour != Rigour::Compiled {
        validator.flags(shader.flags).map_err(at("dx.entryPoints"))?;
    }
    validator.flag_model(shader.flags, shader.validator).map_err(at("dx.shaderModel"))
}

/// Returns early with an error whose position the caller adds.
macro_rules! refuse {
    ($($message:tt)+) => {
        dxil_ir::bail!(dxil_ir::SourcePos::NONE, $($message)+)
    };
}
use refuse;

struct Validator<'a> {
    module: &'a Module,
    target: Target,
    /// By class, then by id.
    resources: &'a [Resource],
    entries: &'a [Entry],
    /// Whether 16-bit types only ask for a minimum precision.
    min_precision: bool,
    is_strict: bool,
    last_body: Option<FuncId>,
    /// In a library, the resource that a global stands for.
    resource_of: SecondaryMap<GlobalId, Option<&'a Resource>>,
    used_globals: EntitySet<GlobalId>,
    /// The compound constants that have been searched for globals.
    noted_constants: EntitySet<Const>,
    /// The structs that have been checked as the contents of memory, and as parameters.
    checked_structs: EntitySet<Type>,
    passed_structs: EntitySet<Type>,
    /// For a UAV's id, whether its counter is incremented or decremented.
    counts_up: Vec<Option<bool>>,
}

impl Validator<'_> {
    fn is_library(&self) -> bool {
        self.target.stage == Stage::Library
    }

    /// Checks that the target is at least shader model 6.`minor`, which `feature` needs.
    fn needs_model(&self, feature: impl Display, minor: u8) -> Result<()> {
        self.target.require(ShaderModel(minor), &feature)
    }
}
