//! `dxilc` as a build script or a person runs it.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use dxil::passes::{OptLevel, PASSES, Pipeline};
use dxil::{Compiler, Options};

const SCALE: &str = include_str!("../../tests/data/scale.ll");

/// A scratch folder that holds `scale.ll`, and `bad.ll`, which is ill-typed at 11:12.
struct Folder(tempfile::TempDir);

struct Output {
    stdout: Vec<u8>,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("scale.ll", SCALE);
        folder.write("bad.ll", SCALE.replace("fmul", "mul"));
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    #[track_caller]
    fn run(&self, status: i32, words: &str) -> Output {
        self.pipe(status, words, b"")
    }

    #[track_caller]
    fn pipe(&self, status: i32, words: &str, stdin: &[u8]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dxilc"));
        command.args(words.split(' ')).current_dir(&self.0).env("NO_COLOR", "1").env_remove("RUST_BACKTRACE");
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin).unwrap();
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "dxilc {words}\n{stderr}");
        Output { stdout: output.stdout, stderr }
    }
}

impl Output {
    fn text(&self) -> &str {
        str::from_utf8(&self.stdout).unwrap()
    }
}

fn container() -> Vec<u8> {
    Compiler::new(Options::default()).compile(SCALE).unwrap().into_bytes()
}

#[test]
fn files_and_streams_give_the_librarys_container() {
    let folder = Folder::new();
    assert_eq!(folder.run(0, "compile scale.ll -o out.dxil").stderr, "");
    assert_eq!(folder.read("out.dxil"), container());
    folder.run(0, "compile scale.ll");
    assert_eq!(folder.read("scale.dxil"), container());
    assert_eq!(folder.pipe(0, "compile - -o -", SCALE.as_bytes()).stdout, container());
}

