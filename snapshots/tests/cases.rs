//! Runs each `snapshots/<pass>/<case>.ll` through its folder's pass, and compares it with `<case>.snap`.
//!
//! `cargo test -p dxil-snapshots --test cases -- early-cse/` runs some; `cargo insta review` accepts changes.
//! [`dxil::snapshot`] lists the comments that set how a case runs. A compute shader that binds buffers is also
//! run before and after the pass, so that an accepted snapshot cannot hide a wrong result.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use dxil::passes::{PASSES, Pass};
use dxil::snapshot::Case;
use dxil::{Compiler, Options};
use dxil_snapshots::check::check_snapshot;
use libtest_mimic::{Arguments, Failed, Trial};

/// The folder of inputs that a whole compile must refuse.
const REFUSALS: &str = "refusals";

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut trials = Vec::new();
    for path in entries(root).iter().flat_map(|folder| cases(folder)) {
        let [folder, name] = [path.parent().unwrap(), &path].map(stem);
        trials.push(Trial::test(format!("{folder}/{name}"), move || check(&path, &folder, &name)));
    }
    trials.push(Trial::test("every_pass_has_a_case", move || {
        let untested = PASSES.iter().map(|pass| pass.name).filter(|name| cases(&root.join(name)).is_empty());
        match untested.collect::<Vec<_>>()[..] {
            [] => Ok(()),
            ref names => Err(format!("add a `snapshots/<pass>/<case>.ll` for {}", names.join(", ")).into()),
        }
    }));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn check(path: &Path, folder: &str, name: &str) -> Result<(), Failed> {
    let text = fs::read_to_string(path)?;
    let case = Case::new(&text, Pass::named(folder))?;
    let snapshot = if folder == REFUSALS {
        let outcome = Compiler::new(Options { verify_each: true, ..case.options }).compile(&text);
        outcome.err().ok_or("this compiles, but should be refused")?.in_file(format!("{name}.ll")).to_string()
    } else if case.passes.is_empty() {
        return Err(format!("there is no pass `{folder}`, and the case has no `; passes:` line").into());
    } else {
        let snapshot = case.snapshot()?;
        check_snapshot(&case)?;
        snapshot
    };
    insta::with_settings!(
        { snapshot_path => path.parent().unwrap(), prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!(name, snapshot) }
    );
    Ok(())
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn cases(folder: &Path) -> Vec<PathBuf> {
    entries(folder).into_iter().filter(|path| path.extension().is_some_and(|ext| ext == "ll")).collect()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_string_lossy().into_owned()
}
