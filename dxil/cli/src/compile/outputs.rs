//! Which file each input is compiled to.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Args, Emit};
use crate::clashes;
use crate::files::is_standard_stream;
use crate::report::WrongUsage;

/// The output of each input.
pub fn plan(args: &Args) -> Result<Vec<PathBuf>> {
    if args.inputs.len() > 1 && args.output.is_some() {
        return Err(WrongUsage("`-o` names one file; for several inputs use `--out-dir`".into()).into());
    }
    if let Some(folder) = &args.out_dir {
        if args.inputs.iter().any(|input| is_standard_stream(input)) {
            return Err(
                WrongUsage("standard input has no name to use in `--out-dir`; use `-o`".into()).into()
            );
        }
        std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    }
    let outputs: Vec<_> = args.inputs.iter().map(|input| output_of(args, input)).collect();
    clashes::check(&args.inputs, &outputs)?;
    Ok(outputs)
}

fn output_of(args: &Args, input: &Path) -> PathBuf {
    let beside = input.with_extension(match args.emit {
        Emit::Container => "dxil",
        Emit::Asm => "dxil.ll",
        Emit::Header => "h",
    });
    match (&args.output, &args.out_dir) {
        (Some(output), _) => output.clone(),
        _ if is_standard_stream(input) => input.into(),
        (None, Some(folder)) => folder.join(beside.file_name().unwrap_or_default()),
        (None, None) => beside,
    }
}
