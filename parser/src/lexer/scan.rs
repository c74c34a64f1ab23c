//! The lexer's callbacks: they decode a token, or take more text into it.

use std::cell::Cell;

use dxil_ir::{AddressSpace, Align, Attributes, Flags, Linkage};
use memchr::{memchr, memchr2};

use super::{Attachment, Cursor, Lexer, Literal, Name, Qualifier, Span, Token, run};

/// The digits that `text` starts with. A number too large for any use saturates.
#[inline]
pub fn number(text: &[u8]) -> u32 {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold(0, |value, digit| (value * 10 + u64::from(digit - b'0')).min(u32::MAX.into())) as u32
}

/// The first number in the token.
pub fn embedded_number(lex: &Lexer<'_>) -> u32 {
    let text = lex.slice();
    text.iter().position(u8::is_ascii_digit).map_or(0, |start| number(&text[start..]))
}

/// The token without a `prefix` and a `suffix` of these lengths, and without its quotes.
#[inline]
pub fn inner(lex: &Lexer<'_>, prefix: usize, suffix: usize) -> Span {
    let token = lex.slice();
    let text = token[prefix..token.len() - suffix].trim_ascii_end();
    let (start, quote) = (lex.span().start + prefix, usize::from(text.starts_with(b"\"")));
    Span::from(start + quote..start + text.len() - quote)
}

#[inline]
pub fn named(lex: &Lexer<'_>, prefix: usize, suffix: usize) -> Name {
    Name::Text(inner(lex, prefix, suffix))
}

#[inline]
pub fn numbered(lex: &Lexer<'_>, prefix: usize) -> Name {
    Name::Number(number(&lex.slice()[prefix..]))
}

#[inline]
pub fn integer(lex: &Lexer<'_>) -> Token {
    let magnitude =
        |digits: &[u8]| digits.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'));
    match lex.slice() {
        text if text.len() > 18 => Token::Literal(Literal::WideInt(lex.span().into())),
        [b'-', digits @ ..] => Token::Int(-magnitude(digits)),
        digits => Token::Int(magnitude(digits)),
    }
}

pub fn float(lex: &Lexer<'_>) -> Literal {
    Literal::Float(lex.span().into())
}

#[inline]
pub fn alignment(lex: &Lexer<'_>) -> Align {
    let token = lex.slice();
    let start = token.iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |space| space + 1);
    Align::new(number(&token[start..]).into())
}

pub fn string_variable(lex: &Lexer<'_>) -> Option<(u32, Span)> {
    let (token, start) = (lex.slice(), lex.span().start);
    let (open, close) = (memchr(b'"', token)?, token.iter().rposition(|&byte| byte == b'"')?);
    Some((
        number(&token["private unnamed_addr constant [".len()..]),
        Span::from(start + open + 1..start + close),
    ))
}

pub fn address_space(lex: &Lexer<'_>) -> AddressSpace {
    AddressSpace(embedded_number(lex))
}

pub fn pointer(lex: &mut Lexer<'_>) -> Token {
    let space = address_space(lex);
    let known = lex.extras.shared.pointer(space).and_then(Cell::get);
    known.map_or(Token::OpaquePointer(space), |ty| run::after_type(lex, ty))
}

pub fn vector(lex: &mut Lexer<'_>) -> Token {
    let Some((element, len)) = Cursor::new(lex.slice()).vector() else { return Token::Unknown };
    let known = lex.extras.shared.vector(element, len).and_then(Cell::get);
    known.map_or(Token::VectorType((element, len)), |ty| run::after_type(lex, ty))
}

pub fn target(lex: &mut Lexer<'_>) -> Token {
    let cursor = Cursor { text: lex.source(), rest: &lex.source()[lex.span().start..] };
    let Some((ty, len)) = lex.extras.shared.spelt_at(cursor) else { return Token::Target };
    lex.bump(len - lex.span().len());
    run::after_type(lex, ty)
}

#[inline]
pub fn result(lex: &mut Lexer<'_>, name: Name) -> Token {
    if lex.extras.result.replace(name).is_some() { Token::Unknown } else { Token::Ignored }
}

/// `define`, and the qualifiers that clang puts after it.
pub fn define(lex: &mut Lexer<'_>) -> (Linkage, Attributes) {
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
    qualifiers.unwrap_or_default()
}

pub fn global(lex: &mut Lexer<'_>, name: Name) -> Name {
    lex.extras.in_code = false;
    name
}

/// Takes the whole definition if it is a plain one.
pub fn node_definition(lex: &mut Lexer<'_>) -> Token {
    let number = number(&lex.slice()[1..]);
    Cursor::attempt(lex, Cursor::plain_node)
        .map_or(Token::NodeDefinition(number), |()| Token::PlainNodeDefinition(number))
}

pub fn qualifier(lex: &Lexer<'_>, qualifier: Qualifier) -> Token {
    if lex.extras.in_code { Token::Ignored } else { Token::Qualifier(qualifier) }
}

