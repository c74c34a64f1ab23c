//! Sequences of statements, and the statements that branch.

use std::fmt::Write;

use super::Generator;
use super::types::{I1, I32, Ty, Val, list};

/// A way to write a statement.
type Statement = fn(&mut Generator);

/// Each kind of statement, and its weight.
pub const STATEMENTS: &[(u32, Statement)] = &[
    (12, Generator::integer_statement),
    (3, Generator::intrinsic_statement),
    (4, Generator::float_statement),
    (4, Generator::select_statement),
    (4, Generator::vector_statement),
    (1, Generator::aggregate_statement),
    (3, Generator::local_statement),
    (3, Generator::address_statement),
    (6, Generator::load_statement),
    (6, Generator::store_statement),
    (3, Generator::punning_statement),
    (2, Generator::spill_statement),
    (1, Generator::long_copy_statement),
    (1, Generator::mixed_pointer_statement),
    (2, Generator::own_atomic_statement),
    (2, Generator::handle_statement),
    (2, Generator::element_statement),
    (1, Generator::unstructured_statement),
    (4, Generator::wave_statement),
    (1, Generator::atomic_statement),
    (1, Generator::exchange_statement),
    (3, Generator::call_statement),
    (3, Generator::if_statement),
    (1, Generator::switch_statement),
    (3, Generator::loop_statement),
    (4, Generator::jump_statement),
    (1, Generator::irreducible_statement),
];

const DEEPEST: u32 = 3;

/// A block that edges lead to, with a phi for each of `types`.
#[derive(Default)]
struct Join {
    label: String,
    types: Vec<Ty>,
    edges: Vec<(String, Vec<Val>)>,
}

/// Where `break` and `continue` lead.
pub struct Loop {
    exit: Join,
    latch: Join,
}

impl Generator {
    pub(super) fn statements(&mut self, least: u32, most: u32) {
        let total: u32 = self.features.weights.iter().sum();
        for _ in 0..self.random.u32(least..=most) {
            let mut left = self.random.u32(..=total);
            let chosen = self.features.weights.iter().position(|&weight| {
                let is_chosen = left < weight;
                left = left.saturating_sub(weight);
                is_chosen
            });
            STATEMENTS[chosen.unwrap_or(0)].1(self);
        }
    }

    fn begin_block(&mut self, label: &str) {
        _ = writeln!(self.function.text, "{label}:");
        self.function.block = label.into();
    }

    fn new_join(&mut self) -> Join {
        let types = (0..self.random.u32(..4)).filter_map(|_| Some(self.peek(|_| true)?.ty)).collect();
        Join { label: self.fresh("b"), types, edges: Vec::new() }
    }

    fn operands(&mut self, types: &[Ty]) -> Vec<Val> {
        types.iter().map(|ty| self.operand(ty)).collect()
    }

    /// Records an edge from the current block, which the caller then ends.
    fn add_edge(&mut self, join: &mut Join) {
        let values = self.operands(&join.types);
        join.edges.push((self.function.block.clone(), values));
    }

    /// Starts the block of `join`, with phis of these `names`.
    fn begin_join(&mut self, join: &Join, names: &[Val]) {
        self.begin_block(&join.label);
        for (index, Val { ty, name }) in names.iter().enumerate() {
            let edges =
                join.edges.iter().map(|(source, values)| format!("[ {}, %{source} ]", values[index].name));
            line!(self, "{name} = phi {ty} {}", list(edges));
        }
    }

    fn name_phis(&mut self, join: &Join) -> Vec<Val> {
        join.types.iter().map(|ty| Val::new(ty, self.fresh("%v"))).collect()
    }

    /// Starts the block of `join`, and offers its phis.
    fn arrive(&mut self, join: &Join) {
        let phis = self.name_phis(join);
        self.begin_join(join, &phis);
        phis.into_iter().for_each(|phi| self.keep(phi));
    }

    /// Writes a few statements one level deeper. Gives where their part of the scope starts.
    fn nested(&mut self) -> usize {
        let start = self.function.scope.len();
        self.function.depth += 1;
        self.statements(0, 5);
        self.function.depth -= 1;
        start
    }

