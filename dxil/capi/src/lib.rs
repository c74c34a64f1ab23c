//! The C interface of the compiler. `include/dxil.h` is generated from this crate.
#![allow(unsafe_code)]

mod result;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_void};
use std::mem::offset_of;

use dxil::container::Signing;
use dxil::passes::OptLevel;
use dxil::{Compiler, Error, Options};

pub use result::{DxilDiagnostic, DxilResult, DxilStatus, dxil_result_free};
use result::{guarded, refusal};

/// How to compile. All zeros are the defaults: optimise, for what the module names. Later releases add fields
/// at the end.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DxilOptions {
    /// A profile such as `cs_6_6`, in place of the module's own, or null.
    pub target: *const c_char,
    /// The entry point to compile when the module has several, or null.
    pub entry: *const c_char,
    /// With `validator_minor`, the validator to write for, in place of the module's own, or 0.
    pub validator_major: u32,
    /// See `validator_major`.
    pub validator_minor: u32,
    /// Whether to do only what legal DXIL needs, as `-O0` does.
    pub skip_optimization: bool,
    /// Whether to add a `STAT` part, from which reflection reads the members of cbuffers.
    pub embed_reflection: bool,
    /// Zeros. They stand where padding would, so that a later option never reads stray bytes.
    pub reserved: [u8; 6],
}

/// A compiler. Keep one for each thread, and reuse it.
#[derive(Debug)]
pub struct DxilCompiler(Result<Compiler, Error>);

/// A compiler with a copy of `options`, which may be null. `size` is `sizeof(DxilOptions)`, by which the
/// library serves a header of another release. A bad option is reported by `dxil_compile`.
///
/// # Safety
/// `options` is null or points at `size` bytes. Its strings are null or end with a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_compiler_new(options: *const DxilOptions, size: usize) -> Box<DxilCompiler> {
    // SAFETY: the caller's promise.
    let options =
        if options.is_null() { Ok(Options::default()) } else { unsafe { read_options(options, size) } };
    Box::new(DxilCompiler(options.map(Compiler::new)))
}

/// # Safety
/// As for [`dxil_compiler_new`], and `start` is not null.
unsafe fn read_options(start: *const DxilOptions, size: usize) -> Result<Options, Error> {
    if size < size_of::<DxilOptions>() {
        return Err(refusal("the size of the options is not `sizeof(DxilOptions)`"));
    }
    // SAFETY: the caller's promise.
    let (options, all) = unsafe { (*start, bytes(start.cast(), size)?) };
    if all[offset_of!(DxilOptions, reserved)..].iter().any(|&byte| byte != 0) {
        return Err(refusal("an option is set that this release of the library does not have"));
    }
    // SAFETY: the caller's promise.
    let (target, entry) = unsafe { (string(options.target), string(options.entry)) };
    let validator = (options.validator_major, options.validator_minor);
    Ok(Options {
        target: target.map(|target| target.parse()).transpose()?,
        entry: entry.map(Cow::into_owned),
        validator_version: (validator != (0, 0)).then_some(validator),
        opt_level: if options.skip_optimization { OptLevel::None } else { OptLevel::Full },
        embed_reflection: options.embed_reflection,
        ..Options::default()
    })
}

/// Frees a compiler, which may be null. Its results stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn dxil_compiler_free(compiler: Option<Box<DxilCompiler>>) {
    drop(compiler);
}

/// Compiles LLVM IR text, or assembles DXIL text, to a signed container. The text is UTF-8.
/// Errors call it `name`, which may be null.
///
/// # Safety
/// `text` points at `size` bytes, and `name` is null or ends with a zero. No other thread uses `compiler`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_compile(
    compiler: Option<&mut DxilCompiler>,
    name: *const c_char,
    text: *const c_void,
    size: usize,
) -> *mut DxilResult {
    guarded(|| {
        let compiler =
            compiler.ok_or_else(|| is_null("compiler"))?.0.as_mut().map_err(|error| error.clone())?;
        // SAFETY: the caller's promise.
        let (name, text) = unsafe { (string(name), bytes(text, size)?) };
        // The lossy conversion is many times slower, even on valid text.
        let text = str::from_utf8(text).map_or_else(|_| String::from_utf8_lossy(text), Cow::Borrowed);
        match (compiler.compile(&text), name) {
            (Ok(shader), _) => Ok(shader.into_bytes()),
            (Err(error), Some(name)) => Err(error.in_file(name)),
            (Err(error), None) => Err(error),
        }
    })
}

/// Validates a container from any compiler. The data is `signed` or `unsigned`; a wrong digest is an error.
///
/// # Safety
/// `container` points at `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_validate(container: *const c_void, size: usize) -> *mut DxilResult {
    guarded(|| {
        // SAFETY: the caller's promise.
        let signing = dxil::validate::container(unsafe { bytes(container, size) }?)?;
        Ok(if signing == Signing::Signed { "signed" } else { "unsigned" }.into())
    })
}

/// Validates a container. The data is a copy of it with the right digest.
///
/// # Safety
/// `container` points at `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_sign(container: *const c_void, size: usize) -> *mut DxilResult {
    guarded(|| {
        // SAFETY: the caller's promise.
        let mut copy = unsafe { bytes(container, size) }?.to_vec();
        dxil::sign(&mut copy).map(|()| copy)
    })
}

/// Describes a container from any compiler. The data is the JSON that `dxilc reflect --json` prints.
///
/// # Safety
/// `container` points at `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_reflect(container: *const c_void, size: usize) -> *mut DxilResult {
    guarded(|| {
        // SAFETY: the caller's promise.
        let reflection = dxil::reflect(unsafe { bytes(container, size) }?)?;
        Ok(serde_json::to_vec_pretty(&reflection).expect("reflection is plain data"))
    })
}

/// Prints a container from any compiler. The data is text that `dxil_compile` takes back.
///
/// # Safety
/// `container` points at `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_disassemble(container: *const c_void, size: usize) -> *mut DxilResult {
    // SAFETY: the caller's promise.
    guarded(|| dxil::disassemble(unsafe { bytes(container, size) }?).map(String::into_bytes))
}

/// # Safety
/// `start` is null, or points at a string that ends with a zero.
unsafe fn string<'a>(start: *const c_char) -> Option<Cow<'a, str>> {
    // SAFETY: the caller's promise.
    (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) }.to_string_lossy())
}

/// # Safety
/// `start` is null, or points at `size` bytes.
unsafe fn bytes<'a>(start: *const c_void, size: usize) -> Result<&'a [u8], Error> {
    match (start.is_null(), size) {
        (_, 0) => Ok(&[]),
        (true, _) => Err(is_null("input")),
        // SAFETY: the caller's promise.
        (false, _) => Ok(unsafe { std::slice::from_raw_parts(start.cast(), size) }),
    }
}

fn is_null(what: &str) -> Error {
    refusal(format!("the {what} is a null pointer"))
}
