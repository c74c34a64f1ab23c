//! Lays a loop's iterations out one after another, folding each as it is copied.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use dxil_ir::{Block, Cursor, Flags, Hints, Inst, Op, Type, Value, Values};

use super::Rolled;
use crate::lower::convergence::is_break_edge;
use crate::rewrite::{copy_inst, known_target};

#[derive(Default)]
pub(super) struct Copier {
    /// The latest copy of each instruction of the loop.
    values: SecondaryMap<Inst, PackedOption<Value>>,
    /// This iteration's copy of each block that it reaches.
    blocks: SecondaryMap<Block, PackedOption<Block>>,
    is_inside: SecondaryMap<Block, bool>,
}

impl Copier {
    /// Requires that the loop's values leave it only through the phis of its exits. Those phis, and the copied
    /// ones, may be left with edges that no longer exist.
    pub(super) fn unroll(&mut self, cursor: &mut Cursor<'_>, rolled: &Rolled) {
        let header = rolled.blocks[0];
        rolled.blocks.iter().for_each(|&block| self.is_inside[block] = true);
        let exits = self.exit_edges(cursor, rolled);
        let counters = cursor.body.phis(header);

        let first = cursor.body.layout.create_block();
        cursor.body.retarget(cursor.body.terminator(rolled.entry), header, first);
        let (mut start, mut source, mut last_placed) = (Some(first), rolled.entry, rolled.entry);
        for _ in 0..rolled.trips {
            let Some(copy) = start.take() else { break };
            let incoming = counters.iter().filter_map(|&phi| cursor.body.incoming_from(phi, source));
            let incoming: Values = incoming.map(|value| self.translate(value)).collect();
            counters.iter().zip(incoming).for_each(|(&phi, value)| self.values[phi] = value.into());
            rolled.blocks.iter().for_each(|&block| self.blocks[block] = None.into());
            self.blocks[header] = copy.into();
            for &block in &rolled.blocks {
                let Some(copy) = self.blocks[block].expand() else { continue };
                cursor.body.layout.insert_block_after(copy, std::mem::replace(&mut last_placed, copy));
                self.copy_block(cursor.at_end(copy), block, header, &mut start);
            }
            self.connect_phis(cursor, rolled, &exits);
            source = rolled.latch;
        }
        // The count has shown that nothing gets here, even if folding has not.
        if let Some(beyond) = start {
            cursor.body.layout.insert_block_after(beyond, last_placed);
            cursor.at_end(beyond).insert(Op::Unreachable, Type::VOID, Flags::empty(), &[]);
        }
        for &block in &rolled.blocks {
            self.is_inside[block] = false;
        }
    }

    /// Each phi outside the loop, with the value and source of an edge from inside.
    fn exit_edges(&self, cursor: &Cursor<'_>, rolled: &Rolled) -> Vec<(Inst, Value, Block)> {
        let targets = rolled.blocks.iter().flat_map(|&block| cursor.body.successors(block));
        let mut exits: Vec<Block> = targets.filter(|&target| !self.is_inside[target]).collect();
        exits.sort_unstable();
        exits.dedup();
        let phis = exits.into_iter().flat_map(|exit| cursor.body.phis(exit));
        let edges =
            phis.flat_map(|phi| cursor.body.incoming(phi).map(move |(value, source)| (phi, value, source)));
        edges.filter(|&(.., source)| self.is_inside[source]).collect()
    }

    fn copy_block(
        &mut self,
        cursor: &mut Cursor<'_>,
        block: Block,
        header: Block,
        next_start: &mut Option<Block>,
    ) {
        let mut next = cursor.body.layout.first_inst(block);
        while let Some(inst) = next {
            next = cursor.body.layout.next_inst(inst);
            let mut data = cursor.body[inst];
            let mut args: Values = cursor.body.operands(inst).map(|arg| self.translate(arg)).collect();
            if data.op == Op::Phi && block == header {
                continue;
            } else if data.op == Op::Phi {
                args.clear();
            } else if data.op.is_terminator() {
                let condition = if is_break_edge(cursor, block, header) {
                    Some(Value::TRUE)
                } else {
                    args.first().copied()
                };
                if args.contains(&header.into()) {
                    data.hints = Hints::new(data.hints.branch(), None);
                }
                if let Some(target) =
                    condition.and_then(|condition| known_target(cursor, data.op, condition, &args))
                {
                    (data.op, data.hints) = (Op::Br, Hints::new(None, data.hints.looping()));
                    args = Values::from_elem(target.into(), 1);
                }
                for arg in &mut args {
                    let Some(target) = arg.as_block().filter(|&target| self.is_inside[target]) else {
                        continue;
                    };
                    let mut copy = self.blocks[target].expand();
                    let slot = if target == header { &mut *next_start } else { &mut copy };
                    *arg = (*slot.get_or_insert_with(|| cursor.body.layout.create_block())).into();
                    self.blocks[target] = copy.into();
                }
            }
            let copy = copy_inst(cursor, data, &args);
            if copy.as_inst().is_some() {
                cursor.body.copy_name(inst.into(), copy);
            }
            self.values[inst] = copy.into();
        }
    }

    fn connect_phis(&self, cursor: &mut Cursor<'_>, rolled: &Rolled, exits: &[(Inst, Value, Block)]) {
        let edge = |value, source: Block| Some([self.translate(value), self.blocks[source].expand()?.into()]);
        for &block in rolled.blocks[1..].iter().filter(|&&block| self.blocks[block].is_some()) {
            for phi in cursor.body.phis(block) {
                let args: Values = cursor
                    .body
                    .incoming(phi)
                    .filter_map(|(value, source)| edge(value, source))
                    .flatten()
                    .collect();
                self.translate(phi.into())
                    .as_inst()
                    .into_iter()
                    .for_each(|copy| cursor.body.set_args(copy, &args));
            }
        }
        for &(phi, value, source) in exits {
            edge(value, source).into_iter().for_each(|edge| cursor.body.push_args(phi, edge));
        }
    }

    fn translate(&self, value: Value) -> Value {
        value.as_inst().and_then(|inst| self.values[inst].expand()).unwrap_or(value)
    }
}
