//! Keywords that take the text after them into their token.

use std::cell::Cell;

use dxil_ir::{AddressSpace, Attributes, Linkage, Type};
use memchr::{memchr, memchr3};

use super::cursor::line_len;
use super::scan::{parentheses, qualifier};
use super::{Cursor, Lexer, Qualifier, Span, Token, opcode, run};

/// The token that `scan` makes of what comes next. If it makes none, the keyword alone is a mistake.
fn require<'a>(lex: &mut Lexer<'a>, scan: impl FnOnce(&mut Cursor<'a>) -> Option<Token>) -> Token {
    Cursor::attempt(lex, scan).unwrap_or(Token::Unknown)
}

fn eat<const N: usize>(lex: &mut Lexer<'_>, expected: &[u8; N]) -> bool {
    Cursor::attempt(lex, |cursor| cursor.expect(expected)).is_some()
}

pub fn ignored(lex: &mut Lexer<'_>) -> Token {
    if eat(lex, b"(") && parentheses(lex).is_err() { Token::Unknown } else { Token::Ignored }
}

/// `"…"` or `= "…"`
pub fn ignored_string(lex: &mut Lexer<'_>) -> Token {
    require(lex, |cursor| {
        cursor.spaced().eat(b"=");
        cursor.spaced().string().map(|_| Token::Ignored)
    })
}

pub fn ignored_number(lex: &mut Lexer<'_>) -> Token {
    require(lex, |cursor| cursor.spaced().saturating_number().map(|_| Token::Ignored))
}

pub fn ignored_line(lex: &mut Lexer<'_>) -> Token {
    lex.bump(line_len(lex.remainder()));
    Token::Ignored
}

pub fn call(lex: &mut Lexer<'_>) -> Token {
    opcode::token(lex, opcode::call())
}

pub fn tail(lex: &mut Lexer<'_>) -> Token {
    if eat(lex, b" call") { call(lex) } else { Token::Ignored }
}

/// `(n)`
fn space_number(cursor: &mut Cursor<'_>) -> Option<AddressSpace> {
    let space = cursor.expect(b"(").and_then(|()| cursor.saturating_number())?;
    cursor.expect(b")").map(|()| AddressSpace(space))
}

pub fn pointer(lex: &mut Lexer<'_>) -> Token {
    let space = Cursor::attempt(lex, |cursor| {
        cursor.spaced().expect(b"addrspace").and_then(|()| space_number(cursor))
    });
    let Some(space) = space else { return run::after_type(lex, Type::PTR) };
    let known = lex.extras.shared.pointer(space).and_then(Cell::get);
    known.map_or(Token::OpaquePointer(space), |ty| run::after_type(lex, ty))
}

/// It ends a typed pointer, or says where a global is.
pub fn address_space(lex: &mut Lexer<'_>) -> Token {
    let Some(space) = Cursor::attempt(lex, space_number) else { return Token::Unknown };
    match Cursor::attempt(lex, |cursor| cursor.spaced().expect(b"*")) {
        Some(()) => Token::Star(space),
        None => qualifier(lex, Qualifier::Space(space)),
    }
}

/// A `target(…)` type, or the start of the triple or the data layout.
pub fn target(lex: &mut Lexer<'_>) -> Token {
    let whole = Cursor { text: lex.source(), rest: &lex.source()[lex.span().start..] };
    if lex.remainder().starts_with(b"(")
        && let Some((ty, len)) = lex.extras.shared.spelt_at(whole)
    {
        lex.bump(len - lex.span().len());
        return run::after_type(lex, ty);
    }
    require(lex, |cursor| {
        if cursor.spaced().eat(b"(") {
            return Some(Token::Target);
        }
        let token = if cursor.eat(b"triple") {
            Token::Triple
        } else {
            cursor.expect(b"datalayout").map(|()| Token::DataLayout)?
        };
        cursor.spaced().expect(b"=").map(|()| token)
    })
}

