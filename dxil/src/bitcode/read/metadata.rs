//! Metadata, and the attachments that become an instruction's flags and hints.

use smallvec::SmallVec;

use super::*;
use codes::metadata;

/// `[forcecase]`, a hint that is dropped.
const FORCE_CASE: u64 = 5;
const OPTIMISER_ATTACHMENTS: [&str; 4] = ["tbaa", "range", "alias.scope", "noalias"];
const TBAA: usize = Attachment::ALL.len();

/// The id that the module gives each kind of attachment that DXIL allows: those that we keep, then the optimiser's.
pub type AttachmentIds = [Option<u64>; Attachment::ALL.len() + OPTIMISER_ATTACHMENTS.len()];

impl Reader {
    pub(super) fn metadata(&mut self, records: &Records) -> Result<()> {
        // A node may name later ones, so all get their ids first.
        let mut nodes = Vec::with_capacity(records.heads.len());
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
        let mut operands = SmallVec::<[Md; 16]>::new();
        for (node, record) in nodes {
            operands.clear();
            for id in record.operands {
                operands.push(
                    id.checked_sub(1)
                        .map_or(Ok(Md::NULL), |id| record.look_up(&self.metadata, id, "metadata"))?,
                );
            }
            self.module.metadata.define(node, &operands, record.pos);
        }
        self.names(records)
    }

    fn names(&mut self, records: &Records) -> Result<()> {
        let mut name = Symbol::EMPTY;
        for mut record in records.iter() {
            match record.code {
                metadata::NAME => name = self.symbol(record.operands),
                metadata::NAMED_NODE if self.module.symbols[name].starts_with("llvm.dbg.") => {
                    self.object(record.pos, "debug information belongs in the ILDB part");
                }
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
                    let is_named = |known: &str| {
                        known.len() == name.len() && known.bytes().map(u64::from).eq(name.iter().copied())
                    };
                    let kept = Attachment::ALL.into_iter().map(Attachment::name);
                    if let Some(index) = kept.chain(OPTIMISER_ATTACHMENTS).position(is_named) {
                        self.attachment_ids[index] = Some(id);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// `insts` has an entry for each of the function's instruction records, empty where one was dropped.
    pub(super) fn attachments(
        &mut self,
        records: &Records,
        body: &mut Body,
        insts: &[Option<Inst>],
    ) -> Result<()> {
        for mut record in records.iter().filter(|record| record.code == metadata::ATTACHMENT) {
            // With an even count, they are attached to the function itself.
            if record.operands.len() % 2 == 0 {
                self.object(record.pos, "a function cannot have metadata attached");
                continue;
            }
            let Some(inst) = record.pick(insts, "instruction")? else { continue };
            while let Some(kind) = record.optional() {
                let node = record.pick(&self.metadata, "metadata")?;
                let is_allowed = match self.attachment_ids.iter().position(|&id| id == Some(kind)) {
                    Some(TBAA) => is_access_type(&self.module, node),
                    Some(index @ ..TBAA) => {
                        attach(&self.module, &mut body[inst], Attachment::ALL[index], node)
                    }
                    other => other.is_some(),
                };
                if !is_allowed {
                    self.object(
                        body[inst].pos,
                        "this instruction has metadata attached that DXIL does not allow",
                    );
                }
            }
        }
        Ok(())
    }
}

/// Whether `node` leads through its parents to a named root, as `!tbaa` must.
fn is_access_type(module: &Module, mut node: Md) -> bool {
    for _ in 0..limits::NESTING {
        node = match *module.metadata.operands(node) {
            [name] => return module.md_as_str(name).is_some(),
            [_, parent] => parent,
            [_, parent, is_constant] if matches!(module.md_as_bits(is_constant), Some(0 | 1)) => parent,
            _ => return false,
        };
    }
    false
}

/// Returns whether `node` is well-formed, and in its place.
fn attach(module: &Module, inst: &mut InstData, kind: Attachment, node: Md) -> bool {
    let operands = module.metadata.operands(node);
    let is_set = operands.first().and_then(|&first| module.md_as_bits(first)) == Some(1);
    match kind {
        Attachment::Precise => {
            inst.flags.set(Flags::PRECISE, is_set);
            true
        }
        Attachment::NonUniform => {
            inst.flags.insert(Flags::NON_UNIFORM);
            is_set
        }
        Attachment::BranchHint => {
            inst.hints = Hints::new(module.branch_hint(node), inst.hints.looping());
            let is_known = |&hint: &Md| match module.md_as_bits(hint) {
                Some(FORCE_CASE) => inst.op == Op::Switch,
                other => other.is_some() && other == inst.hints.branch().map(|hint| hint as u64),
            };
            inst.op.is_terminator() && operands.iter().skip(2).all(is_known)
        }
        Attachment::LoopHint => {
            inst.hints = Hints::new(inst.hints.branch(), module.loop_hint(node));
            // A loop's property can be the node of the loop that it was copied from.
            let is_loop = |md| module.metadata.operands(md).first() == Some(&md);
            match *operands {
                [_] => is_loop(node),
                [_, property] => is_loop(node) && (is_loop(property) || inst.hints.looping().is_some()),
                _ => false,
            }
        }
    }
}
