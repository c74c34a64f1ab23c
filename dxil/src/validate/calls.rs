//! The call graph. What a function needs of its shader becomes a need of all that call it.

use cranelift_entity::EntityRef;
use dxil_container::{NodeLaunch, StageState};
use dxil_ir::*;
use dxil_passes::shader::Entry;

use super::Validator;

/// What a function asks of the shader that runs it.
#[derive(Clone, Copy)]
pub struct Needs {
    /// A bit for each stage that has all of its operations.
    pub stages: u16,
    /// Where it first takes a derivative.
    pub derivative: Option<SourcePos>,
    /// Where it first uses its thread group.
    pub group: Option<SourcePos>,
}

/// What the check of a function finds, for the checks of those that call it.
#[derive(Clone)]
pub struct Usage {
    pub needs: Needs,
    pub calls: Vec<(FuncId, SourcePos)>,
    /// For each of its [outputs](Role::outputs), a bit for each column that it writes.
    pub written: Vec<u8>,
}

impl Usage {
    pub const NONE: Self = Self {
        needs: Needs { stages: u16::MAX, derivative: None, group: None },
        calls: Vec::new(),
        written: Vec::new(),
    };
}

impl Validator<'_> {
    /// Adds the needs of each function to those of its callers.
    pub(super) fn follow_calls(&self, usages: &mut [Usage]) -> Result<()> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            Ahead,
            Open,
            Done,
        }
        let mut visits = vec![Visit::Ahead; usages.len()];
        let mut is_called = vec![false; usages.len()];
        let mut stack = Vec::new();
        for root in 0..usages.len() {
            stack.extend((visits[root] == Visit::Ahead).then_some((root, 0)));
            while let Some((caller, done)) = stack.last_mut() {
                visits[*caller] = Visit::Open;
                let Some(&(callee, pos)) = usages[*caller].calls.get(*done) else {
                    visits[*caller] = Visit::Done;
                    stack.pop();
                    continue;
                };
                is_called[callee.index()] = true;
                match visits[callee.index()] {
                    Visit::Ahead => stack.push((callee.index(), 0)),
                    Visit::Open => bail!(pos, "this call is recursive, which DXIL does not allow"),
                    Visit::Done => {
                        let (inner, outer) = (usages[callee.index()].needs, &mut usages[*caller].needs);
                        outer.stages &= inner.stages;
                        outer.derivative = outer.derivative.or(inner.derivative);
                        outer.group = outer.group.or(inner.group);
                        *done += 1;
                    }
                }
            }
        }
        match self
            .module
            .live_functions()
            .find(|(id, function)| function.body.is_none() && !is_called[id.index()])
        {
            Some((_, unused)) => {
                bail!(unused.pos, "`@{}` is declared, but never called", &self.module.symbols[unused.name])
            }
            None => Ok(()),
        }
    }

    pub(super) fn meets_needs(&self, entry: &Entry, function: FuncId, usages: &[Usage]) -> Result<()> {
        let (stage, Usage { needs, calls, .. }) = (entry.stage(), &usages[function.index()]);
        let is_unfit =
            |&&(callee, _): &&(FuncId, _)| usages[callee.index()].needs.stages >> stage as u16 & 1 == 0;
        if let Some(&(callee, pos)) = calls.iter().find(is_unfit) {
            let name = &self.module.symbols[self.module.functions[callee].name];
            bail!(pos, "`@{name}` uses an operation that a {stage} shader does not have");
        }
        let has_group = match &entry.interface.state {
            Some(StageState::Node(node)) => node.launch != NodeLaunch::Thread,
            _ => matches!(stage, Stage::Compute | Stage::Mesh | Stage::Amplification),
        };
        if let Some(pos) = needs.group.filter(|_| !has_group) {
            bail!(pos, "this needs a thread group, which this {stage} shader does not have");
        }
        let Some(pos) = needs.derivative.filter(|_| stage != Stage::Pixel) else { return Ok(()) };
        self.needs_model("a derivative outside a pixel shader", 6).map_err(|error| error.or_at(pos))?;
        match entry.interface.threads.filter(|_| has_group) {
            Some([x, 1, 1]) if x % 4 == 0 => Ok(()),
            Some([x, y, _]) if x % 2 == 0 && y % 2 == 0 => Ok(()),
            _ => Err(Diagnostic::new(pos, "a derivative needs a thread group that is made of quads")
                .with_help("use a multiple of 4 threads in one dimension, or even numbers in both X and Y")),
        }
    }
}
