//! Opcodes, each with the flags and the predicate that follow it.

use cranelift_entity::EntityRef;
use dxil_ir::{Align, Flags, FloatPredicate, FuncId, IntPredicate, Local, Op, RmwOp, Type};

use super::keyword::{self, Meaning};
use super::{Cursor, Lexer, Opcode, Token};

/// A call, whose callee comes later.
pub(super) fn call() -> Op {
    Op::Call(FuncId::new(0))
}

/// Reads an opcode. The commonest are told without a look at the table.
#[inline(always)]
pub(super) fn at(cursor: &mut Cursor<'_>) -> Option<Op> {
    let (op, len) = match cursor.rest {
        rest if rest.starts_with(b"load ") => (Op::Load(Align::NONE), 4),
        rest if rest.starts_with(b"store ") => (Op::Store(Align::NONE), 5),
        rest if rest.starts_with(b"call ") => (call(), 4),
        rest if rest.starts_with(b"tail call ") => (call(), 9),
        rest if rest.starts_with(b"alloca ") => (Op::Alloca(Local::new(Type::VOID, Align::NONE)), 6),
        _ => return if let Meaning::Opcode(op) = keyword::meaning(cursor.word())? { Some(op) } else { None },
    };
    cursor.advance(len);
    Some(op)
}

/// The token of `op`, which tells the grammar the syntax of its operands.
pub(super) fn token(lex: &mut Lexer<'_>, op: Op) -> Token {
    // A word that does not complete it is taken too, for the error message.
    let Some(Some((op, flags))) = Cursor::attempt(lex, |cursor| Some(refine(cursor, op))) else {
        return Token::Unknown;
    };
    lex.extras.in_code = true;
    let opcode = Opcode { op, flags, result: lex.extras.result.take() };
    match op {
        Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) => Token::Binary(opcode),
        Op::Cast(_) => Token::Cast(opcode),
        Op::Alloca(_) | Op::Load(_) | Op::Gep(_) => Token::Memory(opcode),
        Op::ExtractValue | Op::InsertValue => Token::Member(opcode),
        Op::Unreachable => Token::Bare(opcode),
        Op::Ret if Cursor::attempt(lex, |cursor| cursor.spaced().expect(b"void")).is_some() => {
            Token::Bare(opcode)
        }
        Op::Phi => Token::Phi(opcode),
        Op::Call(_) => Token::Call(opcode),
        Op::Switch => Token::Switch(opcode),
        _ => Token::Plain(opcode),
    }
}

/// Reads the flags after an opcode, and then the word that completes it, if it needs one.
#[inline(always)]
pub(super) fn refine(cursor: &mut Cursor<'_>, op: Op) -> Option<(Op, Flags)> {
    let flags = flags(cursor);
    let op = match op {
        Op::ICmp(_) | Op::FCmp(_) | Op::AtomicRmw(_) => {
            cursor.skip_space();
            completed(op, cursor.word())?
        }
        Op::Call(_) => {
            cursor.skip_value_attributes();
            op
        }
        _ => op,
    };
    Some((op, flags))
}

fn completed(op: Op, word: &[u8]) -> Option<Op> {
    let word = str::from_utf8(word).ok()?;
    match op {
        Op::ICmp(_) => IntPredicate::from_keyword(word).map(Op::ICmp),
        Op::FCmp(_) => FloatPredicate::from_keyword(word).map(Op::FCmp),
        _ => RmwOp::from_keyword(word).map(Op::AtomicRmw),
    }
}

#[inline(always)]
pub(super) fn flags(cursor: &mut Cursor<'_>) -> Flags {
    let mut flags = Flags::empty();
    loop {
        let (flag, len) = match cursor.rest {
            // The usual things to follow, none of which is a flag.
            [b' ', b'<' | b'%' | b'[' | b'(' | b'p' | b't' | b'l' | b'h' | b'u' | b'o', ..]
            | [b' ', b'i', b'0'..=b'9', ..] => {
                return flags;
            }
            [b' ', b'f', b'l', ..] | [b' ', b'n' | b'd', b'o', ..] | [b' ', b'v', b'o', b'i', ..] => {
                return flags;
            }
            rest if rest.starts_with(HLSL_MATH) => (Flags::FAST - Flags::CONTRACT, HLSL_MATH.len() - 1),
            rest if rest.starts_with(HLSL_FIELD) => (Flags::INBOUNDS | Flags::NUW, HLSL_FIELD.len() - 1),
            rest => match next_flag(rest) {
                Some(found) => found,
                None => return flags,
            },
        };
        flags |= flag;
        cursor.advance(len);
    }
}

const HLSL_MATH: &[u8] = b" reassoc nnan ninf nsz arcp afn ";
const HLSL_FIELD: &[u8] = b" inbounds nuw ";

/// The flag that `text` starts with, and where it ends.
fn next_flag(text: &[u8]) -> Option<(Flags, usize)> {
    let mut cursor = Cursor { text, rest: text.trim_ascii_start() };
    let flag = match cursor.word() {
        b"weak" => Flags::empty(),
        word if let Meaning::Flag(flag) = keyword::meaning(word)? => flag,
        _ => return None,
    };
    (cursor.peek() != b':').then(|| (flag, cursor.at()))
}
