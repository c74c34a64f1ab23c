//! Each hostile input compiles or gets a clear refusal, within 1 GB and on Windows' default stack of 1 MB.

use std::thread;

use dxil::{Compiler, Options};

const DEEP: usize = 100_000;

/// A shader in which `code` turns `%x` into `%result`.
fn shader(items: &str, code: &str) -> String {
    let buffer = r#"target("dx.RawBuffer", i32, 1, 0)"#;
    format!(
        r#"target triple = "dxil-pc-shadermodel6.6-compute"
{items}
declare {buffer} @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer({buffer}, i32)
declare void @llvm.memset(ptr, i8, i32, i1)
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {{
entry:
  %buffer = call {buffer} @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %place = call ptr @llvm.dx.resource.getpointer({buffer} %buffer, i32 0)
  %x = load i32, ptr %place
{code}
  store i32 %result, ptr %place
  ret void
}}"#
    )
}

const COPY: &str = "%result = add i32 %x, 1";

/// The size of the container, or the first message of the refusal.
fn compile(items: &str, code: &str) -> Result<usize, String> {
    let _turn = crate::take_turn();
    let text = shader(items, code);
    let compile = move || match Compiler::new(Options::default()).compile(&text) {
        Ok(shader) => Ok(shader.as_ref().len()),
        Err(error) => Err(error.diagnostics()[0].message.clone()),
    };
    thread::Builder::new().stack_size(1 << 20).spawn(compile).unwrap().join().unwrap()
}

#[track_caller]
fn assert_refused(items: &str, code: &str, cause: &str) {
    let message = compile(items, code).unwrap_err();
    assert!(message.contains(cause), "{message}");
}

fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), core.into(), close.repeat(depth)].concat()
}

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| line(index, index + 1) + "\n").collect()
}

/// Reads the word at `%x` of `variable`.
fn read(variable: &str) -> String {
    format!("%word = getelementptr i32, ptr {variable}, i32 %x\n%result = load i32, ptr %word")
}

#[test]
fn an_input_that_is_too_long() {
    let _turn = crate::take_turn();
    let text = " ".repeat(dxil::ir::limits::INPUT_BYTES + 1);
    let error = Compiler::new(Options::default()).compile(&text).unwrap_err();
    assert!(error.diagnostics()[0].message.contains("limit of 256 MiB"));
    assert!(dxil::bitcode::read(text.as_bytes()).unwrap_err().to_string().contains("256 MiB"));
}

#[test]
fn a_type_nested_too_deep() {
    for (open, close) in [("[1 x ", "]"), ("{", "}")] {
        let ty = nested(open, "i32", close, DEEP);
        assert_refused(&format!("@v = internal global {ty} zeroinitializer"), &read("@v"), "nested");
    }
    let named = lines(DEEP, |this, next| format!("%t{this} = type {{ %t{next} }}"));
    assert_refused(&format!("{named}%t{DEEP} = type {{ i32 }}"), COPY, "nested");
}

#[test]
fn a_type_nested_just_within_the_limit() {
    let ty = nested("{", "[2 x i32]", "}", 120);
    let code =
        format!("%v = alloca {ty}\nstore {ty} zeroinitializer, ptr %v\nstore i32 %x, ptr %v\n{}", read("%v"));
    compile("", &code).unwrap();
}

#[test]
fn a_constant_nested_too_deep() {
    let address = nested("getelementptr (i8, ptr ", "@v", ", i32 0)", DEEP);
    assert_refused("@v = internal global i32 0", &format!("%result = load i32, ptr {address}"), "nested");
}

#[test]
fn metadata_nested_too_deep() {
    assert_refused(&format!("!name = !{{!0}}\n!0 = {}", nested("!{", "", "}", DEEP)), COPY, "nested");
}

#[test]
fn a_long_chain_of_metadata() {
    let chain = lines(DEEP, |this, next| format!("!{this} = !{{!{next}}}"));
    assert_refused(&format!("!name = !{{!0}}\n{chain}!{DEEP} = !{{}}"), COPY, "nested");
}

#[test]
fn a_type_that_contains_itself() {
    assert_refused(
        "%a = type { %b }\n%b = type { [2 x %a] }",
        &format!("%v = alloca %a\n{COPY}"),
        "contains itself",
    );
}

#[test]
fn metadata_that_contains_itself() {
    compile("!name = !{!0}\n!0 = !{!1}\n!1 = !{!0, !1}", COPY).unwrap();
}

#[test]
fn a_type_that_doubles_at_each_level() {
    let types = lines(100, |this, next| format!("%t{this} = type {{ %t{next}, %t{next} }}"));
    assert_refused(
        &format!("{types}%t100 = type {{ i32 }}"),
        &format!("%v = alloca %t0\n{}", read("%v")),
        "limit",
    );
}

#[test]
fn an_empty_type_that_doubles_at_each_level() {
    let types = lines(100, |this, next| format!("%t{this} = type {{ %t{next}, %t{next} }}"));
    let code = format!("%v = alloca %t0\n%all = load %t0, ptr %v\nstore %t0 %all, ptr %place\n{COPY}");
    assert_refused(&format!("{types}%t100 = type {{ [4294967295 x {{}}] }}"), &code, "limit");
}

