//! Lays a loop's iterations out one after another, folding each as it is copied.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use dxil_ir::analysis::Cfg;
use dxil_ir::{Block, Body, Cursor, Flags, Hints, Inst, InstData, Op, Type, Value, Values};

use super::Rolled;
use crate::rewrite::{copy_inst, is_break_edge, known_target};

pub(super) struct Copier<'a> {
    cfg: &'a Cfg,
    /// The latest copy of each instruction of the loop.
    values: SecondaryMap<Inst, PackedOption<Value>>,
    /// This iteration's copy of each block that it reaches. Blocks that only follow each other share one.
    blocks: SecondaryMap<Block, PackedOption<Block>>,
    /// Where the branch of each such block goes in this iteration, if that is known.
    decided: SecondaryMap<Block, PackedOption<Block>>,
    is_inside: SecondaryMap<Block, bool>,
    header: Option<Block>,
    /// The copy of the header for the next iteration, once something leads there.
    next_start: Option<Block>,
    /// The block that alone can leave the loop, and whether it does in this iteration.
    counted_exit: Option<(Block, bool)>,
    /// The operands of the copy that is being made.
    args: Vec<Value>,
}

impl<'a> Copier<'a> {
    pub(super) fn new(cfg: &'a Cfg, body: &Body) -> Self {
        let (blocks, decided, is_inside, header, next_start, counted_exit, args) = Default::default();
        let values = SecondaryMap::with_capacity(body.inst_id_count());
        Self { cfg, values, blocks, decided, is_inside, header, next_start, counted_exit, args }
    }

