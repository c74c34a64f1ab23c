//! Metadata, and the attachments that become flags and hints.

use cranelift_entity::SecondaryMap;
use dxil_ir::{FuncId, Hints, Inst, Md, MdData, Metadata, Module, NamedMetadata, Result, bail, limits};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::scope::Scope;
use super::{List, Reader, pos};
use crate::lexer::{Attachment, Name, Span};

/// What is known of a `!number`.
#[derive(Clone, Copy, Default)]
enum Node {
    #[default]
    Unknown,
    /// Defined by this text, which is read only if the node is used.
    Deferred(Span),
    /// Used, with its definition still to be read.
    Reserved(Md),
    Defined(Md),
}

pub(super) struct State<'a> {
    stack: SmallVec<[Md; 16]>,
    nodes: Scope<'a, Node>,
    /// The nodes that were used before their definition was read, and where.
    forward: SmallVec<[(u32, u32); 8]>,
    wanted: Vec<Span>,
    /// The index of each named list.
    lists: Scope<'a, Option<usize>>,
    hints: Vec<(FuncId, Inst, Attachment, Md)>,
}

impl<'a> State<'a> {
    pub fn new(text: &'a str) -> Self {
        let (stack, forward, wanted, hints) = Default::default();
        Self { stack, nodes: Scope::new(text), forward, wanted, lists: Scope::new(text), hints }
    }
}

