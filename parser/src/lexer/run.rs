//! Runs of simple operands, such as `float %x, ptr %p, align 4`, as one token.
//!
//! These are most of what instructions are made of, and would otherwise be three tokens for each operand.

use dxil_ir::{AddressSpace, Align, Flags, Type};

use super::lines::MOST_LINES;
use super::{Cursor, Lexer, Line, Literal, Name, Shared, Span, Token, opcode};

/// Says which of the [`Parts`] in [`Shared`] belong to a token.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Run(pub(super) usize);

/// Operands, with either the `, align` after them or the lines that they belong to.
#[derive(Debug)]
pub(crate) struct Parts {
    pub operands: Vec<RunOperand>,
    pub align: Align,
    pub lines: Vec<Line>,
}

impl Default for Parts {
    fn default() -> Self {
        let (operands, lines) = (Vec::with_capacity(3 * MOST_LINES), Vec::with_capacity(MOST_LINES));
        Self { operands, align: Align::NONE, lines }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RunOperand {
    pub ty: Type,
    /// Where the value is.
    pub at: u32,
    pub value: Simple,
}

/// A value that a run can hold.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Simple {
    Local(Name),
    Global(Name),
    Int(i64),
    Literal(Literal),
    /// Its lanes are the operands before it.
    Vector(u32),
    /// Its lane is the operand before it.
    Splat,
    /// A constant `getelementptr` over this type, of the global and the indices before it.
    Address(Type, Flags, u32),
}

/// The token for the type `ty`, or for the run that it starts.
#[inline]
pub(super) fn after_type(lex: &mut Lexer<'_>, ty: Type) -> Token {
    match lex.remainder() {
        [b' ', ..] => list(lex, ty).map_or(Token::Type(ty), Token::Run),
        _ => Token::Type(ty),
    }
}

/// Reads as many operands as are simple, from just after the type of the first.
fn list(lex: &mut Lexer<'_>, mut ty: Type) -> Option<Run> {
    let shared = lex.extras.shared;
    Cursor::attempt(lex, |cursor| {
        shared.new_run(|Parts { operands, align, .. }| {
            let (mut ahead, mut len) = (*cursor, 0);
            ahead.skip_value_attributes();
            while operand(&mut ahead, shared, ty, operands).is_some() {
                (*cursor, len) = (ahead, operands.len());
                let Some(next) = ahead.expect(b",").and_then(|()| known_type(&mut ahead, shared)) else {
                    break;
                };
                ahead.skip_value_attributes();
                ty = next;
            }
            operands.truncate(len);
            *align = alignment(cursor);
            (len > 0).then_some(())
        })
    })
}

/// The `, align` at the cursor, if any. Alias information after it is skipped.
#[inline(always)]
pub(super) fn alignment(cursor: &mut Cursor<'_>) -> Align {
    if cursor.peek() != b',' {
        return Align::NONE;
    }
    let align = cursor.number_after(b", align ").map_or(Align::NONE, |bytes| Align::new(bytes.into()));
    cursor.number_after(b", !tbaa !");
    align
}

/// A space, and a type that needs nothing of the reader.
#[inline(always)]
pub(super) fn known_type(cursor: &mut Cursor<'_>, shared: &Shared) -> Option<Type> {
    cursor.expect(b" ")?;
    type_here(cursor, shared)
}

#[inline(always)]
pub(super) fn type_here(cursor: &mut Cursor<'_>, shared: &Shared) -> Option<Type> {
    let (ty, len) = match cursor.rest {
        rest if rest.starts_with(b"i32") => (Type::I32, 3),
        rest if rest.starts_with(b"float") => (Type::F32, 5),
        rest if rest.starts_with(b"ptr") && !rest.starts_with(b"ptr addr") => (Type::PTR, 3),
        rest if rest.starts_with(b"void") => (Type::VOID, 4),
        _ => return cursor.optional(|cursor| rare_type(cursor, shared)),
    };
    cursor.advance(len);
    Some(ty)
}

#[inline(never)]
fn rare_type(cursor: &mut Cursor<'_>, shared: &Shared) -> Option<Type> {
    match cursor.peek() {
        b'p' => {
            let space = cursor.number_after(b"ptr addrspace(")?;
            cursor.expect(b")").and(shared.pointer(AddressSpace(space))?.get())
        }
        b'<' => cursor
            .expect(b"<")
            .and_then(|()| cursor.rest_of_vector())
            .and_then(|(element, len)| shared.vector(element, len)?.get()),
        b'l' => cursor.expect(b"label").map(|()| Type::LABEL),

        b't' if cursor.eat(b"token") => Some(Type::TOKEN),
        b't' | b'%' | b'[' | b'{' => {
            let (ty, len) = shared.spelt_at(*cursor)?;
            cursor.advance(len);
            Some(ty)
        }
        _ => cursor.scalar(),
    }
}

/// A space and a value, if what follows shows that the value ends there.
#[inline(always)]
pub(super) fn operand(
    cursor: &mut Cursor<'_>,
    shared: &Shared,
    ty: Type,
    operands: &mut Vec<RunOperand>,
) -> Option<()> {
    cursor.expect(b" ")?;
    let at = cursor.at() as u32;
    let value = match cursor.peek() {
        b'%' => Simple::Local(cursor.name()?),
        b'0'..=b'9' if !ty.is_float() => Simple::Int(cursor.number()?.into()),
        _ => cursor.optional(|cursor| constant(cursor, shared, ty, operands))?,
    };
    let ends = matches!(cursor.peek(), b',' | b')' | b'\n' | b'\r' | b'>' | b']' | b'}');
    (ends || cursor.rest.starts_with(b" to ")).then(|| operands.push(RunOperand { ty, at, value }))
}

#[inline(never)]
fn constant(
    cursor: &mut Cursor<'_>,
    shared: &Shared,
    ty: Type,
    operands: &mut Vec<RunOperand>,
) -> Option<Simple> {
    match cursor.peek() {
        b'@' => cursor.name().map(Simple::Global),
        b'<' | b's' => vector(cursor, operands),
        b'g' => address(cursor, shared, operands),
        _ => scalar(cursor, ty),
    }
}

/// `getelementptr (type, ptr @global, i32 index…)`
fn address(cursor: &mut Cursor<'_>, shared: &Shared, operands: &mut Vec<RunOperand>) -> Option<Simple> {
    cursor.expect(b"getelementptr")?;
    let (start, flags) = (operands.len(), opcode::flags(cursor));
    let over = cursor.expect(b" (").and_then(|()| rare_type(cursor, shared))?;
    while cursor.eat(b", ") {
        let ty = rare_type(cursor, shared).filter(|_| cursor.eat(b" "))?;
        let at = cursor.at() as u32;
        let value = if cursor.peek() == b'@' { Simple::Global(cursor.name()?) } else { scalar(cursor, ty)? };
        operands.push(RunOperand { ty, at, value });
    }
    let len = (operands.len() - start) as u32;
    (len > 0 && cursor.eat(b")")).then_some(Simple::Address(over, flags, len))
}

/// A vector of scalars, or a splat.
fn vector(cursor: &mut Cursor<'_>, operands: &mut Vec<RunOperand>) -> Option<Simple> {
    let (start, is_splat) = (operands.len(), cursor.eat(b"splat ("));
    if !is_splat {
        cursor.expect(b"<")?;
    }
    loop {
        let ty = cursor.scalar()?;
        cursor.expect(b" ")?;
        operands.push(RunOperand { ty, at: cursor.at() as u32, value: scalar(cursor, ty)? });
        if is_splat {
            return cursor.expect(b")").map(|()| Simple::Splat);
        } else if !cursor.eat(b", ") {
            return cursor.expect(b">").map(|()| Simple::Vector((operands.len() - start) as u32));
        }
    }
}

fn scalar(cursor: &mut Cursor<'_>, ty: Type) -> Option<Simple> {
    match cursor.peek() {
        b'p' => cursor.expect(b"poison").map(|()| Simple::Literal(Literal::Poison)),
        b'u' => cursor.expect(b"undef").map(|()| Simple::Literal(Literal::Undef)),
        b'z' => cursor.expect(b"zeroinitializer").map(|()| Simple::Literal(Literal::Zero)),
        b't' => cursor.expect(b"true").map(|()| Simple::Literal(Literal::Bool(true))),
        b'f' if cursor.eat(b"false") => Some(Simple::Literal(Literal::Bool(false))),
        _ if ty.is_float() => {
            let start = cursor.at();
            cursor.rest = after_float(cursor.rest)?;
            Some(Simple::Literal(Literal::Float(Span::from(start..cursor.at()))))
        }
        _ => {
            let sign = if cursor.eat(b"-") { -1 } else { 1 };
            Some(Simple::Int(sign * i64::from(cursor.number()?)))
        }
    }
}

/// Knows only the shapes of `-1.500000e+00` and `0x3FF8000000000000`.
fn after_float(text: &[u8]) -> Option<&[u8]> {
    let mut cursor = Cursor::new(text);
    if cursor.eat(b"0xH") || cursor.eat(b"0x") || cursor.eat(b"f0x") {
        let digits = cursor.rest.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
        return (digits > 0).then(|| &cursor.rest[digits..]);
    }
    cursor.eat(b"-");
    cursor.number()?;
    cursor.number_after(b".")?;
    cursor.number_after(b"e+").or_else(|| cursor.number_after(b"e-")).map(|_| cursor.rest)
}
