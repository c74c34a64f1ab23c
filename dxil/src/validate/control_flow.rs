//! Loops, and the operations that must come in a certain order.

use cranelift_entity::{EntitySet, SecondaryMap};
use dxil_ir::analysis::{Cfg, Dominators};
use dxil_ir::*;

use super::FunctionValidator;

impl FunctionValidator<'_, '_> {
    pub(super) fn control_flow(&mut self) -> Result<()> {
        let body = self.body;
        let is_straight = body.layout.entry().is_none_or(|entry| body.successors(entry).next().is_none());
        if is_straight && self.ordered.is_empty() {
            return Ok(());
        }
        let cfg = Cfg::new(body);
        if !cfg.has_cycle() && self.ordered.is_empty() {
            return Ok(());
        }
        let dominators = Dominators::new(&cfg);
        if let Some((source, _)) = dominators.irreducible_edge() {
            // Microsoft's validator keeps only its verdict on the last function.
            if !self.shader.is_strict && self.shader.last_body != Some(self.function) {
                return Ok(());
            }
            bail!(
                body[body.terminator(source)].pos,
                "this branch closes a loop that has more than one way in"
            );
        }
        let leads_out = reaching_an_exit(body, &cfg, None);
        if let Some(&block) = cfg.order().iter().rfind(|&&block| !leads_out.contains(block)) {
            bail!(body[body.terminator(block)].pos, "this loop never ends");
        }
        if self.ordered.is_empty() { Ok(()) } else { self.order(&cfg, &dominators) }
    }

    fn order(&self, cfg: &Cfg, dominators: &Dominators<'_>) -> Result<()> {
        let body = self.body;
        let mut places = SecondaryMap::new();
        body.layout.insts().zip(0u32..).for_each(|(inst, place)| places[inst] = place);
        let precedes =
            |first: Inst, second: Inst| match (body.layout.block_of(first), body.layout.block_of(second)) {
                (Some(a), Some(b)) if a == b => places[first] < places[second],
                (Some(a), Some(b)) => {
                    !cfg.is_reachable(b) || cfg.is_reachable(a) && dominators.dominates(a, b)
                }
                _ => false,
            };
        let calls_of = |op| self.ordered.iter().copied().filter(move |&inst| body[inst].op == Op::Dx(op));

        for op in [DxOp::SetMeshOutputCounts, DxOp::GetMeshPayload, DxOp::DispatchMesh] {
            if let Some(second) = calls_of(op).nth(1) {
                bail!(body[second].pos, "a shader can call `{}` only once", op.info().name);
            }
        }
        let counts = calls_of(DxOp::SetMeshOutputCounts).next();
        let outputs = [DxOp::StoreVertexOutput, DxOp::StorePrimitiveOutput, DxOp::EmitIndices];
        // Within one block, DXC itself puts them in any order.
        let follows = |counts, output| {
            body.layout.block_of(counts) == body.layout.block_of(output) || precedes(counts, output)
        };
        let is_early = |&output: &Inst| counts.is_none_or(|counts| !follows(counts, output));
        if let Some(output) = outputs.into_iter().flat_map(calls_of).find(is_early) {
            bail!(body[output].pos, "`SetMeshOutputCounts` must come before this output, on every path");
        }
        if let Some(dispatch) = calls_of(DxOp::DispatchMesh).next()
            && reaching_an_exit(body, cfg, body.layout.block_of(dispatch)).contains(cfg.order()[0])
        {
            bail!(body[dispatch].pos, "`DispatchMesh` must be on every path through the shader");
        }

        let mut completions = SecondaryMap::<Inst, Option<Inst>>::new();
        for call in calls_of(DxOp::OutputComplete) {
            if let Some(record) = body.arg(call, 0).as_inst() {
                completions[record].get_or_insert(call);
            }
        }
        for inst in body.layout.insts().filter(|_| !completions.is_empty()) {
            if body
                .operands(inst)
                .filter_map(|arg| completions[arg.as_inst()?])
                .any(|done| precedes(done, inst))
            {
                bail!(body[inst].pos, "this uses a record after `OutputComplete`");
            }
        }
        Ok(())
    }
}

/// The blocks from which the function can end without passing through `barred`.
fn reaching_an_exit(body: &Body, cfg: &Cfg, barred: Option<Block>) -> EntitySet<Block> {
    let mut reached = EntitySet::with_capacity(body.layout.block_id_count());
    let mut pending: Vec<Block> =
        cfg.order().iter().copied().filter(|&block| body.successors(block).next().is_none()).collect();
    while let Some(block) = pending.pop() {
        if Some(block) != barred && reached.insert(block) {
            pending.extend(cfg.predecessors(block));
        }
    }
    reached
}
