//! The tokens and their spellings.

use dxil_ir::{AddressSpace, Align, Attributes, Linkage, Type};
use logos::Logos;

use super::{Attachment, Context, Literal, Name, Opcode, Qualifier, Run, Span, keyword, phrase, scan};

/// A variant that is named `Any…` is never given: its callback chooses another. One with no spelling here is a
/// [`keyword`].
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
    #[regex(r"\$(?&name)(?&s)*=(?&s)*comdat(?&s)+[a-z]+")]
    // Debug and alias information.
    #[regex(r"#dbg_[a-z_]+\(", scan::parentheses)]
    #[regex(r"![a-z][a-z._]*(?&s)+![0-9]+")]
    Ignored,
    /// Text that is no token. A whole word is taken, for the error message.
    Unknown,
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_]*", keyword::token, priority = 0)]
    #[regex(r",(?&s)*comdat", phrase::ignored)]
    #[regex(r",(?&s)*section", phrase::ignored_string)]
    #[token(")", scan::close_parenthesis)]
    #[token("<", scan::open_angle)]
    AnyPhrase,

    #[token(",")]
    Comma,
    #[token("=")]
    Equals,
    #[token("(")]
    OpenParen,
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    OpenAngle,
    #[token(">")]
    CloseAngle,
    #[token("<{")]
    OpenPacked,
    #[token("}>")]
    ClosePacked,
    #[token("!{")]
    OpenNode,

    Triple,
    DataLayout,
    Define((Linkage, Attributes)),
    /// How clang ends the header of a definition. It holds the number of the attribute group.
    HeaderEnd(u32),
    Declare,
    /// `global`, or `constant` when it is set.
    Variable(bool),
    /// How clang defines the name of each resource: the length of the string, and its text.
    StringVariable((u32, Span)),
    /// `%name = type`
    StructDefinition(Name),
    Opaque,
    Times,
    To,
    Splat,
    /// `attributes #n = {…}`: the number, and what the braces hold.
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
    #[regex(r"@[0-9]+(?&s)*\(", |lex| Token::Callee(scan::numbered(lex, 1)))]
    #[regex(r"@(?&name)(?&s)*\(", scan::callee)]
    AnyCallee,
    /// `@name(`
    Callee(Name),
    /// An intrinsic that says nothing about what a shader computes, with its arguments.
    DroppedCallee,

    #[regex(r"![0-9]+", |lex| scan::number(&lex.slice()[1..]))]
    Node(u32),
    #[regex(r"![0-9]+(?&s)*=", scan::node_definition)]
    AnyNodeDefinition,
    NodeDefinition(u32),
    /// A whole definition in the shape of alias information, which is rarely needed.
    PlainNodeDefinition(u32),
    #[regex(r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*(?&s)*=", scan::named_metadata)]
    AnyNamedMetadata,
    NamedMetadata(Span),
    #[regex(r"!(?&string)", |lex| scan::inner(lex, 1, 0))]
    MetadataString(Span),
    #[regex(r"!(Generic)?DI[a-zA-Z]+\(", scan::parentheses)]
    DebugNode,
    #[regex(r",(?&s)*!([a-z][-a-zA-Z$._0-9]*|DIAssignID(?&s))", scan::attachment)]
    AnyAttachment,
    Attachment(Attachment),

    Type(Type),
    /// Several operands, each with its type.
    Run(Run),
    /// Several whole instructions and labels.
    Lines(Run),
    IntType(u32),
    VectorType((Type, u32)),
    OpaquePointer(AddressSpace),
    #[token("*", |_| AddressSpace::PRIVATE)]
    Star(AddressSpace),
    /// `target(`
    Target,

    #[regex(r"-?[0-9]+", scan::integer)]
    AnyInt,
    Int(i64),
    Null,
    #[regex(r"c(?&string)", |lex| Literal::Bytes(scan::inner(lex, 1, 0)))]
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?", scan::float)]
    #[regex(r"(0xH?|f0x)[0-9a-fA-F]+", scan::float)]
    #[regex(r"[-+](inf|qnan|s?nan\(0x[0-9a-fA-F]+\))", scan::float)]
    Literal(Literal),
    #[regex(r"(?&string)", |lex| scan::inner(lex, 0, 0))]
    String(Span),
    #[regex(r",(?&s)*align(?&s)+[0-9]+", scan::alignment)]
    Align(Align),

    #[regex(r"#[0-9]+", |lex| scan::qualifier(lex, Qualifier::Group(scan::number(&lex.slice()[1..]))))]
    AnyGroup,
    Qualifier(Qualifier),
    /// `sret(` or `byval(`
    TypedAttribute(Attributes),

    // Opcodes, in classes by the syntax of their operands.
    Binary(Opcode),
    Cast(Opcode),
    Plain(Opcode),
    Memory(Opcode),
    Member(Opcode),
    Bare(Opcode),
    Phi(Opcode),
    Call(Opcode),
    Switch(Opcode),
}
