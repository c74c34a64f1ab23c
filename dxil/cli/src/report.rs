//! Errors on standard error, for people or for tools, and the exit status that they add up to.

use std::fmt;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU8, Ordering};

use anstyle::AnsiColor;
use clap::ValueEnum;
use serde_json::json;

#[derive(Clone, Copy, ValueEnum)]
pub enum MessageFormat {
    /// With the source line
    Human,
    /// One object a line: message, help, file, line, column and offset
    Json,
}

/// A command line that parses, but cannot be carried out as it stands.
#[derive(Debug)]
pub struct WrongUsage(pub String);

impl fmt::Display for WrongUsage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongUsage {}

pub struct Reporter {
    format: MessageFormat,
    status: AtomicU8,
}

impl Reporter {
    pub fn new(format: MessageFormat) -> Self {
        Self { format, status: AtomicU8::new(0) }
    }

    /// Reports `outcome`, if it is an error.
    pub fn outcome(&self, outcome: anyhow::Result<()>) {
        let Err(error) = outcome else { return };
        self.status.fetch_max(if error.is::<WrongUsage>() { 2 } else { 1 }, Ordering::Relaxed);
        let error = error.downcast::<dxil::Error>().unwrap_or_else(|other| refusal(format!("{other:#}")));
        log(&match self.format {
            MessageFormat::Human => {
                let red = AnsiColor::Red.on_default().bold();
                format!("{error}\n").replacen("error", &format!("{red}error{red:#}"), 1)
            }
            MessageFormat::Json => json_lines(&error),
        });
    }

    /// Tells a person something that is no error.
    pub fn note(&self, text: &str) {
        if matches!(self.format, MessageFormat::Human) {
            log(&format!("note: {text}\n"));
        }
    }

    pub fn exit_code(self) -> ExitCode {
        self.status.into_inner().into()
    }
}

/// An error about an input as a whole.
pub fn refusal(message: impl Into<String>) -> dxil::Error {
    dxil::ir::Diagnostic::new(Default::default(), message).into()
}

/// Turns a panic into an error, so that it is reported in the chosen format and a batch goes on.
pub fn catch_crash<T, E: From<dxil::Error>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let crash = dxil::ir::Diagnostic::new(Default::default(), "the compiler crashed on this input");
        Err(dxil::Error::from(crash.with_help("this is a fault in dxilc; RUST_BACKTRACE=1 shows where"))
            .into())
    })
}

fn json_lines(error: &dxil::Error) -> String {
    let line = |diagnostic: &dxil::Diagnostic| {
        let location = diagnostic.location.as_ref();
        let object = json!({
            "message": diagnostic.message,
            "help": diagnostic.help,
            "file": error.file(),
            "line": location.map(|location| location.line),
            "column": location.map(|location| location.column),
            "offset": diagnostic.offset,
        });
        format!("{object}\n")
    };
    error.diagnostics().iter().map(line).collect()
}

/// Writes to standard error in one piece, with colours only where they are wanted.
pub fn log(text: &str) {
    // With standard error closed, there is nowhere left to say so.
    let _ = anstream::stderr().lock().write_all(text.as_bytes());
}