#[test]
fn a_file_as_people_save_it_gives_the_same_container() {
    let windows = format!("\u{feff}{}", SCALE.trim_end().replace('\n', "\r\n").replace("  ", "\t"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let latin1 = [b"; caf\xe9\n", SCALE.as_bytes()].concat();
    for saved in [windows.as_bytes(), &utf16(u16::to_le_bytes), &utf16(u16::to_be_bytes), &latin1] {
        assert_eq!(Folder::new().pipe(0, "compile -", saved).stdout, container());
    }
}

#[test]
fn a_refusal_points_at_its_line_and_leaves_the_output_alone() {
    let folder = Folder::new();
    folder.write("out.dxil", "earlier");
    let stderr = folder.run(1, "compile bad.ll -o out.dxil").stderr;
    assert!(stderr.contains("--> bad.ll:11:12") && stderr.contains("%twice = mul float"), "{stderr}");
    folder.run(1, "compile bad.ll");
    assert_eq!((folder.read("out.dxil"), folder.file_count()), (b"earlier".to_vec(), 3));
}

#[test]
fn diagnostics_come_as_json() {
    let stderr = Folder::new().run(1, "compile bad.ll missing.ll -j1 --message-format json").stderr;
    let objects: Vec<serde_json::Value> = stderr.lines().map(|line| line.parse().unwrap()).collect();
    let places: Vec<_> =
        objects.iter().map(|o| format!("{} {} {}", o["file"], o["line"], o["column"])).collect();
    assert_eq!(places, [r#""bad.ll" 11 12"#, r#""missing.ll" null null"#]);
}

#[test]
fn the_wrong_kind_of_file_is_named() {
    let hlsl = b"[numthreads(1, 1, 1)]\nvoid main() {}\n";
    for (bytes, kind) in
        [(&hlsl[..], "HLSL"), (b"BC\xc0\xde\x35\x14\0\0", "bitcode"), (&container(), "container")]
    {
        let stderr = Folder::new().pipe(1, "compile -", bytes).stderr;
        assert!(stderr.contains(kind), "{stderr}");
    }
}

#[test]
fn wrong_usage_exits_with_two_and_writes_nothing() {
    let folder = Folder::new();
    folder.write("other/scale.ll", SCALE);
    for words in [
        "compile",
        "compile scale.ll -T cs_5_0",
        "compile scale.ll -o ./scale.ll",
        "compile scale.ll bad.ll -o out.dxil",
        "compile scale.ll other/scale.ll --out-dir .",
        "compile scale.ll --print-after dxil-op-lower:99",
        "compile scale.ll --emit header --variable-name x;",
        "compile scale.ll --variable-name x",
        "asm scale.ll -o other/../scale.ll",
        "compile - --out-dir build",
        "opt scale.ll --passes no-such-pass",
        "opt scale.ll -o scale.ll",
    ] {
        folder.run(2, words);
    }
    assert_eq!((folder.read("scale.ll"), folder.file_count()), (SCALE.into(), 3));
}

#[cfg(unix)]
#[test]
fn an_output_is_written_through_its_link() {
    let folder = Folder::new();
    folder.write("old.dxil", "earlier");
    for (link, file) in [("to-old", "old.dxil"), ("to-new", "new.dxil"), ("to-input", "scale.ll")] {
        std::os::unix::fs::symlink(file, folder.0.path().join(link)).unwrap();
    }
    folder.run(0, "compile scale.ll -o to-old");
    folder.run(0, "compile scale.ll -o to-new");
    folder.run(2, "compile scale.ll -o to-input");
    assert_eq!([folder.read("old.dxil"), folder.read("new.dxil")], [container(), container()]);
}

#[test]
fn one_bad_input_does_not_stop_the_others() {
    let folder = Folder::new();
    folder.write("other/copy.ll", SCALE);
    folder.run(1, "compile bad.ll scale.ll other/copy.ll --out-dir build");
    assert_eq!([folder.read("build/scale.dxil"), folder.read("build/copy.dxil")], [container(), container()]);
}

#[test]
fn a_header_holds_the_container_under_a_name_that_c_takes() {
    let folder = Folder::new();
    folder.write("2d-é.ll", SCALE);
    let output = folder.run(0, "compile 2d-é.ll --emit header -o -");
    let (declaration, array) = output.text().split_once('{').unwrap();
    assert!(declaration.ends_with("unsigned char g_2d_u00e9[] = "), "{declaration}");
    let bytes = array.split("0x").skip(1).map(|byte| u8::from_str_radix(&byte[..2], 16).unwrap());
    assert_eq!(bytes.collect::<Vec<_>>(), container());
}

#[test]
fn printed_ir_compiles_to_the_same_container() {
    let folder = Folder::new();
    let asm = folder.run(0, "compile scale.ll --emit asm -o -");
    assert!(asm.text().contains("@dx.op.threadId.i32(i32 93"));
    let midway = folder.run(0, "compile scale.ll --print-after dxil-op-lower").stderr;
    for text in [asm.text(), &midway] {
        assert_eq!(folder.pipe(0, "compile -", text.as_bytes()).stdout, container());
    }
}

#[test]
fn passes_can_be_watched() {
    let folder = Folder::new();
    let changes = folder.run(0, "compile scale.ll --print-changed --verify-each").stderr;
    assert!(changes.contains("\n-  %local = alloca float"), "{changes}");
    let times = folder.run(0, "compile scale.ll -O0 --time-passes").stderr;
    let passes = Pipeline::new(OptLevel::None).passes;
    assert!(times.lines().skip(2).zip(&passes).all(|(line, pass)| line.ends_with(pass.name)), "{times}");
    assert_eq!(times.lines().count(), passes.len() + 4);
}

#[test]
fn opt_prints_only_ir_with_its_names() {
    let output = Folder::new().run(0, "opt scale.ll --passes early-cse<memssa> -T cs_6_6 --time-passes");
    assert!(output.text().contains("shadermodel6.6") && output.text().contains("%twice = fmul float %x"));
    Compiler::new(Options::default()).compile(output.text()).unwrap();
}

#[test]
fn passes_and_completions_are_listed() {
    let folder = Folder::new();
    let list = folder.run(0, "passes");
    assert!(
        list.text().lines().map(|line| line.split(' ').next().unwrap()).eq(PASSES.iter().map(|p| p.name))
    );
    assert!(folder.run(0, "completions powershell").text().contains("--print-after"));
}

#[test]
fn a_container_can_be_read_patched_and_assembled() {
    let folder = Folder::new();
    let patch = |text: &str| text.replace("i32 64, i32 1, i32 1", "i32 32, i32 2, i32 1");
    let text = patch(folder.pipe(0, "dis -", &container()).text());
    assert!(folder.pipe(0, "asm - -o patched.dxil", text.as_bytes()).stderr.contains("STAT"));
    let json: serde_json::Value = folder.run(0, "reflect patched.dxil --json").text().parse().unwrap();
    assert_eq!(json["entry_points"][0]["threads"], serde_json::json!([32, 2, 1]));
    assert_eq!(json["bindings"][1]["name"], "Out");
    assert!(folder.run(1, "asm scale.ll -o patched.dxil").stderr.contains("`dxilc compile`"));
}

#[test]
fn only_a_valid_container_is_signed() {
    let folder = Folder::new();
    let with_digest = |byte| [&container()[..4], &[byte; 16], &container()[20..]].concat();
    folder.write("unsigned.dxil", with_digest(0));
    folder.write("wrong.dxil", with_digest(7));
    folder.write("cut.dxil", &container()[..500]);
    let verdicts = folder.run(1, "validate wrong.dxil unsigned.dxil");
    assert_eq!(verdicts.text(), "unsigned.dxil: valid, unsigned\n");
    assert!(verdicts.stderr.contains("wrong.dxil, at byte 4"), "{}", verdicts.stderr);

    folder.run(0, "sign unsigned.dxil -o unsigned.dxil");
    folder.run(1, "sign cut.dxil -o unsigned.dxil");
    assert_eq!(folder.read("unsigned.dxil"), container());
}

#[cfg(feature = "naga")]
#[test]
fn wgsl_is_read_however_it_was_saved() {
    let text = "override gain: f32;
@group(1) @binding(2) var<storage, read_write> data: array<f32>;
@compute @workgroup_size(1) fn scale() { data[0] *= gain; }
@fragment fn shade() {}";
    let utf16 = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let folder = Folder::new();
    folder.write("plain.wgsl", text);
    folder.write("windows.WGSL", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.run(0, "compile plain.wgsl windows.WGSL -E scale --override gain=2.5 --bind 1,2=3,4");
    assert_eq!(folder.read("plain.dxil"), folder.read("windows.dxil"));
    let piped =
        folder.pipe(0, "compile - -x wgsl -E scale --override gain=2.5 --bind 1,2=3,4", text.as_bytes());
    assert_eq!(piped.stdout, folder.read("plain.dxil"));
    assert!(folder.run(1, "compile scale.ll --bind 0,0=1,1").stderr.contains("are for WGSL and SPIR-V"));
    let listing = folder.run(0, "dis plain.dxil");
    assert!(
        listing.text().contains("u4,space3") && listing.text().contains("2.500000e+00"),
        "{}",
        listing.text()
    );

    assert!(folder.run(0, "compile plain.wgsl -T ps_6_6 --emit asm -o -").text().contains("void @shade()"));
    assert!(folder.run(1, "compile windows.WGSL -E scale").stderr.contains("windows.WGSL:1:1"));
    folder.write("text.spv", text);
    assert!(folder.run(1, "compile text.spv").stderr.contains("not little-endian SPIR-V"));
}
