//! Replaces the loads and stores of slots with values and phis, by dominance frontiers (Cytron et al.).

use cranelift_entity::SecondaryMap;
use dxil_ir::analysis::{Cfg, Dominators};
use dxil_ir::{Block, Cursor, Inst, Op, Type, Value, Values};
use smallvec::SmallVec;

use super::survey::Access;
use crate::rewrite::reinterpret;

/// Bytes of a variable that are always accessed together.
pub(super) struct Slot<'a> {
    pub(super) ty: Type,
    pub(super) initial: Option<Value>,
    /// The value whose name its phis take.
    pub(super) name: Value,
    /// In the dominator tree's preorder.
    pub(super) accesses: &'a [Access],
}

/// The phis that were added to each block, and their slots.
type Phis = SecondaryMap<Block, Vec<(Inst, u32)>>;

pub(super) fn rewrite(
    cursor: &mut Cursor<'_>,
    cfg: &Cfg,
    dominators: &Dominators<'_>,
    order: &[Block],
    slots: &[Slot<'_>],
) {
    if slots.is_empty() {
        return;
    }
    let mut slot_of = SecondaryMap::<Inst, u32>::with_default(u32::MAX);
    slot_of.resize(cursor.body.inst_id_count());
    for (slot, index) in slots.iter().zip(0..) {
        slot.accesses.iter().for_each(|access| slot_of[access.inst] = index);
    }
    let phis = if order.len() > 1 { place_phis(cursor, cfg, dominators, slots) } else { Phis::new() };

    let mut current: Vec<Option<Value>> = slots.iter().map(|slot| slot.initial).collect();
    // What to restore on leaving the part of the tree that a block dominates.
    let mut undo: Vec<(Block, u32, Option<Value>)> = Vec::new();
    for &block in order {
        while let Some((_, slot, value)) = undo.pop_if(|(setter, ..)| !dominators.dominates(*setter, block)) {
            current[slot as usize] = value;
        }
        for &(phi, slot) in &phis[block] {
            undo.push((block, slot, current[slot as usize].replace(phi.into())));
        }
        let mut next = cursor.body.layout.first_inst(block);
        while let Some(inst) = next {
            next = cursor.body.layout.next_inst(inst);
            let index = slot_of[inst];
            let Some(slot) = slots.get(index as usize) else { continue };
            let ty = cursor.before(inst).body[inst].ty;
            if ty == Type::VOID {
                let value = reinterpret(cursor, cursor.body.arg(inst, 0), slot.ty);
                let before = current[index as usize].replace(value);
                undo.extend((block != order[0]).then_some((block, index, before)));
                cursor.body.layout.remove_inst(inst);
            } else {
                let value = current[index as usize].unwrap_or_else(|| cursor.undef(ty));
                let value = reinterpret(cursor, value, ty);
                cursor.body.replace(inst, value);
            }
        }
        let has_phis = cursor.body.successors(block).any(|target| !phis[target].is_empty());
        let targets = if has_phis { cursor.body.args(cursor.body.terminator(block)) } else { Values::new() };
        for &(phi, slot) in
            targets.iter().filter_map(|target| target.as_block()).flat_map(|target| &phis[target])
        {
            let value = current[slot as usize].unwrap_or_else(|| cursor.undef(slots[slot as usize].ty));
            cursor.body.push_args(phi, [value, block.into()]);
        }
    }
}

fn place_phis(cursor: &mut Cursor<'_>, cfg: &Cfg, dominators: &Dominators<'_>, slots: &[Slot<'_>]) -> Phis {
    let frontiers = frontiers(cfg, dominators);
    let mut phis = Phis::with_capacity(cfg.block_id_count());
    let mut pending = Vec::new();
    for (slot, index) in slots.iter().zip(0..) {
        let body = &*cursor.body;
        let blocks = slot.accesses.iter().filter_map(|access| body.layout.block_of(access.inst));
        let is_store = |access: &&Access| matches!(body[access.inst].op, Op::Store(_));
        // When one store comes before every other access, no value from outside its subtree is ever read.
        let first = slot.accesses.first().filter(is_store).and_then(|first| body.layout.block_of(first.inst));
        let scope = first.filter(|&first| blocks.clone().all(|block| dominators.dominates(first, block)));
        let stores =
            slot.accesses.iter().filter(is_store).filter_map(|store| body.layout.block_of(store.inst));
        pending.extend(stores.filter(|&block| Some(block) != scope));
        pending.dedup();
        while let Some(block) = pending.pop() {
            for &join in &frontiers[block] {
                let in_scope = scope.is_none_or(|scope| scope != join && dominators.dominates(scope, join));
                if in_scope && phis[join].last().is_none_or(|&(_, last)| last != index) {
                    let phi = cursor.body.add_phi(join, slot.ty);
                    cursor.body.copy_name(slot.name, phi.into());
                    phis[join].push((phi, index));
                    pending.push(join);
                }
            }
        }
    }
    phis
}

/// For each block, the joins where its dominance ends.
fn frontiers(cfg: &Cfg, dominators: &Dominators<'_>) -> SecondaryMap<Block, SmallVec<[Block; 4]>> {
    let mut frontiers = SecondaryMap::<Block, SmallVec<[Block; 4]>>::with_capacity(cfg.block_id_count());
    for &join in cfg.order().iter().filter(|&&block| cfg.predecessors(block).len() > 1) {
        for &source in cfg.predecessors(join) {
            let mut climber = Some(source);
            while let Some(block) = climber.filter(|&block| Some(block) != dominators.parent(join)) {
                if frontiers[block].last() == Some(&join) {
                    break;
                }
                frontiers[block].push(join);
                climber = dominators.parent(block);
            }
        }
    }
    frontiers
}
