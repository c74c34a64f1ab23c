//! The tokens and their spellings.

use dxil_ir::{AddressSpace, Align, Attributes, BinOp, CastOp, Linkage, Op, Type};
use logos::Logos;

use super::scan::{self, opcode, qualifier};
use super::{Attachment, Context, Literal, Name, Opcode, Qualifier, Run, Span, run};

/// A variant that is named `Any…` is never given: its callbacks choose among those that follow it.
#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(utf8 = false, extras = Context<'s>)]
#[logos(subpattern s = r"(?-u:[ \t\r\n])")]
#[logos(subpattern string = r#"(?-u:"[^"]*")"#)]
#[logos(subpattern word = r"[-a-zA-Z$._][-a-zA-Z$._0-9]*")]
#[logos(subpattern name = r"(?&word)|(?&string)")]
#[repr(u32)]
pub(crate) enum Token {
    /// Text that means nothing to the IR. logos would skip it by recursing, which an unoptimised build cannot afford.
    #[token("\u{feff}")]
    #[token(";", scan::comment)]
    #[regex(r"source_filename(?&s)*=(?&s)*(?&string)")]
    #[regex(r"\$(?&name)(?&s)*=(?&s)*comdat(?&s)+[a-z]+")]
    #[regex(r"(,(?&s)*)?(comdat(\(\$(?&name)\))?|section(?&s)*(?&string))")]
    #[regex(r"dso_local|dso_preemptable|default|protected|local_unnamed_addr|externally_initialized")]
    #[regex(r"(must|no)?tail|ccc|fastcc|spir_func|distinct|align(?&s)+[0-9]+")]
    #[regex(r"noundef|nonnull|immarg|inreg|returned|writable|writeonly|dead_on_unwind|dead_on_return")]
    #[regex(r"convergent|mustprogress|nocallback|nofree|norecurse|nosync|speculatable|willreturn")]
    #[regex(r"nocreateundeforpoison|nomerge|optnone|optsize|minsize|inlinehint|cold|uwtable")]
    #[regex(r"(dereferenceable(_or_null)?|nofpclass|range|captures|initializes|memory)\(", scan::parentheses)]
    #[regex(r"(dead_on_return|elementtype|denormal_fpenv|syncscope)\(", scan::parentheses)]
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
    #[token("define", |lex| lex.extras.in_code = false)]
    Define,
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
    #[regex(r"@[0-9]+(?&s)*\(", |lex| run::after_callee(lex, scan::numbered(lex, 1)))]
    #[regex(r"@(?&name)(?&s)*\(", |lex| run::after_callee(lex, scan::named(lex, 1, 1)))]
    AnyCallee,
    /// `@name(`
    Callee(Name),
    /// `@name(arguments)`
    CalleeAndArguments((Name, Run)),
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
    #[regex(r",(?&s)*![a-z][-a-zA-Z$._0-9]*", scan::attachment)]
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
    /// What follows `load` or `getelementptr`: a type, a comma and all the operands.
    Access((Type, Run)),
    #[regex(r"i[0-9]+", |lex| scan::number(&lex.slice()[1..]), priority = 1)]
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
    #[regex(r#"\[ "convergencectrl"\(token %[0-9]+\) \]"#, |lex| Name::Number(scan::embedded_number(lex)))]
    ConvergenceBundle(Name),

    #[regex(r"external|internal|private|appending|linkonce(_odr)?|weak(_odr)?", scan::linkage)]
    #[regex(r"common|available_externally", scan::linkage)]
    #[token("extern_weak", |lex| qualifier(lex, Qualifier::Linkage(Linkage::External)))]
    #[regex(r"alwaysinline|argmemonly|noduplicate|noinline|noreturn|nounwind", scan::attribute)]
    #[regex(r"readnone|readonly|noalias|nocapture|sret|byval|zeroext|signext|hidden", scan::attribute)]
    #[token("unnamed_addr", |lex| qualifier(lex, Qualifier::UnnamedAddr))]
    #[regex(r"#[0-9]+", |lex| qualifier(lex, Qualifier::Group(scan::number(&lex.slice()[1..]))))]
    #[regex(r"addrspace\([0-9]+\)", |lex| qualifier(lex, Qualifier::Space(scan::address_space(lex))))]
    #[token("sret(", |lex| scan::typed_attribute(lex, Attributes::SRET))]
    #[token("byval(", |lex| scan::typed_attribute(lex, Attributes::BYVAL))]
    AnyQualifier,
    Qualifier(Qualifier),
    TypedAttribute(Attributes),

