//! The commands for containers that exist already, from this compiler or another.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Subcommand;
use dxil::container::Signing;
use dxil::ir::{Diagnostic, Form, SourcePos};
use dxil::{Compiler, Error, Options};

use crate::input::Input;
use crate::report::{Reporter, catch_crash};
use crate::settings::Settings;
use crate::{clashes, files};

const LOST_IN_TEXT: &str = "text does not carry a container's reflection (STAT), debug parts (ILDB, ILDN, SRCI) \
    or private data (PRIV), and DXC's text also lacks the root signature (RTS0) and subobjects";

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Print a container's DXIL as text, under its signature and resource tables
    Dis {
        /// The container, or - for standard input
        input: PathBuf,
        /// Where to write the text
        #[arg(short, long, value_name = "FILE", default_value = "-")]
        output: PathBuf,
    },
    /// Assemble DXIL text, ours or DXC's, to a signed container without optimising
    #[command(after_help = format!("Note: {LOST_IN_TEXT}."))]
    Asm {
        /// The text, or - for standard input
        input: PathBuf,
        /// Where to write the container
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Print a container's entry points, bindings, signatures and root signature
    Reflect {
        /// The container, or - for standard input
        input: PathBuf,
        /// Print JSON, for tools
        #[arg(long)]
        json: bool,
    },
    /// Check containers against DXIL's rules, and say whether each is signed
    Validate {
        /// The containers
        #[arg(required = true)]
        inputs: Vec<PathBuf>,
    },
    /// Validate a container, and give it the digest that Direct3D requires
    Sign {
        /// The container, or - for standard input
        input: PathBuf,
        /// Where to write it, which may be where it is
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
}

pub fn run(command: &Command, reporter: &Reporter) -> Result<()> {
    if let Command::Dis { input, output } | Command::Asm { input, output } = command {
        clashes::check_one(input, output)?;
    }
    match command {
        Command::Dis { input, output } => {
            files::write(output, with_container(input, |bytes| dxil::disassemble(&bytes))?)
        }
        Command::Reflect { input, json } => {
            let reflection = with_container(input, |bytes| dxil::reflect(&bytes))?;
            files::print(if *json {
                serde_json::to_string_pretty(&reflection)? + "\n"
            } else {
                reflection.to_string()
            })
        }
        Command::Asm { input, output } => {
            files::write(output, assemble(input)?)?;
            reporter.note(LOST_IN_TEXT);
            Ok(())
        }
        Command::Validate { inputs } => {
            inputs.iter().for_each(|input| reporter.outcome(validate(input)));
            Ok(())
        }
        Command::Sign { input, output } => {
            let sign = |mut bytes: Vec<u8>| dxil::sign(&mut bytes).map(|()| bytes);
            files::write(output, with_container(input, sign)?)
        }
    }
}

fn with_container<T>(path: &Path, work: impl FnOnce(Vec<u8>) -> Result<T, Error>) -> Result<T, Error> {
    catch_crash(|| work(files::read(path)?)).map_err(|error| error.in_file(files::input_name(path)))
}

fn assemble(path: &Path) -> Result<dxil::Shader, Error> {
    Input::read(path, &Settings::default())?.with_module(
        &mut Compiler::new(Options::default()),
        |compiler, module| {
            if module.form != Form::Dxil {
                let error = Diagnostic::new(
                    SourcePos::NONE,
                    "this is not finished DXIL, whose triple is `dxil-ms-dx`",
                );
                return Err(error.with_help("`dxilc compile` takes a front end's IR").into());
            }
            compiler.compile_module(module)
        },
    )
}

fn validate(path: &Path) -> Result<()> {
    let signing = with_container(path, |bytes| dxil::validate::container(&bytes))?;
    let digest = if signing == Signing::Signed { "signed" } else { "unsigned" };
    files::print(format!("{}: valid, {digest}\n", files::input_name(path)))
}
