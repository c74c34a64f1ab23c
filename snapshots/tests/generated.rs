//! A quick run of generated programs, and proof that the check behind it can fail.

use dxil::ir::{BinOp, Intrinsic, Module, Op, Result};
use dxil::passes::{Pass, Pipeline};
use dxil_snapshots::check::{Fault, Problem, check_snapshot};
use dxil_snapshots::generator::Program;
use dxil_snapshots::shrink::shrink;

#[test]
fn generated_programs_keep_their_results() {
    for seed in 0..100 {
        let Program { text, trial } = Program::generate(seed);
        if let Err(fault) = trial.check_ends(&text) {
            panic!("{fault}\nshrink it with `cargo xtask generate 1 --seed {seed}`");
        }
    }
}

fn change_each(module: &mut Module, old: Op, new: Op) -> Result<()> {
    module.edit_bodies(|cursor| {
        let body = &mut *cursor.body;
        let found: Vec<_> = body.layout.insts().filter(|&inst| body[inst].op == old).collect();
        found.into_iter().for_each(|inst| body[inst].op = new);
        Ok(())
    })
}

const LOSES_SIGNS: Pass = Pass {
    name: "loses-signs",
    summary: "Shifts in zeros for the sign",
    run: |module, _| change_each(module, Op::Binary(BinOp::AShr), Op::Binary(BinOp::LShr)),
};

/// With its token gone, a wave operation before a `break` runs after the loop, with the lanes that left later.
const DROPS_TOKENS: Pass = Pass {
    name: "drops-tokens",
    summary: "Forgets which loop each operation is in",
    run: |module, _| {
        change_each(
            module,
            Op::Intrinsic(Intrinsic::ConvergenceLoop),
            Op::Intrinsic(Intrinsic::ConvergenceAnchor),
        )
    },
};

/// The first short program with `needle` that goes wrong when `faulty` runs before the other passes.
fn first_failure(faulty: Pass, needle: &str) -> (Program, Fault) {
    let programs = (0..2000).map(Program::generate);
    let failure = programs
        .filter(|program| program.text.len() < 16_000 && program.text.contains(needle))
        .find_map(|mut program| {
            let mut pipeline = Pipeline::new(program.trial.options.opt_level);
            pipeline.passes.insert(0, faulty);
            program.trial.options.pipeline = Some(pipeline);
            program.trial.check_ends(&program.text).err().map(|fault| (program, fault))
        });
    failure.expect("the fault goes unnoticed")
}

#[test]
fn a_wrong_value_is_blamed_on_its_pass_and_shrunk() {
    let (Program { text, trial }, fault) = first_failure(LOSES_SIGNS, "ashr");
    assert_eq!((fault.problem, fault.stage), (Problem::Wrong, LOSES_SIGNS.name));
    let small = shrink(&text, |text| trial.check_ends(text).is_err_and(|other| other.stage == fault.stage));
    assert!(
        small.contains("ashr") && small.lines().filter(|line| line.starts_with("  ")).count() < 25,
        "{small}"
    );
}

#[test]
fn a_change_of_convergence_is_blamed_on_its_pass() {
    let (_, fault) = first_failure(DROPS_TOKENS, "convergence.loop");
    assert_eq!((fault.problem, fault.stage), (Problem::Wrong, DROPS_TOKENS.name));
}

#[test]
fn a_snapshot_case_cannot_hide_a_wrong_value() {
    let text = r#"
        declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
        declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)
        define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
          %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
          %first = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 0)
          %old = load i32, ptr %first
          %negated = sub i32 0, %old
          %new = ashr i32 %negated, 1
          store i32 %new, ptr %first
          ret void
        }"#;
    let check = |pass| check_snapshot(&dxil::snapshot::Case::new(text, pass).unwrap());
    assert!(check(DROPS_TOKENS).unwrap() > 0);
    assert!(check(LOSES_SIGNS).unwrap_err().to_string().starts_with("Wrong at loses-signs: u0_space0[0] is"));
}
