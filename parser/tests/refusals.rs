//! What is refused, in which words, and where. A `^` marks the place that an error must point at.

use dxil_parser::{ParseOptions, parse};

#[track_caller]
fn refused(marked: &str, message: &str) {
    let error = parse(&marked.replace('^', ""), &ParseOptions::default()).expect_err(marked);
    assert_eq!((error.message(), error.pos().offset()), (message, marked.find('^')));
}

#[track_caller]
fn code_refused(code: &str, message: &str) {
    refused(&format!("define void @f(i32 %x, ptr %p) {{\n  {code}\n  ret void\n}}\n"), message);
}

#[test]
fn syntax() {
    refused("^defin void @f()", "expected a definition or a declaration, found `defin`");
    refused("define void @f() {\n  ret void^", "expected an instruction, but the text ends");
    refused("define void ^f() {}", "expected the name of a function, such as `@main`, found `f`");
    refused("@g = global [4 ^i32] undef", "expected `x`, found `i32`");
    refused("@g = global i32 0\n^é", "expected a definition or a declaration, found `é`");
    refused("target triple = ^\"dxil", "this string is never closed");
    code_refused("%y = ^frob i32 %x", "expected an instruction, found `frob`");
    code_refused("%y = ^%z = add i32 %x, 1", "expected an instruction, found `%z =`");
    code_refused("%y = add i32 %x ^1", "expected `,` or the end of the instruction, found `1`");
    code_refused("%y = load ^4, ptr %p", "expected a type, found `4`");
    code_refused("%y = ^icmp less i32 %x, 1", "expected a predicate, such as `eq`, after `icmp`");
    code_refused("%y = ^add i32 %x", "`add` cannot have 1 operand");
    code_refused("^store i32 %x, ptr %p, i32 1", "`store` cannot have 3 operands");
    code_refused(
        "^switch i32 %x, label %0 [ i32 1 ]",
        "each value in a `switch` must be followed by a label",
    );
}

#[test]
fn what_dxil_lacks() {
    code_refused("^fence seq_cst", "DXIL has no `fence` instruction");
    code_refused("%y = ^atomicrmw fadd ptr %p, float 1.0 seq_cst", "DXIL has no `atomicrmw fadd`");
    code_refused("%y = load ^fp128, ptr %p", "DXIL has no `fp128`");
    code_refused("%y = ^alloca i32, i32 %x", "the size of an `alloca` must be a 32-bit constant");
    code_refused("call void ^%p()", "DXIL has no calls through pointers");
    code_refused("%y = load target(\"^spirv.Image\"), ptr %p", "unknown target type `spirv.Image`");
}

#[test]
fn names() {
    code_refused("%y = add i32 %x, ^%z", "the value `%z` is not defined");
    code_refused("br label ^%out\nnext:", "the label `%out` is not defined");
    code_refused("%x = ^add i32 1, 1", "`%x` is defined twice");
    code_refused("br label %a\na:\n  br label %a\n^a:", "`%a` is defined twice");
    code_refused("%y = ^store i32 %x, ptr %p", "`%y` names an instruction that has no result");
    code_refused("store i32 %x, ptr ^@g", "`@g` is not defined or declared");
    code_refused("call void ^@g()", "`@g` is not defined or declared");
    code_refused("%y = alloca ^%T", "the type `%T` is not defined");
    code_refused("br label %a, !llvm.loop ^!3\na:", "`!3` is not defined");
    refused("@g = global i32 0\n^@g = global i32 1", "`@g` is defined twice");
    refused("%T = type {}\n%T = ^type {}", "the type `%T` is defined twice");
    refused("!0 = !{}\n^!0 = !{}", "`!0` is defined twice");
    refused("@g = global i32 ^%x", "`%x` is used outside a function");
    refused(
        "define void @f() {\n  ^call void @g()\n  ret void\n}\n@g = global i8 0",
        "`@g` is not a function",
    );
}

#[test]
fn blocks() {
    let unfinished = "the block before this does not end with a terminator, such as `br` or `ret`";
    code_refused("%y = add i32 %x, 1\n^next:", unfinished);
    refused("define void @f() {\nentry:\n^}", unfinished);
    refused("define void @f() { ^}", "a function's body needs at least one instruction");
}

#[test]
fn written_types() {
    code_refused("%y = add i64 ^%x, 1", "`%x` has type `i32`, but is used as `i64`");
    code_refused("%y = add i32 %x, ^%p", "`%p` has type `ptr`, but is used as `i32`");
    code_refused("%y = fneg float ^%z\n  %z = add i32 1, 1", "`%z` has type `i32`, but is used as `float`");
    code_refused("br label ^%x\nnext:", "`%x` has type `i32`, but is used as `label`");
    code_refused("store i8 ^256, ptr %p", "this integer does not fit in `i8`");
    code_refused("store float ^1, ptr %p", "an integer cannot have type `float`");
    code_refused("store i32 ^1.0, ptr %p", "this float cannot have type `i32`");
    code_refused("store <2 x i32> ^<i32 1>, ptr %p", "`<2 x i32>` has 2 members, not 1");
    code_refused(
        "store [1 x i8] ^[i16 1], ptr %p",
        "member 0 of this constant has type `i16`, but is used as `i8`",
    );
    code_refused("store [1 x i32] ^[i32 %x], ptr %p", "only constants can stand here, not local values");
    code_refused("%y = ^extractvalue { i32 } undef, 1", "an index names no member of `{ i32 }`");
    refused(
        "@a = global ptr ^@b\n@b = addrspace(3) global i8 0",
        "`@b` has type `ptr addrspace(3)`, but is used as `ptr`",
    );
}

