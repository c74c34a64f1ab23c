//! A refusal as its reader needs it: with a file, a line and the text of that line.

use std::fmt;

/// Characters of the source line that are shown on each side of an error.
const CONTEXT: usize = 100;

/// Why an input was refused. It displays as a compiler's message does:
///
/// ```text
/// error: `WaveMatch` needs shader model 6.5, but the target is 6.0
///   --> blur.ll:41:3
///    |
/// 41 |   %mask = call <4 x i32> @match(i32 %key)
///    |   ^
///    = help: compile with `-T cs_6_5`
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
    file: Option<String>,
}

/// One cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// What would work instead.
    pub help: Option<String>,
    /// The byte offset of the cause in the input, if it has one.
    pub offset: Option<usize>,
    /// Where that offset is, if the input is text.
    pub location: Option<Location>,
}

/// A place in source text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    before: String,
    after: String,
}

impl Error {
    /// The causes, of which there is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The name given to [`in_file`](Self::in_file).
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Names the input, for display.
    #[must_use]
    pub fn in_file(self, name: impl fmt::Display) -> Self {
        Self { file: Some(name.to_string()), ..self }
    }

    /// Finds each cause in the `text` that the module came from. `Compiler::compile` does this itself.
    #[must_use]
    pub fn in_source(mut self, text: &str) -> Self {
        for diagnostic in &mut self.diagnostics {
            diagnostic.location = diagnostic.offset.map(|offset| Location::new(text, offset));
        }
        self
    }
}

impl Location {
    fn new(text: &str, offset: usize) -> Self {
        let (head, tail) = text.split_at(text.floor_char_boundary(offset));
        const LINE_ENDS: [char; 2] = ['\n', '\r'];
        let before = head.trim_start_matches('\u{feff}').rsplit(LINE_ENDS).next().unwrap_or_default();
        let after = tail.split(LINE_ENDS).next().unwrap_or_default();
        let column = before.chars().count() + 1;
        let skipped = (column - 1).saturating_sub(CONTEXT);
        let ellipsis = |is_cut: bool| is_cut.then_some('…');
        Self {
            line: head.matches(LINE_ENDS).count() - head.matches("\r\n").count() + 1,
            column,
            before: printable(ellipsis(skipped > 0).into_iter().chain(before.chars().skip(skipped))),
            after: printable(
                after.chars().take(CONTEXT).chain(ellipsis(after.chars().nth(CONTEXT).is_some())),
            ),
        }
    }
}

/// A tab would move the caret, and other control characters could drive the terminal.
fn printable(text: impl Iterator<Item = char>) -> String {
    text.map(|c| if c.is_control() { ' ' } else { c }).collect()
}

impl From<dxil_ir::Diagnostic> for Error {
    fn from(cause: dxil_ir::Diagnostic) -> Self {
        let (message, help) = (cause.message().to_owned(), cause.help().map(str::to_owned));
        let diagnostic = Diagnostic { message, help, offset: cause.pos().offset(), location: None };
        Self { diagnostics: vec![diagnostic], file: None }
    }
}

impl From<dxil_container::Error> for Error {
    fn from(cause: dxil_container::Error) -> Self {
        dxil_ir::Diagnostic::new(dxil_ir::SourcePos::new(cause.offset), cause.message).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n" })?;
            diagnostic.render(self.file(), f)?;
        }
        Ok(())
    }
}

impl Diagnostic {
    fn render(&self, file: Option<&str>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "error: {}", printable(self.message.chars()))?;
        let digits = self.location.as_ref().map_or(0, |location| location.line.ilog10() as usize + 1);
        let margin = " ".repeat(digits.max(2));
        let name = printable(file.unwrap_or("<input>").chars());
        match (&self.location, self.offset) {
            (Some(Location { line, column, before, after }), _) => {
                let indent = " ".repeat(before.chars().count());
                write!(f, "\n{margin}--> {name}:{line}:{column}\n{margin} |\n")?;
                write!(f, "{line:2} | {before}{}\n{margin} | {indent}^", after.trim_end())?;
            }
            (None, Some(offset)) => write!(f, "\n{margin}--> {name}, at byte {offset}")?,
            (None, None) if file.is_some() => write!(f, "\n{margin}--> {name}")?,
            (None, None) => {}
        }
        self.help.iter().try_for_each(|help| write!(f, "\n{margin} = help: {}", printable(help.chars())))
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use dxil_ir::SourcePos;

    use super::*;

    fn error_at(text: &str, needle: &str) -> Error {
        let pos = SourcePos::new(text.find(needle).unwrap());
        Error::from(dxil_ir::Diagnostic::new(pos, "bad").with_help("mend it")).in_source(text)
    }

    #[test]
    fn the_caret_is_under_the_cause_however_the_file_was_saved() {
        let expected = "error: bad\n  --> a.ll:1:4\n   |\n 1 |  é x y\n   |    ^\n   = help: mend it";
        for text in [" é x y", "\u{feff}\té x y\r\nz\r\n"] {
            assert_eq!(error_at(text, "x").in_file("a.ll").to_string(), expected);
        }
        for end in ["\n", "\r\n", "\r"] {
            let text = ["", "", " é x y", "z"].join(end);
            assert!(error_at(&text, "x").to_string().contains("\n 3 |  é x y\n"), "{end:?}");
        }
    }

    #[test]
    fn a_files_name_cannot_drive_the_terminal() {
        assert!(error_at("x", "x").in_file("a\x1b[2J\n.ll").to_string().contains("--> a [2J .ll:1:1"));
    }

    #[test]
    fn a_long_line_is_cut_around_the_cause() {
        let text = format!("\n{0}x{0}", "é".repeat(100_000));
        let error = error_at(&text, "x");
        let location = error.diagnostics()[0].location.as_ref().unwrap();
        assert_eq!((location.line, location.column), (2, 100_001));
        let shown = format!(" 2 | …{}x{}…\n", "é".repeat(CONTEXT), "é".repeat(CONTEXT - 1));
        assert!(error.to_string().contains(&shown), "{error}");
    }
}
