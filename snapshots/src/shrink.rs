//! Cuts a failing shader down, for as long as it fails in the same way.

use std::collections::HashSet;

use dxil::ir::analysis::Cfg;
use dxil::ir::{Body, ConstKind, Effects, FuncId, Inst, InstData, Module, Op, Type, Value};
use dxil::parser::{ParseOptions, parse};

/// A way to make an instruction simpler.
#[derive(Clone, Copy)]
enum Edit {
    /// Drop it, and give its users zero.
    Drop,
    /// Give its users this operand instead, or always take this edge.
    Choose(usize),
}

/// The smallest text found from `text` on which `still_fails` holds. That also has to turn down IR that is
/// malformed or no longer well defined.
pub fn shrink(text: &str, mut still_fails: impl FnMut(&str) -> bool) -> String {
    let Ok(mut best) = parse(text, &ParseOptions::default()) else { return text.into() };
    let mut best_text = text.to_owned();
    loop {
        let before = best_text.len();
        for edit in [Edit::Drop, Edit::Choose(0), Edit::Choose(1), Edit::Choose(2)] {
            // Late instructions go first: each takes with it all that only it used.
            let mut sites = sites(&best);
            let mut run = 1;
            while !sites.is_empty() {
                let (mut candidate, start) = (best.clone(), sites.len().saturating_sub(run));
                let edited =
                    sites[start..].iter().rev().filter(|&&site| apply(&mut candidate, site, edit)).count();
                let text = (edited > 0).then(|| tidy(&mut candidate)).filter(|text| still_fails(text));
                let settled = text.is_some() || edited <= 1;
                run = match text {
                    Some(text) => {
                        (best, best_text) = (candidate, text);
                        run * 2
                    }
                    None => (run / 2).max(1),
                };
                if settled {
                    sites.truncate(start);
                }
            }
        }
        if best_text.len() >= before {
            return best_text;
        }
    }
}

fn sites(module: &Module) -> Vec<(FuncId, Inst)> {
    module.bodies().flat_map(|(id, body)| body.layout.insts().map(move |inst| (id, inst))).collect()
}

/// Whether the edit could be made.
fn apply(module: &mut Module, (function, inst): (FuncId, Inst), edit: Edit) -> bool {
    let Some(mut body) = module.functions[function].body.take() else { return false };
    let edited = simplify(module, &mut body, inst, edit).is_some();
    body.apply_replacements();
    module.functions[function].body = Some(body);
    edited
}

fn simplify(module: &mut Module, body: &mut Body, inst: Inst, edit: Edit) -> Option<()> {
    let block = body.layout.block_of(inst).filter(|&block| body.layout.has_block(block))?;
    let InstData { op, ty, .. } = body[inst];
    match edit {
        Edit::Choose(index) if matches!(op, Op::CondBr | Op::Switch) => {
            let targets: Vec<_> = body.successors(block).collect();
            let chosen = *targets.get(index)?;
            body.redefine(inst, InstData::new(Op::Br, Type::VOID), &[chosen.into()]);
            for target in targets {
                let mut spare = target == chosen;
                body.retain_incoming(target, move |source| source != block || std::mem::take(&mut spare));
            }
        }
        _ if op.is_terminator() || ty == Type::TOKEN => return None,
        Edit::Choose(index) => {
            let fits = |&operand: &Value| body.type_of(module, operand) == ty && operand != inst.into();
            let operand = body.operands(inst).filter(fits).nth(index)?;
            body.replace(inst, operand);
        }
        Edit::Drop if ty == Type::VOID => body.layout.remove_inst(inst),
        Edit::Drop if module.types.is_pointer(ty) || module.types.is_resource(ty) => return None,
        Edit::Drop => body.replace(inst, module.zero(ty).into()),
    }
    Some(())
}

/// Removes what nothing reaches or uses, and gives the text of the rest.
fn tidy(module: &mut Module) -> String {
    let (mut called, mut constants) = (HashSet::new(), Vec::new());
    for (_, function) in module.functions.iter_mut() {
        let Some(body) = function.body.as_deref_mut() else { continue };
        tidy_blocks(body);
        remove_unused(body);
        for inst in body.layout.insts() {
            called.insert(body[inst].op);
            constants.extend(body.operands(inst).filter_map(Value::as_const));
        }
    }
    let is_unused = |&id: &FuncId| module.entry_stage(id).is_none() && !called.contains(&Op::Call(id));
    for id in module.bodies().map(|(id, _)| id).filter(is_unused).collect::<Vec<_>>() {
        module.remove_function(id);
    }
    let in_cbuffers =
        module.named_metadata("hlsl.cbs").iter().flat_map(|&node| module.metadata.operands(node));
    let mut globals: HashSet<_> = in_cbuffers.filter_map(|&md| module.md_as_global(md)).collect();
    while let Some(constant) = constants.pop() {
        constants.extend(module.constants.operands(constant));
        if let ConstKind::Global(id) = module.constants[constant].kind
            && globals.insert(id)
        {
            constants.extend(module.globals[id].init);
        }
    }
    module.globals.iter_mut().for_each(|(id, global)| global.removed |= !globals.contains(&id));
    module.to_string()
}

/// Removes the blocks that nothing reaches, and joins those that always follow each other.
fn tidy_blocks(body: &mut Body) {
    let cfg = Cfg::new(body);
    for block in body.layout.blocks().collect::<Vec<_>>() {
        match cfg.is_reachable(block) {
            true => body.retain_incoming(block, |source| cfg.is_reachable(source)),
            false => body.layout.remove_block(block),
        }
    }
    for &block in cfg.order().iter().rev() {
        let &[source] = cfg.predecessors(block) else { continue };
        if body[body.terminator(source)].op == Op::Br {
            body.phis(block).into_iter().for_each(|phi| body.replace(phi, body.arg(phi, 0)));
            body.layout.remove_inst(body.terminator(source));
            body.layout.move_tail(body.layout.first_inst(block).expect("a block has a terminator"), source);
            body.layout.remove_block(block);
            body.rename_source(block, source);
        }
    }
    body.apply_replacements();
}

fn remove_unused(body: &mut Body) {
    let insts: Vec<Inst> = body.layout.insts().collect();
    let acts =
        |&inst: &Inst| body[inst].op.is_terminator() || body[inst].op.effects().contains(Effects::WRITES);
    let (mut pending, mut used): (Vec<Inst>, _) =
        (insts.iter().copied().filter(acts).collect(), HashSet::new());
    while let Some(inst) = pending.pop() {
        if used.insert(inst) {
            pending.extend(body.operands(inst).filter_map(Value::as_inst));
        }
    }
    insts.into_iter().filter(|inst| !used.contains(inst)).for_each(|inst| body.layout.remove_inst(inst));
}
