//! `fix-irreducible`: gives every cycle one way in.
//!
//! DXIL's control flow must be reducible. The edges into a cycle's entries go to one new header instead, which
//! sends control on by a number that each edge sets. Values cross blocks through local variables meanwhile, so
//! `sroa` must follow.
//!
//! ```llvm
//! entry: br i1 %c, label %a, label %b      entry:  br i1 %c, label %to.a, label %to.b      ; each sets %next
//! a:     br label %b                       header: br i1 %next.is.0, label %a, label %b
//! b:     br i1 %d, label %a, label %end    a:      br label %to.b
//! ```

use cranelift_entity::SecondaryMap;
use dxil_ir::analysis::{Cfg, Dominators};
use dxil_ir::{Block, Cursor, Kinds, Module, Op, Result, Type, bail};

use crate::Context;
use crate::rewrite::{demote_phi, drop_tokens, find_insts, infer_tokens, jump_table, reachable_cfg, spill};

/// Each takes a walk over the function, and no front end for shaders makes even one.
const MOST_CYCLES: usize = 256;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(|cursor| {
        if cursor.body.layout.blocks().nth(2).is_none() || tangle(&cursor.body.cfg()).is_none() {
            return Ok(());
        }
        let had_tokens = cursor.body.may_have(Kinds::TOKEN);
        drop_tokens(cursor)?;
        reachable_cfg(cursor.body);
        for phi in find_insts(cursor.body, |data| data.op == Op::Phi) {
            demote_phi(cursor, phi);
        }
        spill(cursor, |_, _, _| true);
        for _ in 0..MOST_CYCLES {
            let cfg = cursor.body.cfg();
            let Some(entries) = tangle(&cfg) else {
                // Without tokens, a wave operation would leave its loop if the branch after it were folded.
                cursor.body.retake_census();
                infer_tokens(cursor, had_tokens);
                return Ok(());
            };
            add_header(cursor, &cfg, &entries);
        }
        bail!(cursor.pos, "the function has more than {MOST_CYCLES} loops with several ways in")
    })
}

/// The entries of a cycle that has several.
fn tangle(cfg: &Cfg) -> Option<Vec<Block>> {
    let dominators = cfg.has_cycle().then(|| Dominators::new(cfg))?;
    let (source, target) = dominators.irreducible_edge()?;
    let mut above = std::iter::successors(Some(target), |&block| dominators.parent(block));
    let top = above.find(|&block| dominators.dominates(block, source))?;

    // The cycle is what both reaches the target and is reached from it, without passing the top.
    let mut reaches = SecondaryMap::<Block, bool>::new();
    let mut followers = SecondaryMap::<Block, Vec<Block>>::new();
    let mut pending = vec![target];
    while let Some(block) = pending.pop() {
        if block != top && !std::mem::replace(&mut reaches[block], true) {
            pending.extend(cfg.predecessors(block));
            cfg.predecessors(block).iter().for_each(|&source| followers[source].push(block));
        }
    }
    let mut inside = SecondaryMap::<Block, bool>::new();
    pending.push(target);
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut inside[block], true) {
            pending.extend(&followers[block]);
        }
    }
    let is_entry =
        |&block: &Block| inside[block] && cfg.predecessors(block).iter().any(|&source| !inside[source]);
    Some(cfg.order().iter().copied().filter(is_entry).collect())
}

fn add_header(cursor: &mut Cursor<'_>, cfg: &Cfg, entries: &[Block]) {
    let next = cursor.before_terminator(entries[0]).alloca(Type::I32);
    let header = cursor.body.add_block_after(entries[0]);
    let number = cursor.at_end(header).load(Type::I32, next);
    jump_table(cursor, number, entries);
    for (&entry, number) in entries.iter().zip(0..) {
        for &source in cfg.predecessors(entry) {
            let (setter, number) = (cursor.body.add_block_after(source), cursor.i32(number));
            cursor.at_end(setter).store(number, next);
            cursor.br(header);
            cursor.body.retarget(cursor.body.terminator(source), entry, setter);
        }
    }
}
