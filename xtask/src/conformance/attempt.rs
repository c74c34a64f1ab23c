//! One compile, on a thread of its own so that a panic or an endless loop is only one failure.

use std::cell::Cell;
use std::sync::{Once, mpsc};
use std::time::Duration;
use std::{panic, thread};

use anyhow::Result;
use dxil::{Compiler, Error, Options, Shader};

use super::{CRASHED, Failure, REFUSED, UNSTABLE};
use crate::corpus::{Input, WGSL};

const PATIENCE: Duration = Duration::from_secs(120);

thread_local! {
    /// Set on a compiling thread: where its panic goes in place of standard error.
    static ON_PANIC: Cell<Option<mpsc::Sender<Outcome>>> = const { Cell::new(None) };
}

type Outcome = Result<Vec<u8>, Failure>;

pub(super) fn compile(input: &Input, options: Options, reprint: bool) -> Result<Outcome> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match ON_PANIC.take() {
            Some(sender) => drop(sender.send(Err(Failure { fault: CRASHED, message: panic.to_string() }))),
            None => usual(panic),
        }));
    });

    let (input, text) = (input.clone(), input.text()?);
    let (sender, receiver) = mpsc::channel();
    // A stack overflow ends the process, and says the thread's name.
    thread::Builder::new().name(input.name.clone()).spawn(move || {
        ON_PANIC.set(Some(sender.clone()));
        drop(sender.send(attempt(&input, &text, options, reprint)));
    })?;
    let hung = |_| Err(Failure { fault: CRASHED, message: format!("no result after {PATIENCE:?}") });
    Ok(receiver.recv_timeout(PATIENCE).unwrap_or_else(hung))
}

fn attempt(input: &Input, text: &str, options: Options, reprint: bool) -> Outcome {
    let refused = |error| Failure { fault: REFUSED, message: first_message(&error) };
    let mut compiler = Compiler::new(options);
    if input.set == WGSL {
        return crate::wgsl::compile(&mut compiler, input, text).map(Shader::into_bytes).map_err(refused);
    }
    let shader = compiler.compile(text).map_err(refused)?;
    if reprint {
        let mut texts = Vec::new();
        let mut module = compiler.parse(text).map_err(refused)?;
        let keep = |step: dxil::Step<'_>| {
            texts.push((step.done.last().map_or("parsing", |p| p.name), step.to_string()))
        };
        compiler.lower(&mut module, keep).map_err(refused)?;
        texts.push(("assembling", shader.module().to_string()));
        for (stage, text) in texts.iter().rev() {
            let problem = match compiler.compile(text) {
                Ok(again) if again.as_ref() == shader.as_ref() => continue,
                Ok(_) => "another container".to_owned(),
                Err(error) => first_message(&error),
            };
            return Err(Failure {
                fault: UNSTABLE,
                message: format!("the IR after {stage} gives: {problem}"),
            });
        }
    }
    Ok(shader.into_bytes())
}

fn first_message(error: &Error) -> String {
    let first = &error.diagnostics()[0];
    let line = first.location.as_ref().map(|location| format!(" (line {})", location.line));
    format!("{}{}", first.message, line.unwrap_or_default())
}