    /// Writes a few statements, and then a branch to `join`.
    fn arm(&mut self, join: &mut Join) {
        let start = self.nested();
        self.add_edge(join);
        self.close_scope(start);
        line!(self, "br label %{}", join.label);
    }

    fn if_statement(&mut self) {
        if self.function.depth >= DEEPEST {
            return;
        }
        let (condition, mut join) = (self.condition(), self.new_join());
        let arms: Vec<String> = (0..self.random.u32(1..3)).map(|_| self.fresh("b")).collect();
        if arms.len() == 1 {
            self.add_edge(&mut join);
        }
        let hint = self.pick(&["", "", "", ", !hlsl.controlflow.hint !7", ", !hlsl.controlflow.hint !8"]);
        line!(
            self,
            "br {condition}, label %{}, label %{}{hint}",
            arms[0],
            arms.get(1).unwrap_or(&join.label)
        );
        for label in arms {
            self.begin_block(&label);
            self.arm(&mut join);
        }
        self.arrive(&join);
    }

    fn switch_statement(&mut self) {
        if self.function.depth >= DEEPEST {
            return;
        }
        let (index, ty, mut join) = (self.index(8), self.int_scalar(), self.new_join());
        let ty = if (3..=64).contains(&ty.width()) { ty } else { I32 };
        let selector = self.convert(&index, &ty);
        let bias = self.pick(&[0, 0, -3]);
        let selector = self.with_constant("add", &selector, bias);
        let mut targets: Vec<String> = (0..self.random.u32(1..4)).map(|_| self.fresh("b")).collect();
        let arms = targets.clone();
        targets.extend([self.pick(&arms), join.label.clone(), join.label.clone()]);
        targets.truncate(self.random.usize(arms.len()..=targets.len()));
        self.random.shuffle(&mut targets);
        let values = self.operands(&join.types);
        let direct = targets.iter().filter(|&target| *target == join.label);
        join.edges = direct.map(|_| (self.function.block.clone(), values.clone())).collect();
        let cases = (bias..)
            .zip(&targets[1..])
            .map(|(case, label)| format!("{}, label %{label} ", Val::splat(&ty, case)));
        line!(self, "switch {selector}, label %{} [ {}]", targets[0], cases.collect::<String>());
        for (position, label) in arms.iter().enumerate() {
            self.begin_block(label);
            match arms.get(position + 1).filter(|_| self.one_in(3)) {
                Some(next) => self.arm(&mut Join { label: next.clone(), ..Join::default() }),
                None => self.arm(&mut join),
            }
        }
        self.arrive(&join);
    }

    /// A counted loop that tests at its top or at its bottom.
    fn loop_statement(&mut self) {
        if self.function.depth >= DEEPEST || self.function.loops.len() >= 2 {
            return;
        }
        let trips = if self.random.bool() { self.index(4) } else { Val::word(self.random.u32(..5)) };
        // Memory that is used both before the loop and in it tempts a pass to carry its value across.
        let updated = self.writable_place().filter(|_| self.random.bool());
        if let Some(pointer) = &updated {
            self.update(pointer);
        }
        let (first, step) = self.pick(&[(0, 1), (0, 1), (5, 3), (4, -1), (-2, 1)]);
        let span = self.with_constant("mul", &trips, step);
        let end = self.with_constant("add", &span, first);
        let (mut header, latch_label, mut exit) = (self.new_join(), self.fresh("b"), self.new_join());
        let latch = Join { label: latch_label.clone(), types: header.types.clone(), edges: Vec::new() };
        let carried = self.name_phis(&latch);
        let (before, next) = (self.function.block.clone(), Val::new(&I32, self.fresh("%next")));
        self.add_edge(&mut header);
        header.edges.push((latch_label.clone(), carried.clone()));
        line!(self, "br label %{}", header.label);

        self.arrive(&header);
        let counter = emit!(self, &I32, "phi i32 [ {first}, %{before} ], [ {}, %{latch_label} ]", next.name);
        self.keep(counter.clone());
        let outer_token = self.function.token.clone();
        if outer_token.is_some() {
            self.enter_convergence("loop");
        }
        let tests_first = self.random.bool();
        let predicate =
            if tests_first && self.random.bool() { "ne" } else { ["sgt", "slt"][usize::from(step > 0)] };
        if tests_first {
            let (goes_on, body) =
                (emit!(self, &I1, "icmp {predicate} {counter}, {}", end.name), self.fresh("b"));
            self.add_edge(&mut exit);
            line!(self, "br {goes_on}, label %{body}, label %{}", exit.label);
            self.begin_block(&body);
        }
        self.function.loops.push(Loop { exit, latch });
        let start = self.function.scope.len();
        if let Some(pointer) = &updated {
            self.update(pointer);
        }
        if self.random.bool() {
            self.function.scope.push((counter.clone(), true));
            self.jump_statement();
        }
        if self.one_in(4) {
            self.wave_statement();
        }
        self.nested();
        let Loop { mut exit, mut latch } = self.function.loops.pop().expect("the loop was pushed");
        self.add_edge(&mut latch);
        self.close_scope(start);
        line!(self, "br label %{latch_label}");

        self.begin_join(&latch, &carried);
        line!(self, "{} = add nsw {counter}, {step}", next.name);
        let hint = self.pick(&["", "", ", !llvm.loop !1", ", !llvm.loop !3", ", !llvm.loop !5"]);
        if tests_first {
            line!(self, "br label %{}{hint}", header.label);
        } else {
            let goes_on = emit!(self, &I1, "icmp {predicate} {next}, {}", end.name);
            self.add_edge(&mut exit);
            line!(self, "br {goes_on}, label %{}, label %{}{hint}", header.label, exit.label);
        }
        self.function.token = outer_token;
        self.arrive(&exit);
    }

