//! Text to tokens.
//!
//! A token costs far more than a byte, so the lexer skips what the IR does not keep, and fuses what always
//! stands together.

mod memo;
mod scan;
mod token;

use std::ops::Range;

use dxil_ir::{AddressSpace, Attributes, Flags, Linkage, Op, SourcePos, Type};
use logos::Logos;

pub(crate) use memo::Memo;
pub(crate) use scan::attribute_named;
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

/// An opcode, with the flags and the predicate that follow it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Opcode {
    pub op: Op,
    pub flags: Flags,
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
    let (memo, whole) = (Memo::default(), [Span::from(0..text.len())]);
    let is_opaque = |(_, token, _)| matches!(token, Token::Type(Type::PTR) | Token::OpaquePointer(_));
    // Most texts are settled without lexing.
    let mut candidates = memchr::memmem::find_iter(text.as_bytes(), "ptr");
    candidates.any(|at| !text[..at].ends_with(|c: char| c.is_alphanumeric()))
        && Tokens::new(text, &whole, &memo).any(is_opaque)
}

/// The tokens of some spans of a text.
pub(crate) struct Tokens<'a> {
    text: &'a [u8],
    lexer: Lexer<'a>,
    spans: &'a [Span],
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, spans: &'a [Span], memo: &'a Memo) -> Self {
        Self { text: text.as_bytes(), lexer: Token::lexer_with_extras(&[], memo), spans }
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
        loop {
            if let Some(token) = self.lexer.next() {
                let span = Span::from(self.lexer.span());
                return Some((span.start, token.unwrap_or(Token::Unknown), span.end));
            }
            self.start_next_span()?;
        }
    }
}
