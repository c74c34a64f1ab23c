//! Runs of simple operands, such as `float %x, ptr %p, align 4`, as one token.
//!
//! These are most of what instructions are made of, and would otherwise be three tokens for each operand.

use dxil_ir::{AddressSpace, Align, Op, Type};

use super::{Cursor, Lexer, Literal, Name, Shared, Span, Token};

/// Operands that wait in [`Shared`], and the `, align` after them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Run {
    pub(super) len: u32,
    pub align: Align,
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
}

/// The token for what follows the opcode of `op`, if that starts with a known type.
#[inline]
pub(super) fn after_opcode(lex: &mut Lexer<'_>, op: Op) -> Option<Token> {
    let shared = lex.extras.shared;
    Cursor::attempt(lex, |cursor| {
        let ty = known_type(cursor, shared)?;
        match op {
            Op::Call(_) => cursor.rest.starts_with(b" @").then_some(Token::Type(ty)),
            Op::Alloca(..) => {
                let align = Align::new(cursor.number_after(b", align ")?.into());
                Some(Token::Access((ty, Run { len: 0, align })))
            }
            Op::Load(_) | Op::Gep(_) => {
                cursor.expect(b",")?;
                let first = known_type(cursor, shared)?;
                run(cursor, shared, first, Shape::UpToLineEnd).map(|run| Token::Access((ty, run)))
            }
            Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) => {
                run(cursor, shared, ty, Shape::Binary).map(Token::Run)
            }
            _ => run(cursor, shared, ty, Shape::List).map(Token::Run),
        }
    })
}

/// The token for the type `ty`, or for the run that it starts.
pub(super) fn after_type(lex: &mut Lexer<'_>, ty: Type) -> Token {
    let shared = lex.extras.shared;
    if !lex.remainder().starts_with(b" ") {
        return Token::Type(ty);
    }
    Cursor::attempt(lex, |cursor| run(cursor, shared, ty, Shape::List)).map_or(Token::Type(ty), Token::Run)
}

/// The token for `@name(`, with a call's arguments if they are one run.
#[inline]
pub(super) fn after_callee(lex: &mut Lexer<'_>, name: Name) -> Token {
    let (shared, in_code) = (lex.extras.shared, lex.extras.in_code);
    let waiting = shared.operands.borrow().len();
    let arguments = Cursor::attempt(lex, |cursor| {
        let run = match cursor.peek() {
            _ if !in_code => return None,
            b')' => Run { len: 0, align: Align::NONE },
            _ => type_here(cursor, shared)
                .and_then(|first| run(cursor, shared, first, Shape::UpToParenthesis))?,
        };
        cursor.advance(1);
        cursor.number_after(b" #");
        if may_have_bundle_operands(*cursor) {
            shared.operands.borrow_mut().truncate(waiting);
            return None;
        }
        Some(run)
    });
    arguments.map_or(Token::Callee(name), |run| Token::CalleeAndArguments((name, run)))
}

