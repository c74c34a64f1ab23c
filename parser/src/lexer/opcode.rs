//! Opcodes, each with the flags and the predicate that follow it.

use cranelift_entity::EntityRef;
use dxil_ir::{Flags, FloatPredicate, FuncId, IntPredicate, Op, RmwOp};

use super::{Cursor, Lexer, Opcode};

/// Takes the next word if `decode` knows it.
#[inline(never)]
fn keyword<T>(lex: &mut Lexer<'_>, decode: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
    let rest = lex.remainder().trim_ascii_start();
    let len = rest.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    let meaning = decode(&rest[..len])?;
    lex.bump(lex.remainder().len() - rest.len() + len);
    Some(meaning)
}

/// Takes the flags after an opcode.
#[inline(always)]
fn flags(lex: &mut Lexer<'_>) -> Flags {
    let mut flags = Flags::empty();
    loop {
        let (flag, len) = match lex.remainder() {
            // The usual things to follow, none of which is a flag.
            [b' ', b'<' | b'%' | b'[' | b'p' | b't' | b'l' | b'h', ..] | [b' ', b'i', b'0'..=b'9', ..] => {
                return flags;
            }
            [b' ', b'f', b'l', ..] | [b' ', b'n' | b'd', b'o', ..] | [b' ', b'v', b'o', b'i', ..] => {
                return flags;
            }
            rest if rest.starts_with(HLSL_MATH) => (Flags::FAST - Flags::CONTRACT, HLSL_MATH.len() - 1),
            rest if rest.starts_with(HLSL_FIELD) => (Flags::INBOUNDS | Flags::NUW, HLSL_FIELD.len() - 1),
            _ => match keyword(lex, flag_named) {
                Some(flag) => (flag, 0),
                None => return flags,
            },
        };
        flags |= flag;
        lex.bump(len);
    }
}

const HLSL_MATH: &[u8] = b" reassoc nnan ninf nsz arcp afn ";
const HLSL_FIELD: &[u8] = b" inbounds nuw ";

fn flag_named(word: &[u8]) -> Option<Flags> {
    Some(match word {
        b"fast" => Flags::FAST,
        b"reassoc" => Flags::REASSOC,
        b"nnan" => Flags::NNAN,
        b"ninf" => Flags::NINF,
        b"nsz" => Flags::NSZ,
        b"arcp" => Flags::ARCP,
        b"contract" => Flags::CONTRACT,
        b"afn" => Flags::AFN,
        b"inbounds" => Flags::INBOUNDS,
        b"nuw" => Flags::NUW,
        b"nsw" => Flags::NSW,
        b"exact" => Flags::EXACT,
        b"disjoint" => Flags::DISJOINT,
        b"nneg" => Flags::NNEG,
        // DXIL has no atomic load or store: a scalar access is atomic as long as it is kept.
        b"volatile" | b"atomic" => Flags::VOLATILE,
        b"nusw" | b"samesign" | b"weak" => Flags::empty(),
        _ => return None,
    })
}

#[inline]
pub fn with_flags(lex: &mut Lexer<'_>, op: Op) -> Opcode {
    Opcode { flags: flags(lex), ..bare(lex, op) }
}

#[inline]
pub fn bare(lex: &mut Lexer<'_>, op: Op) -> Opcode {
    lex.extras.in_code = true;
    Opcode { op, flags: Flags::empty(), result: lex.extras.result.take() }
}

/// The callee comes later.
pub fn call(lex: &mut Lexer<'_>) -> Opcode {
    let opcode = with_flags(lex, Op::Call(FuncId::new(0)));
    Cursor::attempt(lex, |cursor| {
        cursor.skip_value_attributes();
        Some(())
    });
    opcode
}

/// Takes the flags, and then the word that completes the operation.
fn refined(lex: &mut Lexer<'_>, decode: fn(&str) -> Option<Op>) -> Option<Opcode> {
    let flags = flags(lex);
    let op = keyword(lex, |word| Some(decode(str::from_utf8(word).ok()?)))??;
    Some(Opcode { flags, ..bare(lex, op) })
}

pub fn int_comparison(lex: &mut Lexer<'_>) -> Option<Opcode> {
    refined(lex, |word| IntPredicate::from_keyword(word).map(Op::ICmp))
}

pub fn float_comparison(lex: &mut Lexer<'_>) -> Option<Opcode> {
    refined(lex, |word| FloatPredicate::from_keyword(word).map(Op::FCmp))
}

pub fn atomic_update(lex: &mut Lexer<'_>) -> Option<Opcode> {
    refined(lex, |word| RmwOp::from_keyword(word).map(Op::AtomicRmw))
}
