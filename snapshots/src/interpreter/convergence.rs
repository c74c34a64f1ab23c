//! Which threads run an instruction together, under maximal reconvergence.
//!
//! They are those that reach it by the same calls, in the same iteration of each loop around it. A loop is a
//! natural loop, widened to the instructions that still use its convergence token on their way out.

use cranelift_entity::{EntitySet, SecondaryMap};
use dxil::ir::analysis::{Cfg, Dominators};
use dxil::ir::{Block, Body, Inst, Intrinsic, Op};

/// The loops of a function.
pub struct Loops {
    cfg: Cfg,
    /// The headers of the loops around each block, outermost first.
    around: SecondaryMap<Block, Vec<Block>>,
    latches: SecondaryMap<Block, Vec<Block>>,
    /// The loops that end within each block, by header, and the places there that use their tokens.
    last_uses: SecondaryMap<Block, Vec<(Block, usize)>>,
}

/// The iteration that a thread is in, by loop header.
pub type Iterations = SecondaryMap<Block, usize>;

impl Loops {
    pub fn new(body: &Body) -> Self {
        let cfg = Cfg::new(body);
        let dominators = Dominators::new(&cfg);
        let token_users = token_users(body, &cfg);
        let mut around = SecondaryMap::<Block, Vec<Block>>::new();
        let mut latches = SecondaryMap::<Block, Vec<Block>>::new();
        let mut last_uses = SecondaryMap::<Block, Vec<_>>::new();
        for &header in cfg.order() {
            let sources = cfg.back_edges(header).iter().copied();
            latches[header] = sources.filter(|&source| dominators.dominates(header, source)).collect();
            if latches[header].is_empty() {
                continue;
            }
            let mut inside = EntitySet::new();
            inside.insert(header);
            around[header].push(header);
            let mut pending = latches[header].clone();
            pending.extend(token_users[header].iter().map(|&(block, _)| block));
            while let Some(block) = pending.pop() {
                if inside.insert(block) {
                    around[block].push(header);
                    pending.extend(cfg.predecessors(block));
                }
            }
            for &(block, place) in &token_users[header] {
                if !body.successors(block).any(|next| inside.contains(next)) {
                    last_uses[block].push((header, place));
                }
            }
        }
        Self { cfg, around, latches, last_uses }
    }

    /// Counts the edge from `source` to `target`.
    pub fn follow(&self, source: Block, target: Block, iterations: &mut Iterations) {
        if !self.latches[target].is_empty() {
            iterations[target] =
                if self.latches[target].contains(&source) { iterations[target] + 1 } else { 0 };
        }
    }

    /// Appends how far a thread at `inst` has come. Threads that are together have equal positions, and a thread
    /// that can catch up with another has the lesser.
    pub fn position(
        &self,
        body: &Body,
        block: Block,
        inst: Inst,
        iterations: &Iterations,
        out: &mut Vec<usize>,
    ) {
        let place = body.layout.block_insts(block).take_while(|&at| at != inst).count();
        let is_inside = |&&header: &&Block| {
            let last_use = self.last_uses[block].iter().rfind(|&&(ending, _)| ending == header);
            last_use.is_none_or(|&(_, last)| place <= last)
        };
        let around = self.around[block].iter().filter(is_inside);
        out.extend(around.flat_map(|&header| [self.cfg.rank(header), iterations[header]]));
        out.extend([self.cfg.rank(block), place]);
    }
}

/// For each block that makes a loop's token, the blocks and places in them that use it or a token made from it.
fn token_users(body: &Body, cfg: &Cfg) -> SecondaryMap<Block, Vec<(Block, usize)>> {
    let mut users = SecondaryMap::<Block, Vec<_>>::new();
    for &block in cfg.order() {
        for (place, inst) in body.layout.block_insts(block).enumerate() {
            let tokens = std::iter::successors(body.token(inst), |&token| body.token(token));
            let hearts = tokens.filter(|&token| body[token].op == Op::Intrinsic(Intrinsic::ConvergenceLoop));
            hearts
                .filter_map(|token| body.layout.block_of(token))
                .for_each(|header| users[header].push((block, place)));
        }
    }
    users
}
