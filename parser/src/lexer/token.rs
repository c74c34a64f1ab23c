//! The tokens and their spellings.

use dxil_ir::{AddressSpace, Align, Attributes, BinOp, CastOp, Linkage, Op, Type};
use logos::Logos;

use super::opcode::{self, with_flags};
use super::scan::{self, qualifier};
use super::{Attachment, Context, Literal, Name, Opcode, Qualifier, Run, Span, run};

/// A variant that is named `Any…` is never given: its callbacks choose among those that follow it.
#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(utf8 = false, extras = Context<'s>)]
#[logos(subpattern s = r"(?-u:[ \t\r\n])")]
#[logos(subpattern string = r#"(?-u:"[^"]*")"#)]
#[logos(subpattern word = r"[-a-zA-Z$._][-a-zA-Z$._0-9]*")]
#[logos(subpattern name = r"(?&word)|(?&string)")]
// With a smaller tag, tokens are moved in overlapping pieces, which stalls the processor.
#[repr(u64)]
pub(crate) enum Token {
    /// Text that means nothing to the IR. logos would skip it by recursing, which overflows the stack of an
    /// unoptimised build.
    #[token("\u{feff}")]
    #[regex(r"uselistorder(_bb)?[ \t]", scan::rest_of_line)]
    #[regex(r"source_filename(?&s)*=(?&s)*(?&string)")]
    #[regex(r"\$(?&name)(?&s)*=(?&s)*comdat(?&s)+[a-z]+")]
    #[regex(r"(,(?&s)*)?(comdat(\(\$(?&name)\))?|section(?&s)*(?&string))")]
    #[regex(r"dso_local|dso_preemptable|default|protected|local_unnamed_addr|externally_initialized")]
    #[regex(r"(must|no)?tail|ccc|fastcc|spir_func|distinct|align(?&s)+[0-9]+")]
    #[regex(r"noundef|nonnull|immarg|inreg|returned|writable|writeonly|dead_on_unwind|dead_on_return")]
    #[regex(r"convergent|mustprogress|nocallback|nofree|norecurse|nosync|speculatable|willreturn")]
    #[regex(r"nocreateundeforpoison|nomerge|optnone|optsize|minsize|inlinehint|cold|hot|uwtable")]
    #[regex(r"(no)?builtin|inaccessiblemem(_or_argmem)?only|nodivergencesource|noext|strictfp")]
    #[regex(r"(dereferenceable(_or_null)?|nofpclass|range|captures|initializes|memory)\(", scan::parentheses)]
    #[regex(r"(dead_on_return|elementtype|syncscope)\(", scan::parentheses)]
    // DXIL's atomics are all sequentially consistent.
    #[regex(r"unordered|monotonic|acquire|release|acq_rel|seq_cst|singlethread")]
    // Debug and alias information.
    #[regex(r"#dbg_[a-z_]+\(", scan::parentheses)]
    #[regex(r"![a-z][a-z._]*(?&s)+![0-9]+")]
    #[regex(r"!(llvm\.dbg\.[a-z]+|llvm\.errno\.tbaa|dx\.source\.[a-zA-Z]+)(?&s)*=(?&s)*!\{[!0-9, ]*\}")]
    Ignored,
    /// Text that is no token. A whole word is taken, for the error message.
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_]*", priority = 0)]
    Unknown,

    #[token(",")]
    Comma,
    #[token("=")]
    Equals,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    OpenAngle,
    #[token(">")]
    CloseAngle,
    #[token("<{")]
    OpenPacked,
    #[token("}>")]
    ClosePacked,
    #[token("!{")]
    OpenNode,

    #[regex(r"target(?&s)+triple(?&s)*=")]
    Triple,
    #[regex(r"target(?&s)+datalayout(?&s)*=")]
    DataLayout,
    #[token("define", scan::define)]
    Define((Linkage, Attributes)),
    /// How clang ends the header of a definition. It holds the number of the attribute group.
    #[regex(r"\) ((local_)?unnamed_addr )?#[0-9]+ (align 2 )?\{", |lex| scan::embedded_number(lex))]
    HeaderEnd(u32),
    #[token("declare", scan::declare)]
    Declare,
    /// `global`, or `constant` when it is set.
    #[token("global", |_| false)]
    #[token("constant", |_| true)]
    Variable(bool),
    /// How clang defines the name of each resource: the length of the string, and its text.
    #[regex(
        r"private unnamed_addr constant \[[0-9]{1,4} x i8\] c(?&string), align 1\r?\n",
        scan::string_variable
    )]
    StringVariable((u32, Span)),
    /// `%name = type`
    #[token("type", |lex| lex.extras.result.take())]
    StructDefinition(Name),
    #[token("opaque")]
    Opaque,
    #[token("x")]
    Times,
    #[token("to")]
    To,
    #[token("splat")]
    Splat,
    /// `attributes #n = {…}`: the number, and what the braces hold.
    #[regex(r"attributes(?&s)*#[0-9]+(?&s)*=(?&s)*\{", scan::attribute_group)]
    AttributeGroup((u32, Span)),

    #[regex(r"%[0-9]+", |lex| scan::numbered(lex, 1))]
    #[regex(r"%(?&name)", |lex| scan::named(lex, 1, 0))]
    Local(Name),
    /// The next token takes the name.
    #[regex(r"%[0-9]+(?&s)*=", |lex| scan::result(lex, scan::numbered(lex, 1)))]
    #[regex(r"%(?&name)(?&s)*=", |lex| scan::result(lex, scan::named(lex, 1, 1)))]
    AnyResult,
    #[regex(r"@[0-9]+", |lex| scan::numbered(lex, 1))]
    #[regex(r"@(?&name)", |lex| scan::named(lex, 1, 0))]
    Global(Name),
    #[regex(r"@[0-9]+(?&s)*=", |lex| scan::global(lex, scan::numbered(lex, 1)))]
    #[regex(r"@(?&name)(?&s)*=", |lex| scan::global(lex, scan::named(lex, 1, 1)))]
    GlobalDefinition(Name),
    #[regex(r"[0-9]+:", |lex| scan::numbered(lex, 0))]
    #[regex(r"((?&name)|[0-9]+(?&word)):", |lex| scan::named(lex, 0, 1))]
    Label(Name),
    /// `@name(`
    #[regex(r"@[0-9]+(?&s)*\(", |lex| scan::numbered(lex, 1))]
    #[regex(r"@(?&name)(?&s)*\(", |lex| scan::named(lex, 1, 1))]
    Callee(Name),
    /// An intrinsic that says nothing about what a shader computes, with its arguments.
    #[regex(
        r"@llvm\.(dbg\.[a-z]+|experimental\.noalias\.scope\.decl|donothing|sideeffect)\(",
        scan::parentheses
    )]
    DroppedCallee,

    #[regex(r"![0-9]+", |lex| scan::number(&lex.slice()[1..]))]
    Node(u32),
    #[regex(r"![0-9]+(?&s)*=", scan::node_definition)]
    AnyNodeDefinition,
    NodeDefinition(u32),
    /// A whole definition in the shape of alias information, which is rarely needed.
    PlainNodeDefinition(u32),
    #[regex(r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*(?&s)*=", |lex| scan::inner(lex, 1, 1))]
    NamedMetadata(Span),
    #[regex(r"!(?&string)", |lex| scan::inner(lex, 1, 0))]
    MetadataString(Span),
    #[regex(r"!(Generic)?DI[a-zA-Z]+\(", scan::parentheses)]
    DebugNode,
    #[regex(r",(?&s)*!([a-z][-a-zA-Z$._0-9]*|DIAssignID(?&s))", scan::attachment)]
    AnyAttachment,
    Attachment(Attachment),

    #[token("void", |lex| run::after_type(lex, Type::VOID))]
    #[token("i1", |lex| run::after_type(lex, Type::I1))]
    #[token("i8", |lex| run::after_type(lex, Type::I8))]
    #[token("i16", |lex| run::after_type(lex, Type::I16))]
    #[token("i32", |lex| run::after_type(lex, Type::I32))]
    #[token("i64", |lex| run::after_type(lex, Type::I64))]
    #[token("half", |lex| run::after_type(lex, Type::F16))]
    #[token("float", |lex| run::after_type(lex, Type::F32))]
    #[token("double", |lex| run::after_type(lex, Type::F64))]
    #[token("token", |lex| run::after_type(lex, Type::TOKEN))]
    #[token("label", |lex| run::after_type(lex, Type::LABEL))]
    #[token("metadata", |lex| run::after_type(lex, Type::METADATA))]
    #[token("ptr", |lex| run::after_type(lex, Type::PTR))]
    #[regex(r"<[0-9] x (i1|i16|i32|i64|half|float|double)>", scan::vector)]
    #[regex(r"ptr(?&s)+addrspace\([0-9]+\)", scan::pointer)]
    AnyType,
    Type(Type),
    /// Several operands, each with its type.
    Run(Run),
    /// An opcode, and all that follows it.
    Instruction(Run),
    /// LLVM 23's byte types, such as `b32`, are integers in DXIL.
    #[regex(r"[ib][0-9]+", |lex| scan::number(&lex.slice()[1..]), priority = 1)]
    IntType(u32),
    VectorType((Type, u32)),
    OpaquePointer(AddressSpace),
    #[token("*", |_| AddressSpace::PRIVATE)]
    #[regex(r"addrspace\([0-9]+\)(?&s)*\*", scan::address_space)]
    Star(AddressSpace),
    #[regex(r"target(?&s)*\(", scan::target)]
    Target,

    #[regex(r"-?[0-9]+", scan::integer)]
    AnyInt,
    Int(i64),
    #[token("null")]
    Null,
    #[token("true", |_| Literal::Bool(true))]
    #[token("false", |_| Literal::Bool(false))]
    #[token("none", |_| Literal::None)]
    #[token("zeroinitializer", |_| Literal::Zero)]
    #[token("undef", |_| Literal::Undef)]
    #[token("poison", |_| Literal::Poison)]
    #[regex(r"c(?&string)", |lex| Literal::Bytes(scan::inner(lex, 1, 0)))]
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?", scan::float)]
    #[regex(r"(0xH?|f0x)[0-9a-fA-F]+", scan::float)]
    #[regex(r"[-+](inf|qnan|s?nan\(0x[0-9a-fA-F]+\))", scan::float)]
    Literal(Literal),
    #[regex(r"(?&string)", |lex| scan::inner(lex, 0, 0))]
    String(Span),
    #[regex(r",(?&s)*align(?&s)+[0-9]+", scan::alignment)]
    Align(Align),

    #[regex(r"external|internal|private|appending|linkonce(_odr)?|weak(_odr)?", scan::linkage)]
    #[regex(r"common|available_externally", scan::linkage)]
    #[token("extern_weak", |lex| qualifier(lex, Qualifier::Linkage(Linkage::External)))]
    #[regex(r"alwaysinline|argmemonly|noduplicate|noinline|noreturn|nounwind", scan::attribute)]
    #[regex(r"readnone|readonly|noalias|nocapture|sret|byval|zeroext|signext|hidden", scan::attribute)]
    #[token("unnamed_addr", |lex| qualifier(lex, Qualifier::UnnamedAddr))]
    #[regex(r"#[0-9]+", |lex| qualifier(lex, Qualifier::Group(scan::number(&lex.slice()[1..]))))]
    #[regex(r"addrspace\([0-9]+\)", |lex| qualifier(lex, Qualifier::Space(scan::address_space(lex))))]
    #[token("denormal_fpenv(", scan::denormals)]
    #[token("sret(", |lex| scan::typed_attribute(lex, Attributes::SRET))]
    #[token("byval(", |lex| scan::typed_attribute(lex, Attributes::BYVAL))]
    AnyQualifier,
    Qualifier(Qualifier),
    TypedAttribute(Attributes),

    // Opcodes, in classes by the syntax of their operands.
    #[token("add", |lex| with_flags(lex, Op::Binary(BinOp::Add)))]
    #[token("sub", |lex| with_flags(lex, Op::Binary(BinOp::Sub)))]
    #[token("mul", |lex| with_flags(lex, Op::Binary(BinOp::Mul)))]
    #[token("udiv", |lex| with_flags(lex, Op::Binary(BinOp::UDiv)))]
    #[token("sdiv", |lex| with_flags(lex, Op::Binary(BinOp::SDiv)))]
    #[token("urem", |lex| with_flags(lex, Op::Binary(BinOp::URem)))]
    #[token("srem", |lex| with_flags(lex, Op::Binary(BinOp::SRem)))]
    #[token("shl", |lex| with_flags(lex, Op::Binary(BinOp::Shl)))]
    #[token("lshr", |lex| with_flags(lex, Op::Binary(BinOp::LShr)))]
    #[token("ashr", |lex| with_flags(lex, Op::Binary(BinOp::AShr)))]
    #[token("and", |lex| with_flags(lex, Op::Binary(BinOp::And)))]
    #[token("or", |lex| with_flags(lex, Op::Binary(BinOp::Or)))]
    #[token("xor", |lex| with_flags(lex, Op::Binary(BinOp::Xor)))]
    #[token("fadd", |lex| with_flags(lex, Op::Binary(BinOp::FAdd)))]
    #[token("fsub", |lex| with_flags(lex, Op::Binary(BinOp::FSub)))]
    #[token("fmul", |lex| with_flags(lex, Op::Binary(BinOp::FMul)))]
    #[token("fdiv", |lex| with_flags(lex, Op::Binary(BinOp::FDiv)))]
    #[token("frem", |lex| with_flags(lex, Op::Binary(BinOp::FRem)))]
    #[token("icmp", opcode::int_comparison)]
    #[token("fcmp", opcode::float_comparison)]
    Binary(Opcode),
    #[token("trunc", |lex| with_flags(lex, Op::Cast(CastOp::Trunc)))]
    #[token("zext", |lex| with_flags(lex, Op::Cast(CastOp::ZExt)))]
    #[token("sext", |lex| with_flags(lex, Op::Cast(CastOp::SExt)))]
    #[token("fptoui", |lex| with_flags(lex, Op::Cast(CastOp::FpToUi)))]
    #[token("fptosi", |lex| with_flags(lex, Op::Cast(CastOp::FpToSi)))]
    #[token("uitofp", |lex| with_flags(lex, Op::Cast(CastOp::UiToFp)))]
    #[token("sitofp", |lex| with_flags(lex, Op::Cast(CastOp::SiToFp)))]
    #[token("fptrunc", |lex| with_flags(lex, Op::Cast(CastOp::FpTrunc)))]
    #[token("fpext", |lex| with_flags(lex, Op::Cast(CastOp::FpExt)))]
    #[token("ptrtoint", |lex| with_flags(lex, Op::Cast(CastOp::PtrToInt)))]
    #[token("inttoptr", |lex| with_flags(lex, Op::Cast(CastOp::IntToPtr)))]
    #[token("bitcast", |lex| with_flags(lex, Op::Cast(CastOp::Bitcast)))]
    #[token("addrspacecast", |lex| with_flags(lex, Op::Cast(CastOp::AddrSpaceCast)))]
    Cast(Opcode),
    #[token("fneg", |lex| with_flags(lex, Op::FNeg))]
    #[token("freeze", |lex| with_flags(lex, Op::Freeze))]
    #[token("select", |lex| with_flags(lex, Op::Select))]
    #[token("extractelement", |lex| with_flags(lex, Op::ExtractElement))]
    #[token("insertelement", |lex| with_flags(lex, Op::InsertElement))]
    #[token("shufflevector", |lex| with_flags(lex, Op::ShuffleVector))]
    #[token("store", |lex| with_flags(lex, Op::Store(Align::NONE)))]
    #[token("cmpxchg", |lex| with_flags(lex, Op::CmpXchg))]
    #[token("atomicrmw", opcode::atomic_update)]
    #[token("br", |lex| with_flags(lex, Op::Br))]
    #[token("ret", |lex| with_flags(lex, Op::Ret))]
    Plain(Opcode),
    #[token("alloca", |lex| with_flags(lex, Op::Alloca(Type::VOID, Align::NONE)))]
    #[token("load", |lex| with_flags(lex, Op::Load(Align::NONE)))]
    #[token("getelementptr", |lex| with_flags(lex, Op::Gep(Type::VOID)))]
    Memory(Opcode),
    #[token("extractvalue", |lex| with_flags(lex, Op::ExtractValue))]
    #[token("insertvalue", |lex| with_flags(lex, Op::InsertValue))]
    Member(Opcode),
    #[regex(r"ret(?&s)+void", |lex| opcode::bare(lex, Op::Ret))]
    #[token("unreachable", |lex| opcode::bare(lex, Op::Unreachable))]
    Bare(Opcode),
    #[token("phi", |lex| with_flags(lex, Op::Phi))]
    Phi(Opcode),
    #[regex("(tail )?call", opcode::call)]
    Call(Opcode),
    #[token("switch", |lex| opcode::bare(lex, Op::Switch))]
    Switch(Opcode),
}

impl Token {
    /// The opcode, if a type can come next.
    #[inline(always)]
    pub(super) fn opcode(self) -> Option<Opcode> {
        use Token::{Binary, Call, Cast, Member, Memory, Phi, Plain};
        match self {
            Binary(opcode) | Cast(opcode) | Plain(opcode) | Memory(opcode) | Member(opcode) => Some(opcode),
            Phi(opcode) | Call(opcode) => Some(opcode),
            _ => None,
        }
    }
}
