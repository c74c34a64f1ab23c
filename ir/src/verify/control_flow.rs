//! Blocks and the edges between them.

use smallvec::SmallVec;

use super::refuse;
use crate::{Block, Body, Inst, Result, SourcePos, Value, bail};

/// Checks that each block ends in a terminator whose targets exist, so that the graph can be built.
pub(super) fn check_terminators(body: &Body) -> Result<()> {
    let Some(entry) = body.layout.entry() else { refuse!("a function's body has no block") };
    for block in body.layout.blocks() {
        let last = body.layout.last_inst(block);
        let pos = last.map_or(SourcePos::NONE, |last| body[last].pos);
        if !last.is_some_and(|last| body[last].op.is_terminator()) {
            bail!(pos, "a block must end with `br`, `switch`, `ret` or `unreachable`");
        }
        for target in body.successors(block) {
            if target == entry {
                bail!(pos, "a branch cannot go to the function's first block");
            }
            if !body.layout.has_block(target) {
                bail!(pos, "a branch goes to a block that is not in the function");
            }
        }
    }
    Ok(())
}

/// Every edge as `(target, source)`, sorted. Unlike a `Cfg`, it has those from unreachable blocks.
pub(super) struct Edges(SmallVec<[(Block, Block); 16]>);

impl Edges {
    pub(super) fn new(body: &Body) -> Self {
        let mut edges = SmallVec::new();
        for source in body.layout.blocks() {
            edges.extend(body.successors(source).map(|target| (target, source)));
        }
        edges.sort_unstable();
        Self(edges)
    }

    /// Checks that `phi`, in `block`, has one entry for each edge.
    pub(super) fn check_phi(&self, body: &Body, block: Block, phi: Inst) -> Result<()> {
        let from_here = &self.0[self.0.partition_point(|&(target, _)| target < block)..];
        let edges = &from_here[..from_here.partition_point(|&(target, _)| target == block)];
        let mut entries: SmallVec<[(Block, Value); 8]> =
            body.incoming(phi).map(|(value, source)| (source, value)).collect();
        entries.sort_unstable();
        if entries.len() != edges.len() {
            let (found, needed) = (entries.len(), edges.len());
            refuse!("`phi` needs one entry for each edge into its block, which is {needed}, but has {found}");
        }
        if entries.iter().zip(edges).any(|(entry, edge)| entry.0 != edge.1) {
            refuse!("the entries of this `phi` do not match the blocks that branch here");
        }
        if entries.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1) {
            refuse!("this `phi` has two different values for one block");
        }
        Ok(())
    }
}
