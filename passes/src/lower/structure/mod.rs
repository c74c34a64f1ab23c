//! `dxil-structure`: gives loops, switches and branches the shapes that DXC's have.
//!
//! Drivers and translators rebuild structured code from the graph, and are tested on DXC's output. Afterwards a
//! loop has one way in, and one way round so that lanes which `continue` wait for the others. A [switch](switches) leads only to
//! blocks of its own, and the places where [branches meet](joins) follow one another.
//!
//! ```llvm
//! loop:                                                            loop:
//!   switch i32 %i, label %body [i32 4, label %after.loop]            %0 = icmp eq i32 %i, 4
//!                                                                    br i1 %0, label %after.loop, label %body
//! ```

mod joins;
mod switches;

use dxil_ir::analysis::Cfg;
use dxil_ir::{Block, Cursor, Hints, LoopHint, Module, Result};

use crate::Context;
use crate::rewrite::{funnel, reachable_cfg};

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(|cursor| {
        if cursor.body.layout.blocks().nth(1).is_some() {
            // A merged latch can be the end of a switch.
            settle_loops(cursor);
            switches::split_strays(cursor);
            joins::put_in_line(cursor);
        }
        Ok(())
    })
}

fn settle_loops(cursor: &mut Cursor<'_>) {
    let cfg = reachable_cfg(cursor.body);
    for &header in cfg.order() {
        let latch = match *cfg.back_edges(header) {
            [] => continue,
            [latch] => cursor.body.terminator(latch),
            ref latches => funnel(cursor, latches, header),
        };
        if is_join(&cfg, header) {
            add_preheader(cursor, ways_in(&cfg, header), header);
        }
        // DXC leaves no loop that has a count, and dxil-spirv takes one as an order never to unroll.
        let hints = cursor.body[latch].hints;
        if let Some(LoopHint::UnrollBy(_)) = hints.looping() {
            cursor.body.set_hints(latch, Hints::new(hints.branch(), None));
        }
    }
}

/// dxil-spirv can compute wrong values where the start of a loop is also the end of a branch.
fn add_preheader(cursor: &mut Cursor<'_>, sources: &[Block], header: Block) {
    let branches = sources.iter().map(|&source| cursor.body.terminator(source));
    let hints: Vec<_> = branches.map(|branch| (branch, cursor.body[branch].hints)).collect();
    let jump = funnel(cursor, sources, header);
    // A loop's hint on one of them is that of another loop, so it does not move.
    for (branch, hints) in hints.into_iter().chain([(jump, Hints::default())]) {
        cursor.body.set_hints(branch, hints);
    }
}

/// The source of each edge into `block`, but for those that close a loop.
fn ways_in(cfg: &Cfg, block: Block) -> &[Block] {
    let sources = cfg.predecessors(block);
    &sources[..sources.len() - cfg.back_edges(block).len()]
}

/// Whether paths from different blocks meet at `block`.
fn is_join(cfg: &Cfg, block: Block) -> bool {
    let sources = ways_in(cfg, block);
    sources.first() != sources.last()
}
