//! The library as a C program meets it.

use std::path::Path;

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
    use std::process::Command;
    use std::{env, fs};

    const SCALE: &str = include_str!("../../tests/data/scale.ll");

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

    // `cargo test` does not build a library that only C can use.
    let mut cargo = Command::new(env!("CARGO"));
    let build = cargo.args(["build", "--package=dxil-capi", "--message-format=json"]).output().unwrap();
    assert!(build.status.success(), "{}", String::from_utf8_lossy(&build.stderr));
    let messages = serde_json::Deserializer::from_slice(&build.stdout).into_iter::<serde_json::Value>();
    let artifact = messages.flatten().filter(|message| message["target"]["name"] == "dxil_capi").last();
    let libraries: [String; 2] = serde_json::from_value(artifact.unwrap()["filenames"].take()).unwrap();

    for library in libraries {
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
