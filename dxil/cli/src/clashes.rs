//! Outputs that would overwrite an input or each other, which are found before anything is written.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::files::is_standard_stream;
use crate::report::WrongUsage;

/// Checks that each of `inputs` can go to the output at its index.
pub fn check(inputs: &[PathBuf], outputs: &[PathBuf]) -> Result<(), WrongUsage> {
    let mut folders = Folders::default();
    let files = inputs.iter().filter(|input| !is_standard_stream(input));
    let sources: HashMap<_, _> = files.map(|input| (folders.identity(input), input)).collect();
    let mut writers = HashMap::with_capacity(outputs.len());
    for (input, output) in inputs.iter().zip(outputs) {
        let file = folders.identity(output);
        if let Some(source) = sources.get(&file).filter(|source| source.is_file()) {
            return Err(WrongUsage(format!("the output would overwrite the input {}", source.display())));
        }
        if let Some(other) = writers.insert(file, input) {
            let [other, input, output] = [other, input, output].map(|path| path.display());
            return Err(WrongUsage(format!("{other} and {input} would both be compiled to {output}")));
        }
    }
    Ok(())
}

pub fn check_one(input: &Path, output: &Path) -> Result<(), WrongUsage> {
    check(&[input.into()], &[output.into()])
}

/// The true name of each folder. Finding one takes a system call for each level, and a batch has few.
#[derive(Default)]
struct Folders<'a>(HashMap<&'a Path, Option<PathBuf>>);

impl<'a> Folders<'a> {
    /// What two paths share when they name one file, which need not exist. Windows and macOS ignore case.
    fn identity(&mut self, path: &'a Path) -> OsString {
        let resolved = match (path.parent(), path.file_name()) {
            _ if is_standard_stream(path) => None,
            (Some(folder), Some(name)) if !path.is_symlink() => {
                let folder =
                    self.0.entry(folder).or_insert_with(|| Path::new(".").join(folder).canonicalize().ok());
                folder.as_ref().map(|folder| folder.join(name))
            }
            _ => path.canonicalize().ok(),
        };
        let name = resolved.unwrap_or_else(|| path.into()).into_os_string();
        if cfg!(any(windows, target_os = "macos")) {
            name.to_string_lossy().to_lowercase().into()
        } else {
            name
        }
    }
}
