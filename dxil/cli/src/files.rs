//! Reading and writing files, where `-` is standard input or output.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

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
    const TOO_MANY: u64 = INPUT_BYTES as u64 + 1;
    let mut bytes = Vec::new();
    let length = match is_standard_stream(path) {
        true => io::stdin().take(TOO_MANY).read_to_end(&mut bytes),
        false => File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(TOO_MANY) as usize);
            file.take(TOO_MANY).read_to_end(&mut bytes)
        }),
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
    let old = fs::symlink_metadata(path).ok();
    match &old {
        Some(old) if old.is_symlink() && path.is_file() => return replace(&path.canonicalize()?, bytes),
        // A device, a pipe or a link to either must not be renamed over.
        Some(old) if !old.is_file() => return fs::write(path, bytes),
        _ => {}
    }
    // Creating the file ourselves gives it the usual permissions, not a temporary file's.
    let mut new =
        tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |path| File::create_new(path))?;
    new.as_file_mut().write_all(bytes)?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.persist(path)?;
    Ok(())
}
