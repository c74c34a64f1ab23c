//! Text to tokens.
//!
//! A token costs far more than a byte, so the lexer skips what the IR does not keep, and fuses what always
//! stands together.

mod cursor;
mod run;
mod scan;
mod shared;
mod token;

use std::ops::Range;

use dxil_ir::{AddressSpace, Attributes, Flags, Linkage, Op, SourcePos, Type};
use logos::Logos;

pub(crate) use run::{Run, RunOperand, Simple};
pub(crate) use scan::attribute_named;
pub(crate) use shared::Shared;
pub(crate) use token::Token;

type Lexer<'a> = logos::Lexer<'a, Token>;

/// A range of the text's bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn pos(self) -> SourcePos {
        SourcePos::new(self.start as usize)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

/// What follows a sigil, without its quotes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Name {
    Number(u32),
    Text(Span),
}

/// An opcode, with the `%result =` before it, and the flags and the predicate after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Opcode {
    pub op: Op,
    pub flags: Flags,
    pub result: Option<Name>,
}

impl From<Op> for Opcode {
    fn from(op: Op) -> Self {
        Self { op, flags: Flags::empty(), result: None }
    }
}

/// A keyword that says something about a global, a function or a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Qualifier {
    Linkage(Linkage),
    Attribute(Attributes),
    Group(u32),
    Space(AddressSpace),
    UnnamedAddr,
}

/// A value that has no meaning until it is given a type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Literal {
    Bool(bool),
    WideInt(Span),
    Float(Span),
    Bytes(Span),
    Null,
    None,
    Zero,
    Undef,
    Poison,
}

/// What an instruction's `, !name` is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Attachment {
    Flag(Flags),
    BranchHint,
    LoopHint,
    Other,
}

/// Whether `text` spells a pointer type as `ptr`.
pub(crate) fn has_opaque_pointers(text: &str) -> bool {
    let is_opaque = |token| matches!(token, Ok(Token::Type(Type::PTR) | Token::OpaquePointer(_)));
    // Most texts are settled without lexing.
    let mut candidates = memchr::memmem::find_iter(text.as_bytes(), "ptr");
    candidates.any(|at| !text[..at].ends_with(|c: char| c.is_alphanumeric()))
        && Token::lexer_with_extras(text.as_bytes(), &Shared::default()).any(is_opaque)
}

/// The tokens of some spans of a text, each with its start and end.
pub(crate) struct Tokens<'a> {
    text: &'a [u8],
    lexer: Lexer<'a>,
    spans: &'a [Span],
    /// Whether attributes belong to a call, where they say nothing that the callee's do not.
    in_code: bool,
    /// Whether the latest token is an opcode whose second operand has no type.
    follows_binary: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, spans: &'a [Span], shared: &'a Shared) -> Self {
        Self {
            text: text.as_bytes(),
            lexer: Token::lexer_with_extras(&[], shared),
            spans,
            in_code: false,
            follows_binary: false,
        }
    }

    #[cold]
    fn start_next_span(&mut self) -> Option<()> {
        let span = self.spans.split_off_first()?.range();
        self.lexer = Token::lexer_with_extras(&self.text[..span.end], self.lexer.extras);
        self.lexer.bump(span.start);
        Some(())
    }
}

impl Iterator for Tokens<'_> {
    type Item = (u32, Token, u32);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        use Token::*;
        let (mut result, follows_binary) = (None, std::mem::take(&mut self.follows_binary));
        loop {
            self.lexer
                .bump(self.lexer.remainder().iter().take_while(|byte| byte.is_ascii_whitespace()).count());
            let mut token = match self.lexer.next() {
                Some(token) => token.unwrap_or(Unknown),
                None if result.is_some() => Unknown,
                None => {
                    self.start_next_span()?;
                    continue;
                }
            };
            let Span { start, end } = self.lexer.span().into();
            match &mut token {
                Ignored => continue,
                Binary(opcode) | Cast(opcode) | Plain(opcode) | Memory(opcode) | Member(opcode)
                | Bare(opcode) | Phi(opcode) | Call(opcode) | Switch(opcode) => {
                    opcode.result = result;
                    (self.in_code, self.follows_binary) = (true, matches!(token, Binary(_)));
                }
                TypeKeyword => token = result.map_or(Unknown, StructDefinition),
                _ if result.is_some() => token = Unknown,
                &mut LocalDefinition(name) => {
                    result = Some(name);
                    continue;
                }
                &mut Type(ty) => {
                    if let Some(run) = run::scan(&mut self.lexer, ty, follows_binary) {
                        return Some((start, Run(run), self.lexer.span().end as u32));
                    }
                }
                Define | Declare | GlobalDefinition(_) => self.in_code = false,
                Qualifier(_) if self.in_code => continue,
                TypedAttribute(_) if self.in_code && scan::parentheses(&mut self.lexer).is_ok() => continue,
                _ => {}
            }
            return Some((start, token, end));
        }
    }
}