impl Reader<'_> {
    /// Like the next two, this gives the number of operands that it pushed.
    #[inline]
    pub fn push_metadata(&mut self, md: Md) -> u32 {
        self.metadata.stack.push(md);
        1
    }

    pub fn push_metadata_string(&mut self, text: Span) -> u32 {
        let symbol = self.symbol(text);
        let md = self.module.metadata.intern(MdData::String(symbol));
        self.push_metadata(md)
    }

    pub fn push_metadata_values(&mut self, at: u32, List { len, .. }: List) -> Result<u32> {
        for &constant in &self.pop_constants(at, len)? {
            self.metadata.stack.push(self.module.metadata.value(constant));
        }
        Ok(len)
    }

    pub fn inline_node(&mut self, at: u32, len: u32) -> Md {
        let md = self.module.metadata.reserve();
        self.fill_node(at, md, len);
        md
    }

    fn fill_node(&mut self, at: u32, md: Md, len: u32) {
        let stack = &mut self.metadata.stack;
        let start = stack.len() - len as usize;
        self.module.metadata.define(md, &stack[start..], pos(at));
        stack.truncate(start);
    }

    pub fn node(&mut self, at: u32, number: u32) -> Md {
        let node = self.metadata.nodes.numbered(number);
        if let Node::Reserved(md) | Node::Defined(md) = *node {
            return md;
        }
        let md = self.module.metadata.reserve();
        match std::mem::replace(node, Node::Reserved(md)) {
            Node::Deferred(definition) => self.want(definition),
            _ => self.metadata.forward.push((at, number)),
        }
        md
    }

    /// Defines `!number` as a tuple of `len` operands, or without one as debug information.
    pub fn define_node(&mut self, at: u32, number: u32, len: Option<u32>) -> Result<()> {
        let node = self.metadata.nodes.numbered(number);
        let md = match *node {
            Node::Unknown if len.is_none() => Md::NULL,
            Node::Unknown => self.module.metadata.reserve(),
            Node::Reserved(md) => md,
            Node::Deferred(_) | Node::Defined(_) => bail!(pos(at), "`!{number}` is defined twice"),
        };
        *node = Node::Defined(md);
        len.inspect(|&len| self.fill_node(at, md, len));
        Ok(())
    }

    pub fn defer_node(&mut self, start: u32, number: u32, end: u32) -> Result<()> {
        match self.metadata.nodes.numbered(number) {
            node @ Node::Unknown => *node = Node::Deferred(Span { start, end }),
            Node::Reserved(_) => self.want(Span { start, end }),
            Node::Deferred(_) | Node::Defined(_) => bail!(pos(start), "`!{number}` is defined twice"),
        }
        Ok(())
    }

    /// Queues a deferred definition in two pieces, so that it is not one token again.
    fn want(&mut self, definition: Span) {
        let split = definition.start + self.slice(definition).find('=').map_or(0, |equals| equals as u32 + 1);
        self.metadata.wanted.extend([Span { end: split, ..definition }, Span { start: split, ..definition }]);
    }

    /// The text of the deferred nodes that have turned out to be used.
    pub fn take_wanted_nodes(&mut self) -> Option<Vec<Span>> {
        Some(std::mem::take(&mut self.metadata.wanted)).filter(|wanted| !wanted.is_empty())
    }

    /// A list that is defined again grows, as in LLVM.
    pub fn define_named_metadata(&mut self, spelling: Span, len: u32) {
        let name = self.symbol(spelling);
        let (State { stack, lists, .. }, named) = (&mut self.metadata, &mut self.module.metadata.named);
        let index = *lists.slot(Name::Text(spelling)).get_or_insert_with(|| {
            named.push(NamedMetadata { name, nodes: Vec::new() });
            named.len() - 1
        });
        let start = stack.len() - len as usize;
        named[index].nodes.extend_from_slice(&stack[start..]);
        stack.truncate(start);
    }

    pub fn attach(&mut self, at: u32, attachment: Attachment, md: Md) -> Result<()> {
        let (Some(function), Some(inst)) = (self.function.id, self.function.last) else {
            bail!(pos(at), "an attachment must follow an instruction");
        };
        let data = self.function.body[inst];
        match attachment {
            Attachment::Flag(flag) => self.function.body.set_flags(inst, data.flags | flag),
            Attachment::BranchHint | Attachment::LoopHint if data.op.is_terminator() => {
                self.metadata.hints.push((function, inst, attachment, md));
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn finish_metadata(&mut self) -> Result<()> {
        for &(at, number) in &self.metadata.forward {
            if let Node::Reserved(_) = self.metadata.nodes.numbered(number) {
                bail!(pos(at), "`!{number}` is not defined");
            }
        }
        // Many branches can share one large node.
        let mut known = HashMap::new();
        for &(function, inst, attachment, md) in &self.metadata.hints {
            let module = &mut self.module;
            let (branch, looping) =
                *known.entry(md).or_insert_with(|| (module.branch_hint(md), module.loop_hint(md)));
            let body = module.functions[function].body.as_mut().expect("a hinted function has a body");
            let hints = match attachment {
                Attachment::LoopHint => Hints::new(body[inst].hints.branch(), looping),
                _ => Hints::new(branch, body[inst].hints.looping()),
            };
            body.set_hints(inst, hints);
        }
        drop_debug_flags(&mut self.module);
        check_nesting(&self.module.metadata)
    }
}

/// Removes the module flags that only describe debug information.
fn drop_debug_flags(module: &mut Module) {
    const FLAGS: &str = "llvm.module.flags";
    let is_debug = |&flag: &Md| {
        let key = module.metadata.operands(flag).get(1).and_then(|&key| module.md_as_str(key));
        matches!(key, Some("Debug Info Version" | "Dwarf Version" | "CodeView"))
    };
    let flags = module.named_metadata(FLAGS);
    if flags.iter().any(is_debug) {
        match flags.iter().copied().filter(|flag| !is_debug(flag)).collect::<Vec<_>>() {
            kept if kept.is_empty() => drop(module.take_named_metadata(FLAGS)),
            kept => module.set_named_metadata(FLAGS, kept),
        }
    }
}

fn check_nesting(metadata: &Metadata) -> Result<()> {
    if metadata.id_count() <= limits::NESTING as usize {
        return Ok(());
    }
    let mut heights = SecondaryMap::new();
    let mut roots = metadata.named.iter().flat_map(|named| &named.nodes);
    roots.try_for_each(|&root| height(metadata, root, 0, &mut heights).map(drop))
}

/// The levels of nodes in `md`, which is `depth` levels down. A node adds nothing to a cycle through itself.
fn height(
    metadata: &Metadata,
    md: Md,
    depth: u32,
    heights: &mut SecondaryMap<Md, Option<u32>>,
) -> Result<u32> {
    let operands = metadata.operands(md);
    if heights[md].is_none() && !operands.is_empty() && depth <= limits::NESTING {
        heights[md] = Some(0);
        let mut tallest = 0;
        for &operand in operands {
            tallest = tallest.max(height(metadata, operand, depth + 1, heights)?);
        }
        heights[md] = Some(tallest + 1);
    }
    let height = heights[md].unwrap_or(0);
    if depth + height > limits::NESTING {
        bail!(metadata.pos(md), "metadata is nested more than {} deep", limits::NESTING);
    }
    Ok(height)
}