pub fn struct_definition(lex: &mut Lexer<'_>) -> Token {
    lex.extras.result.take().map_or(Token::Unknown, Token::StructDefinition)
}

/// A linkage, or all of the string that clang defines for the name of a resource.
pub fn private(lex: &mut Lexer<'_>) -> Token {
    let string = Cursor::attempt(lex, |cursor| {
        let len = cursor.number_after(b" unnamed_addr constant [")?;
        let text = cursor.expect(b" x i8] c").and_then(|()| cursor.string())?;
        cursor.expect(b", align 1").filter(|()| matches!(cursor.peek(), b'\r' | b'\n'))?;
        Some(Token::StringVariable((len, text)))
    });
    string.unwrap_or_else(|| qualifier(lex, Qualifier::Linkage(Linkage::Private)))
}

/// `define`, and the qualifiers that clang puts after it.
pub fn define(lex: &mut Lexer<'_>) -> Token {
    lex.extras.in_code = false;
    let qualifiers = Cursor::attempt(lex, |cursor| {
        match cursor.eat(b" linkonce_odr hidden") {
            true => Some((Linkage::LinkOnceOdr, Attributes::HIDDEN)),
            false => cursor.expect(b" internal").map(|()| (Linkage::Internal, Attributes::empty())),
        }
        .filter(|_| cursor.peek() == b' ')
    });
    Cursor::attempt(lex, |cursor| {
        cursor.skip_value_attributes();
        Some(())
    });
    Token::Define(qualifiers.unwrap_or_default())
}

/// Skips a line that declares an intrinsic or a DXIL operation, since each call says all that is needed.
pub fn declare(lex: &mut Lexer<'_>) -> Token {
    let rest = lex.remainder();
    let is_builtin = |name: &[u8]| name.starts_with(b"@llvm.") || name.starts_with(b"@dx.op.");
    if let Some(name) = memchr3(b'@', b'\n', b'\r', rest).filter(|&name| is_builtin(&rest[name..]))
        && let Some(end) = memchr3(b'@', b'\n', b'\r', &rest[name + 1..]).map(|len| name + 1 + len)
        && let Some(last) = rest[..end].trim_ascii_end().iter().rposition(|byte| !byte.is_ascii_digit())
        && rest[..=last].ends_with(b") #")
    {
        lex.bump(end);
        return Token::Ignored;
    }
    lex.extras.in_code = false;
    Token::Declare
}

pub fn attribute(lex: &mut Lexer<'_>, attribute: Attributes) -> Token {
    match (Attributes::SRET | Attributes::BYVAL).contains(attribute) && eat(lex, b"(") {
        true if lex.extras.in_code && parentheses(lex).is_ok() => Token::Ignored,
        true => Token::TypedAttribute(attribute),
        false => qualifier(lex, Qualifier::Attribute(attribute)),
    }
}

pub fn denormals(lex: &mut Lexer<'_>) -> Token {
    let start = lex.span().end + 1;
    match eat(lex, b"(") && parentheses(lex).is_ok() {
        true => qualifier(lex, Qualifier::Denormals(Span::from(start..lex.span().end - 1))),
        false => Token::Unknown,
    }
}

/// `#n = {…}`
pub fn attribute_group(lex: &mut Lexer<'_>) -> Token {
    require(lex, |cursor| {
        let number = cursor.spaced().expect(b"#").and_then(|()| cursor.saturating_number())?;
        cursor.spaced().expect(b"=")?;
        cursor.spaced().expect(b"{")?;
        let (start, mut in_string) = (cursor.at(), false);
        loop {
            let inside = &cursor.rest[..memchr(b'}', cursor.rest)?];
            in_string ^= inside.iter().fold(false, |odd, &byte| odd ^ (byte == b'"'));
            cursor.advance(inside.len() + 1);
            if !in_string {
                return Some(Token::AttributeGroup((number, Span::from(start..cursor.at() - 1))));
            }
        }
    })
}
