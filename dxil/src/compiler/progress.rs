//! How far a module is through the pipeline, so that IR printed midway compiles on from there.

use std::fmt;

use dxil_ir::{Diagnostic, Module, Result, SourcePos};
use dxil_passes::{OptLevel, Pass};

/// `!dxil.resume = !{!0}`, where `!0 = !{!"last pass", i32 passes run, i32 optimising}`.
const RECORD: &str = "dxil.resume";

/// The module between two passes, as the observer of [`Compiler::lower`](crate::Compiler::lower) sees it.
///
/// It displays as IR that records its place in the pipeline. Compiling that text runs the remaining passes.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// The module as it is now.
    pub module: &'a Module,
    /// The passes that have run, the latest last. There are none at the first step of a fresh module.
    pub done: &'a [Pass],
    /// The passes that are still to run.
    pub remaining: &'a [Pass],
    pub(super) opt_level: OptLevel,
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut module = self.module.clone();
        if let Some(last) = self.done.last() {
            let (count, optimises) = (self.done.len() as u32, (self.opt_level != OptLevel::None).into());
            let fields = [module.md_string(last.name), module.md_i32(count), module.md_i32(optimises)];
            let node = module.metadata.node(&fields);
            module.set_named_metadata(RECORD, vec![node]);
        }
        module.fmt(f)
    }
}

/// What a printed [`Step`] recorded.
pub(super) struct Progress {
    pub(super) opt_level: OptLevel,
    last: String,
    count: usize,
    pos: SourcePos,
}

impl Progress {
    /// Removes the record from `module`, if it has one.
    pub(super) fn take(module: &mut Module) -> Result<Option<Self>> {
        let Some(&node) = module.take_named_metadata(RECORD).first() else { return Ok(None) };
        // The passes so far made their nodes by interning, and the rest must find those as they would have.
        module.metadata.share_equal_nodes();
        let pos = module.metadata.pos(node);
        let read = || {
            let &[last, count, optimises] = module.metadata.operands(node) else { return None };
            let opt_level = if module.md_as_bits(optimises)? == 0 { OptLevel::None } else { OptLevel::Full };
            let count = module.md_as_bits(count)?.try_into().ok()?;
            Some(Self { opt_level, last: module.md_as_str(last)?.to_owned(), count, pos })
        };
        read().map(Some).ok_or_else(|| stale(pos))
    }

    /// How many of `passes` have run.
    pub(super) fn done_among(&self, passes: &[Pass]) -> Result<usize> {
        let last = passes.get(..self.count).and_then(<[Pass]>::last);
        if last.is_some_and(|last| last.name == self.last) { Ok(self.count) } else { Err(stale(self.pos)) }
    }
}

fn stale(pos: SourcePos) -> Diagnostic {
    Diagnostic::new(pos, "this IR was printed midway through a different pipeline")
        .with_help(format!("compile it with the same passes, or delete `!{RECORD}` to start from the first"))
}
