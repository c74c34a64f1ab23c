//! `memcpyopt`: lets an `inout` argument be the variable itself.
//!
//! clang copies the variable to a temporary, and back after the call. When nothing touches the variable in
//! between, and nothing touches the temporary outside, both copies go. `sroa` can remove them only where every
//! index is known.
//!
//! ```llvm
//! call void @llvm.memcpy(ptr %tmp, ptr %array, i32 64, i1 false)      ; gone
//! %p = getelementptr i32, ptr %tmp, i32 %i                            %p = getelementptr i32, ptr %array, i32 %i
//! store i32 0, ptr %p                                                 store i32 0, ptr %p
//! call void @llvm.memcpy(ptr %array, ptr %tmp, i32 64, i1 false)      ; gone
//! ```

use dxil_ir::{Body, Cursor, Inst, Intrinsic, Kinds, Module, Op, Result, Value};
use hashbrown::{HashMap, HashSet};

use crate::Context;
use crate::analysis::{Address, accessed};
use crate::rewrite::find_insts;

/// How many times over the function may be searched, which keeps deep nests of calls linear.
const SEARCHES: usize = 16;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(|cursor| {
        if !cursor.body.may_have(Kinds::BLOCK_MOVE) {
            return Ok(());
        }
        let copies = find_insts(cursor.body, |data| data.op == Op::Intrinsic(Intrinsic::MemCpy));
        if copies.len() > 1 {
            let (mut uses, mut budget) = (survey(cursor), SEARCHES * cursor.body.inst_id_count());
            for copy in copies {
                elide(cursor, &mut uses, copy, &mut budget);
            }
        }
        Ok(())
    })
}

#[derive(Default)]
struct Uses {
    accesses: Vec<Inst>,
    markers: Vec<Inst>,
    escapes: bool,
    is_indexed: bool,
}

fn survey(cursor: &Cursor<'_>) -> HashMap<Value, Uses> {
    use Intrinsic::{LifetimeEnd, LifetimeStart, MemCpy, MemMove, MemSet};
    let mut all = HashMap::<Value, Uses>::new();
    for inst in
        cursor.body.layout.insts().filter(|&inst| !matches!(cursor.body[inst].op, Op::Gep(_) | Op::Binary(_)))
    {
        for pointer in
            cursor.body.operands(inst).filter(|&arg| cursor.module.types.is_pointer(cursor.ty(arg)))
        {
            let Address { root, offset } = Address::of(cursor, pointer);
            let Some((_, Op::Alloca(_))) = cursor.def(root) else { continue };
            let uses = all.entry(root).or_default();
            uses.is_indexed |= offset.known().is_none();
            match cursor.body[inst].op {
                Op::Intrinsic(LifetimeStart | LifetimeEnd) => uses.markers.push(inst),
                Op::Intrinsic(MemCpy | MemMove | MemSet) => uses.accesses.push(inst),
                _ if accessed(cursor, inst).is_some_and(|(_, ty)| !cursor.module.types.is_pointer(ty)) => {
                    uses.accesses.push(inst)
                }
                _ => uses.escapes = true,
            }
        }
    }
    all
}

fn elide(
    cursor: &mut Cursor<'_>,
    all: &mut HashMap<Value, Uses>,
    copy_in: Inst,
    budget: &mut usize,
) -> Option<()> {
    cursor.body.layout.block_of(copy_in)?;
    let [temporary, variable, length] = [0, 1, 2].map(|index| cursor.body.arg(copy_in, index));
    let (Some((declaration, Op::Alloca(local))), source) =
        (cursor.def(temporary), Address::of(cursor, variable))
    else {
        return None;
    };
    let ty = local.ty();
    let (inner, outer) = (all.get(&temporary)?, all.get(&source.root).filter(|_| source.root != temporary)?);
    let is_whole = cursor.bits(length) == Some(cursor.module.types.size(ty).into());
    let start = source
        .offset
        .known()
        .filter(|_| is_whole && !inner.escapes && !outer.escapes && (inner.is_indexed || outer.is_indexed))?;
    let is_copy_back = |&inst: &Inst| {
        let (op, args) = (cursor.body[inst].op, cursor.body.args(inst));
        let is_variable = |to: Address| to.root == source.root && to.offset.known() == Some(start);
        op == Op::Intrinsic(Intrinsic::MemCpy)
            && args[1..3] == [temporary, length]
            && is_variable(Address::of(cursor, args[0]))
    };
    *budget = budget.checked_sub(inner.accesses.len() + outer.accesses.len())?;
    let copy_back = inner.accesses.iter().copied().find(is_copy_back)?;
    let between = region(cursor.body, copy_in, copy_back, budget)?;
    let is_inside = |inst: &Inst| between.contains(inst) || [copy_in, copy_back].contains(inst);
    if !inner.accesses.iter().all(is_inside)
        || outer.accesses.iter().chain(&outer.markers).any(|inst| between.contains(inst))
    {
        return None;
    }

    let inner = all.remove(&temporary)?;
    inner.markers.iter().chain(&[copy_in, copy_back]).for_each(|&inst| cursor.body.layout.remove_inst(inst));
    let outer = all.get_mut(&source.root)?;
    outer.is_indexed = true;
    outer.accesses.extend(inner.accesses);
    outer.accesses.retain(|inst| ![copy_in, copy_back].contains(inst));
    let root = source.root.as_inst()?;
    cursor.body.layout.remove_inst(root);
    cursor.before(declaration).at_entry().place(root);
    let place = cursor.after(root).offset_pointer(source.root, start as u32);
    cursor.body.replace(declaration, place);
    Some(())
}

/// What can run after `first` and before `last`, unless that leads round to `first` again.
fn region(body: &Body, first: Inst, last: Inst, budget: &mut usize) -> Option<HashSet<Inst>> {
    let (mut found, mut pending) = (HashSet::new(), Vec::from_iter(body.layout.next_inst(first)));
    while let Some(inst) = pending.pop() {
        *budget = budget.checked_sub(1).filter(|_| inst != first)?;
        if inst != last && found.insert(inst) {
            match body.layout.next_inst(inst) {
                Some(next) => pending.push(next),
                None => pending.extend(
                    body.successors(body.layout.block_of(inst)?).filter_map(|to| body.layout.first_inst(to)),
                ),
            }
        }
    }
    Some(found)
}
