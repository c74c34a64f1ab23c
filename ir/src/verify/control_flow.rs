//! Blocks and the edges between them.

use cranelift_entity::EntityRef;
use hashbrown::HashMap;

use super::refuse;
use crate::analysis::Cfg;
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

/// How many edges lead from each block to the one whose phis are being checked.
pub(super) struct Edges {
    /// Each edge from an unreachable block, which a `Cfg` lacks, by target.
    stray: HashMap<Block, Vec<Block>>,
    /// By source: the edges that the current phi has not matched yet, and the value that it takes from there.
    open: Vec<(u32, Option<Value>)>,
}

impl Edges {
    pub(super) fn new(body: &Body, cfg: &Cfg) -> Self {
        let mut stray = HashMap::<_, Vec<_>>::new();
        for source in body.layout.blocks().filter(|&block| !cfg.is_reachable(block)) {
            body.successors(source).for_each(|target| stray.entry(target).or_default().push(source));
        }
        Self { stray, open: vec![(0, None); body.layout.block_id_count()] }
    }

    /// Checks that `phi`, in `block`, has one entry for each edge.
    pub(super) fn check_phi(&mut self, body: &Body, cfg: &Cfg, block: Block, phi: Inst) -> Result<()> {
        let (reachable, stray) =
            (cfg.predecessors(block), self.stray.get(&block).map_or(&[][..], |stray| stray));
        let (found, needed) = (body.stored_args(phi).len() / 2, reachable.len() + stray.len());
        if found != needed {
            refuse!("`phi` needs one entry for each edge into its block, which is {needed}, but has {found}");
        }
        for source in reachable.iter().chain(stray) {
            self.open[source.index()] = (self.open[source.index()].0 + 1, None);
        }
        for (value, source) in body.incoming(phi) {
            let Some((count @ 1.., taken)) = self.open.get_mut(source.index()) else {
                refuse!("the entries of this `phi` do not match the blocks that branch here");
            };
            if *taken.get_or_insert(value) != value {
                refuse!("this `phi` has two different values for one block");
            }
            *count -= 1;
        }
        Ok(())
    }
}