    /// `if (…) { …; break; }`, or the same with `continue` or `return`.
    fn jump_statement(&mut self) {
        let returns = self.function.result.is_some() && (self.function.loops.is_empty() || self.one_in(4));
        if self.function.depth > DEEPEST || (self.function.loops.is_empty() && !returns) {
            return;
        }
        let (condition, taken, rest) = (self.condition(), self.fresh("b"), self.fresh("b"));
        line!(self, "br {condition}, label %{taken}, label %{rest}");
        self.begin_block(&taken);
        let start = self.nested();
        if self.one_in(5) {
            self.loop_statement();
        }
        if self.random.bool() {
            self.wave_statement();
        }
        if returns {
            self.return_value(start);
        } else {
            let mut innermost = self.function.loops.pop().expect("there is a loop");
            let join = if self.one_in(3) { &mut innermost.latch } else { &mut innermost.exit };
            self.add_edge(join);
            self.close_scope(start);
            line!(self, "br label %{}", join.label);
            self.function.loops.push(innermost);
        }
        self.begin_block(&rest);
    }

    /// Two blocks that branch to each other, either of which may be entered first.
    fn irreducible_statement(&mut self) {
        if self.function.depth >= DEEPEST - 1 {
            return;
        }
        let (condition, fuel, mut exit) = (self.condition(), self.index(4), self.new_join());
        let [heads, tails, fuels] =
            ["b", "b", "%fuel"].map(|prefix| [self.fresh(prefix), self.fresh(prefix)]);
        let before = self.function.block.clone();
        line!(self, "br {condition}, label %{}, label %{}", heads[0], heads[1]);
        let (token, loops) = (self.function.token.take(), std::mem::take(&mut self.function.loops));
        for (this, other) in [(0, 1), (1, 0)] {
            self.begin_block(&heads[this]);
            let left = emit!(
                self,
                &I32,
                "phi i32 [ {}, %{before} ], [ {}, %{} ]",
                fuel.name,
                fuels[other],
                tails[other]
            );
            let start = self.function.scope.len();
            self.keep(left.clone());
            self.nested();
            line!(self, "br label %{}", tails[this]);
            self.begin_block(&tails[this]);
            self.add_edge(&mut exit);
            self.close_scope(start);
            line!(self, "{} = sub {left}, 1", fuels[this]);
            let goes_on = emit!(self, &I1, "icmp sgt {left}, 0");
            line!(self, "br {goes_on}, label %{}, label %{}", heads[other], exit.label);
        }
        (self.function.token, self.function.loops) = (token, loops);
        self.arrive(&exit);
    }
}
