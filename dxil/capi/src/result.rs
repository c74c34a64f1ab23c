//! What each call returns, and the guard that turns a panic into one.

use std::any::Any;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use dxil::Error;
use dxil::ir::{Diagnostic, SourcePos};

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DxilStatus {
    /// It did its work.
    Ok = 0,
    /// The input or an option is at fault.
    Refused = 1,
    /// The library is at fault. It can still be used.
    InternalError = 2,
}

/// One cause of a failure.
#[repr(C)]
#[derive(Debug)]
pub struct DxilDiagnostic {
    /// What is wrong.
    pub message: *const c_char,
    /// What would work instead, or null.
    pub help: *const c_char,
    /// The line in text, from 1, or 0.
    pub line: usize,
    /// The column in characters, from 1, or 0.
    pub column: usize,
    /// The byte offset in a container or in UTF-8 text, or `SIZE_MAX`.
    pub offset: usize,
}

/// The outcome of a call. It owns all that it points at, and its strings are UTF-8.
#[repr(C)]
#[derive(Debug)]
pub struct DxilResult {
    /// How the call ended.
    pub status: DxilStatus,
    /// The output, which is empty after a failure. A zero follows it, so text can be used as a string.
    pub data: *const u8,
    /// The bytes in `data`, without that zero.
    pub size: usize,
    /// The failure as the command line would print it, or null.
    pub error: *const c_char,
    /// The causes of the failure.
    pub diagnostics: *const DxilDiagnostic,
    /// How many causes there are.
    pub diagnostic_count: usize,
}

/// A result, followed by the memory that it points into.
#[repr(C)]
struct Owner {
    result: DxilResult,
    data: Vec<u8>,
    strings: Vec<CString>,
    diagnostics: Vec<DxilDiagnostic>,
}

/// Frees a result, which may be null.
///
/// # Safety
/// `result` came from this library, and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_result_free(result: *mut DxilResult) {
    if !result.is_null() {
        // SAFETY: `guarded` made this pointer from a box of `Owner`, whose first field the result is.
        drop(unsafe { Box::from_raw(result.cast::<Owner>()) });
    }
}

pub(crate) fn guarded(work: impl FnOnce() -> Result<Vec<u8>, Error>) -> *mut DxilResult {
    let (status, mut data, error) = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(data)) => (DxilStatus::Ok, data, None),
        Ok(Err(error)) => (DxilStatus::Refused, Vec::new(), Some(error)),
        Err(panic) => (DxilStatus::InternalError, Vec::new(), Some(crash(&*panic))),
    };
    let size = data.len();
    data.push(0);

    let mut strings = Vec::new();
    let mut keep =
        |text: &str| strings.push_mut(CString::new(text.replace('\0', " ")).unwrap_or_default()).as_ptr();
    let diagnostic = |cause: &dxil::Diagnostic| DxilDiagnostic {
        message: keep(&cause.message),
        help: cause.help.as_deref().map_or(ptr::null(), &mut keep),
        line: cause.location.as_ref().map_or(0, |location| location.line),
        column: cause.location.as_ref().map_or(0, |location| location.column),
        offset: cause.offset.unwrap_or(usize::MAX),
    };
    let diagnostics: Vec<_> = error.iter().flat_map(Error::diagnostics).map(diagnostic).collect();
    let result = DxilResult {
        status,
        data: data.as_ptr(),
        size,
        error: error.map_or(ptr::null(), |error| keep(&error.to_string())),
        diagnostics: diagnostics.as_ptr(),
        diagnostic_count: diagnostics.len(),
    };
    Box::into_raw(Box::new(Owner { result, data, strings, diagnostics })).cast()
}

fn crash(panic: &(dyn Any + Send)) -> Error {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    refusal(format!("internal error: {}", text.unwrap_or("no message")))
}

pub(crate) fn refusal(message: impl Into<String>) -> Error {
    Diagnostic::new(SourcePos::NONE, message).into()
}

#[test]
fn a_panic_becomes_a_result() {
    let result = guarded(|| panic!("in\0ner"));
    // SAFETY: the result is fresh, and is freed last.
    unsafe {
        assert_eq!(((*result).status, (*result).size), (DxilStatus::InternalError, 0));
        assert_eq!(std::ffi::CStr::from_ptr((*(*result).diagnostics).message), c"internal error: in ner");
        dxil_result_free(result);
    }
}
