//! Consecutive instructions and labels as one token, so that most of a body costs the grammar nothing.
//!
//! It takes an instruction if its types are known and its operands are simple, and leaves the rest to the grammar.

use dxil_ir::{Align, Op, Type};

use super::run::{self, known_type, operand, type_here};
use super::{Cursor, Lexer, Name, Opcode, Run, RunOperand, Shared, Simple, opcode, scan};

/// The most lines in a token, which keeps them in the cache until the reader takes them.
pub(super) const MOST_LINES: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Line {
    Label(u32, Name),
    Instruction(Instruction),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub at: u32,
    pub opcode: Opcode,
    /// The type that it names besides those of its operands.
    pub ty: Type,
    pub align: Align,
    /// Where its operands end in the run. A call's are followed by its callee, then by any convergence token.
    pub end: u32,
}

/// The lines from the one that the lexer is at, which is indented or the first of a body.
#[inline(never)]
pub(super) fn read(lex: &mut Lexer<'_>) -> Option<Run> {
    let (shared, start) = (lex.extras.shared, lex.span().end);
    if lex.extras.result.is_some() || lex.extras.hard_line == start {
        return None;
    }
    let mut hard_line = start;
    let run = Cursor::attempt(lex, |taken| {
        shared.new_run(|parts| {
            let (mut cursor, mut end) = (*taken, 0);
            while parts.lines.len() < MOST_LINES {
                if !cursor.text[..cursor.at()].ends_with(b"\n  ") {
                    let Some(label) = cursor.optional(label) else { break };
                    parts.lines.push(label);
                    *taken = cursor;
                    cursor.skip_space();
                    continue;
                }
                let line = cursor.at();
                let Some(instruction) = instruction(&mut cursor, shared, &mut parts.operands) else {
                    hard_line = line;
                    break;
                };
                parts.lines.push(Line::Instruction(instruction));
                (*taken, end) = (cursor, instruction.end);
                if !cursor.eat(b"\n  ") {
                    cursor.spaced();
                }
            }
            parts.operands.truncate(end as usize);
            (!parts.lines.is_empty()).then_some(())
        })
    });
    lex.extras.hard_line = hard_line;
    lex.extras.in_code |= run.is_some();
    run
}

fn label(cursor: &mut Cursor<'_>) -> Option<Line> {
    let (at, name) = (cursor.at() as u32, cursor.bare_name()?);
    cursor.expect(b":").map(|()| Line::Label(at, name))
}

#[inline(always)]
fn instruction(cursor: &mut Cursor<'_>, shared: &Shared, list: &mut Vec<RunOperand>) -> Option<Instruction> {
    let result = match cursor.peek() {
        b'%' => Some(cursor.name().filter(|_| cursor.eat(b" = "))?),
        _ => None,
    };
    let at = cursor.at() as u32;
    let op = opcode::at(cursor)?;
    let (op, flags) = opcode::refine(cursor, op)?;
    let mut ty = known_type(cursor, shared)?;
    match op {
        Op::Call(_) => call(cursor, shared, list)?,
        Op::Phi => cursor.optional(|cursor| edges(cursor, shared, ty, list))?,
        Op::Switch | Op::InsertValue | Op::Unreachable => return None,
        Op::Alloca(..) => {}
        Op::Ret if ty == Type::VOID => {}
        _ => ty = operands(cursor, shared, op, ty, list)?,
    }
    let (opcode, align) = (Opcode { op, flags, result }, run::alignment(cursor));
    is_at_end(cursor.rest).then_some(Instruction { at, opcode, ty, align, end: list.len() as u32 })
}

/// Whether an attachment, another instruction or the end of the block comes next.
#[inline(always)]
fn is_at_end(rest: &[u8]) -> bool {
    matches!(
        rest.strip_prefix(b"\r").unwrap_or(rest),
        [b'\n', b' ', b' ', b'%' | b'a'..=b'z', ..]
            | [b'\n', b'\n' | b'\r' | b'}', ..]
            | [b',', b' ', b'!', ..]
    )
}

/// Reads the operands after the `first` type, and gives the type that the instruction names.
#[inline(always)]
fn operands(
    cursor: &mut Cursor<'_>,
    shared: &Shared,
    op: Op,
    first: Type,
    list: &mut Vec<RunOperand>,
) -> Option<Type> {
    let mut ty = match op {
        Op::Load(_) | Op::Gep(_) => cursor.expect(b",").and_then(|()| known_type(cursor, shared))?,
        _ => first,
    };
    let mut repeats_type = matches!(op, Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_));
    loop {
        operand(cursor, shared, ty, list)?;
        match cursor.rest {
            [b',', b' ', b'a' | b'!', ..] => break,
            [b',', ..] if !matches!(op, Op::Cast(_) | Op::ExtractValue) => cursor.advance(1),
            _ => break,
        }
        if !std::mem::take(&mut repeats_type) {
            ty = known_type(cursor, shared)?;
        }
    }
    match op {
        Op::Cast(_) => return cursor.expect(b" to").and_then(|()| known_type(cursor, shared)),
        Op::ExtractValue => {
            let (at, index) = (cursor.at() as u32 + 2, cursor.number_after(b", ")?);
            list.push(RunOperand { ty: Type::I32, at, value: Simple::Int(index.into()) });
        }
        _ => {}
    }
    Some(first)
}

#[inline(always)]
fn call(cursor: &mut Cursor<'_>, shared: &Shared, list: &mut Vec<RunOperand>) -> Option<()> {
    cursor.expect(b" ").filter(|()| cursor.peek() == b'@' && !scan::is_dropped(cursor.rest))?;
    let callee = RunOperand { ty: Type::VOID, at: cursor.at() as u32, value: Simple::Global(cursor.name()?) };
    if !cursor.eat(b"()") {
        cursor.expect(b"(")?;
        loop {
            let ty = type_here(cursor, shared)?;
            cursor.skip_argument_attributes();
            operand(cursor, shared, ty, list)?;
            if !cursor.eat(b", ") {
                break cursor.expect(b")")?;
            }
        }
    }
    cursor.number_after(b" #");
    list.push(callee);
    let at = cursor.at() as u32 + 1;
    if let Some(number) = cursor.number_after(b" [ \"convergencectrl\"(token %") {
        cursor.expect(b") ]")?;
        list.push(RunOperand { ty: Type::TOKEN, at, value: Simple::Local(Name::Number(number)) });
    }
    Some(())
}

fn edges(cursor: &mut Cursor<'_>, shared: &Shared, ty: Type, list: &mut Vec<RunOperand>) -> Option<()> {
    loop {
        cursor.expect(b" [")?;
        operand(cursor, shared, ty, list)?;
        cursor.expect(b", ").filter(|()| cursor.peek() == b'%')?;
        let at = cursor.at() as u32;
        list.push(RunOperand { ty: Type::LABEL, at, value: Simple::Local(cursor.name()?) });
        cursor.expect(b" ]")?;
        if !cursor.rest.starts_with(b", [") {
            return Some(());
        }
        cursor.advance(1);
    }
}
