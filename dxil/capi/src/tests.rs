//! What the C example does not reach: signing, and misuse.

use std::ptr::null;

use super::*;

const SCALE: &str = include_str!("../../tests/data/scale.ll");

/// The data or the error of `result`, which is freed.
unsafe fn take(result: *mut DxilResult) -> Result<Vec<u8>, String> {
    // SAFETY: the result is fresh from the library, and is freed last.
    unsafe {
        let outcome = match (*result).status {
            DxilStatus::Ok => Ok(std::slice::from_raw_parts((*result).data, (*result).size).to_vec()),
            _ => Err(CStr::from_ptr((*result).error).to_string_lossy().into_owned()),
        };
        dxil_result_free(result);
        outcome
    }
}

#[test]
fn signing_restores_the_digest_and_misuse_is_an_error() {
    // SAFETY: each pointer is null, or comes with its own length.
    unsafe {
        let compile = |compiler| take(dxil_compile(compiler, null(), SCALE.as_ptr().cast(), SCALE.len()));
        let mut good = dxil_compiler_new(null(), 0);
        let mut bad = dxil_compiler_new(
            &DxilOptions { target: c"cs_5_0".as_ptr(), ..Default::default() },
            size_of::<DxilOptions>(),
        );
        let signed = compile(Some(&mut good)).unwrap();
        let mut unsigned = signed.clone();
        unsigned[4..20].fill(0);
        assert_eq!(take(dxil_validate(unsigned.as_ptr().cast(), unsigned.len())).unwrap(), b"unsigned");
        assert_eq!(take(dxil_sign(unsigned.as_ptr().cast(), unsigned.len())).unwrap(), signed);

        assert!(compile(Some(&mut bad)).unwrap_err().contains("`cs_5_0` is not a profile"));
        assert!(compile(None).unwrap_err().contains("compiler is a null pointer"));
        assert!(take(dxil_sign(null(), 8)).unwrap_err().contains("input is a null pointer"));
        assert!(take(dxil_validate(signed.as_ptr().cast(), 100)).unwrap_err().contains("at byte"));
    }
}

#[test]
fn a_later_headers_options_are_taken_unless_a_new_one_is_set() {
    #[repr(C)]
    struct Later(DxilOptions, u64);
    let compile = |options: Later, size| {
        // SAFETY: no size is more than that of `Later`.
        unsafe {
            let mut compiler = dxil_compiler_new((&raw const options).cast(), size);
            take(dxil_compile(Some(&mut compiler), null(), SCALE.as_ptr().cast(), SCALE.len()))
        }
    };
    let (plain, size) = (DxilOptions::default(), size_of::<Later>());
    assert_eq!(size_of::<DxilOptions>(), offset_of!(DxilOptions, reserved) + plain.reserved.len());
    assert!(compile(Later(plain, 0), size).is_ok());
    assert!(compile(Later(plain, 1), size).unwrap_err().contains("does not have"));
    assert!(compile(Later(plain, 0), 8).unwrap_err().contains("sizeof(DxilOptions)"));
}
