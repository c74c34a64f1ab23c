//! The library as a C program meets it.

use std::ffi::CStr;
use std::path::Path;
use std::ptr::null;

use dxil_capi::*;

const SCALE: &str = include_str!("../../tests/data/scale.ll");

fn crate_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_header_matches_the_code() {
    let config = cbindgen::Config::from_root_or_default(crate_root());
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(crate_root().join("src/lib.rs")).generate();
    let mut header = Vec::new();
    bindings.unwrap().write(&mut header);
    expect_test::expect_file![crate_root().join("include/dxil.h")]
        .assert_eq(str::from_utf8(&header).unwrap());
}

/// `C_RUNNER`, such as valgrind with its options, is put before the program.
#[test]
#[cfg(unix)]
fn the_example_works_with_either_library() {
    use std::env::{self, consts};
    use std::fs;
    use std::process::Command;

    let folder = tempfile::tempdir().unwrap();
    let [program, input, output] = ["compile", "in.ll", "out.dxil"].map(|name| folder.path().join(name));
    let run = |text: &str| {
        fs::write(&input, text).unwrap();
        let runner = env::var("C_RUNNER").unwrap_or_default();
        Command::new("env")
            .args(runner.split_whitespace())
            .args([&program, &input, &output])
            .output()
            .unwrap()
    };
    let options = dxil::Options { target: "cs_6_6".parse().ok(), ..Default::default() };
    let expected = dxil::Compiler::new(options).compile(SCALE).unwrap().into_bytes();

    for suffix in [".a", consts::DLL_SUFFIX] {
        let library = env::current_exe().unwrap().with_file_name(format!("libdxil_capi{suffix}"));
        let mut cc = Command::new("cc");
        cc.current_dir(crate_root()).args([
            "-std=c99",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-Iinclude",
            "examples/compile.c",
        ]);
        assert!(
            cc.arg(library)
                .args(["-lm", "-lpthread", "-ldl", "-o"])
                .arg(&program)
                .status()
                .unwrap()
                .success()
        );

        let good = run(SCALE);
        let stdout = String::from_utf8_lossy(&good.stdout);
        assert!(good.status.success(), "{}", String::from_utf8_lossy(&good.stderr));
        assert!(
            ["signed\n{", "\"Out\"", "@dx.op.threadId.i32"].iter().all(|part| stdout.contains(part)),
            "{stdout}"
        );
        assert_eq!(fs::read(&output).unwrap(), expected);

        let bad = run(&SCALE.replace("fmul", "mul"));
        assert_eq!(bad.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&bad.stderr).contains("in.ll(11,12): error: "));
    }
}

/// The data or the error of `result`, which is freed.
#[allow(unsafe_code)]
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
#[allow(unsafe_code)]
fn signing_restores_the_digest_and_misuse_is_an_error() {
    // SAFETY: each pointer is null, or comes with its own length.
    unsafe {
        let compile = |compiler| take(dxil_compile(compiler, null(), SCALE.as_ptr().cast(), SCALE.len()));
        let mut good = dxil_compiler_new(None);
        let mut bad =
            dxil_compiler_new(Some(&DxilOptions { target: c"cs_5_0".as_ptr(), ..Default::default() }));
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
