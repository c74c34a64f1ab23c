//! `dxil-resource-bindings`: gives registers to the resources that have none, and checks them all.
//!
//! Requires that each handle comes straight from its binding, and that unused ones are gone: as in DXC, they
//! take no register. In order of declaration, each resource gets the first free range of its class and space,
//! and an unbounded array the last. Ranges may not overlap, and a counter moves one way only.
//!
//! ```llvm
//! @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 2, …)              ; u0 and u1
//! @llvm.dx.resource.handlefromimplicitbinding(i32 7, i32 0, i32 1, …)      …handlefrombinding(i32 0, i32 2, i32 1, …)
//! ```

use std::collections::BTreeMap;

use dxil_container::ResourceClass;
use dxil_ir::{Cursor, Diagnostic, DxOp, Inst, Module, Op, Result, SourcePos, bail};
use hashbrown::HashMap;

use super::handle_calls::{Binding, ByBinding, Handle, Place, makes_handle};
use crate::Context;
use crate::analysis::ResourceType;
use crate::rewrite::{find_insts, visit_insts};
use crate::shader::Resource;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    let mut used = ByBinding::new();
    module.edit_bodies(|cursor| {
        let relevant = find_insts(cursor.body, |data| {
            makes_handle(data.op) || data.op == Op::Dx(DxOp::BufferUpdateCounter)
        });
        relevant.into_iter().try_for_each(|inst| note(&mut used, cursor, inst))
    })?;
    let mut used = Vec::from(used.all);
    dxil_ir::sort_by_pair(&mut used, |(binding, _)| match binding.place {
        Place::Register(first) => (0, first.into()),
        Place::Implicit(order) => (1, order.into()),
        Place::Heap => (2, 0),
    });

    let mut registers = Registers::default();
    let mut chosen = HashMap::new();
    for (binding, usage) in used.into_iter().take_while(|(binding, _)| binding.place != Place::Heap) {
        let first = registers.take(module, binding, &usage)?;
        if matches!(binding.place, Place::Implicit(_)) {
            chosen.insert(binding, first);
        }
    }
    if chosen.is_empty() {
        return Ok(());
    }
    module.edit_bodies(|cursor| {
        visit_insts(cursor, |cursor, inst| {
            if makes_handle(cursor.body[inst].op)
                && let mut handle = Handle::read(cursor, inst)?
                && let Some(&first) = chosen.get(&handle.binding)
            {
                handle.binding.place = Place::Register(first);
                let bound = handle.emit(cursor.before(inst));
                cursor.body.replace(inst, bound);
            }
            Ok(())
        })
    })
}

struct Usage {
    class: ResourceClass,
    pos: SourcePos,
    /// Whether the counter goes up, once that is seen.
    counts_up: Option<bool>,
}

/// Takes in a call that makes a handle, or one that moves a counter.
fn note(used: &mut ByBinding<Usage>, cursor: &mut Cursor<'_>, inst: Inst) -> Result<()> {
    let is_maker = makes_handle(cursor.body[inst].op);
    let handle = if is_maker { inst.into() } else { cursor.body.arg(inst, 0) };
    let Some((call, _)) = cursor.def(handle).filter(|&(_, op)| makes_handle(op)) else { return Ok(()) };
    let binding = Handle::read(cursor, call)?.binding;
    let id = used.id(binding, || {
        let class = ResourceType::of_handle(cursor.before(call), handle)?.class;
        Ok(Usage { class, pos: cursor.pos, counts_up: None })
    })?;
    if !is_maker && binding.place != Place::Heap {
        let goes_up = cursor.as_u32(cursor.body.arg(inst, 1)).is_some_and(|step| step as i8 > 0);
        if *used.all[id].1.counts_up.get_or_insert(goes_up) != goes_up {
            let name = binding.mention(cursor.module);
            bail!(cursor.body[inst].pos, "the counter of {name} is both incremented and decremented");
        }
    }
    Ok(())
}

/// The ranges that are taken, by class, space and first register.
#[derive(Default)]
struct Registers {
    taken: BTreeMap<(u8, u32, u32), (u32, Binding)>,
    /// For a class, space and count: a register below which no such range is free.
    searched: HashMap<(u8, u32, u32), u32>,
}

impl Registers {
    /// Takes the registers of `binding`, and gives the first.
    fn take(&mut self, module: &Module, binding: Binding, usage: &Usage) -> Result<u32> {
        let Usage { class, pos, .. } = *usage;
        let letter = ["t", "u", "b", "s"][class as usize];
        let (name, space) = (|| binding.mention(module), binding.space);
        let key = |register| (class as u8, space, register);
        let last_from = |first: u32| {
            if binding.count == Resource::UNBOUNDED {
                Some(u32::MAX)
            } else {
                first.checked_add(binding.count - 1)
            }
        };
        let clash = |first, last| {
            self.taken.range(key(0)..=key(last)).next_back().filter(|(_, (end, _))| *end >= first)
        };

        let (first, last) = if let Place::Register(first) = binding.place {
            let Some(last) = last_from(first) else { bail!(pos, "{} runs past the last register", name()) };
            if let Some((&(.., start), (_, other))) = clash(first, last) {
                let (other, shared) = (other.mention(module), start.max(first));
                bail!(
                    pos,
                    "{} and {other} are both bound to register {letter}{shared} of space {space}",
                    name()
                );
            }
            (first, last)
        } else {
            let mut candidate = Some(self.searched.get(&key(binding.count)).copied().unwrap_or(0));
            loop {
                let Some((first, last)) = candidate.and_then(|first| Some((first, last_from(first)?))) else {
                    let message =
                        format!("space {space} has no free range of `{letter}` registers for {}", name());
                    return Err(
                        Diagnostic::new(pos, message).with_help("give it a register, or another space")
                    );
                };
                match clash(first, last) {
                    Some((_, &(end, _))) => candidate = end.checked_add(1),
                    None => {
                        self.searched.insert(key(binding.count), first);
                        break (first, last);
                    }
                }
            }
        };
        self.taken.insert(key(first), (last, binding));
        Ok(first)
    }
}
