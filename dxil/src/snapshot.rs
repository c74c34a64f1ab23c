//! Testing a pass, built in or your own, by the text that it makes of one small file.
//!
//! ```
//! use dxil::passes::Pass;
//! use dxil::snapshot::Case;
//!
//! let my_pass = Pass { name: "nothing", summary: "Changes nothing", run: |_, _| Ok(()) };
//! let text = Case::new("define void @f() { ret void }", my_pass)?.snapshot()?;
//! assert!(text.contains("ret void")); // or `insta::assert_snapshot!(text)`
//! # Ok::<(), dxil::Error>(())
//! ```
//!
//! Comment lines in the file can set how it runs:
//!
//! ```text
//! ; passes: early-cse, dxil-op-lower
//! ; target: cs_6_6
//! ; entry: main
//! ; opt-level: 0
//! ```

use dxil_ir::{Diagnostic, SourcePos, verify};
use dxil_passes::{OptLevel, Pass};

use crate::{Compiler, Error, Options};

/// A file of IR, and how to run it.
#[derive(Clone, Debug)]
pub struct Case<'a> {
    /// The IR.
    pub text: &'a str,
    /// The passes to run.
    pub passes: Vec<Pass>,
    /// What the file's comments ask for.
    pub options: Options,
}

impl<'a> Case<'a> {
    /// The case that runs `pass`, or what its `; passes:` line lists among `pass` and the built-in ones.
    ///
    /// # Errors
    /// A comment names a pass or a target that does not exist.
    pub fn new(text: &'a str, pass: impl Into<Option<Pass>>) -> Result<Self, Error> {
        let own = pass.into();
        let setting = |key| {
            text.trim_start_matches('\u{feff}').lines().find_map(|line| line.strip_prefix(key)).map(str::trim)
        };
        let find = |name: &str| {
            let found = own.filter(|own| own.name == name).or_else(|| Pass::named(name));
            found.ok_or_else(|| Diagnostic::new(SourcePos::NONE, format!("there is no pass `{name}`")))
        };
        let passes = match setting("; passes:") {
            Some(names) => names.split(',').map(|name| find(name.trim())).collect::<Result<_, _>>()?,
            None => own.into_iter().collect(),
        };
        let options = Options {
            target: setting("; target:").map(str::parse).transpose()?,
            entry: setting("; entry:").map(str::to_owned),
            opt_level: if setting("; opt-level:") == Some("0") { OptLevel::None } else { OptLevel::Full },
            keep_names: true,
            ..Options::default()
        };
        Ok(Self { text, passes, options })
    }

    /// The IR after the passes, with its names kept, or the error with which one of them refuses it.
    ///
    /// # Errors
    /// The input is malformed, or a pass leaves IR that is ill-formed or does not survive being printed.
    pub fn snapshot(&self) -> Result<String, Error> {
        let compiler = Compiler::new(self.options.clone());
        let located = |error: Error| error.in_source(self.text);
        let mut module = compiler.parse(self.text)?;
        compiler.run_passes(&mut module, &[], |_| {}).map_err(located)?;
        for &pass in &self.passes {
            if let Err(refusal) = compiler.run_passes(&mut module, &[pass], |_| {}) {
                return Ok(located(refusal).to_string());
            }
            verify(&mut module).map_err(|error| {
                let help = format!("the pass `{}` left this IR ill-formed", pass.name);
                located(error.with_help(help).into())
            })?;
        }

        let printed = module.to_string();
        let reprinted =
            compiler.parse(&printed).map_err(|error| error.in_file("the printed IR"))?.to_string();
        if reprinted != printed {
            let same = printed.bytes().zip(reprinted.bytes()).take_while(|(a, b)| a == b).count();
            let error = Diagnostic::new(SourcePos::new(same), "this changes when it is parsed and printed");
            return Err(Error::from(error).in_source(&printed).in_file("the printed IR"));
        }
        Ok(printed)
    }
}