pub fn linkage(lex: &Lexer<'_>) -> Token {
    let linkage = Linkage::ALL.iter().find(|linkage| linkage.keyword().as_bytes() == lex.slice());
    linkage.map_or(Token::Unknown, |&linkage| qualifier(lex, Qualifier::Linkage(linkage)))
}

pub fn attribute(lex: &Lexer<'_>) -> Token {
    qualifier(lex, Qualifier::Attribute(attribute_named(lex.slice()).unwrap_or_default()))
}

pub fn typed_attribute(lex: &mut Lexer<'_>, attribute: Attributes) -> Token {
    if lex.extras.in_code && parentheses(lex).is_ok() {
        Token::Ignored
    } else {
        Token::TypedAttribute(attribute)
    }
}

pub fn denormals(lex: &mut Lexer<'_>) -> Token {
    let start = lex.span().end;
    match parentheses(lex) {
        Ok(()) => qualifier(lex, Qualifier::Denormals(Span::from(start..lex.span().end - 1))),
        Err(()) => Token::Unknown,
    }
}

pub fn attribute_named(word: &[u8]) -> Option<Attributes> {
    Some(match word {
        b"alwaysinline" => Attributes::ALWAYSINLINE,
        b"argmemonly" => Attributes::ARGMEMONLY,
        b"noduplicate" => Attributes::NODUPLICATE,
        b"noinline" => Attributes::NOINLINE,
        b"noreturn" => Attributes::NORETURN,
        b"nounwind" => Attributes::NOUNWIND,
        b"readnone" => Attributes::READNONE,
        b"readonly" => Attributes::READONLY,
        b"noalias" => Attributes::NOALIAS,
        b"nocapture" => Attributes::NOCAPTURE,
        b"sret" => Attributes::SRET,
        b"byval" => Attributes::BYVAL,
        b"zeroext" => Attributes::ZEROEXT,
        b"signext" => Attributes::SIGNEXT,
        b"hidden" => Attributes::HIDDEN,
        _ => return None,
    })
}

pub fn attribute_group(lex: &mut Lexer<'_>) -> Option<(u32, Span)> {
    let (number, start) = (embedded_number(lex), lex.span().end);
    let mut in_string = false;
    loop {
        let inside = &lex.remainder()[..memchr(b'}', lex.remainder())?];
        in_string ^= inside.iter().fold(false, |odd, &byte| odd ^ (byte == b'"'));
        lex.bump(inside.len() + 1);
        if !in_string {
            return Some((number, Span::from(start..lex.span().end - 1)));
        }
    }
}

pub fn attachment(lex: &mut Lexer<'_>) -> Token {
    Token::Attachment(match lex.slice()[1..].trim_ascii_start() {
        b"!llvm.loop" => Attachment::LoopHint,
        b"!hlsl.controlflow.hint" | b"!dx.controlflow.hints" => Attachment::BranchHint,
        b"!dx.precise" => Attachment::Flag(Flags::PRECISE),
        b"!dx.nonuniform" => Attachment::Flag(Flags::NON_UNIFORM),
        _ if Cursor::attempt(lex, |cursor| cursor.skip_space().and(cursor.number_after(b"!"))).is_some() => {
            return Token::Ignored;
        }
        _ => Attachment::Other,
    })
}

pub fn rest_of_line(lex: &mut Lexer<'_>) {
    let rest = lex.remainder();
    lex.bump(memchr(b'\n', rest).unwrap_or(rest.len()));
}

/// Skips a line that declares an intrinsic or a DXIL operation, since each call says all that is needed.
pub fn declare(lex: &mut Lexer<'_>) -> Token {
    let rest = lex.remainder();
    let is_builtin = |name: &[u8]| name.starts_with(b"@llvm.") || name.starts_with(b"@dx.op.");
    if let Some(name) = memchr2(b'@', b'\n', rest).filter(|&name| is_builtin(&rest[name..]))
        && let Some(end) = memchr2(b'@', b'\n', &rest[name + 1..]).map(|len| name + 1 + len)
        && let Some(last) = rest[..end].trim_ascii_end().iter().rposition(|byte| !byte.is_ascii_digit())
        && rest[..=last].ends_with(b") #")
    {
        lex.bump(end);
        return Token::Ignored;
    }
    lex.extras.in_code = false;
    Token::Declare
}

/// Takes the text up to the `)` that closes the token's `(`.
pub fn parentheses(lex: &mut Lexer<'_>) -> Result<(), ()> {
    let (mut depth, mut in_string) = (1u32, false);
    let end = lex.remainder().iter().position(|byte| {
        match byte {
            b'"' => in_string = !in_string,
            b'(' if !in_string => depth += 1,
            b')' if !in_string => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    lex.bump(end.ok_or(())? + 1);
    Ok(())
}
