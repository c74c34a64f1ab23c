//! The `dxilc` command.

mod clashes;
mod compile;
mod files;
mod header;
mod input;
mod inspect;
mod opt;
mod report;
mod settings;
#[cfg(feature = "naga")]
mod shading;
mod trace;

use std::process::ExitCode;
use std::{env, panic};

use clap::{CommandFactory, Parser, Subcommand};

use report::{MessageFormat, Reporter, catch_crash};

const EXAMPLES: &str = "\
Examples:
  dxilc compile blur.ll -o blur.dxil             Compile and sign a shader
  dxilc compile shaders/*.ll --out-dir build     Compile many, on all cores
  dxilc opt blur.ll --passes early-cse           Show what a pass does
  dxilc dis blur.dxil                            Print a container as text
  dxilc reflect blur.dxil --json                 List its bindings, for a tool
  dxilc sign llvm.dxil -o signed.dxil            Sign what another compiler made

The exit status is 0 on success, 1 if an input is refused, and 2 for wrong usage.";

/// Compiles LLVM IR, WGSL and SPIR-V to signed DXIL containers.
#[derive(Parser)]
#[command(name = "dxilc", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How to write errors, on standard error
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Compile shaders to signed containers
    Compile(compile::Args),
    /// Run some passes, and print the IR
    Opt(opt::Args),
    /// List the passes
    Passes,
    #[command(flatten)]
    Inspect(inspect::Command),
    /// Print a script that completes this command in a shell
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    // Windows' shells leave `*.ll` for the program to expand.
    let cli = Cli::parse_from(wild::args_os());
    if env::var_os("RUST_BACKTRACE").is_none() {
        // A panic is reported where it is caught.
        panic::set_hook(Box::new(|_| {}));
    }
    let reporter = Reporter::new(cli.message_format);
    reporter.outcome(catch_crash(|| run(cli.command, &reporter)));
    reporter.exit_code()
}

fn run(command: Command, reporter: &Reporter) -> anyhow::Result<()> {
    match command {
        Command::Compile(args) => compile::run(&args, reporter),
        Command::Opt(args) => opt::run(&args),
        Command::Passes => opt::list_passes(),
        Command::Inspect(command) => inspect::run(&command, reporter),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "dxilc", &mut script);
            files::print(script)
        }
    }
}
