//! Runs of simple operands, such as `float %x, ptr %p, align 4`, as one token.
//!
//! These are most of what instructions are made of, and would otherwise be three tokens for each operand.

use dxil_ir::{AddressSpace, Align, Flags, Op, Type};

use super::{Cursor, Lexer, Literal, Name, Opcode, Shared, Span, Token};

/// Says which of the [`Parts`] in [`Shared`] belong to a token.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Run(pub(super) bool);

/// Operands, and the `, align` after them. The other fields are set only for a whole instruction that has them.
#[derive(Debug)]
pub(crate) struct Parts {
    pub operands: Vec<RunOperand>,
    pub align: Align,
    pub opcode: Opcode,
    /// The type that the instruction names besides those of its operands.
    pub ty: Type,
    /// A call's callee and convergence token, and where they are.
    pub callee: (u32, Name),
    pub token: Option<(u32, Name)>,
}

impl Default for Parts {
    fn default() -> Self {
        Self {
            operands: Vec::with_capacity(16),
            align: Align::NONE,
            opcode: Opcode { op: Op::Unreachable, flags: Flags::empty(), result: None },
            ty: Type::VOID,
            callee: (0, Name::Number(0)),
            token: None,
        }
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
            while operand(&mut ahead, ty, operands).is_some() {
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
    match cursor.peek() {
        b'p' => match cursor.number_after(b"ptr addrspace(") {
            Some(space) => cursor.expect(b")").and(shared.pointer(AddressSpace(space))?.get()),
            None => cursor.expect(b"ptr").map(|()| Type::PTR),
        },
        b'<' => cursor.vector().and_then(|(element, len)| shared.vector(element, len)?.get()),
        b'l' => cursor.expect(b"label").map(|()| Type::LABEL),
        b'v' => cursor.expect(b"void").map(|()| Type::VOID),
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
pub(super) fn operand(cursor: &mut Cursor<'_>, ty: Type, operands: &mut Vec<RunOperand>) -> Option<()> {
    cursor.expect(b" ")?;
    let at = cursor.at() as u32;
    let value = match cursor.peek() {
        b'%' => Simple::Local(cursor.name()?),
        b'@' => Simple::Global(cursor.name()?),
        b'<' | b's' => {
            let value;
            (value, *cursor) = vector(*cursor, operands)?;
            value
        }
        _ => scalar(cursor, ty)?,
    };
    let ends = matches!(cursor.peek(), b',' | b')' | b'\n' | b'\r' | b'>' | b']' | b'}');
    (ends || cursor.rest.starts_with(b" to ")).then(|| operands.push(RunOperand { ty, at, value }))
}

/// A vector of scalars or a splat, and the cursor after it.
fn vector<'a>(mut cursor: Cursor<'a>, operands: &mut Vec<RunOperand>) -> Option<(Simple, Cursor<'a>)> {
    let (start, is_splat) = (operands.len(), cursor.eat(b"splat ("));
    if !is_splat {
        cursor.expect(b"<")?;
    }
    loop {
        let ty = cursor.scalar()?;
        cursor.expect(b" ")?;
        operands.push(RunOperand { ty, at: cursor.at() as u32, value: scalar(&mut cursor, ty)? });
        if is_splat {
            return cursor.expect(b")").map(|()| (Simple::Splat, cursor));
        } else if !cursor.eat(b", ") {
            return cursor.expect(b">").map(|()| (Simple::Vector((operands.len() - start) as u32), cursor));
        }
    }
}

#[inline(always)]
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
