//! Builds the module as the grammar recognises its parts.
//!
//! An `at` is the byte offset of the construct that a method is given.

mod attributes;
mod calls;
mod constants;
mod floats;
mod instructions;
mod items;
mod locals;
mod metadata;
mod operands;
mod scope;
mod target;
mod types;

use dxil_ir::{Module, Result, SourcePos, Symbol, Value};
use smallvec::SmallVec;

pub(crate) use constants::Brackets;
pub(crate) use operands::{List, Untyped};
pub(crate) use types::Fields;

use crate::ParseOptions;
use crate::lexer::{Name, Shared, Span};

pub(crate) struct Reader<'a> {
    pub text: &'a str,
    pub module: Module,
    /// The qualifiers that have been read, until what they belong to takes them.
    pub qualifiers: attributes::Qualifiers,
    shared: &'a Shared,
    keep_names: bool,
    /// The operands of the instruction being read, and above them those of unfinished constants.
    operands: Vec<Value>,
    types: types::State<'a>,
    constants: constants::State,
    items: items::State<'a>,
    groups: attributes::Groups<'a>,
    function: locals::State<'a>,
    calls: calls::State,
    metadata: metadata::State<'a>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, shared: &'a Shared, options: &ParseOptions) -> Self {
        // Before clang's optimiser, a module has about one function in each kilobyte.
        let functions = (text.len() / 1024).min(64);
        Self {
            text,
            module: Module::with_capacity(functions),
            qualifiers: Default::default(),
            shared,
            keep_names: options.keep_names,
            operands: Vec::with_capacity(32),
            types: types::State::new(text),
            constants: Default::default(),
            items: items::State::new(text),
            groups: attributes::Groups::new(text),
            function: locals::State::new(text),
            calls: calls::State::new(functions),
            metadata: metadata::State::new(text),
        }
    }

    /// Resolves what was mentioned before its definition.
    pub fn finish(mut self) -> Result<Module> {
        self.finish_types()?;
        self.finish_items()?;
        self.finish_calls()?;
        self.finish_attributes()?;
        self.finish_metadata()?;
        self.finish_target()?;
        Ok(self.module)
    }

    #[inline]
    fn slice(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// The symbol for a name or a string.
    fn symbol(&mut self, span: Span) -> Symbol {
        let text = self.slice(span);
        match memchr::memchr(b'\\', text.as_bytes()) {
            None => self.module.symbols.intern(text),
            Some(_) => self.module.symbols.intern(&String::from_utf8_lossy(&unescape(text.as_bytes()))),
        }
    }

    /// The symbol for a name. A number is no name.
    fn name_symbol(&mut self, name: Name) -> Symbol {
        match name {
            Name::Number(_) => Symbol::EMPTY,
            Name::Text(span) => self.symbol(span),
        }
    }

    /// A name as an error message shows it.
    fn spelling(&self, name: Name) -> String {
        match name {
            Name::Number(number) => number.to_string(),
            Name::Text(span) => self.slice(span).to_owned(),
        }
    }
}

#[inline]
fn pos(at: u32) -> SourcePos {
    SourcePos::new(at as usize)
}

/// Decodes `\\` and `\XX`. Any other backslash stands for itself.
fn unescape(mut text: &[u8]) -> SmallVec<[u8; 64]> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut bytes = SmallVec::with_capacity(text.len());
    loop {
        let (byte, len) = match *text {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if let (Some(high), Some(low)) = (digit(high), digit(low)) => {
                ((high << 4 | low) as u8, 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        text = &text[len..];
    }
}
