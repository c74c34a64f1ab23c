//! Every keyword, and what it means.
//!
//! logos finds words and this table tells them apart. A state for each letter of each keyword would be a
//! quarter of a megabyte of code, which no instruction cache holds.

use dxil_ir::{
    Align, Attributes, BinOp, CastOp, Flags, FloatPredicate, IntPredicate, Linkage, Local, Op, RmwOp, Type,
};

use super::{Lexer, Literal, Qualifier, Token, opcode, phrase, run, scan};

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// Nothing to the IR, and neither does what it has in parentheses.
    Ignored,
    Token(Token),
    Type(Type),
    Qualifier(Qualifier),
    Attribute(Attributes),
    /// An opcode, whose type, alignment or predicate is still to come.
    Opcode(Op),
    Flag(Flags),
    /// The function that reads what follows it.
    Phrase(fn(&mut Lexer<'_>) -> Token),
}

/// The token for the word that the lexer has just found.
pub(super) fn token(lex: &mut Lexer<'_>) -> Token {
    match meaning(lex.slice()) {
        Some(Meaning::Ignored) => phrase::ignored(lex),
        Some(Meaning::Token(token)) => token,
        Some(Meaning::Type(ty)) => run::after_type(lex, ty),
        Some(Meaning::Qualifier(qualifier)) => scan::qualifier(lex, qualifier),
        Some(Meaning::Attribute(attribute)) => phrase::attribute(lex, attribute),
        Some(Meaning::Opcode(op)) => opcode::token(lex, op),
        Some(Meaning::Phrase(read)) => read(lex),
        Some(Meaning::Flag(_)) | None => match lex.slice() {
            // LLVM 23's byte types, such as `b32`, are integers in DXIL.
            [b'i' | b'b', bits @ ..] if !bits.is_empty() && bits.iter().all(u8::is_ascii_digit) => {
                Token::IntType(scan::number(bits))
            }
            _ => Token::Unknown,
        },
    }
}

/// The attribute called `word`, if it is one that the IR keeps.
pub(crate) fn attribute_named(word: &[u8]) -> Option<Attributes> {
    if let Meaning::Attribute(attribute) = meaning(word)? { Some(attribute) } else { None }
}

#[inline]
pub(super) fn meaning(word: &[u8]) -> Option<Meaning> {
    look_up(word).copied()
}

fn look_up(word: &[u8]) -> Option<&'static Meaning> {
    let mut slot = first_slot(word);
    loop {
        let (spelling, meaning) = KEYWORDS.get(usize::from(ROWS[slot]))?;
        if spelling.as_bytes() == word {
            return Some(meaning);
        }
        slot = (slot + 1) % SLOTS;
    }
}

const SLOTS: usize = 1024;
const NO_ROW: u8 = u8::MAX;

/// A hash table of the rows of [`KEYWORDS`].
static ROWS: [u8; SLOTS] = {
    assert!(KEYWORDS.len() <= NO_ROW as usize);
    let (mut rows, mut row) = ([NO_ROW; SLOTS], 0);
    while row < KEYWORDS.len() {
        let mut slot = first_slot(KEYWORDS[row].0.as_bytes());
        while rows[slot] != NO_ROW {
            slot = (slot + 1) % SLOTS;
        }
        rows[slot] = row as u8;
        row += 1;
    }
    rows
};

#[inline]
const fn first_slot(word: &[u8]) -> usize {
    let [first, .., last] = *word else { return 0 };
    let sample = u32::from_le_bytes([first, word[word.len() / 2], last, word.len() as u8]);
    (sample.wrapping_mul(0x9e37_79b1) >> (32 - SLOTS.ilog2())) as usize
}

macro_rules! table {
    ($($($word:literal)+ => $meaning:expr,)*) => { &[$($(($word, $meaning),)+)*] };
}

const fn literal(literal: Literal) -> Meaning {
    Meaning::Token(Token::Literal(literal))
}

const fn linkage(linkage: Linkage) -> Meaning {
    Meaning::Qualifier(Qualifier::Linkage(linkage))
}

const fn binary(op: BinOp) -> Meaning {
    Meaning::Opcode(Op::Binary(op))
}

const fn cast(op: CastOp) -> Meaning {
    Meaning::Opcode(Op::Cast(op))
}

