//! `sroa`: turns variables into SSA values.
//!
//! A local variable, or a private global of an entry point, goes when its address stays in the function and
//! every access is at a known offset. Each range of bytes becomes a value of its own. Accesses that overlap
//! unevenly are first cut until they agree. Handles must get out of memory this way, and DXIL has no structs
//! or vectors there.
//!
//! ```llvm
//! %pair = alloca { i32, i32 }                          ; gone
//! %second = getelementptr i8, ptr %pair, i32 4         ; gone
//! store i32 %x, ptr %second                            ; gone
//! %y = load i32, ptr %second                           ; its users take %x
//! ```

mod copied_handles;
mod fields;
mod ssa;
mod survey;

use dxil_ir::analysis::Dominators;
use dxil_ir::{AddressSpace, Cursor, GlobalId, Module, Op, Result, Type, Values};

use self::ssa::Slot;
use self::survey::{Access, Survey};
use crate::Context;
use crate::analysis::holds_resource;
use crate::rewrite::{
    assemble, join, load_part, reachable_cfg, read_constant, split, store_part, take_apart,
};

/// Each round frees one more level of pointers to pointers, and surveys the whole function.
const MOST_ROUNDS: usize = 128;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    promote_all(module, |_, _| true);
    Ok(())
}

/// Promotes the variables whose type `wanted` picks, in every function.
pub(crate) fn promote_all(module: &mut Module, wanted: fn(&Module, Type) -> bool) {
    let functions = module.definitions();
    let calls_definition = |body: &dxil_ir::Body| {
        let is_defined = |op| matches!(op, Op::Call(callee) if module.functions[callee].body.is_some());
        body.layout.insts().any(|inst| is_defined(body[inst].op))
    };
    let is_flat = functions.len() == 1 || !module.bodies().any(|(_, body)| calls_definition(body));
    let has_globals = module.live_globals().any(|(_, global)| is_thread_state(global));
    let is_alone = functions.len() == 1;
    for function in functions {
        // Each run of an entry point starts with fresh globals. An export owns only the handles that it makes.
        let is_entry = module.entry_stage(function).is_some();
        let owns = |module: &Module, id: GlobalId| {
            let global = &module.globals[id];
            is_flat && is_thread_state(global) && (is_entry || holds_resource(&module.types, global.ty))
        };
        module.edit(function, |cursor| {
            if has_globals && cursor.body.may_have(dxil_ir::Kinds::ACCESS) || declares_variable(cursor) {
                let pinned = promote(cursor, &owns, wanted);
                // Nothing writes the others now, and saying so spares later runs the search.
                let is_free = |&id: &GlobalId| {
                    is_alone
                        && owns(cursor.module, id)
                        && wanted(cursor.module, cursor.module.globals[id].ty)
                        && !pinned.contains(&id)
                };
                for id in cursor.module.live_globals().map(|(id, _)| id).filter(is_free).collect::<Vec<_>>() {
                    cursor.module.globals[id].is_constant = true;
                }
            }
        });
    }
}

/// Promotes the local variables of one function, into which values of these types were spilled.
pub(crate) fn restore_ssa(cursor: &mut Cursor<'_>, spilled: &[Type]) -> Result<()> {
    if declares_variable(cursor) {
        promote(cursor, &|_, _| false, |_, _| true);
    }
    if spilled.iter().any(|&ty| cursor.module.types.bits(ty).is_none()) {
        super::pointer_merges::remove_merges(cursor)?;
        super::scalarizer::scalarize(cursor)?;
    }
    Ok(())
}

fn is_thread_state(global: &dxil_ir::Global) -> bool {
    global.space == AddressSpace::PRIVATE && !global.is_constant && global.init.is_some()
}

fn declares_variable(cursor: &Cursor<'_>) -> bool {
    cursor.body.may_have(dxil_ir::Kinds::VARIABLE)
}

