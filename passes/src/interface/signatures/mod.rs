//! `dxil-signatures`: gives a vertex or pixel shader's inputs and outputs their registers, and accesses them
//! one scalar at a time.
//!
//! Requires that calls are inlined into the entry point. Guarantees `!dx.signatures`, packed as DXC packs, so
//! that one stage's outputs link with the next one's inputs.
//!
//! ```text
//! %uv = call <2 x float> @llvm.dx.load.input(i32 1, i32 0, i8 0, i32 poison)
//!   =>
//! %u = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 0, i32 undef)
//! %v = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 1, i32 undef)
//! ```

mod accesses;
mod elements;
mod packing;

use dxil_container::{EntryPoint, Side, SignatureElement};
use dxil_ir::{FuncId, Module, Result, Stage, bail};
use hashbrown::HashMap;

use crate::Context;
use crate::shader::fields::{Fields, node};
use crate::shader::signatures::write_signatures;
use elements::{Declared, read_elements};

/// The named metadata that holds `!{function, signatures}` until the entry points are written.
pub(super) const SIGNATURES: &str = "dx.signatures";

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    let triples = module.take_named_metadata("dx.semantic.signatures");
    if triples.is_empty() && module.target.is_some_and(|target| target.stage == Stage::Compute) {
        return Ok(());
    }
    let mut declared = HashMap::<FuncId, [Vec<Declared>; 2]>::new();
    let mut nodes = Vec::new();
    for triple in triples {
        let mut fields = Fields::new(module, triple, "a signature");
        let function = fields.function()?;
        // A compute shader's values have intrinsics of their own, and others are not being compiled.
        let Some(stage @ (Stage::Vertex | Stage::Pixel)) = module.entry_stage(function) else { continue };
        if module.functions[function].removed {
            continue;
        }
        let inputs = read_elements(fields.node()?, stage, Side::Input)?;
        let outputs = read_elements(fields.node()?, stage, Side::Output)?;
        let entry =
            EntryPoint { inputs: listed(&inputs), outputs: listed(&outputs), ..EntryPoint::default() };
        if declared.insert(function, [inputs, outputs]).is_some() {
            bail!(fields.pos, "`{}` has two signatures", &module.symbols[module.functions[function].name]);
        }
        nodes.push(node!(module; function, write_signatures(module, &entry)));
    }
    if !nodes.is_empty() {
        module.set_named_metadata(SIGNATURES, nodes);
    }
    let functions: Vec<FuncId> = module.bodies().map(|(function, _)| function).collect();
    let lower = |function| module.edit(function, |cursor| accesses::lower(cursor, declared.get(&function)));
    functions.into_iter().filter_map(lower).collect()
}

fn listed(declared: &[Declared]) -> Vec<SignatureElement> {
    declared
        .iter()
        .filter(|declared| declared.role.is_some())
        .map(|declared| declared.element.clone())
        .collect()
}
