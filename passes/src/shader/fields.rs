//! Reading and writing the operands of metadata nodes, with errors that say which record is malformed.

use dxil_ir::{Const, ConstKind, Diagnostic, FuncId, Md, MdData, Module, Result, SourcePos, Symbol, Type};
use smallvec::SmallVec;

/// The operands of a node, taken in order.
#[derive(Clone)]
pub(crate) struct Fields<'a> {
    pub module: &'a Module,
    pub pos: SourcePos,
    what: &'static str,
    rest: &'a [Md],
}

impl<'a> Fields<'a> {
    /// The operands of `node`, which is `what`: "a resource". `null` has none.
    pub fn new(module: &'a Module, node: Md, what: &'static str) -> Self {
        Self { module, pos: module.metadata.pos(node), what, rest: module.metadata.operands(node) }
    }

    #[cold]
    pub fn malformed(&self, wanted: &str) -> Diagnostic {
        Diagnostic::new(self.pos, format!("the metadata of {} is malformed: expected {wanted}", self.what))
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    #[inline]
    pub fn any(&mut self) -> Result<Md> {
        self.rest.split_off_first().copied().ok_or_else(|| self.malformed("more operands"))
    }

    #[inline]
    pub fn u64(&mut self) -> Result<u64> {
        self.module.md_as_bits(self.any()?).ok_or_else(|| self.malformed("a number"))
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32> {
        Ok(self.u64()? as u32)
    }

    pub fn bool(&mut self) -> Result<bool> {
        Ok(self.u64()? != 0)
    }

    /// A number that `decode` knows.
    pub fn code<T>(&mut self, decode: impl FnOnce(u32) -> Option<T>) -> Result<T> {
        let code = self.u32()?;
        decode(code).ok_or_else(|| {
            let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
            self.malformed(&format!("a valid {kind}, not {code}"))
        })
    }

    pub fn symbol(&mut self) -> Result<Symbol> {
        match self.module.metadata.get(self.any()?) {
            MdData::String(symbol) => Ok(symbol),
            _ => Err(self.malformed("a string")),
        }
    }

    pub fn string(&mut self) -> Result<String> {
        Ok(self.module.symbols[self.symbol()?].to_owned())
    }

    pub fn function(&mut self) -> Result<FuncId> {
        self.module.md_as_function(self.any()?).ok_or_else(|| self.malformed("a function"))
    }

    pub fn words<const N: usize>(&mut self) -> Result<[u32; N]> {
        let mut words = [0; N];
        for word in &mut words {
            *word = self.u32()?;
        }
        Ok(words)
    }

    /// The integers of a constant array.
    pub fn array(&mut self) -> Result<Vec<u32>> {
        let constants = &self.module.constants;
        let items = match self.module.md_as_const(self.any()?).map(|array| &constants[array].kind) {
            Some(ConstKind::Bytes(bytes)) => Some(bytes.iter().map(|&byte| byte.into()).collect()),
            Some(ConstKind::Aggregate(items)) => {
                items.iter().map(|&item| Some(constants.bits(item)? as u32)).collect()
            }
            Some(ConstKind::Zero) => Some(Vec::new()),
            _ => None,
        };
        items.ok_or_else(|| self.malformed("an array of integers"))
    }

    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        Ok(self.array()?.into_iter().map(|byte| byte as u8).collect())
    }

    /// The operands of the next operand, which is a node or `null`.
    pub fn node(&mut self) -> Result<Self> {
        let node = self.any()?;
        match self.module.metadata.get(node) {
            MdData::Node(_) | MdData::Null => Ok(Self::new(self.module, node, self.what)),
            _ => Err(self.malformed("a node")),
        }
    }

    /// Reads items until no operand is left.
    pub fn each<T>(mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::with_capacity(self.rest.len());
        while !self.is_empty() {
            items.push(read(&mut self)?);
        }
        Ok(items)
    }

    /// Reads `tag, value` pairs. `read` takes the value; one that it leaves is skipped.
    pub fn tagged(mut self, mut read: impl FnMut(u32, &mut Self) -> Result<()>) -> Result<()> {
        while !self.is_empty() {
            let tag = self.u32()?;
            read(tag, &mut self.clone())?;
            self.any()?;
        }
        Ok(())
    }
}

/// Something that can be an operand of a node.
pub(crate) trait Field {
    fn to_md(self, module: &mut Module) -> Md;
}

macro_rules! fields {
    ($($ty:ty => |$value:ident, $module:ident| $md:expr;)*) => {$(
        impl Field for $ty {
            fn to_md(self, $module: &mut Module) -> Md {
                let $value = self;
                $md
            }
        }
    )*};
}

fields! {
    Md => |md, _module| md;
    Const => |constant, module| module.metadata.value(constant);
    bool => |truth, module| if truth { Const::TRUE } else { Const::FALSE }.to_md(module);
    u8 => |byte, module| module.int(Type::I8, byte).to_md(module);
    u32 => |word, module| module.md_i32(word);
    u64 => |number, module| module.int(Type::I64, number).to_md(module);
    FuncId => |function, module| module.address_of_function(function).to_md(module);
    &[u8] => |bytes, module| {
        let ty = module.types.array(Type::I8, bytes.len() as u32);
        module.constants.intern(ty, ConstKind::Bytes(bytes.into())).to_md(module)
    };
    Symbol => |symbol, module| module.metadata.intern(MdData::String(symbol));
    &str => |text, module| module.md_string(text);
    &[u32] => |words, module| {
        let operands: SmallVec<[Md; 8]> = words.iter().map(|&word| module.md_i32(word)).collect();
        module.metadata.node(&operands)
    };
}

/// `node!(module; a, b)` is `!{a, b}`, of any [`Field`]s.
macro_rules! node {
    ($module:expr; $($field:expr),* $(,)?) => {{
        let operands = [$($crate::shader::fields::Field::to_md($field, $module)),*];
        $module.metadata.node(&operands)
    }};
}
pub(crate) use node;

/// The operands of a node that is being built.
#[derive(Default)]
pub(crate) struct List(SmallVec<[Md; 16]>);

impl List {
    /// Adds `tag, value`.
    pub fn tag(&mut self, module: &mut Module, tag: u32, value: impl Field) {
        self.0.push(tag.to_md(module));
        self.0.push(value.to_md(module));
    }

    /// The node, or `null` for an empty list.
    pub fn finish(&self, module: &mut Module) -> Md {
        if self.0.is_empty() { Md::NULL } else { module.metadata.node(&self.0) }
    }
}

impl FromIterator<Md> for List {
    fn from_iter<I: IntoIterator<Item = Md>>(operands: I) -> Self {
        Self(operands.into_iter().collect())
    }
}