/// Returns the globals that it owns but could not promote.
fn promote(
    cursor: &mut Cursor<'_>,
    owns: &dyn Fn(&Module, GlobalId) -> bool,
    wanted: fn(&Module, Type) -> bool,
) -> hashbrown::HashSet<GlobalId> {
    let cfg = reachable_cfg(cursor.body);
    let dominators = Dominators::new(&cfg);
    let order = dominators.preorder();
    // Promoting a pointer frees the variable that it pointed at, and cutting accesses readies theirs.
    let mut rounds = 0..MOST_ROUNDS;
    loop {
        let mut again = false;
        let survey = Survey::new(cursor, order, owns, wanted);
        // The stores of a retyped value change type with it, so the survey is out of date.
        let ranges = survey.accesses.chunk_by(|a, b| a.variable == b.variable).flat_map(overlapping);
        let mixed = ranges.filter(|range| range.iter().any(|access| access.ty != range[0].ty));
        if copied_handles::retype_copies(cursor, mixed) {
            continue;
        }
        let mut slots = Vec::with_capacity(survey.variables.len());
        let mut promoted = vec![true; survey.variables.len()];
        for accesses in survey.accesses.chunk_by(|a, b| a.variable == b.variable) {
            let index = accesses[0].variable as usize;
            let variable = &survey.variables[index];
            let first_slot = slots.len();
            if !variable.is_read && !variable.escapes {
                accesses.iter().for_each(|access| cursor.body.layout.remove_inst(access.inst));
                again |= accesses.iter().any(|access| cursor.module.types.is_pointer(access.ty));
                continue;
            }
            promoted[index] = !variable.escapes && !variable.is_indexed;
            if variable.is_indexed && !variable.escapes {
                again |=
                    fields::separate(cursor.before(accesses[0].inst), variable.root, accesses) == Some(true);
            }
            for range in overlapping(accesses).filter(|_| !variable.escapes && !variable.is_indexed) {
                let Access { offset, ty, .. } = range[0];
                if range.iter().all(|access| agrees(cursor, access, &range[0])) {
                    let initial = variable.init.map(|init| read_constant(cursor, init, offset, ty));
                    slots.push(Slot { ty, initial, name: variable.root, accesses: range });
                } else {
                    promoted[index] = false;
                    again |= cut(cursor, range);
                }
            }
            if !promoted[index] {
                slots.truncate(first_slot);
            }
        }
        again |= slots.iter().any(|slot| cursor.module.types.is_pointer(slot.ty));
        ssa::rewrite(cursor, &cfg, &dominators, order, &slots);
        for &(variable, inst) in &survey.scaffolding {
            if promoted[variable as usize] && !survey.variables[variable as usize].escapes {
                cursor.body.layout.remove_inst(inst);
            }
        }
        if !again || rounds.next().is_none() {
            cursor.body.retake_census();
            let pinned = survey
                .variables
                .iter()
                .zip(promoted)
                .filter(|(variable, promoted)| variable.escapes || !promoted);
            return pinned.filter_map(|(variable, _)| cursor.as_global(variable.root)).collect();
        }
    }
}

/// Groups accesses, which are sorted by offset, into runs that share bytes.
fn overlapping(mut accesses: &[Access]) -> impl Iterator<Item = &[Access]> {
    std::iter::from_fn(move || {
        let mut end = accesses.first()?.end();
        let shares = |access: &&Access| (access.offset < end).then(|| end = end.max(access.end())).is_some();
        let count = 1 + accesses[1..].iter().take_while(shares).count();
        accesses.split_off(..count)
    })
}

fn agrees(cursor: &Cursor<'_>, a: &Access, b: &Access) -> bool {
    let is_number = |access: &Access| cursor.module.types.bits(access.ty).is_some();
    a.offset == b.offset && (a.ty == b.ty || a.size == b.size && is_number(a) && is_number(b))
}

/// Cuts vectors and structs into scalars, or else scalars into equal integers. Returns whether it could.
fn cut(cursor: &mut Cursor<'_>, accesses: &[Access]) -> bool {
    let types = &cursor.module.types;
    let composite: Vec<_> =
        accesses.iter().filter(|access| types.member_count(access.ty).is_some()).collect();
    for &&Access { inst, ty, .. } in &composite {
        if cursor.before(inst).body[inst].ty == Type::VOID {
            let value = cursor.body.arg(inst, 0);
            take_apart(cursor, value, 0, &mut |cursor, at, part| store_part(cursor, inst, at, part));
            cursor.body.layout.remove_inst(inst);
        } else {
            let value = assemble(cursor, ty, 0, &mut |cursor, at, ty| load_part(cursor, inst, at, ty));
            cursor.body.replace(inst, value);
        }
    }
    if !composite.is_empty() || accesses.iter().any(|access| cursor.module.types.bits(access.ty).is_none()) {
        return !composite.is_empty();
    }
    let edges = accesses
        .iter()
        .fold(8, |edges, access| edges | access.size | (access.offset - accesses[0].offset) as u32);
    let unit = 1 << edges.trailing_zeros();
    let piece = cursor.module.types.int(8 * unit);
    for &Access { inst, ty, size, .. } in accesses.iter().filter(|access| access.size > unit) {
        let offsets = (0..size).step_by(unit as usize);
        if cursor.before(inst).body[inst].ty == Type::VOID {
            let pieces = split(cursor, cursor.body.arg(inst, 0), piece, size / unit);
            offsets.zip(pieces).for_each(|(at, piece)| store_part(cursor, inst, at, piece));
            cursor.body.layout.remove_inst(inst);
        } else {
            let pieces: Values = offsets.map(|at| load_part(cursor, inst, at, piece)).collect();
            let value = join(cursor, &pieces, ty);
            cursor.body.replace(inst, value);
        }
    }
    true
}
