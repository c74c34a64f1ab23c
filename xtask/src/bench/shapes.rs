//! Shaders that are large in one way each. Every one stores a result that depends on all of it.

/// Writes a shader of about this many instructions, or members of a table.
type Shape = fn(usize) -> String;

pub(super) const SHAPES: &[(&str, Shape)] = &[
    ("long-block", long_block),
    ("many-blocks", many_blocks),
    ("loop-nest", loop_nest),
    ("wide-switch", wide_switch),
    ("many-allocas", many_allocas),
    ("many-stores", many_stores),
    ("many-functions", many_functions),
    ("many-resources", many_resources),
    ("constant-table", constant_table),
    ("much-metadata", much_metadata),
];

const BUFFER: &str = r#"target("dx.RawBuffer", i32, 1, 0)"#;

/// A module of `items` whose entry runs `code`, which starts from `%v0` and ends with `%v<last>`.
fn shader(items: &str, code: &str, last: usize) -> String {
    let (out, store) = (handle("out", 0), store("out", &format!("%v{last}")));
    format!(
        r#"target triple = "dxil-pc-shadermodel6.5-compute"
{items}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {{
b0:
  %v0 = call i32 @llvm.dx.thread.id(i32 0)
{code}{out}{store}  ret void
}}
"#
    )
}

fn handle(name: &str, register: usize) -> String {
    format!(
        "  %{name} = call {BUFFER} @llvm.dx.resource.handlefrombinding(i32 0, i32 {register}, i32 1, i32 0, ptr null)\n"
    )
}

fn store(handle: &str, value: &str) -> String {
    format!(
        "  call void @llvm.dx.resource.store.rawbuffer({BUFFER} %{handle}, i32 %v0, i32 0, i32 {value})\n"
    )
}

/// The text of each step from 1 to `count`, given its number and the one before.
fn steps(count: usize, step: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|i| step(i, i - 1)).collect()
}

fn long_block(size: usize) -> String {
    let step = |i, p| format!("  %m{i} = mul i32 %v{p}, %v0\n  %v{i} = xor i32 %m{i}, {i}\n");
    shader("", &steps(size / 2, step), size / 2)
}

fn many_blocks(size: usize) -> String {
    let step = |i, p| {
        format!(
            "  %c{i} = icmp ult i32 %v{p}, {i}\n  br i1 %c{i}, label %t{i}, label %b{i}\n\
             t{i}:\n  %w{i} = call i32 @llvm.dx.wave.reduce.sum.i32(i32 %v{p})\n  br label %b{i}\n\
             b{i}:\n  %v{i} = phi i32 [ %w{i}, %t{i} ], [ %v{p}, %b{p} ]\n"
        )
    };
    shader("", &steps(size / 5, step), size / 5)
}

fn loop_nest(size: usize) -> String {
    let depth = size / 6;
    let enter = |i, p| {
        format!(
            "  br label %b{i}\nb{i}:\n  %v{i} = phi i32 [ %v{p}, %b{p} ], [ %v{}, %l{i} ]\n",
            2 * depth + 1 - i
        )
    };
    let leave = |step, _| {
        let (i, v) = (depth + 1 - step, depth + step);
        format!(
            "  br label %l{i}\nl{i}:\n  %v{v} = add i32 %v{}, %v{i}\n  %c{i} = icmp ult i32 %v{v}, %v0\n  \
             br i1 %c{i}, label %b{i}, label %e{i}\ne{i}:\n",
            v - 1
        )
    };
    shader("", &(steps(depth, enter) + &steps(depth, leave)), 2 * depth)
}

fn wide_switch(size: usize) -> String {
    let count = size / 2;
    let cases = steps(count, |i, _| format!("    i32 {i}, label %b{i}\n"));
    let arms = steps(count, |i, _| format!("b{i}:\n  %m{i} = mul i32 %v0, {i}\n  br label %join\n"));
    let edges = steps(count, |i, _| format!(", [ %m{i}, %b{i} ]"));
    let code = format!(
        "  switch i32 %v0, label %join [\n{cases}  ]\n{arms}join:\n  %v1 = phi i32 [ 0, %b0 ]{edges}\n"
    );
    shader("", &code, 1)
}

fn many_allocas(size: usize) -> String {
    let declare = |i, _| format!("  %a{i} = alloca i32\n");
    let pass = |i, p| {
        format!("  store i32 %v{p}, ptr %a{i}\n  %l{i} = load i32, ptr %a{i}\n  %v{i} = mul i32 %l{i}, %v0\n")
    };
    shader("", &(steps(size / 4, declare) + &steps(size / 4, pass)), size / 4)
}

fn many_stores(size: usize) -> String {
    let count = size / 3;
    let step = |i, p| {
        format!(
            "  %v{i} = mul i32 %v{p}, %v0\n  %p{i} = getelementptr i32, ptr %a, i32 {p}\n  store i32 %v{i}, ptr %p{i}\n"
        )
    };
    let read = format!("  %p = getelementptr i32, ptr %a, i32 %v0\n  %v{} = load i32, ptr %p\n", count + 1);
    shader("", &format!("  %a = alloca [{count} x i32]\n{}{read}", steps(count, step)), count + 1)
}

fn many_functions(size: usize) -> String {
    let define = |i, _| {
        format!(
            "define internal i32 @f{i}(i32 %x) {{\n  %m = mul i32 %x, %x\n  %r = xor i32 %m, {i}\n  ret i32 %r\n}}\n"
        )
    };
    let call = |i, p| format!("  %v{i} = call i32 @f{i}(i32 %v{p})\n");
    shader(&steps(size / 4, define), &steps(size / 4, call), size / 4)
}

fn many_resources(size: usize) -> String {
    let step = |i, _| handle(&format!("h{i}"), i) + &store(&format!("h{i}"), "%v0");
    shader("", &steps(size / 2, step), 0)
}

fn constant_table(size: usize) -> String {
    let members = steps(size - 1, |i, _| format!(", i32 {}", i * 7));
    let code = "  %p = getelementptr i32, ptr @table, i32 %v0\n  %v1 = load i32, ptr %p\n";
    shader(&format!("@table = internal constant [{size} x i32] [i32 0{members}]"), code, 1)
}

fn much_metadata(size: usize) -> String {
    let nodes = steps(size, |i, _| format!("!{i} = !{{!\"node\", i32 {i}, !{}}}\n", i / 2));
    let list = steps(size, |i, _| format!(", !{i}"));
    shader("", "", 0) + &format!("!notes = !{{!0{list}}}\n!0 = !{{}}\n{nodes}")
}
