//! Module-level metadata. What an instruction's attachments say lives in its flags and hints instead.

use cranelift_entity::EntityRef;
use id_arena::Arena;

use super::id::arena_id;
use super::interner::Interner;
use crate::{BranchHint, Const, ConstKind, FuncId, GlobalId, LoopHint, Module, SourcePos, Symbol};

arena_id! {
    /// A metadata string, value or node.
    Md
}

impl Md {
    /// `null`
    pub const NULL: Self = Self(0);
}

/// What a piece of metadata is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MdData<'a> {
    /// `null`, or debug information that was dropped.
    Null,
    /// `!"…"`
    String(Symbol),
    /// A constant, such as `i32 1`.
    Value(Const),
    /// `!{…}`
    Node(&'a [Md]),
}

#[derive(Clone, Copy, Debug)]
enum Entry {
    Null,
    String(Symbol),
    Value(Const),
    Node { start: u32, end: u32, pos: SourcePos },
}

/// `!name = !{…}`
#[derive(Clone, Debug)]
pub struct NamedMetadata {
    /// The name, without its `!`.
    pub name: Symbol,
    /// The nodes that it lists.
    pub nodes: Vec<Md>,
}

/// The metadata of a module. Only what [`named`](Self::named) reaches is printed or written.
#[derive(Clone, Debug)]
pub struct Metadata {
    /// The named lists, in order.
    pub named: Vec<NamedMetadata>,
    entries: Arena<Entry, Md>,
    operands: Vec<Md>,
    /// The value that holds each constant, or `null`. These are most of all metadata, and need no hashing.
    values: Vec<Md>,
    table: Interner,
}

impl Default for Metadata {
    fn default() -> Self {
        let mut entries = Arena::with_capacity(64);
        entries.alloc(Entry::Null);
        let (operands, table) = (Vec::with_capacity(128), Interner::with_capacity(56));
        let (named, values) = (Vec::with_capacity(8), Vec::new());
        Self { named, entries, operands, values, table }
    }
}

impl Metadata {
    /// What `md` is.
    #[inline]
    pub fn get(&self, md: Md) -> MdData<'_> {
        match self.entries[md] {
            Entry::Null => MdData::Null,
            Entry::String(symbol) => MdData::String(symbol),
            Entry::Value(constant) => MdData::Value(constant),
            Entry::Node { start, end, .. } => MdData::Node(&self.operands[start as usize..end as usize]),
        }
    }

    /// The operands of a node. Anything else has none.
    #[inline]
    pub fn operands(&self, md: Md) -> &[Md] {
        match self.get(md) {
            MdData::Node(operands) => operands,
            _ => &[],
        }
    }

    /// Where a node was defined.
    pub fn pos(&self, md: Md) -> SourcePos {
        match self.entries[md] {
            Entry::Node { pos, .. } => pos,
            _ => SourcePos::NONE,
        }
    }

    /// The number of ids in use, to size a side table.
    pub fn id_count(&self) -> usize {
        self.entries.len()
    }

    /// The id of `data`, shared with equal metadata that was interned before.
    pub fn intern(&mut self, data: MdData<'_>) -> Md {
        match data {
            MdData::Null => Md::NULL,
            MdData::Value(constant) => self.value(constant),
            MdData::Node(operands) => self.node(operands),
            MdData::String(symbol) => {
                let Self { entries, table, .. } = self;
                let is_same = |md| matches!(entries[md], Entry::String(known) if known == symbol);
                let known = table.find_or_add(table.hash(symbol), entries.next_id(), is_same);
                known.unwrap_or_else(|| entries.alloc(Entry::String(symbol)))
            }
        }
    }

    /// `!{operands}`
    pub fn node(&mut self, operands: &[Md]) -> Md {
        let Self { entries, table, operands: stored, .. } = self;
        let is_same = |md| match entries[md] {
            Entry::Node { start, end, .. } => stored[start as usize..end as usize] == *operands,
            _ => false,
        };
        table.find_or_add(table.hash(operands), entries.next_id(), is_same).unwrap_or_else(|| {
            let entry = self.store(operands, SourcePos::NONE);
            self.entries.alloc(entry)
        })
    }

    /// A constant as metadata.
    #[inline]
    pub fn value(&mut self, constant: Const) -> Md {
        if constant.index() >= self.values.len() {
            self.values.resize(2 * constant.index() + 64, Md::NULL);
        }
        let known = &mut self.values[constant.index()];
        if *known == Md::NULL {
            *known = self.entries.alloc(Entry::Value(constant));
        }
        *known
    }

    /// An id for a node that is mentioned before its definition. It is `null` until then.
    pub fn reserve(&mut self) -> Md {
        self.entries.alloc(Entry::Null)
    }

    /// Defines a [reserved](Self::reserve) node. Nodes made this way can form cycles.
    pub fn define(&mut self, reserved: Md, operands: &[Md], pos: SourcePos) {
        self.entries[reserved] = self.store(operands, pos);
    }

    /// Merges the equal nodes that named metadata reaches, as if all had been [interned](Self::intern).
    pub fn share_equal_nodes(&mut self) {
        let (mut named, mut shared) = (std::mem::take(&mut self.named), hashbrown::HashMap::new());
        for node in named.iter_mut().flat_map(|list| &mut list.nodes) {
            *node = self.shared(*node, &mut shared, crate::limits::NESTING);
        }
        self.named = named;
    }

    fn shared(&mut self, md: Md, known: &mut hashbrown::HashMap<Md, Md>, depth: u32) -> Md {
        if !matches!(self.entries[md], Entry::Node { .. }) || depth == 0 || known.try_insert(md, md).is_err()
        {
            return known.get(&md).copied().unwrap_or(md);
        }
        let mut operands = self.operands(md).to_vec();
        operands.iter_mut().for_each(|operand| *operand = self.shared(*operand, known, depth - 1));
        let (first, original) = (self.node(&operands), self.pos(md));
        if let Entry::Node { pos, .. } = &mut self.entries[first] {
            *pos = original.min(*pos);
        }
        known.insert(md, first);
        first
    }

    fn store(&mut self, operands: &[Md], pos: SourcePos) -> Entry {
        let start = self.operands.len() as u32;
        self.operands.extend_from_slice(operands);
        Entry::Node { start, end: self.operands.len() as u32, pos }
    }
}

