//! Metadata, and the attachments that become an instruction's flags and hints.

use smallvec::SmallVec;

use super::*;
use codes::metadata;

impl Reader<'_> {
    pub(super) fn metadata(&mut self, records: &Records) -> Result<()> {
        // A node may name later ones, so all get their ids first.
        let mut nodes = Vec::new();
        self.metadata.reserve(records.heads.len());
        for mut record in records.iter() {
            let md = match record.code {
                metadata::STRING => {
                    let text = self.symbol(record.operands);
                    self.module.metadata.intern(MdData::String(text))
                }
                metadata::VALUE => {
                    let (_, id) = (self.ty(&mut record)?, record.take_u32()?);
                    // Only debug information names what is not a constant.
                    let constant = self.values.get(id as usize).and_then(|value| value.as_const());
                    constant.map_or(Md::NULL, |constant| self.module.metadata.value(constant))
                }
                metadata::NODE | metadata::DISTINCT_NODE => {
                    let node = self.module.metadata.reserve();
                    nodes.push((node, record));
                    node
                }
                metadata::DEBUG_LOCATION | metadata::FIRST_DEBUG_NODE..=metadata::LAST_DEBUG_NODE => Md::NULL,
                metadata::NAME | metadata::NAMED_NODE | metadata::KIND => continue,
                _ => return Err(record.error("is metadata that LLVM 3.7 lacks")),
            };
            self.metadata.push(md);
        }
        for (node, record) in nodes {
            let operand = |id: &u64| {
                id.checked_sub(1).map_or(Ok(Md::NULL), |id| record.look_up(&self.metadata, id, "metadata"))
            };
            let operands: SmallVec<[Md; 16]> = record.operands.iter().map(operand).collect::<Result<_>>()?;
            self.module.metadata.define(node, &operands, record.pos);
        }
        self.names(records)
    }

    fn names(&mut self, records: &Records) -> Result<()> {
        let mut name = Symbol::EMPTY;
        for mut record in records.iter() {
            match record.code {
                metadata::NAME => name = self.symbol(record.operands),
                metadata::NAMED_NODE if self.module.symbols[name].starts_with("llvm.dbg.") => {}
                metadata::NAMED_NODE => {
                    let nodes =
                        record.operands.iter().map(|&id| record.look_up(&self.metadata, id, "metadata"));
                    let nodes: Vec<Md> = nodes.collect::<Result<_>>()?;
                    let is_node = |&md: &Md| matches!(self.module.metadata.get(md), MdData::Node(_));
                    if name == Symbol::EMPTY || !nodes.iter().all(is_node) {
                        return Err(record.error("needs a name and a list of nodes"));
                    }
                    self.module.metadata.named.push(NamedMetadata { name: std::mem::take(&mut name), nodes });
                }
                metadata::KIND => {
                    let (id, name) = (record.take()?, record.operands);
                    let is_named =
                        |kind: &Attachment| kind.name().bytes().map(u64::from).eq(name.iter().copied());
                    self.attachment_kinds
                        .extend(Attachment::ALL.into_iter().find(is_named).map(|kind| (id, kind)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// `insts` has an entry for each of the function's instruction records, empty where one was dropped.
    pub(super) fn attachments(
        &self,
        records: &Records,
        body: &mut Body,
        insts: &[Option<Inst>],
    ) -> Result<()> {
        // With an even count, they are attached to the function itself.
        let of_insts =
            |record: &Record<'_>| record.code == metadata::ATTACHMENT && record.operands.len() % 2 == 1;
        for mut record in records.iter().filter(of_insts) {
            let Some(inst) = record.pick(insts, "instruction")? else { continue };
            let InstData { flags, hints, .. } = &mut body[inst];
            while let Some(kind) = record.optional() {
                let node = record.pick(&self.metadata, "metadata")?;
                let is_set =
                    || self.module.metadata.operands(node).first().and_then(|&md| self.module.md_as_bits(md));
                match self.attachment_kinds.get(&kind) {
                    Some(Attachment::Precise) => {
                        flags.set(Flags::PRECISE, is_set().is_some_and(|bits| bits != 0))
                    }
                    Some(Attachment::NonUniform) => flags.insert(Flags::NON_UNIFORM),
                    Some(Attachment::BranchHint) => {
                        *hints = Hints::new(self.module.branch_hint(node), hints.looping())
                    }
                    Some(Attachment::LoopHint) => {
                        *hints = Hints::new(hints.branch(), self.module.loop_hint(node))
                    }
                    None => {}
                }
            }
        }
        Ok(())
    }
}