#[rustfmt::skip]
static KEYWORDS: &[(&str, Meaning)] = table! {
    "add" => binary(BinOp::Add),
    "sub" => binary(BinOp::Sub),
    "mul" => binary(BinOp::Mul),
    "udiv" => binary(BinOp::UDiv),
    "sdiv" => binary(BinOp::SDiv),
    "urem" => binary(BinOp::URem),
    "srem" => binary(BinOp::SRem),
    "shl" => binary(BinOp::Shl),
    "lshr" => binary(BinOp::LShr),
    "ashr" => binary(BinOp::AShr),
    "and" => binary(BinOp::And),
    "or" => binary(BinOp::Or),
    "xor" => binary(BinOp::Xor),
    "fadd" => binary(BinOp::FAdd),
    "fsub" => binary(BinOp::FSub),
    "fmul" => binary(BinOp::FMul),
    "fdiv" => binary(BinOp::FDiv),
    "frem" => binary(BinOp::FRem),
    "trunc" => cast(CastOp::Trunc),
    "zext" => cast(CastOp::ZExt),
    "sext" => cast(CastOp::SExt),
    "fptoui" => cast(CastOp::FpToUi),
    "fptosi" => cast(CastOp::FpToSi),
    "uitofp" => cast(CastOp::UiToFp),
    "sitofp" => cast(CastOp::SiToFp),
    "fptrunc" => cast(CastOp::FpTrunc),
    "fpext" => cast(CastOp::FpExt),
    "ptrtoint" => cast(CastOp::PtrToInt),
    "inttoptr" => cast(CastOp::IntToPtr),
    "bitcast" => cast(CastOp::Bitcast),
    "addrspacecast" => cast(CastOp::AddrSpaceCast),
    "fneg" => Meaning::Opcode(Op::FNeg),
    "freeze" => Meaning::Opcode(Op::Freeze),
    "select" => Meaning::Opcode(Op::Select),
    "extractelement" => Meaning::Opcode(Op::ExtractElement),
    "insertelement" => Meaning::Opcode(Op::InsertElement),
    "shufflevector" => Meaning::Opcode(Op::ShuffleVector),
    "extractvalue" => Meaning::Opcode(Op::ExtractValue),
    "insertvalue" => Meaning::Opcode(Op::InsertValue),
    "cmpxchg" => Meaning::Opcode(Op::CmpXchg),
    "phi" => Meaning::Opcode(Op::Phi),
    "br" => Meaning::Opcode(Op::Br),
    "switch" => Meaning::Opcode(Op::Switch),
    "ret" => Meaning::Opcode(Op::Ret),
    "unreachable" => Meaning::Opcode(Op::Unreachable),
    "icmp" => Meaning::Opcode(Op::ICmp(IntPredicate::Eq)),
    "fcmp" => Meaning::Opcode(Op::FCmp(FloatPredicate::False)),
    "atomicrmw" => Meaning::Opcode(Op::AtomicRmw(RmwOp::Xchg)),
    "alloca" => Meaning::Opcode(Op::Alloca(Local::new(Type::VOID, Align::NONE))),
    "load" => Meaning::Opcode(Op::Load(Align::NONE)),
    "store" => Meaning::Opcode(Op::Store(Align::NONE)),
    "getelementptr" => Meaning::Opcode(Op::Gep(Type::VOID)),
    "call" => Meaning::Phrase(phrase::call),
    "tail" => Meaning::Phrase(phrase::tail),

    "fast" => Meaning::Flag(Flags::FAST),
    "reassoc" => Meaning::Flag(Flags::REASSOC),
    "nnan" => Meaning::Flag(Flags::NNAN),
    "ninf" => Meaning::Flag(Flags::NINF),
    "nsz" => Meaning::Flag(Flags::NSZ),
    "arcp" => Meaning::Flag(Flags::ARCP),
    "contract" => Meaning::Flag(Flags::CONTRACT),
    "afn" => Meaning::Flag(Flags::AFN),
    "inbounds" => Meaning::Flag(Flags::INBOUNDS),
    "nuw" => Meaning::Flag(Flags::NUW),
    "nsw" => Meaning::Flag(Flags::NSW),
    "exact" => Meaning::Flag(Flags::EXACT),
    "disjoint" => Meaning::Flag(Flags::DISJOINT),
    "nneg" => Meaning::Flag(Flags::NNEG),
    // DXIL has no atomic load or store: a scalar access is atomic as long as it is kept.
    "volatile" "atomic" => Meaning::Flag(Flags::VOLATILE),
    "nusw" "samesign" => Meaning::Flag(Flags::empty()),

    "void" => Meaning::Type(Type::VOID),
    "i1" => Meaning::Type(Type::I1),
    "i8" => Meaning::Type(Type::I8),
    "i16" => Meaning::Type(Type::I16),
    "i32" => Meaning::Type(Type::I32),
    "i64" => Meaning::Type(Type::I64),
    "half" => Meaning::Type(Type::F16),
    "float" => Meaning::Type(Type::F32),
    "double" => Meaning::Type(Type::F64),
    "token" => Meaning::Type(Type::TOKEN),
    "label" => Meaning::Type(Type::LABEL),
    "metadata" => Meaning::Type(Type::METADATA),
    "ptr" => Meaning::Phrase(phrase::pointer),
    "addrspace" => Meaning::Phrase(phrase::address_space),
    "target" => Meaning::Phrase(phrase::target),
    "type" => Meaning::Phrase(phrase::struct_definition),
    "opaque" => Meaning::Token(Token::Opaque),
    "x" => Meaning::Token(Token::Times),
    "to" => Meaning::Token(Token::To),

    "splat" => Meaning::Token(Token::Splat),
    "null" => Meaning::Token(Token::Null),
    "true" => literal(Literal::Bool(true)),
    "false" => literal(Literal::Bool(false)),
    "none" => literal(Literal::None),
    "zeroinitializer" => literal(Literal::Zero),
    "undef" => literal(Literal::Undef),
    "poison" => literal(Literal::Poison),

    "define" => Meaning::Phrase(phrase::define),
    "declare" => Meaning::Phrase(phrase::declare),
    "global" => Meaning::Token(Token::Variable(false)),
    "constant" => Meaning::Token(Token::Variable(true)),
    "attributes" => Meaning::Phrase(phrase::attribute_group),

    "private" => Meaning::Phrase(phrase::private),
    "external" "extern_weak" => linkage(Linkage::External),
    "internal" => linkage(Linkage::Internal),
    "appending" => linkage(Linkage::Appending),
    "linkonce" => linkage(Linkage::LinkOnce),
    "linkonce_odr" => linkage(Linkage::LinkOnceOdr),
    "weak" => linkage(Linkage::Weak),
    "weak_odr" => linkage(Linkage::WeakOdr),
    "common" => linkage(Linkage::Common),
    "available_externally" => linkage(Linkage::AvailableExternally),
    "unnamed_addr" => Meaning::Qualifier(Qualifier::UnnamedAddr),
    "denormal_fpenv" => Meaning::Phrase(phrase::denormals),
    "alwaysinline" => Meaning::Attribute(Attributes::ALWAYSINLINE),
    "argmemonly" => Meaning::Attribute(Attributes::ARGMEMONLY),
    "noduplicate" => Meaning::Attribute(Attributes::NODUPLICATE),
    "noinline" => Meaning::Attribute(Attributes::NOINLINE),
    "noreturn" => Meaning::Attribute(Attributes::NORETURN),
    "nounwind" => Meaning::Attribute(Attributes::NOUNWIND),
    "readnone" => Meaning::Attribute(Attributes::READNONE),
    "readonly" => Meaning::Attribute(Attributes::READONLY),
    "noalias" => Meaning::Attribute(Attributes::NOALIAS),
    "nocapture" => Meaning::Attribute(Attributes::NOCAPTURE),
    "sret" => Meaning::Attribute(Attributes::SRET),
    "byval" => Meaning::Attribute(Attributes::BYVAL),
    "zeroext" => Meaning::Attribute(Attributes::ZEROEXT),
    "signext" => Meaning::Attribute(Attributes::SIGNEXT),
    "hidden" => Meaning::Attribute(Attributes::HIDDEN),

    "source_filename" "section" => Meaning::Phrase(phrase::ignored_string),
    "align" => Meaning::Phrase(phrase::ignored_number),
    "uselistorder" "uselistorder_bb" => Meaning::Phrase(phrase::ignored_line),
    "comdat" "dso_local" "dso_preemptable" "default" "protected" "local_unnamed_addr" "externally_initialized"
    "musttail" "notail" "ccc" "fastcc" "spir_func" "distinct"
    "noundef" "nonnull" "immarg" "inreg" "returned" "writable" "writeonly" "dead_on_unwind" "dead_on_return"
    "convergent" "mustprogress" "nocallback" "nofree" "norecurse" "nosync" "speculatable" "willreturn"
    "nocreateundeforpoison" "nomerge" "optnone" "optsize" "minsize" "inlinehint" "cold" "hot" "uwtable"
    "builtin" "nobuiltin" "inaccessiblememonly" "inaccessiblemem_or_argmemonly" "nodivergencesource" "noext"
    "strictfp" "dereferenceable" "dereferenceable_or_null" "nofpclass" "range" "captures" "initializes" "memory"
    "elementtype" => Meaning::Ignored,
    // DXIL's atomics are all sequentially consistent.
    "syncscope" "unordered" "monotonic" "acquire" "release" "acq_rel" "seq_cst" "singlethread" => Meaning::Ignored,
};
