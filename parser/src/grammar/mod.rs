//! Runs the generated parser, and explains where it stops.

#[rustfmt::skip]
#[allow(clippy::all, unused_qualifications)]
mod generated;

use dxil_ir::{Diagnostic, Result, SourcePos};
use lalrpop_util::ParseError;

use crate::lexer::{Token, Tokens};
use crate::reader::Reader;

pub(crate) fn read(reader: &mut Reader<'_>, tokens: Tokens<'_>) -> Result<()> {
    generated::ModuleParser::new().parse(reader, tokens).map_err(|error| explain(reader.text, error))
}

fn explain(text: &str, error: ParseError<u32, Token, Diagnostic>) -> Diagnostic {
    let (start, end, expected) = match error {
        ParseError::User { error } => return error,
        ParseError::UnrecognizedToken { token: (start, _, end), expected } => (start, end, expected),
        ParseError::UnrecognizedEof { location, expected } => (location, location, expected),
        ParseError::ExtraToken { token: (start, _, end) } => (start, end, Vec::new()),
        ParseError::InvalidToken { location } => (location, location, Vec::new()),
    };
    let (start, end) = (text.floor_char_boundary(start as usize), text.ceil_char_boundary(end as usize));
    let (pos, expected) = (SourcePos::new(start), describe(&expected));
    if let Some(mistake) = wrong_kind_of_file(text).filter(|_| expected == TOP_LEVEL) {
        return mistake.or_at(pos);
    }
    let found: String = text[start..end].lines().next().unwrap_or_default().chars().take(40).collect();
    let message = match found.split(' ').next().unwrap_or_default() {
        "" => format!("expected {expected}, but the text ends"),
        word if word.starts_with('"') && !text[start + 1..].contains('"') => {
            "this string is never closed".to_owned()
        }
        "fence" => {
            let help = "use a barrier, such as `llvm.dx.all.memory.barrier`";
            return Diagnostic::new(pos, "DXIL has no `fence` instruction").with_help(help);
        }
        "invoke" | "callbr" | "indirectbr" | "resume" | "landingpad" | "va_arg" | "asm" | "alias"
        | "ifunc" | "thread_local" | "bfloat" | "fp128" | "x86_fp80" | "vscale" => {
            format!("DXIL has no `{found}`")
        }
        "atomicrmw" if expected.ends_with(INSTRUCTION) => format!("DXIL has no `{found}`"),
        opcode @ ("icmp" | "fcmp") if expected.ends_with(INSTRUCTION) => {
            format!(
                "expected a predicate, such as `{}`, after `{opcode}`",
                if opcode == "icmp" { "eq" } else { "oeq" }
            )
        }
        word if word.starts_with('%') && expected == CALLEE && text[end..].starts_with('(') => {
            "DXIL has no calls through pointers".to_owned()
        }
        word if expected == INSTRUCTION && follows_operand(&text[..start]) => {
            format!(
                "expected `,` or the end of the instruction, found `{}`",
                word.replace(char::is_control, " ")
            )
        }
        _ => format!("expected {expected}, found `{}`", found.replace(char::is_control, " ")),
    };
    Diagnostic::new(pos, message)
}

/// Whether the last line of `text` holds more than the name of a result.
fn follows_operand(text: &str) -> bool {
    let line = text.rsplit('\n').next().unwrap_or_default().trim();
    !line.is_empty() && !line.ends_with(['=', '{', ':'])
}

const TOP_LEVEL: &str = "a definition or a declaration";
const INSTRUCTION: &str = "an instruction";
const CALLEE: &str = "the name of a function, such as `@main`";

/// Sums up the terminals that could have come next.
fn describe(terminals: &[String]) -> String {
    let has = |terminal: &str| terminals.iter().any(|expected| expected == terminal);
    let kinds = [
        ("\"define\"", TOP_LEVEL),
        ("\"phi\"", INSTRUCTION),
        ("METADATA_STRING", "metadata"),
        ("NODE", "a metadata node"),
        ("LITERAL", "a value"),
        ("TYPE", "a type"),
        ("VARIABLE", "`global` or `constant`"),
        ("CALLEE", CALLEE),
        ("INT", "an integer"),
    ];
    if let Some(&(_, kind)) = kinds.iter().find(|(terminal, _)| has(terminal)) {
        return kind.to_owned();
    }
    // Any type can go on as a pointer or a function type, which is rarely what is missing.
    let continues_type = |spelling: &str| has("\"*\"") && matches!(spelling, "*" | "(");
    let spellings = terminals.iter().filter_map(|terminal| terminal.strip_prefix('"')?.strip_suffix('"'));
    let spellings: Vec<_> = spellings.filter(|s| !continues_type(s)).map(|s| format!("`{s}`")).collect();
    match spellings.is_empty() {
        true if has("STRING") => "a string".to_owned(),
        true => "a name, such as `%x`".to_owned(),
        false => spellings.join(" or "),
    }
}

fn wrong_kind_of_file(text: &str) -> Option<Diagnostic> {
    const HLSL: [&str; 8] =
        ["[numthreads", "[shader(", "SV_", "Buffer<", "cbuffer ", "#include", ": register(", "void main("];
    let is_ir = |line: &str| line.starts_with("define ") || line.starts_with("target triple");
    let (message, help) = if text.starts_with("DXBC") {
        ("this is a compiled container, not LLVM IR text", "`dxilc dis` turns a container into text")
    } else if text.starts_with("BC") {
        ("this is LLVM bitcode, not LLVM IR text", "`llvm-dis` turns bitcode into text")
    } else if text.trim_start().starts_with("#version") {
        (
            "this is GLSL source, not LLVM IR text",
            "`glslangValidator -V` turns GLSL into SPIR-V, which `dxilc` compiles",
        )
    } else if HLSL.iter().any(|mark| text.contains(mark)) && !text.lines().any(is_ir) {
        (
            "this is HLSL source, not LLVM IR text",
            "clang turns HLSL into IR text: `clang -cc1 -x hlsl -emit-llvm`",
        )
    } else {
        return None;
    };
    Some(Diagnostic::new(SourcePos::NONE, message).with_help(help))
}
