//! All that follows an opcode as one run, so that the usual instruction is one token and one reduction.

use dxil_ir::{Op, Type};

use super::run::{self, known_type, operand, type_here};
use super::{Cursor, Lexer, Name, Opcode, Parts, Run, RunOperand, Shared, Simple};

/// The rest of the instruction, if its types are known and its operands are simple.
#[inline(never)]
pub(super) fn whole(lex: &mut Lexer<'_>, opcode: Opcode) -> Option<Run> {
    let shared = lex.extras.shared;
    Cursor::attempt(lex, |cursor| {
        let ty = known_type(cursor, shared)?;
        shared.new_run(|parts| {
            (parts.opcode, parts.ty) = (opcode, ty);
            match opcode.op {
                Op::Call(_) => call(cursor, shared, parts)?,
                Op::Phi => edges(cursor, parts)?,
                op => operands(cursor, shared, op, parts)?,
            }
            parts.align = run::alignment(cursor);
            is_at_end(cursor.rest).then_some(())
        })
    })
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

#[inline(always)]
fn operands(cursor: &mut Cursor<'_>, shared: &Shared, op: Op, parts: &mut Parts) -> Option<()> {
    let mut ty = match op {
        Op::Alloca(..) => return Some(()),
        Op::InsertValue => return None,
        Op::Load(_) | Op::Gep(_) => cursor.expect(b",").and_then(|()| known_type(cursor, shared))?,
        _ => parts.ty,
    };
    let mut repeats_type = matches!(op, Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_));
    loop {
        operand(cursor, ty, &mut parts.operands)?;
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
        Op::Cast(_) => parts.ty = cursor.expect(b" to").and_then(|()| known_type(cursor, shared))?,
        Op::ExtractValue => {
            let (at, index) = (cursor.at() as u32 + 2, cursor.number_after(b", ")?);
            parts.operands.push(RunOperand { ty: Type::I32, at, value: Simple::Int(index.into()) });
        }
        _ => {}
    }
    Some(())
}

#[inline(always)]
fn call(cursor: &mut Cursor<'_>, shared: &Shared, parts: &mut Parts) -> Option<()> {
    cursor.expect(b" ").filter(|()| cursor.peek() == b'@')?;
    // These are dropped, and are the only such intrinsics that take no metadata.
    if cursor.rest.starts_with(b"@llvm.donothing") || cursor.rest.starts_with(b"@llvm.sideeffect") {
        return None;
    }
    parts.callee = (cursor.at() as u32, cursor.name()?);
    if !cursor.eat(b"()") {
        cursor.expect(b"(")?;
        loop {
            let ty = type_here(cursor, shared)?;
            cursor.skip_argument_attributes();
            operand(cursor, ty, &mut parts.operands)?;
            if !cursor.eat(b", ") {
                break cursor.expect(b")")?;
            }
        }
    }
    cursor.number_after(b" #");
    let at = cursor.at() as u32 + 1;
    parts.token = cursor.optional(|cursor| {
        let number = cursor.number_after(b" [ \"convergencectrl\"(token %")?;
        cursor.expect(b") ]").map(|()| (at, Name::Number(number)))
    });
    Some(())
}

fn edges(cursor: &mut Cursor<'_>, parts: &mut Parts) -> Option<()> {
    loop {
        cursor.expect(b" [")?;
        operand(cursor, parts.ty, &mut parts.operands)?;
        cursor.expect(b", ").filter(|()| cursor.peek() == b'%')?;
        let at = cursor.at() as u32;
        parts.operands.push(RunOperand { ty: Type::LABEL, at, value: Simple::Local(cursor.name()?) });
        cursor.expect(b" ]")?;
        if !cursor.rest.starts_with(b", [") {
            return Some(());
        }
        cursor.advance(1);
    }
}