#[test]
fn calls() {
    code_refused("call void ^@llvm.dx.nothing.i32(i32 1)", "unknown intrinsic `llvm.dx.nothing.i32`");
    code_refused(
        "^call void @dx.op.barrier(i32 %x)",
        "the first argument of `dx.op.barrier` must be a constant `i32` opcode",
    );
    code_refused(
        "^call void @dx.op.barrier(i32 999)",
        "999 is not the opcode of a DXIL operation up to shader model 6.8",
    );
    code_refused(
        "^call void @dx.op.barrier(i32 82, i1 true)",
        "opcode 82 is `Discard`, which is called as `dx.op.discard`, not `dx.op.barrier`",
    );
    refused(
        "define void ^@llvm.assume() {\n  ret void\n}",
        "`@llvm.assume` is built in, and cannot be defined",
    );
}

#[test]
fn targets() {
    refused(
        "target triple = \"^x86_64-pc-linux-gnu\"",
        "the target triple `x86_64-pc-linux-gnu` is not for DXIL",
    );
    refused("target triple = \"^dxil-pc-shadermodel6.9-compute\"", "shader model 6.9 is not supported");
    refused("target triple = \"^dxil-pc-shadermodel5.1-compute\"", "shader model 5.1 is not supported");
    refused("target triple = \"^dxil-pc-shadermodel6.0-kernel\"", "`kernel` is not a shader stage");
    refused(
        "target triple = \"dxil-ms-dx\"\n!dx.shaderModel = !{!0}\n^!0 = !{!\"cs\", i32 6, i32 9}",
        "shader model 6.9 is not supported",
    );
}

#[test]
fn other_kinds_of_file() {
    refused(
        "^RWBuffer<float> Out;\n[numthreads(1,1,1)]\nvoid main() {}",
        "this is HLSL source, not LLVM IR text",
    );
    refused("^float4 main() : SV_Target { return 1; }", "this is HLSL source, not LLVM IR text");
    refused("^BC\u{fffd}\u{fffd}5\x14\0\0", "this is LLVM bitcode, not LLVM IR text");
    refused("^DXBC\0\0\0\0", "this is a compiled container, not LLVM IR text");
}

#[test]
fn limits_hold_on_a_small_stack() {
    const DEEP: usize = 100_000;
    let nested =
        |open: &str, core: &str, close: &str| [open.repeat(DEEP), core.into(), close.repeat(DEEP)].concat();
    let chain = |link: fn(usize) -> String| (0..DEEP).map(link).collect::<String>();
    let properties = (0..200).map(|n| format!("\"hlsl.{n}\" ")).collect::<String>();
    let cases = [
        (format!("@g = external global {}", nested("[1 x ", "i32", "]")), "a type is nested more than 128"),
        (
            format!("target triple = \"dxil-ms-dx\" @g = external global {}", nested("", "i8", "*")),
            "a type is nested",
        ),
        (chain(|n| format!("%t{n} = type {{ %t{} }}\n", (n + 1) % DEEP)), "contains itself or is nested"),
        ("%T = type { [2 x %T] }".into(), "a type contains itself"),
        (format!("@g = global {}", nested("ptr bitcast (", "ptr null", " to ptr)")), "a constant is nested"),
        (format!("!n = {}", nested("!{", "", "}")), "metadata is nested more than 128"),
        (chain(|n| format!("!{n} = !{{!{}}}\n", (n + 1) % DEEP)) + "!n = !{!0}", "metadata is nested"),
        ("@g = external global <1025 x i8>".into(), "a vector must have 1 to 1024 lanes"),
        ("@g = external global i129".into(), "an integer type must have 1 to 128 bits"),
        ("@g = external global [4294967296 x i8]".into(), "an array must have 0 to 4294967295"),
        (
            format!("declare void @f() #0 attributes #0 = {{ {properties} }}"),
            "more than 128 string attributes",
        ),
        (chain(|_| "; a comment\n".into()) + "?", "found `?`"),
        ("!n = !{!4000000000}".into(), "`!4000000000` is not defined"),
    ];
    let check = move || {
        for (text, message) in cases {
            let error = parse(&text, &ParseOptions::default()).expect_err(message);
            assert!(error.message().contains(message), "{error}, not {message}");
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}
