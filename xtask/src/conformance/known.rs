//! The committed list of failures, so that any other is a regression.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Failure, Trial};

const HEADER: &str = "\
# What `cargo xtask conformance` expects to fail: the fault, the input with its options, and why.
# `--bless` brings this up to date, and keeps the reasons that are written here.
";

pub(super) struct KnownFailures {
    /// The fault and the reason, by the trial's name.
    entries: BTreeMap<String, (String, String)>,
}

fn path() -> PathBuf {
    crate::project_root().join("xtask/known-failures.txt")
}

impl KnownFailures {
    pub(super) fn load() -> Result<Self> {
        let entry = |line: &str| {
            let (fault, rest) = line.split_once(' ')?;
            let (name, reason) = rest.split_once(": ")?;
            Some((name.to_owned(), (fault.to_owned(), reason.to_owned())))
        };
        let text = fs::read_to_string(path())?;
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let entries =
            lines.map(|line| entry(line).with_context(|| format!("not `fault input: why`: {line}")));
        Ok(Self { entries: entries.collect::<Result<_>>()? })
    }

    /// Prints each failure and each mended one, takes them into the list, and counts those that were new.
    pub(super) fn compare(&mut self, trials: &[Trial<'_>], was_checked: impl Fn(&str) -> bool) -> usize {
        let mut regressions = 0;
        for trial in trials {
            let name = trial.name();
            let expected = self.entries.get(&name).map(|(fault, _)| fault.as_str());
            match &trial.failure {
                Some(Failure { fault, message }) => {
                    let message: String = message.replace('\n', " ").chars().take(300).collect();
                    let is_known = expected == Some(fault);
                    println!("{} {fault} {name}: {message}", if is_known { "known" } else { "NEW  " });
                    if !is_known {
                        regressions += 1;
                        self.entries.insert(name, (fault.to_string(), message));
                    }
                }
                None if expected.is_some_and(&was_checked) => {
                    println!("fixed {name}: `--bless` takes it off the list");
                    self.entries.remove(&name);
                }
                None => {}
            }
        }
        regressions
    }

    pub(super) fn save(&self) -> Result<()> {
        let lines = self.entries.iter().map(|(name, (fault, reason))| format!("{fault} {name}: {reason}\n"));
        Ok(fs::write(path(), HEADER.to_owned() + &lines.collect::<String>())?)
    }
}