/// The grammar takes a callee's run after the call's bundles, so a run in one of those would overtake it.
#[inline]
fn may_have_bundle_operands(mut cursor: Cursor<'_>) -> bool {
    match cursor.number_after(b" [ \"convergencectrl\"(token %") {
        Some(_) => !cursor.eat(b") ]"),
        None => !matches!(cursor.rest, [b'\n', b' ', b' ', b'%' | b'a'..=b'z', ..] | [b',', ..]),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// As many operands as are simple.
    List,
    /// An operand, and then a value without a type if that is simple.
    Binary,
    /// All the operands up to there, or none.
    UpToLineEnd,
    UpToParenthesis,
}

/// Reads operands from just after the type of the first.
fn run(outer: &mut Cursor<'_>, shared: &Shared, first: Type, shape: Shape) -> Option<Run> {
    let operands = &mut *shared.operands.borrow_mut();
    let (start, mut ty) = (operands.len(), first);
    let (mut cursor, mut ahead, mut end) = (*outer, *outer, start);
    while operand(&mut ahead, ty, operands).is_some() {
        let is_first = end == start;
        (cursor, end) = (ahead, operands.len());
        ty = match shape {
            _ if !ahead.eat(b",") => break,
            Shape::Binary if is_first => first,
            Shape::Binary => break,
            _ if let Some(ty) = known_type(&mut ahead, shared) => ty,
            _ => break,
        };
    }
    let align = cursor.number_after(b", align ").map_or(Align::NONE, |bytes| Align::new(bytes.into()));
    cursor.number_after(b", !tbaa !");
    let is_whole = match shape {
        Shape::List | Shape::Binary => true,
        Shape::UpToLineEnd => matches!(cursor.rest, [b'\n' | b'\r', ..] | [b',', b' ', b'!', ..]),
        Shape::UpToParenthesis => cursor.peek() == b')',
    };
    operands.truncate(if is_whole { end } else { start });
    *outer = cursor;
    (operands.len() > start).then_some(Run { len: (end - start) as u32, align })
}

/// A space, and a type that needs nothing of the reader.
#[inline(always)]
fn known_type(cursor: &mut Cursor<'_>, shared: &Shared) -> Option<Type> {
    cursor.expect(b" ")?;
    type_here(cursor, shared)
}

#[inline(always)]
fn type_here(cursor: &mut Cursor<'_>, shared: &Shared) -> Option<Type> {
    match cursor.peek() {
        b'p' => match cursor.number_after(b"ptr addrspace(") {
            Some(space) => cursor.expect(b")").and(shared.pointer(AddressSpace(space))?.get()),
            None => cursor.expect(b"ptr").map(|()| Type::PTR),
        },
        b'<' => cursor.vector().and_then(|(element, len)| shared.vector(element, len)?.get()),
        b'l' => cursor.expect(b"label").map(|()| Type::LABEL),
        b'v' => cursor.expect(b"void").map(|()| Type::VOID),
        b't' => {
            let (ty, len) = shared.target_at(cursor.text, cursor.rest)?;
            cursor.advance(len);
            Some(ty)
        }
        _ => cursor.scalar(),
    }
}

/// A space and a value, if what follows shows that the value ends there.
#[inline(always)]
fn operand(cursor: &mut Cursor<'_>, ty: Type, operands: &mut Vec<RunOperand>) -> Option<()> {
    cursor.skip_value_attributes();
    cursor.expect(b" ")?;
    let at = cursor.at() as u32;
    let value = match cursor.peek() {
        b'%' => Simple::Local(cursor.name()?),
        b'@' => Simple::Global(cursor.name()?),
        b'<' => lanes(cursor, operands)?,
        _ => scalar(cursor, ty)?,
    };
    let ends = matches!(cursor.peek(), b',' | b')' | b'\n' | b'\r' | b'>' | b']' | b'}');
    (ends || cursor.rest.starts_with(b" to ")).then(|| operands.push(RunOperand { ty, at, value }))
}

#[inline(always)]
fn lanes(cursor: &mut Cursor<'_>, operands: &mut Vec<RunOperand>) -> Option<Simple> {
    let start = operands.len();
    cursor.advance(1);
    loop {
        let ty = cursor.scalar()?;
        cursor.expect(b" ")?;
        operands.push(RunOperand { ty, at: cursor.at() as u32, value: scalar(cursor, ty)? });
        if !cursor.eat(b", ") {
            return cursor.expect(b">").map(|()| Simple::Vector((operands.len() - start) as u32));
        }
    }
}

#[inline(always)]
fn scalar(cursor: &mut Cursor<'_>, ty: Type) -> Option<Simple> {
    match cursor.peek() {
        b'p' => cursor.expect(b"poison").map(|()| Simple::Literal(Literal::Poison)),
        b'u' => cursor.expect(b"undef").map(|()| Simple::Literal(Literal::Undef)),
        b'z' => cursor.expect(b"zeroinitializer").map(|()| Simple::Literal(Literal::Zero)),
        _ if ty.is_float() => {
            // Only the shape of `-1.500000e+00`.
            let start = cursor.at();
            cursor.eat(b"-");
            cursor.number()?;
            cursor.number_after(b".")?;
            cursor.number_after(b"e+").or_else(|| cursor.number_after(b"e-"))?;
            Some(Simple::Literal(Literal::Float(Span::from(start..cursor.at()))))
        }
        _ => {
            let sign = if cursor.eat(b"-") { -1 } else { 1 };
            Some(Simple::Int(sign * i64::from(cursor.number()?)))
        }
    }
}
