//! Reads LLVM IR text into a [`Module`].
//!
//! Three dialects are read: today's clang, the 2024 spellings of the DirectX intrinsics, and DXIL's own
//! LLVM 3.7 with typed pointers. Debug information, and the attributes and attachments that the IR does not
//! keep, are dropped.
//!
//! The parser checks names, nesting and the written type of each operand. The rest is the verifier's.
//!
//! ```
//! let text = "define i32 @twice(i32 %x) {\n  %sum = add i32 %x, %x\n  ret i32 %sum\n}\n";
//! let module = dxil_parser::parse(text, &dxil_parser::ParseOptions { keep_names: true })?;
//! assert_eq!(module.to_string(), text);
//! # Ok::<(), dxil_ir::Diagnostic>(())
//! ```

// The `lexer` makes tokens, the `grammar` recognises constructs, and for each the `reader` adds to the module.
mod grammar;
mod lexer;
mod reader;

use dxil_ir::{Module, Result, SourcePos, bail, limits};

use lexer::{Shared, Span, Tokens};
use reader::Reader;

/// How to parse.
#[derive(Clone, Copy, Debug, Default)]
pub struct ParseOptions {
    /// Whether to keep the names of values and blocks, for printing.
    pub keep_names: bool,
}

/// Reads a module.
///
/// # Errors
/// The text is not LLVM IR, is not for DXIL, or passes one of the [`limits`].
pub fn parse(text: &str, options: &ParseOptions) -> Result<Module> {
    if text.len() > limits::INPUT_BYTES {
        bail!(SourcePos::NONE, "the input is larger than the limit of {} MiB", limits::INPUT_BYTES >> 20);
    }
    let shared = Shared::default();
    let mut reader = Reader::new(text, &shared, options);
    grammar::read(&mut reader, Tokens::new(text, &[Span::from(0..text.len())], &shared))?;
    // Most metadata is never used, so the first reading leaves plain nodes until something needs them.
    while let Some(wanted) = reader.take_wanted_nodes() {
        grammar::read(&mut reader, Tokens::new(text, &wanted, &shared))?;
    }
    reader.finish()
}

/// Lexes `text` and no more, so that a benchmark can show the floor under [`parse`].
#[doc(hidden)]
pub fn count_tokens(text: &str) -> usize {
    Tokens::new(text, &[Span::from(0..text.len())], &Shared::default()).count()
}
