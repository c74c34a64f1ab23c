//! Metadata: what the named lists reach, and the nodes that stand for flags and hints.

use std::fmt::{self, Display, Write, from_fn};

use super::names::{metadata_name, quoted};
use super::{Numbering, Printer, list};
use crate::{BranchHint, Flags, Form, InstData, LoopHint, Md, MdData};

pub(super) type Nodes = Numbering<Node>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Stored(Md),
    /// What `!dx.precise` and `!dx.nonuniform` point at.
    Mark,
    Branch(BranchHint, Identity),
    Loop(LoopHint, Identity),
    LoopProperty(LoopHint),
}

/// Keeps `distinct` nodes apart.
type Identity = usize;

impl Printer<'_> {
    pub(super) fn named_metadata(&mut self) -> Result<String, fmt::Error> {
        let mut out = String::new();
        for named in &self.module.metadata.named {
            named.nodes.iter().for_each(|&node| self.number_reachable(node));
            let name = metadata_name(&self.module.symbols[named.name]);
            writeln!(out, "!{name} = {}", self.tuple(&named.nodes))?;
        }
        Ok(out)
    }

    fn number_reachable(&mut self, root: Md) {
        let mut pending = vec![root];
        while let Some(md) = pending.pop() {
            let known = self.nodes.items.len();
            if let MdData::Node(operands) = self.module.metadata.get(md)
                && self.nodes.number(Node::Stored(md)) == known
            {
                pending.extend(operands.iter().rev());
            }
        }
    }

    /// Writes the attachments that carry the flags and hints of an instruction.
    pub(super) fn attachments(&mut self, out: &mut String, data: &InstData) -> fmt::Result {
        for (flag, name) in [(Flags::PRECISE, "dx.precise"), (Flags::NON_UNIFORM, "dx.nonuniform")] {
            if data.flags.contains(flag) {
                write!(out, ", !{name} !{}", self.nodes.number(Node::Mark))?;
            }
        }
        if let Some(hint) = data.hints.branch() {
            let (name, identity) = match self.module.form {
                Form::Llvm => ("hlsl.controlflow.hint", 0),
                Form::Dxil => ("dx.controlflow.hints", self.nodes.items.len()),
            };
            write!(out, ", !{name} !{}", self.nodes.number(Node::Branch(hint, identity)))?;
        }
        if let Some(hint) = data.hints.looping() {
            write!(out, ", !llvm.loop !{}", self.nodes.number(Node::Loop(hint, self.nodes.items.len())))?;
            self.nodes.number(Node::LoopProperty(hint));
        }
        Ok(())
    }

    pub(super) fn metadata_nodes(&self) -> Result<String, fmt::Error> {
        let mut out = String::new();
        for (number, &node) in self.nodes.items.iter().enumerate() {
            write!(out, "!{number} = ")?;
            match node {
                Node::Stored(md) => writeln!(out, "{}", self.tuple(self.module.metadata.operands(md))),
                Node::Mark => writeln!(out, "!{{i32 1}}"),
                Node::Branch(hint, _) if self.module.form == Form::Llvm => {
                    writeln!(out, "!{{!\"hlsl.controlflow.hint\", i32 {}}}", hint as u8)
                }
                Node::Branch(hint, _) => {
                    writeln!(out, "distinct !{{!{number}, !\"dx.controlflow.hints\", i32 {}}}", hint as u8)
                }
                Node::Loop(hint, _) => {
                    writeln!(
                        out,
                        "distinct !{{!{number}, !{}}}",
                        self.nodes.numbers[&Node::LoopProperty(hint)]
                    )
                }
                Node::LoopProperty(LoopHint::Keep) => writeln!(out, "!{{!\"llvm.loop.unroll.disable\"}}"),
                Node::LoopProperty(LoopHint::Unroll) => writeln!(out, "!{{!\"llvm.loop.unroll.full\"}}"),
                Node::LoopProperty(LoopHint::UnrollBy(count)) => {
                    writeln!(out, "!{{!\"llvm.loop.unroll.count\", i32 {count}}}")
                }
            }?;
        }
        Ok(out)
    }

    fn tuple(&self, operands: &[Md]) -> impl Display {
        let operand = move |&md| {
            from_fn(move |f| match self.module.metadata.get(md) {
                MdData::Null => f.write_str("null"),
                MdData::String(text) => write!(f, "!{}", quoted(self.module.symbols[text].as_bytes())),
                MdData::Value(constant) => self.spell.typed_constant(constant).fmt(f),
                MdData::Node(_) => write!(f, "!{}", self.nodes.numbers[&Node::Stored(md)]),
            })
        };
        from_fn(move |f| write!(f, "!{{{}}}", list(operands.iter().map(operand))))
    }
}
