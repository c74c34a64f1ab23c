//! The records of a work graph's nodes. Most properties are optional attributes: a kind and a word.

use super::tables::{Section, Tables};
use crate::{Node, NodeId, NodePort};

const INPUT: u32 = 1;
const OUTPUT: u32 = 2;
const GRANULARITY: u32 = 0x60;

struct Attributes {
    table: Section,
    records: Vec<u32>,
}

impl Attributes {
    fn add(&mut self, tables: &mut Tables, kind: u32, value: impl FnOnce(&mut Tables) -> Option<u32>) {
        if let Some(value) = value(tables) {
            self.records.push(tables.record(self.table, &[kind, value]));
        }
    }
}

fn nonzero(value: u32) -> Option<u32> {
    (value != 0).then_some(value)
}

impl NodeId {
    fn add_to(&self, tables: &mut Tables) -> u32 {
        let name = tables.string(&self.name);
        tables.record(Section::NodeIds, &[name, self.index])
    }
}

impl Node {
    pub(super) fn add_to(
        &self,
        tables: &mut Tables,
        threads: Option<[u32; 3]>,
        groupshared_size: u32,
    ) -> u32 {
        let mut attributes = Attributes { table: Section::NodeAttributes, records: Vec::new() };
        attributes.add(tables, 1, |tables| Some(self.id.as_ref()?.add_to(tables)));
        attributes.add(tables, 2, |tables| Some(tables.array(&threads.filter(|&size| size != [0; 3])?)));
        attributes.add(tables, 6, |_| self.local_root_arguments);
        attributes.add(tables, 3, |tables| Some(self.shares_input_of.as_ref()?.add_to(tables)));
        attributes.add(tables, 4, |tables| Some(tables.array(&self.dispatch_grid?)));
        attributes.add(tables, 5, |_| nonzero(self.max_recursion_depth));
        attributes.add(tables, 7, |tables| Some(tables.array(&self.max_dispatch_grid?)));
        let attributes = tables.array(&attributes.records);
        let [inputs, outputs] = [&self.inputs, &self.outputs].map(|ports| {
            let records: Vec<u32> = ports.iter().map(|port| port.add_to(tables)).collect();
            tables.array(&records)
        });
        tables.record(Section::Nodes, &[self.launch as u32, groupshared_size, attributes, outputs, inputs])
    }
}

impl NodePort {
    fn add_to(&self, tables: &mut Tables) -> u32 {
        let mut attributes = Attributes { table: Section::PortAttributes, records: Vec::new() };
        if self.flags & (OUTPUT | GRANULARITY) == OUTPUT {
            attributes.add(tables, 1, |tables| Some(self.target.clone().unwrap_or_default().add_to(tables)));
            attributes.add(tables, 6, |_| Some(self.array_size));
            attributes.add(tables, 2, |_| nonzero(self.max_records));
            attributes.add(tables, 3, |_| self.max_records_shared_with.filter(|_| self.max_records == 0));
            attributes.add(tables, 7, |_| nonzero(self.allows_sparse_nodes.into()));
        } else if self.flags & INPUT != 0 {
            attributes.add(tables, 2, |_| nonzero(self.max_records));
        }
        if self.record_size != 0 {
            attributes.add(tables, 4, |_| Some(self.record_size));
            attributes.add(tables, 5, |_| {
                let [offset, component, count] = self.dispatch_grid.filter(|grid| grid[1] != 0)?;
                Some(offset & 0xffff | (count & 3) << 16 | component << 18)
            });
            attributes.add(tables, 8, |_| nonzero(self.record_alignment));
        }
        let attributes = tables.array(&attributes.records);
        tables.record(Section::Ports, &[self.flags, attributes])
    }
}
