//! Which file each input is compiled to. Clashes are found before anything is written.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Args, Emit};
use crate::files::{self, is_standard_stream};
use crate::report::WrongUsage;

/// The output of each input.
pub fn plan(args: &Args) -> Result<Vec<PathBuf>> {
    if args.inputs.len() > 1 && args.output.is_some() {
        return Err(WrongUsage("`-o` names one file; for several inputs use `--out-dir`".into()).into());
    }
    if let Some(folder) = &args.out_dir {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    }
    let outputs: Vec<_> = args.inputs.iter().map(|input| output_of(args, input)).collect();
    check_clashes(&args.inputs, &outputs)?;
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

fn check_clashes(inputs: &[PathBuf], outputs: &[PathBuf]) -> Result<(), WrongUsage> {
    let sources: HashMap<_, _> =
        inputs.iter().filter(|path| path.is_file()).map(|p| (identity(p), p)).collect();
    let mut writers = HashMap::new();
    for (input, output) in inputs.iter().zip(outputs) {
        let file = identity(output);
        if let Some(source) = sources.get(&file) {
            return Err(WrongUsage(format!("the output would overwrite the input {}", source.display())));
        }
        if let Some(other) = writers.insert(file, input) {
            let [other, input, output] = [other, input, output].map(|path| path.display());
            return Err(WrongUsage(format!("{other} and {input} would both be compiled to {output}")));
        }
    }
    Ok(())
}

/// What two paths share when they name one file. Windows and macOS ignore case.
fn identity(path: &Path) -> OsString {
    let resolved = files::resolve(path).ok().filter(|_| !is_standard_stream(path));
    let name = resolved.unwrap_or_else(|| path.into()).into_os_string();
    if cfg!(any(windows, target_os = "macos")) { name.to_string_lossy().to_lowercase().into() } else { name }
}
