//! Runs of simple operands, such as `float %x, ptr %p, align 4`, as one token.
//!
//! These are most of what instructions are made of, and would otherwise be three tokens for each operand.

use dxil_ir::{AddressSpace, Align, Type};

use super::cursor::Cursor;
use super::{Lexer, Literal, Name, Shared, Span};

/// Operands in [`Shared`], and the `, align` after them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Run {
    pub(super) start: u32,
    pub len: u32,
    pub align: Align,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RunOperand {
    pub ty: Type,
    /// Where the value is.
    pub at: u32,
    pub value: Simple,
}

/// A value that is a single word.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Simple {
    Local(Name),
    Global(Name),
    Int(i64),
    Literal(Literal),
}

/// Reads the run that the token of type `first` starts. In a binary operation, the second value has no type.
#[inline]
pub(super) fn scan(lex: &mut Lexer<'_>, first: Type, is_binary: bool) -> Option<Run> {
    let shared = lex.extras;
    Cursor::attempt(lex, |cursor| {
        let first = operand(cursor, first)?;
        let mut operands = shared.operands.borrow_mut();
        let start = operands.len();
        operands.push(first);
        let mut next = |cursor: &mut Cursor<'_>| {
            cursor.expect(b",")?;
            let ty = if is_binary {
                Some(first.ty).filter(|_| operands.len() == start + 1)
            } else {
                known_type(cursor, shared)
            };
            operand(cursor, ty?).map(|operand| operands.push(operand))
        };
        while cursor.optional(&mut next).is_some() {}
        let align = cursor.number_after(b", align ").map_or(Align::NONE, |bytes| Align::new(bytes.into()));
        cursor.number_after(b", !tbaa !");
        Some(Run { start: start as u32, len: (operands.len() - start) as u32, align })
    })
}

/// A space, and a type that needs nothing of the reader.
#[inline(always)]
fn known_type(cursor: &mut Cursor<'_>, shared: &Shared) -> Option<Type> {
    cursor.expect(b" ")?;
    match cursor.peek() {
        b'p' => match cursor.number_after(b"ptr addrspace(") {
            Some(space) => cursor.expect(b")").and(shared.pointer(AddressSpace(space))?.get()),
            None => cursor.expect(b"ptr").map(|()| Type::PTR),
        },
        b'<' => cursor.vector().and_then(|(element, len)| shared.vector(element, len)?.get()),
        b'l' => cursor.expect(b"label").map(|()| Type::LABEL),
        _ => cursor.scalar(),
    }
}

/// A space and a value, if what follows shows that the value ends there.
#[inline(always)]
fn operand(cursor: &mut Cursor<'_>, ty: Type) -> Option<RunOperand> {
    cursor.skip_value_attributes();
    cursor.expect(b" ")?;
    let at = cursor.at;
    let value = match cursor.peek() {
        b'%' => Simple::Local(name(cursor)?),
        b'@' => Simple::Global(name(cursor)?),
        b'0'..=b'9' | b'-' if !ty.is_float() => {
            let sign = if cursor.eat(b"-") { -1 } else { 1 };
            Simple::Int(sign * i64::from(cursor.number()?))
        }
        _ if cursor.eat(b"poison") => Simple::Literal(Literal::Poison),
        _ if cursor.eat(b"undef") => Simple::Literal(Literal::Undef),
        _ => {
            decimal_float(cursor)?;
            Simple::Literal(Literal::Float(Span::from(at..cursor.at)))
        }
    };
    let ends = match cursor.peek() {
        b',' | b')' | b'\n' | b'\r' | b'>' | b']' | b'}' => true,
        _ => cursor.rest().starts_with(b" to "),
    };
    ends.then_some(RunOperand { ty, at: at as u32, value })
}

/// The name after the sigil at the cursor, unless it is quoted.
#[inline(always)]
fn name(cursor: &mut Cursor<'_>) -> Option<Name> {
    cursor.at += 1;
    let start = cursor.at;
    if cursor.peek().is_ascii_digit() {
        return cursor.number().map(Name::Number);
    }
    cursor.skip_word();
    (cursor.at > start).then(|| Name::Text(Span::from(start..cursor.at)))
}

/// A float in the shape of `-1.500000e+00`.
#[inline]
fn decimal_float(cursor: &mut Cursor<'_>) -> Option<u32> {
    cursor.eat(b"-");
    cursor.number()?;
    cursor.number_after(b".")?;
    cursor.number_after(b"e+").or_else(|| cursor.number_after(b"e-"))
}