#[test]
fn a_huge_array() {
    assert_refused("@v = internal global [4294967295 x float] zeroinitializer", &read("@v"), "limit");
    assert_refused("@v = external constant [1073741824 x float]", &read("@v"), "limit");
    assert_refused("", &format!("%v = alloca [4294967295 x float]\n{}", read("%v")), "limit");
    assert_refused("", &format!("store [4294967295 x float] zeroinitializer, ptr %place\n{COPY}"), "limit");
}

#[test]
fn a_huge_vector() {
    assert_refused("", &format!("%v = load <4294967295 x i32>, ptr %place\n{COPY}"), "lanes");
}

#[test]
fn a_huge_memset() {
    let fill =
        |len: u32| format!("call void @llvm.memset(ptr %v, i8 1, i32 {len}, i1 false)\n{}", read("%v"));
    for bytes in [16_000_000, 4_000_000_000] {
        let size = compile("", &format!("%v = alloca [4000000 x i32]\n{}", fill(bytes))).unwrap();
        assert!(size < 10_000, "the fill is not a loop");
    }
}

#[test]
fn calls_that_double_at_each_level() {
    let functions = lines(40, |this, next| {
        format!(
            "define internal i32 @f{this}(i32 %x) {{
               %once = call i32 @f{next}(i32 %x)
               %twice = call i32 @f{next}(i32 %once)
               ret i32 %twice
             }}"
        )
    });
    let last = "define internal i32 @f40(i32 %x) { %y = mul i32 %x, %x  ret i32 %y }";
    assert_refused(&(functions + last), "%result = call i32 @f0(i32 %x)", "instructions");
}

#[test]
fn a_long_chain_of_calls() {
    let function = |this, next| {
        format!(
            "define internal i32 @f{this}(i32 %x) {{ %y = call i32 @f{next}(i32 %x)  %z = mul i32 %y, %x  ret i32 %z }}"
        )
    };
    let last = "define internal i32 @f20000(i32 %x) { ret i32 %x }";
    compile(&(lines(20_000, function) + last), "%result = call i32 @f0(i32 %x)").unwrap();
}

#[test]
fn an_unroll_count_of_a_billion() {
    let code = "br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %loop ]
          %value = phi i32 [ %x, %entry ], [ %result, %loop ]
          %result = mul i32 %value, %value
          %next = add i32 %i, 1
          %more = icmp ult i32 %next, 1000000000
          br i1 %more, label %loop, label %done, !llvm.loop !0
        done:";
    for hint in [r#"!"llvm.loop.unroll.count", i32 1000000000"#, r#"!"llvm.loop.unroll.full""#] {
        let size = compile(&format!("!0 = distinct !{{!0, !1}}\n!1 = !{{{hint}}}"), code).unwrap();
        assert!(size < 4 << 20, "{size} bytes");
    }
}

#[test]
fn a_long_chain_of_blocks() {
    let blocks = lines(DEEP, |this, next| format!("b{this}: br label %b{next}"));
    compile("", &format!("br label %b0\n{blocks}b{DEEP}:\n{COPY}")).unwrap();
}

#[test]
fn a_long_chain_of_branches() {
    let blocks = lines(DEEP, |this, next| {
        format!(
            "b{this}: %c{this} = icmp eq i32 %x, {this}  store i32 {this}, ptr %v  br i1 %c{this}, label %b{DEEP}, label %b{next}"
        )
    });
    compile("", &format!("%v = alloca i32\nbr label %b0\n{blocks}b{DEEP}:\n%result = load i32, ptr %v"))
        .unwrap();
}

#[test]
fn a_long_chain_of_addresses() {
    let chain = |len| {
        let steps = lines(len, |this, next| format!("%p{next} = getelementptr i32, ptr %p{this}, i32 %x"));
        format!("%p0 = alloca [8 x i32]\nstore i32 %x, ptr %p0\n{steps}%result = load i32, ptr %p{len}")
    };
    compile("", &chain(1000)).unwrap();
    assert_refused("", &chain(DEEP), "limit");
}

#[test]
fn loops_nested_deep() {
    const LOOPS: usize = 2000;
    let heads = lines(LOOPS, |this, next| format!("h{this}: br label %h{next}"));
    let latches = lines(LOOPS, |this, next| {
        let header = LOOPS - next;
        format!(
            "l{this}: %v{this} = atomicrmw add ptr %place, i32 1 monotonic
             %c{this} = icmp eq i32 %v{this}, %x  br i1 %c{this}, label %h{header}, label %l{next}"
        )
    });
    compile("", &format!("br label %h0\n{heads}h{LOOPS}: br label %l0\n{latches}l{LOOPS}:\n{COPY}")).unwrap();
}

#[test]
fn loops_that_each_run_just_before_a_break() {
    let code = |depth| {
        let level = |outer, level| {
            format!(
                "br label %loop{level}\nloop{level}:
                %token{level} = call token @llvm.experimental.convergence.loop() [ \"convergencectrl\"(token %token{outer}) ]
                %old{level} = atomicrmw add ptr %place, i32 1 monotonic
                %done{level} = icmp eq i32 %old{level}, 3
                br i1 %done{level}, label %break{level}, label %loop{level}\nbreak{level}:"
            )
        };
        format!(
            "%token0 = call token @llvm.experimental.convergence.entry()\n{}
            %result = call i32 @llvm.dx.wave.reduce.sum(i32 %x) [ \"convergencectrl\"(token %token{depth}) ]",
            lines(depth, level)
        )
    };
    compile("", &code(16)).unwrap();
    assert_refused("", &code(1500), "levels of loops");
}
