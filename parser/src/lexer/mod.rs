//! Text to tokens.
//!
//! A token costs far more than a byte, so the lexer skips what the IR does not keep, and fuses what always
//! stands together.

mod cursor;
mod keyword;
mod lines;
mod opcode;
mod phrase;
mod run;
mod scan;
mod shared;
mod token;

use std::ops::Range;

use dxil_ir::{AddressSpace, Attributes, Flags, Linkage, Op, SourcePos, Type};
use logos::Logos;

use cursor::Cursor;
pub(crate) use keyword::attribute_named;
pub(crate) use lines::{Instruction, Line};
pub(crate) use run::{Parts, Run, RunOperand, Simple};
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

/// A keyword that says something about a global, a function or a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Qualifier {
    Linkage(Linkage),
    Attribute(Attributes),
    Group(u32),
    Space(AddressSpace),
    UnnamedAddr,
    /// What the parentheses of `denormal_fpenv` hold.
    Denormals(Span),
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
    let is_word = |at: usize| !text[..at].ends_with(|c: char| c.is_alphanumeric());
    let (shared, whole) = (Shared::default(), [Span::from(0..text.len())]);
    let is_opaque = |(_, token, _)| match token {
        Token::Type(Type::PTR) | Token::OpaquePointer(_) => true,
        Token::Run(run) | Token::Lines(run) => {
            let Parts { operands, lines, .. } = &*shared.parts(run);
            operands.iter().any(|operand| operand.ty == Type::PTR)
                || lines
                    .iter()
                    .any(|line| matches!(line, Line::Instruction(Instruction { ty: Type::PTR, .. })))
        }
        _ => false,
    };
    // Most texts are settled without lexing.
    memchr::memmem::find_iter(text.as_bytes(), "ptr").any(is_word)
        && Tokens::new(text, &whole, &shared).any(is_opaque)
}

/// What the lexer remembers from one token to the next.
pub(crate) struct Context<'a> {
    shared: &'a Shared,
    /// The `%name =` that the next token must take.
    result: Option<Name>,
    /// Whether attributes belong to a call, where they say nothing that the callee's do not.
    in_code: bool,
    /// Where a line starts that has been tried as a whole, in vain.
    hard_line: usize,
}

impl<'a> Context<'a> {
    fn new(shared: &'a Shared) -> Self {
        Self { shared, result: None, in_code: false, hard_line: 0 }
    }
}

/// The tokens of some spans of a text, each with its start and end.
pub(crate) struct Tokens<'a> {
    text: &'a [u8],
    lexer: Lexer<'a>,
    spans: &'a [Span],
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, spans: &'a [Span], shared: &'a Shared) -> Self {
        Self { text: text.as_bytes(), lexer: Token::lexer_with_extras(&[], Context::new(shared)), spans }
    }

    #[cold]
    fn start_next_span(&mut self) -> Option<()> {
        let span = self.spans.split_off_first()?.range();
        self.lexer = Token::lexer_with_extras(&self.text[..span.end], Context::new(self.lexer.extras.shared));
        self.lexer.bump(span.start);
        Some(())
    }
}

impl Iterator for Tokens<'_> {
    type Item = (u32, Token, u32);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let mut cursor = Cursor { text: self.lexer.source(), rest: self.lexer.remainder() };
            cursor.skip_space();
            let start = cursor.at();
            self.lexer.bump(start - self.lexer.span().end);
            if matches!(cursor.text[..start], [.., b'\n', b' ', b' '] | [.., b' ', b'{', b'\n'])
                && let Some(run) = lines::read(&mut self.lexer)
            {
                return Some((start as u32, Token::Lines(run), self.lexer.span().end as u32));
            }
            let token = match self.lexer.next() {
                Some(Ok(Token::Ignored)) => continue,
                Some(Ok(token)) if self.lexer.extras.result.is_none() => token,
                None if self.lexer.extras.result.is_none() => {
                    self.start_next_span()?;
                    continue;
                }
                _ => {
                    self.lexer.extras.result = None;
                    Token::Unknown
                }
            };
            let Span { start, end } = self.lexer.span().into();
            return Some((start, token, end));
        }
    }
}
