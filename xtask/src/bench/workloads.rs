//! What is timed: clang 22's IR, since the peer reads no other.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::Args;
use crate::corpus::{Input, names_in};

/// One form of input, and what the peer must do to it.
pub(super) struct Workload {
    pub(super) form: &'static str,
    pub(super) peer_flags: &'static [&'static str],
    clang_flags: &'static [&'static str],
}

pub(super) const OPTIMISED: Workload = Workload { form: "O3-clang22.ll", peer_flags: &[], clang_flags: &[] };
pub(super) const RAW: Workload =
    Workload { form: "raw-clang22.ll", peer_flags: &["--opt"], clang_flags: &["-disable-llvm-passes"] };

/// The set of the shaders in `xtask/shaders`, of which the corpus has too few like them.
pub(super) const OWN: &str = "large";

pub(super) fn is_large(input: &Input) -> bool {
    input.set == OWN || input.shader.starts_with("app-")
}

impl Workload {
    pub(super) fn has(&self, input: &Input) -> bool {
        input.set == "run" && input.form == self.form
    }

    /// The corpus's inputs of this form, then our own large ones.
    pub(super) fn inputs(&self, args: &Args) -> Result<Vec<Input>> {
        let mut inputs = args.corpus.all()?;
        inputs.retain(|input| self.has(input));
        let sources = crate::project_root().join("xtask/shaders");
        for file in names_in(&sources)? {
            let Some(shader) = file.strip_suffix(".hlsl") else { continue };
            let name = format!("{OWN}/{shader}/{}", self.form);
            let path = crate::work_folder(&format!("bench/{OWN}/{shader}"))?.join(self.form);
            if args.corpus.selects(&name) {
                self.run_clang(args, &sources.join(&file), &path)?;
            }
            inputs.push(Input { name, set: OWN, shader: shader.into(), form: self.form.into(), path });
        }
        args.corpus.select(inputs)
    }

    fn run_clang(&self, args: &Args, source: &Path, output: &Path) -> Result<()> {
        let (sh, folder) = (Shell::new()?, &args.front_ends);
        if !folder.join("env").exists() {
            sh.cmd(args.judges.tool("front-ends")).arg(folder).run()?;
        }
        let (headers, flags) = (folder.join("hlsl22"), self.clang_flags);
        let clang = cmd!(
            sh,
            "clang-22 -cc1 -x hlsl -triple dxilv1.5-unknown-shadermodel6.5-compute -finclude-default-header
             -internal-isystem {headers} -disable-llvm-verifier -hlsl-entry main -O3 {flags...}
             -emit-llvm {source} -o {output}"
        );
        Ok(clang.quiet().run()?)
    }
}
