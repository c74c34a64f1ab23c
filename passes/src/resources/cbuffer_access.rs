//! `dxil-cbuffer-access`: turns the globals that stand for a cbuffer's members into addresses in the cbuffer.
//!
//! `!hlsl.cbs` lists each cbuffer's handle variable and members. Afterwards it is gone, and a `cbuffer` is
//! read as a `ConstantBuffer<T>` is. DXIL has no variables in cbuffers.
//!
//! ```llvm
//! %x = load float, ptr addrspace(2) @second      %cb = call … @llvm.dx.resource.handlefrombinding(…)
//!                                                %base = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(%cb)
//!                                                %second = getelementptr i8, ptr addrspace(2) %base, i32 4
//!                                                %x = load float, ptr addrspace(2) %second
//! ```

use dxil_ir::{Cursor, GlobalId, Inst, Intrinsic, Module, Op, Result, Value, bail};
use hashbrown::HashMap;

use super::handle_calls::{Handle, makes_handle};
use crate::Context;
use crate::analysis::{Address, ResourceType, is_padding, member_count};
use crate::rewrite::{find_insts, visit_insts};

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    super::layouts::index_by_layouts(module)?;
    let members = take_members(module)?;
    if members.is_empty() {
        return Ok(());
    }
    let mut handles = HashMap::new();
    module.edit_bodies(|cursor| {
        let stores = find_insts(cursor.body, |data| matches!(data.op, Op::Store(_)));
        stores.into_iter().try_for_each(|store| note_handle(cursor, store, &mut handles))
    })?;
    module.edit_bodies(|cursor| {
        let mut rewritten = HashMap::new();
        visit_insts(cursor, |cursor, inst| {
            if matches!(
                cursor.body[inst].op,
                Op::Binary(_)
                    | Op::FCmp(_)
                    | Op::Br
                    | Op::CondBr
                    | Op::ExtractValue
                    | Op::ExtractElement
                    | Op::InsertElement
                    | Op::ShuffleVector
            ) {
                return Ok(());
            }
            for index in 0..cursor.body.stored_args(inst).len() {
                let pointer = cursor.body.arg(inst, index);
                if pointer.as_const().is_none() || !cursor.module.types.is_pointer(cursor.ty(pointer)) {
                    continue;
                }
                let address = Address::of(cursor, pointer);
                let Some(member) = cursor.as_global(address.root) else { continue };
                let Some(&(cbuffer, start)) = members.get(&member) else { continue };
                let Some(handle) = handles.get(&cbuffer) else {
                    let name = &cursor.module.symbols[cursor.module.globals[cbuffer].name];
                    bail!(cursor.body[inst].pos, "this is in the cbuffer `@{name}`, which is never bound");
                };
                let ty = cursor.ty(pointer);
                // At the entry, the address serves every use, phis included.
                cursor.body.args_mut(inst)[index] = *rewritten.entry(pointer).or_insert_with(|| {
                    let handle = handle.emit(cursor.before(inst).at_entry());
                    let base = cursor.intrinsic(Intrinsic::GetBasePointer, ty, &[handle]);
                    address.offset.plus(start).apply(cursor, base)
                });
            }
            Ok(())
        })
    })
}

/// Removes `!hlsl.cbs`, and gives the handle variable and byte offset of each member.
fn take_members(module: &mut Module) -> Result<HashMap<GlobalId, (GlobalId, u32)>> {
    let mut members = HashMap::new();
    for node in module.take_named_metadata("hlsl.cbs") {
        // The optimiser leaves `null` for a cbuffer or member that it has removed.
        let mut globals = module.metadata.operands(node).iter().map(|&md| module.md_as_global(md));
        let Some(cbuffer) = globals.next().flatten() else { continue };
        let types = &module.types;
        let layout = ResourceType::of(types, module.globals[cbuffer].ty).map(|resource| resource.element);
        let Some((layout, count)) = layout.and_then(|layout| Some((layout, member_count(types, layout)?)))
        else {
            bail!(
                module.metadata.pos(node),
                "a node of `!hlsl.cbs` starts with a variable of type `dx.CBuffer`"
            );
        };
        let fields =
            (0..count).filter(|&index| !types.member(layout, index).is_some_and(|ty| is_padding(types, ty)));
        for (global, field) in globals.zip(fields) {
            members.extend(global.map(|global| (global, (cbuffer, types.offset(layout, field) as u32))));
        }
    }
    Ok(members)
}

/// Records the binding that the store `inst` puts in a global, if it does.
fn note_handle(cursor: &Cursor<'_>, inst: Inst, handles: &mut HashMap<GlobalId, Handle>) -> Result<()> {
    let is_constant = |arg: Value| arg.as_const().is_some();
    if let Some(global) = cursor.as_global(cursor.body.arg(inst, 1))
        && let Some((call, op)) = cursor.def(cursor.body.arg(inst, 0))
        && makes_handle(op)
        && cursor.body.operands(call).all(is_constant)
    {
        handles.insert(global, Handle::read(cursor, call)?);
    }
    Ok(())
}
