//! The lexer's callbacks: they decode a token, or take more text into it.

use std::cell::Cell;

use dxil_ir::{Align, Flags};

use super::{Attachment, Cursor, Lexer, Literal, Name, Qualifier, Span, Token, run};

/// The digits that `text` starts with. A number too large for any use saturates.
#[inline]
pub fn number(text: &[u8]) -> u32 {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold(0, |value, digit| (value * 10 + u64::from(digit - b'0')).min(u32::MAX.into())) as u32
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

/// `)`, or the end of a definition's header.
pub fn close_parenthesis(lex: &mut Lexer<'_>) -> Token {
    let group = Cursor::attempt(lex, |cursor| {
        _ = cursor.eat(b" local_unnamed_addr") || cursor.eat(b" unnamed_addr");
        let group = cursor.number_after(b" #")?;
        cursor.eat(b" align 2");
        cursor.expect(b" {").map(|()| group)
    });
    group.map_or(Token::CloseParen, Token::HeaderEnd)
}

/// `<`, or a vector of a built-in type.
pub fn open_angle(lex: &mut Lexer<'_>) -> Token {
    let Some((element, len)) = Cursor::attempt(lex, Cursor::rest_of_vector) else { return Token::OpenAngle };
    let known = lex.extras.shared.vector(element, len).and_then(Cell::get);
    known.map_or(Token::VectorType((element, len)), |ty| run::after_type(lex, ty))
}

pub fn callee(lex: &mut Lexer<'_>) -> Token {
    match is_dropped(lex.slice()) {
        true => parentheses(lex).map_or(Token::Unknown, |()| Token::DroppedCallee),
        false => Token::Callee(named(lex, 1, 1)),
    }
}

/// Whether `text` starts with `@`, the name of a [dropped](Token::DroppedCallee) intrinsic, and `(`.
#[inline]
pub fn is_dropped(text: &[u8]) -> bool {
    // clang puts `trap` before the `unreachable` of a function that can end without returning a value.
    let names: [&[u8]; 7] = [
        b"dbg.",
        b"experimental.noalias.scope.decl(",
        b"donothing(",
        b"sideeffect(",
        b"invariant.start",
        b"invariant.end",
        b"trap(",
    ];
    text.strip_prefix(b"@llvm.").is_some_and(|name| names.iter().any(|dropped| name.starts_with(dropped)))
}

/// Skips the lists of debug and alias information.
pub fn named_metadata(lex: &mut Lexer<'_>) -> Token {
    let (name, dropped): (_, [&[u8]; 3]) =
        (inner(lex, 1, 1), [b"!llvm.dbg.", b"!llvm.errno.tbaa", b"!dx.source."]);
    let list = |cursor: &mut Cursor<'_>| {
        cursor.spaced().expect(b"!{")?;
        cursor
            .advance(cursor.rest.iter().position(|byte| !matches!(byte, b'!' | b'0'..=b'9' | b',' | b' '))?);
        cursor.expect(b"}")
    };
    let is_skipped =
        dropped.iter().any(|prefix| lex.slice().starts_with(prefix)) && Cursor::attempt(lex, list).is_some();
    if is_skipped { Token::Ignored } else { Token::NamedMetadata(name) }
}

#[inline]
pub fn result(lex: &mut Lexer<'_>, name: Name) -> Token {
    if lex.extras.result.replace(name).is_some() { Token::Unknown } else { Token::Ignored }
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

pub fn attachment(lex: &mut Lexer<'_>) -> Token {
    Token::Attachment(match lex.slice()[1..].trim_ascii_start() {
        b"!llvm.loop" => Attachment::LoopHint,
        b"!hlsl.controlflow.hint" | b"!dx.controlflow.hints" => Attachment::BranchHint,
        b"!dx.precise" => Attachment::Flag(Flags::PRECISE),
        b"!dx.nonuniform" => Attachment::Flag(Flags::NON_UNIFORM),
        _ if Cursor::attempt(lex, |cursor| cursor.spaced().number_after(b"!")).is_some() => {
            return Token::Ignored;
        }
        _ => Attachment::Other,
    })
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