    /// Requires that the values of a loop with several exits leave it only through their phis. The loop stays,
    /// unreachable.
    pub(super) fn unroll(&mut self, cursor: &mut Cursor<'_>, rolled: &Rolled) {
        let header = *self.header.insert(rolled.blocks[0]);
        rolled.blocks.iter().for_each(|&block| self.is_inside[block] = true);
        let exits = self.exit_edges(cursor, rolled);
        let counters = cursor.body.phis(header);
        let joins: Vec<Inst> = rolled.blocks[1..].iter().flat_map(|&block| cursor.body.phis(block)).collect();

        let first = *self.next_start.insert(cursor.body.layout.create_block());
        cursor.body.retarget(cursor.body.terminator(rolled.entry), header, first);
        let (mut source, mut last_placed) = (rolled.entry, rolled.entry);
        let mut go_to = |cursor: &mut Cursor<'_>, copy| {
            if !cursor.at_end(copy).body.layout.has_block(copy) {
                cursor.body.layout.insert_block_after(copy, std::mem::replace(&mut last_placed, copy));
            }
        };
        for trip in 1..=rolled.trips {
            self.counted_exit = rolled.sole_exit.map(|block| (block, trip == rolled.trips));
            let Some(start) = self.next_start.take() else { break };
            let incoming = counters.iter().filter_map(|&phi| cursor.body.incoming_from(phi, source));
            let incoming: Values = incoming.map(|value| translate(&self.values, value)).collect();
            counters.iter().zip(&incoming).for_each(|(&phi, &value)| self.values[phi] = value.into());
            rolled.blocks.iter().for_each(|&block| self.blocks[block] = None.into());
            self.blocks[header] = start.into();
            for &block in &rolled.blocks {
                let Some(copy) = self.blocks[block].expand() else { continue };
                go_to(cursor, copy);
                self.copy_block(cursor, block, copy);
            }
            self.connect_phis(cursor, &joins, &exits);
            source = rolled.latch;
        }
        // The count has shown that nothing gets here, even if folding has not.
        if let Some(beyond) = self.next_start.take() {
            go_to(cursor, beyond);
            cursor.insert(Op::Unreachable, Type::VOID, Flags::empty(), &[]);
        }
        rolled.blocks.iter().for_each(|&block| self.is_inside[block] = false);
        if rolled.sole_exit.is_some() {
            self.hand_over(cursor, rolled);
        }
    }

    /// Gives the users after the loop the values of its last iteration.
    fn hand_over(&self, cursor: &mut Cursor<'_>, rolled: &Rolled) {
        let originals: Vec<Inst> = super::insts_of(cursor, &rolled.blocks).collect();
        for inst in originals {
            if let Some(last) = self.values[inst].expand().filter(|_| cursor.body[inst].ty != Type::VOID) {
                cursor.body.replace(inst, last);
            }
        }
    }

    /// Each phi outside the loop, with the value and source of an edge from inside.
    fn exit_edges(&self, cursor: &Cursor<'_>, rolled: &Rolled) -> Vec<(Inst, Value, Block)> {
        let targets = rolled.blocks.iter().flat_map(|&block| cursor.body.successors(block));
        let mut exits: Vec<Block> = targets.filter(|&target| !self.is_inside[target]).collect();
        dxil_ir::sort_unique(&mut exits);
        let phis = exits.into_iter().flat_map(|exit| cursor.body.phis(exit));
        let edges =
            phis.flat_map(|phi| cursor.body.incoming(phi).map(move |(value, source)| (phi, value, source)));
        edges.filter(|&(.., source)| self.is_inside[source]).collect()
    }

    fn copy_block(&mut self, cursor: &mut Cursor<'_>, block: Block, copy: Block) {
        let mut next = cursor.body.layout.first_inst(block);
        while let Some(inst) = next {
            next = cursor.body.layout.next_inst(inst);
            let data = cursor.body[inst];
            if data.op == Op::Phi && Some(block) == self.header {
                continue;
            }
            self.args.clear();
            if data.op != Op::Phi {
                self.args.extend(cursor.body.operands(inst).map(|arg| translate(&self.values, arg)));
            }
            if next.is_none() {
                return self.copy_terminator(cursor, (block, copy), data, Values::from_slice(&self.args));
            }
            let value = copy_inst(cursor, data, &self.args);
            if value.as_inst().is_some() {
                cursor.body.copy_name(inst.into(), value);
            }
            self.values[inst] = value.into();
        }
    }

    fn copy_terminator(
        &mut self,
        cursor: &mut Cursor<'_>,
        (block, copy): (Block, Block),
        mut data: InstData,
        mut args: Values,
    ) {
        let breaks = self.header.is_some_and(|header| is_break_edge(cursor, block, header));
        if args.iter().any(|arg| self.header.is_some() && arg.as_block() == self.header) {
            data.hints = Hints::new(data.hints.branch(), None);
        }
        let decided = match args.first() {
            _ if let Some((_, leaves)) = self.counted_exit.filter(|&(exit, _)| exit == block) => {
                args.iter().filter_map(|arg| arg.as_block()).find(|&target| self.is_inside[target] != leaves)
            }
            Some(target) if data.op == Op::Br => target.as_block(),
            Some(&condition) => {
                known_target(cursor, data.op, if breaks { Value::TRUE } else { condition }, &args)
            }
            None => None,
        };
        self.decided[block] = decided.into();
        if let Some(target) = decided {
            if decided == self.header {
                self.next_start = Some(copy);
                return;
            } else if self.is_inside[target]
                && self.cfg.predecessors(target).len() == 1
                && !cursor.body.has_phis(target)
            {
                self.blocks[target] = copy.into();
                return;
            }
            (data.op, data.hints) = (Op::Br, Hints::new(None, data.hints.looping()));
            args = Values::from_elem(target.into(), 1);
        }
        for arg in &mut args {
            let Some(target) = arg.as_block().filter(|&target| self.is_inside[target]) else { continue };
            let mut known = self.blocks[target].expand();
            let slot = if Some(target) == self.header { &mut self.next_start } else { &mut known };
            *arg = (*slot.get_or_insert_with(|| cursor.body.layout.create_block())).into();
            self.blocks[target] = known.into();
        }
        copy_inst(cursor, data, &args);
    }

    /// Gives this iteration's edges to the copies of the phis in `joins`, and to those of the `exits`.
    fn connect_phis(&self, cursor: &mut Cursor<'_>, joins: &[Inst], exits: &[(Inst, Value, Block)]) {
        let edge = |body: &Body, phi, value, source: Block| {
            let is_taken =
                self.decided[source].expand().is_none_or(|target| body.layout.block_of(phi) == Some(target));
            Some([translate(&self.values, value), self.blocks[source].expand().filter(|_| is_taken)?.into()])
        };
        for &phi in joins {
            let is_reached =
                cursor.body.layout.block_of(phi).is_some_and(|block| self.blocks[block].is_some());
            let Some(copy) = translate(&self.values, phi.into()).as_inst().filter(|_| is_reached) else {
                continue;
            };
            let edges =
                cursor.body.incoming(phi).filter_map(|(value, source)| edge(cursor.body, phi, value, source));
            let args: Values = edges.flatten().collect();
            cursor.body.set_args(copy, &args);
        }
        for &(phi, value, source) in exits {
            edge(cursor.body, phi, value, source)
                .into_iter()
                .for_each(|edge| cursor.body.push_args(phi, edge));
        }
    }
}

#[inline]
fn translate(copies: &SecondaryMap<Inst, PackedOption<Value>>, value: Value) -> Value {
    value.as_inst().and_then(|inst| copies[inst].expand()).unwrap_or(value)
}
