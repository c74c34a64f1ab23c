//! Visits instructions while they are being rewritten.

use dxil_ir::{Block, Body, Cursor, Inst, InstData, Result, Type, Value};

/// Visits each instruction of `block`. A visit may remove it, or add others before it, which are not visited.
#[inline]
pub fn visit_block(
    cursor: &mut Cursor<'_>,
    block: Block,
    mut visit: impl FnMut(&mut Cursor<'_>, Inst) -> Result<()>,
) -> Result<()> {
    let mut next = cursor.body.layout.first_inst(block);
    while let Some(inst) = next {
        next = cursor.body.layout.next_inst(inst);
        visit(cursor, inst)?;
    }
    Ok(())
}

/// Visits each instruction of the function, as [`visit_block`] does.
#[inline]
pub fn visit_insts(
    cursor: &mut Cursor<'_>,
    mut visit: impl FnMut(&mut Cursor<'_>, Inst) -> Result<()>,
) -> Result<()> {
    let mut next = cursor.body.layout.entry();
    while let Some(block) = next {
        next = cursor.body.layout.next_block(block);
        // A call through `&mut visit` would not be inlined.
        visit_block(cursor, block, |cursor, inst| visit(cursor, inst))?;
    }
    Ok(())
}

/// The instructions that `wanted` picks, in order.
#[inline]
pub fn find_insts(body: &Body, mut wanted: impl FnMut(&InstData) -> bool) -> Vec<Inst> {
    let mut found = Vec::new();
    for inst in body.layout.insts().filter(|&inst| wanted(&body[inst])) {
        found.push(inst);
    }
    found
}

/// Removes `inst`, whose users take `value` if it has a result.
#[inline]
pub fn supersede(cursor: &mut Cursor<'_>, inst: Inst, value: Value) {
    match cursor.body[inst].ty {
        Type::VOID => cursor.body.layout.remove_inst(inst),
        _ => cursor.body.replace(inst, value),
    }
}
