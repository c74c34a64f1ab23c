//! Looks ahead of a token for text in exactly the shape that LLVM prints.
//!
//! It is a shortcut: what it does not recognise is left to ordinary tokens, which say the same to the grammar.

use dxil_ir::Type;

use super::{Lexer, Name, Span};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub text: &'a [u8],
    pub rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, rest: text }
    }

    /// The offset in the text.
    #[inline(always)]
    pub fn at(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    #[inline(always)]
    pub fn advance(&mut self, len: usize) {
        self.rest = &self.rest[len..];
    }

    /// Adds to the lexer's token what `scan` reads, if that succeeds.
    #[inline(always)]
    pub fn attempt<T>(lex: &mut Lexer<'a>, scan: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut cursor = Self { text: lex.source(), rest: lex.remainder() };
        let found = scan(&mut cursor)?;
        lex.bump(cursor.at() - lex.span().end);
        Some(found)
    }

    /// Moves on only if `scan` succeeds.
    #[inline(always)]
    pub fn optional<T>(&mut self, scan: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        scan(&mut ahead).inspect(|_| *self = ahead)
    }

    /// The next byte, or zero at the end.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.rest.first().copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn eat<const N: usize>(&mut self, expected: &[u8; N]) -> bool {
        let found = self.rest.split_first_chunk().filter(|(start, _)| *start == expected);
        found.map(|(_, rest)| self.rest = rest).is_some()
    }

    #[inline(always)]
    pub fn expect<const N: usize>(&mut self, expected: &[u8; N]) -> Option<()> {
        self.eat(expected).then_some(())
    }

    #[inline(always)]
    pub fn number(&mut self) -> Option<u32> {
        let [first @ b'0'..=b'9', rest @ ..] = self.rest else { return None };
        let mut value = u32::from(first - b'0');
        self.rest = rest;
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest {
            value = value.checked_mul(10)?.checked_add(u32::from(digit - b'0'))?;
            self.rest = rest;
        }
        Some(value)
    }

    #[inline(always)]
    pub fn number_after<const N: usize>(&mut self, prefix: &[u8; N]) -> Option<u32> {
        self.optional(|cursor| cursor.expect(prefix).and_then(|()| cursor.number()))
    }

    /// A number of any length. One too large for any use saturates.
    pub fn saturating_number(&mut self) -> Option<u32> {
        let digits =
            self.rest.split_off(..self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count())?;
        (!digits.is_empty()).then(|| super::scan::number(digits))
    }

    /// What the quotes at the cursor hold.
    pub fn string(&mut self) -> Option<Span> {
        self.expect(b"\"")?;
        let (start, len) = (self.at(), memchr::memchr(b'"', self.rest)?);
        self.advance(len + 1);
        Some(Span::from(start..start + len))
    }

    /// Moves past white space and comments.
    #[inline(always)]
    pub fn skip_space(&mut self) {
        loop {
            match self.rest {
                [b' ' | b'\t' | b'\r' | b'\n', rest @ ..] => self.rest = rest,
                [b';', rest @ ..] => self.rest = &rest[line_len(rest)..],
                _ => return,
            }
        }
    }

    /// The cursor, past any white space and comments.
    #[inline(never)]
    pub fn spaced(&mut self) -> &mut Self {
        self.skip_space();
        self
    }

    /// The bytes at the cursor that a name without quotes can hold.
    #[inline(always)]
    pub fn word(&mut self) -> &'a [u8] {
        let rest = self.rest;
        self.skip_word();
        &rest[..rest.len() - self.rest.len()]
    }

    /// Moves past the bytes that a name without quotes can hold.
    #[inline(always)]
    fn skip_word(&mut self) {
        self.rest = after_word(self.rest);
    }

    /// The name after the sigil at the cursor, unless it is quoted.
    #[inline(always)]
    pub fn name(&mut self) -> Option<Name> {
        self.advance(1);
        self.bare_name()
    }

    /// The number or the word at the cursor.
    #[inline(always)]
    pub fn bare_name(&mut self) -> Option<Name> {
        if self.peek().is_ascii_digit() {
            return self.number().map(Name::Number);
        }
        let start = self.at();
        self.skip_word();
        (self.at() > start).then(|| Name::Text(Span::from(start..self.at())))
    }

    /// How the struct, array or target type at the cursor is spelt, unless that is long or deeply nested.
    #[inline]
    pub fn type_spelling(mut self) -> Option<&'a [u8]> {
        const LONGEST: usize = 256;
        let (start, near) = (self.at(), &self.rest[..self.rest.len().min(LONGEST)]);
        let close = match near {
            [b'%', b'"', ..] => b'"',
            [b'%', ..] => return self.name().and_then(|_| near.get(..self.at() - start)),
            [b'[', ..] => b']',
            [b'{', ..] => b'}',
            _ => b')',
        };
        let first = 2 + memchr::memchr(close, near.get(2..)?)?;
        Some(&near[..first + near[first..].iter().take_while(|&&byte| byte == close).count()])
    }

    /// An integer or float type. The caller checks that the word ends there.
    #[inline(always)]
    pub fn scalar(&mut self) -> Option<Type> {
        let (ty, len) = match self.rest {
            [b'i', b'3', b'2', ..] => (Type::I32, 3),
            [b'i', b'6', b'4', ..] => (Type::I64, 3),
            [b'i', b'1', b'6', ..] => (Type::I16, 3),
            [b'i', b'1', ..] => (Type::I1, 2),
            [b'i', b'8', ..] => (Type::I8, 2),
            rest if rest.starts_with(b"float") => (Type::F32, 5),
            rest if rest.starts_with(b"half") => (Type::F16, 4),
            rest if rest.starts_with(b"double") => (Type::F64, 6),
            _ => return None,
        };
        self.advance(len);
        Some(ty)
    }

    /// The element and the length of a vector type, from after its `<`.
    #[inline(always)]
    pub fn rest_of_vector(&mut self) -> Option<(Type, u32)> {
        let len = self.number()?;
        self.expect(b" x ")?;
        let element = self.scalar()?;
        self.expect(b">").map(|()| (element, len))
    }

    /// Moves past the attributes that clang puts on most arguments and results, up to the space after them.
    #[inline(always)]
    pub fn skip_value_attributes(&mut self) {
        while matches!(self.rest, [_, b'n' | b'a' | b'd', ..])
            && let Some(rest) = after_value_attribute(self.rest)
        {
            self.rest = rest;
        }
    }

    /// The same for the argument of a call, where no attribute says more than the callee's do.
    #[inline(always)]
    pub fn skip_argument_attributes(&mut self) {
        while matches!(self.rest, [_, b'n' | b'a' | b'd', ..])
            && let Some(rest) = after_value_attribute(self.rest).or_else(|| after_result_attribute(self.rest))
        {
            self.rest = rest;
        }
    }

    /// What follows `!n =`, if it lists only nodes, strings, `i64`s and `null`.
    pub fn plain_node(&mut self) -> Option<()> {
        self.eat(b" distinct");
        self.expect(b" !{")?;
        while !self.eat(b"}") {
            if self.rest.starts_with(b"!\"") {
                self.advance(1);
                self.string()?;
            } else if !self.eat(b"null") {
                self.number_after(b"!").or_else(|| self.number_after(b"i64 "))?;
            }
            if self.peek() != b'}' {
                self.expect(b", ").filter(|()| self.peek() != b'}')?;
            }
        }
        Some(())
    }
}