    // Opcodes, in classes by the syntax of their operands.
    #[token("add", |lex| opcode(lex, Op::Binary(BinOp::Add)))]
    #[token("sub", |lex| opcode(lex, Op::Binary(BinOp::Sub)))]
    #[token("mul", |lex| opcode(lex, Op::Binary(BinOp::Mul)))]
    #[token("udiv", |lex| opcode(lex, Op::Binary(BinOp::UDiv)))]
    #[token("sdiv", |lex| opcode(lex, Op::Binary(BinOp::SDiv)))]
    #[token("urem", |lex| opcode(lex, Op::Binary(BinOp::URem)))]
    #[token("srem", |lex| opcode(lex, Op::Binary(BinOp::SRem)))]
    #[token("shl", |lex| opcode(lex, Op::Binary(BinOp::Shl)))]
    #[token("lshr", |lex| opcode(lex, Op::Binary(BinOp::LShr)))]
    #[token("ashr", |lex| opcode(lex, Op::Binary(BinOp::AShr)))]
    #[token("and", |lex| opcode(lex, Op::Binary(BinOp::And)))]
    #[token("or", |lex| opcode(lex, Op::Binary(BinOp::Or)))]
    #[token("xor", |lex| opcode(lex, Op::Binary(BinOp::Xor)))]
    #[token("fadd", |lex| opcode(lex, Op::Binary(BinOp::FAdd)))]
    #[token("fsub", |lex| opcode(lex, Op::Binary(BinOp::FSub)))]
    #[token("fmul", |lex| opcode(lex, Op::Binary(BinOp::FMul)))]
    #[token("fdiv", |lex| opcode(lex, Op::Binary(BinOp::FDiv)))]
    #[token("frem", |lex| opcode(lex, Op::Binary(BinOp::FRem)))]
    #[token("icmp", scan::int_comparison)]
    #[token("fcmp", scan::float_comparison)]
    Binary(Opcode),
    #[token("trunc", |lex| opcode(lex, Op::Cast(CastOp::Trunc)))]
    #[token("zext", |lex| opcode(lex, Op::Cast(CastOp::ZExt)))]
    #[token("sext", |lex| opcode(lex, Op::Cast(CastOp::SExt)))]
    #[token("fptoui", |lex| opcode(lex, Op::Cast(CastOp::FpToUi)))]
    #[token("fptosi", |lex| opcode(lex, Op::Cast(CastOp::FpToSi)))]
    #[token("uitofp", |lex| opcode(lex, Op::Cast(CastOp::UiToFp)))]
    #[token("sitofp", |lex| opcode(lex, Op::Cast(CastOp::SiToFp)))]
    #[token("fptrunc", |lex| opcode(lex, Op::Cast(CastOp::FpTrunc)))]
    #[token("fpext", |lex| opcode(lex, Op::Cast(CastOp::FpExt)))]
    #[token("ptrtoint", |lex| opcode(lex, Op::Cast(CastOp::PtrToInt)))]
    #[token("inttoptr", |lex| opcode(lex, Op::Cast(CastOp::IntToPtr)))]
    #[token("bitcast", |lex| opcode(lex, Op::Cast(CastOp::Bitcast)))]
    #[token("addrspacecast", |lex| opcode(lex, Op::Cast(CastOp::AddrSpaceCast)))]
    Cast(Opcode),
    #[token("fneg", |lex| opcode(lex, Op::FNeg))]
    #[token("freeze", |lex| opcode(lex, Op::Freeze))]
    #[token("select", |lex| opcode(lex, Op::Select))]
    #[token("extractelement", |lex| opcode(lex, Op::ExtractElement))]
    #[token("insertelement", |lex| opcode(lex, Op::InsertElement))]
    #[token("shufflevector", |lex| opcode(lex, Op::ShuffleVector))]
    #[token("store", |lex| opcode(lex, Op::Store(Align::NONE)))]
    #[token("cmpxchg", |lex| opcode(lex, Op::CmpXchg))]
    #[token("atomicrmw", scan::atomic_update)]
    #[token("br", |lex| opcode(lex, Op::Br))]
    #[token("ret", |lex| opcode(lex, Op::Ret))]
    Plain(Opcode),
    #[token("alloca", |lex| opcode(lex, Op::Alloca(Type::VOID, Align::NONE)))]
    #[token("load", |lex| opcode(lex, Op::Load(Align::NONE)))]
    #[token("getelementptr", |lex| opcode(lex, Op::Gep(Type::VOID)))]
    Memory(Opcode),
    #[token("extractvalue", |lex| opcode(lex, Op::ExtractValue))]
    #[token("insertvalue", |lex| opcode(lex, Op::InsertValue))]
    Member(Opcode),
    #[regex(r"ret(?&s)+void", |lex| scan::bare_opcode(lex, Op::Ret))]
    #[token("unreachable", |lex| scan::bare_opcode(lex, Op::Unreachable))]
    Bare(Opcode),
    #[token("phi", |lex| opcode(lex, Op::Phi))]
    Phi(Opcode),
    #[regex("(tail )?call", scan::call)]
    Call(Opcode),
    #[token("switch", |lex| scan::bare_opcode(lex, Op::Switch))]
    Switch(Opcode),
}
