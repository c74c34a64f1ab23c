//! Reading and writing files, where `-` is standard input or output.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use dxil::ir::limits::INPUT_BYTES;

use crate::report::refusal;

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// How errors name an input.
pub fn input_name(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".into() } else { path.display().to_string() }
}

pub fn read(path: &Path) -> Result<Vec<u8>, dxil::Error> {
    let mut bytes = Vec::new();
    let mut read_all = |source: &mut dyn Read| source.take(INPUT_BYTES as u64 + 1).read_to_end(&mut bytes);
    let length = match is_standard_stream(path) {
        true => read_all(&mut io::stdin()),
        false => File::open(path).and_then(|mut file| read_all(&mut file)),
    };
    let message = match length {
        Ok(..=INPUT_BYTES) => return Ok(bytes),
        Ok(_) => format!("the input is larger than the limit of {} MiB", INPUT_BYTES >> 20),
        Err(error) => format!("cannot read the input: {error}"),
    };
    Err(refusal(message).in_file(input_name(path)))
}

/// Writes to standard output. A reader that has had enough, as `head` does, is no error.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(cannot_write(&error, "<stdout>")),
        _ => Ok(()),
    }
}

/// Writes all of `bytes`, or leaves the file as it was.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    if is_standard_stream(path) {
        return print(bytes);
    }
    replace(path, bytes.as_ref()).map_err(|error| cannot_write(&error, &path.display().to_string()))
}

fn cannot_write(error: &io::Error, name: &str) -> anyhow::Error {
    refusal(format!("cannot write the output: {error}")).in_file(name).into()
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe must not be renamed over.
        return fs::write(path, bytes);
    }
    let path = resolve(path)?;
    let folder = path.parent().unwrap_or(&path);
    // Creating the file ourselves gives it the usual permissions, not a temporary file's.
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    new.write_all(bytes)?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.persist(&path)?;
    Ok(())
}

/// The one name of a file, which need not exist yet, with links followed.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| match (std::path::absolute(path)?.parent(), path.file_name()) {
        (Some(folder), Some(name)) => Ok(folder.canonicalize()?.join(name)),
        _ => Err(error),
    })
}