impl Module {
    /// The nodes of `!name`, or none.
    pub fn named_metadata(&self, name: &str) -> &[Md] {
        let found = self.metadata.named.iter().find(|named| self.symbols.spells(named.name, name));
        found.map_or(&[], |named| &named.nodes)
    }

    /// Sets `!name`.
    pub fn set_named_metadata(&mut self, name: &str, nodes: Vec<Md>) {
        let name = self.symbols.intern(name);
        match self.metadata.named.iter_mut().find(|named| named.name == name) {
            Some(named) => named.nodes = nodes,
            None => self.metadata.named.push(NamedMetadata { name, nodes }),
        }
    }

    /// Removes `!name` and returns its nodes.
    pub fn take_named_metadata(&mut self, name: &str) -> Vec<Md> {
        let index = self.metadata.named.iter().position(|named| self.symbols.spells(named.name, name));
        index.map(|index| self.metadata.named.remove(index).nodes).unwrap_or_default()
    }

    /// Replaces each constant in the metadata, numbers aside, with what `map` makes of it.
    pub fn map_metadata_constants(&mut self, map: impl Fn(&mut Self, Const) -> Const) {
        for index in 0..self.metadata.operands.len() {
            if let Some(constant) = self.md_as_const(self.metadata.operands[index])
                && self.constants.bits(constant).is_none()
                && let mapped = map(self, constant)
                && mapped != constant
            {
                self.metadata.operands[index] = self.metadata.value(mapped);
            }
        }
    }

    /// `!"text"`
    pub fn md_string(&mut self, text: &str) -> Md {
        let symbol = self.symbols.intern(text);
        self.metadata.intern(MdData::String(symbol))
    }

    /// `i32 value`, as metadata.
    #[inline]
    pub fn md_i32(&mut self, value: u32) -> Md {
        let constant = self.i32(value);
        self.metadata.value(constant)
    }

    /// The text of a metadata string.
    pub fn md_as_str(&self, md: Md) -> Option<&str> {
        match self.metadata.get(md) {
            MdData::String(symbol) => Some(&self.symbols[symbol]),
            _ => None,
        }
    }

    /// The constant in a metadata value.
    #[inline]
    pub fn md_as_const(&self, md: Md) -> Option<Const> {
        match self.metadata.get(md) {
            MdData::Value(constant) => Some(constant),
            _ => None,
        }
    }

    /// The bits of a metadata integer or float.
    #[inline]
    pub fn md_as_bits(&self, md: Md) -> Option<u64> {
        self.constants.bits(self.md_as_const(md)?).map(|bits| bits as u64)
    }

    /// The global whose address `md` is.
    pub fn md_as_global(&self, md: Md) -> Option<GlobalId> {
        self.constants.as_global(self.md_as_const(md)?)
    }

    /// The function whose address `md` is.
    pub fn md_as_function(&self, md: Md) -> Option<FuncId> {
        match self.constants[self.md_as_const(md)?].kind {
            ConstKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// What a `!hlsl.controlflow.hint` or `!dx.controlflow.hints` attachment asks for.
    pub fn branch_hint(&self, node: Md) -> Option<BranchHint> {
        match self.metadata.operands(node).iter().find_map(|&operand| self.md_as_bits(operand))? {
            1 => Some(BranchHint::Branch),
            2 => Some(BranchHint::Flatten),
            _ => None,
        }
    }

    /// What a `!llvm.loop` attachment asks for.
    pub fn loop_hint(&self, node: Md) -> Option<LoopHint> {
        self.metadata.operands(node).iter().find_map(|&property| {
            let (&name, values) = self.metadata.operands(property).split_first()?;
            match self.md_as_str(name)?.strip_prefix("llvm.loop.unroll.")? {
                "disable" => Some(LoopHint::Keep),
                "enable" | "full" => Some(LoopHint::Unroll),
                "count" => Some(LoopHint::UnrollBy(self.md_as_bits(*values.first()?)? as u32)),
                _ => None,
            }
        })
    }
}
