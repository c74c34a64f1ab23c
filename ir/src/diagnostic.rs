//! Why an input was refused, and where.

use std::fmt;

/// The result of a step that can refuse its input.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// A byte offset in the source that the module came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourcePos(u32);

impl SourcePos {
    /// The position of something that has no source.
    pub const NONE: Self = Self(u32::MAX);

    /// The position `offset` bytes into the source.
    #[inline]
    pub fn new(offset: usize) -> Self {
        u32::try_from(offset).map_or(Self::NONE, Self)
    }

    /// The byte offset, if there is a source.
    pub fn offset(self) -> Option<usize> {
        (self != Self::NONE).then_some(self.0 as usize)
    }
}

impl Default for SourcePos {
    fn default() -> Self {
        Self::NONE
    }
}

/// An error in the user's input. It is one pointer wide, which keeps a `Result` cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    pos: SourcePos,
    message: String,
    help: Option<String>,
}

impl Diagnostic {
    /// An error at `pos`. The message names the cause in the user's terms, in lower case.
    #[cold]
    pub fn new(pos: SourcePos, message: impl Into<String>) -> Self {
        Self(Box::new(Details { pos, message: message.into(), help: None }))
    }

    /// What [`bail!`](crate::bail) calls, so that each use of it is little code.
    #[doc(hidden)]
    #[cold]
    #[inline(never)]
    pub fn formatted(pos: SourcePos, message: fmt::Arguments<'_>) -> Self {
        Self::new(pos, fmt::format(message))
    }

    /// Adds what would work instead.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Points at `pos`, unless the error already has a position.
    #[must_use]
    pub fn or_at(mut self, pos: SourcePos) -> Self {
        if self.0.pos == SourcePos::NONE {
            self.0.pos = pos;
        }
        self
    }

    /// Where the error is.
    pub fn pos(&self) -> SourcePos {
        self.0.pos
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What would work instead.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Diagnostic {}

/// Returns early with a [`Diagnostic`] at a position: `bail!(pos, "`{name}` is undefined")`.
#[macro_export]
macro_rules! bail {
    ($pos:expr, $($message:tt)+) => {
        return Err($crate::Diagnostic::formatted($pos, format_args!($($message)+)).into())
    };
}