/// The bytes before the end of the line.
#[inline]
pub(super) fn line_len(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

#[inline(never)]
fn after_word(mut text: &[u8]) -> &[u8] {
    let end = |bytes: &[u8]| bytes.iter().position(|&byte| !IN_WORD[usize::from(byte)]);
    // In chunks, there is one test of the length for eight bytes.
    while let Some((chunk, rest)) = text.split_first_chunk::<8>() {
        match end(chunk) {
            Some(len) => return &text[len..],
            None => text = rest,
        }
    }
    &text[end(text).unwrap_or(text.len())..]
}

static IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'$' | b'_');
        byte += 1;
    }
    table
};

fn after_value_attribute(text: &[u8]) -> Option<&[u8]> {
    let mut cursor = Cursor::new(text);
    let is_known = cursor.eat(b" noundef nonnull")
        || cursor.eat(b" noundef")
        || cursor.number_after(b" align ").is_some()
        || cursor.number_after(b" dereferenceable(").is_some() && cursor.eat(b")")
        || cursor.eat(b" nonnull")
        || cursor.eat(b" nofpclass(nan inf)");
    (is_known && cursor.peek() == b' ').then_some(cursor.rest)
}

/// Knows what marks the argument that a struct is returned through.
fn after_result_attribute(text: &[u8]) -> Option<&[u8]> {
    let mut cursor = Cursor::new(text);
    cursor.expect(b" dead_on_unwind writable sret(").filter(|()| cursor.peek() == b'%')?;
    cursor.advance(cursor.type_spelling()?.len());
    cursor.expect(b")").map(|()| cursor.rest)
}
