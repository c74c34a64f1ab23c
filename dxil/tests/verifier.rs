//! The verifier's rules, each broken once, and the odd IR that it must let through.

use dxil::ir::{self, AddressSpace, BinOp, ConstKind, Flags, Module, Op, Type};
use dxil::{Compiler, Error, Options};

/// A module whose function `@f` starts with `code`, where `;` ends a line.
fn program(items: &str, code: &str) -> String {
    let params = "i32 %i, float %x, i1 %c, ptr %p, <2 x i32> %v, { i32, [2 x float] } %s";
    format!("{items}\ndefine void @f({params}) {{\nentry:\n{}\nret void\n}}\n", code.replace(';', "\n"))
}

fn verified(text: &str) -> Result<Module, Error> {
    let compiler = Compiler::new(Options::default());
    let mut module = compiler.parse(text)?;
    ir::verify(&mut module).map_err(|error| Error::from(error).in_source(text))?;
    Ok(module)
}

#[track_caller]
fn assert_refused(items: &str, code: &str, cause: &str) {
    let error = verified(&program(items, code)).err().unwrap_or_else(|| panic!("accepted: {items} {code}"));
    let first = &error.diagnostics()[0];
    assert!(first.message.contains(cause) && first.location.is_some(), "expected `{cause}`, got:\n{error}");
}

#[test]
fn ill_typed_instructions_are_refused_at_their_line() {
    for (code, cause) in [
        ("%r = add float %x, %x", "`add` takes two integers"),
        ("%r = fmul i32 %i, %i", "`fmul` takes two floats"),
        ("%r = fneg i32 %i", "`fneg` takes a float"),
        ("%r = trunc i32 %i to i64", "narrower"),
        ("%r = zext <2 x i32> %v to i64", "wider"),
        ("%r = sitofp float %x to double", "each integer into a float"),
        ("%r = bitcast i32 %i to double", "keeps the width"),
        ("%r = bitcast ptr %p to ptr addrspace(3)", "address space"),
        ("%r = icmp eq float %x, %x", "`icmp` takes"),
        ("%r = fcmp oeq i32 %i, %i", "`fcmp` takes"),
        ("%r = select i32 %i, i32 %i, i32 %i", "`select` takes"),
        ("%r = insertelement <2 x i32> %v, float %x, i32 0", "`insertelement` takes"),
        ("%r = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> %v", "must be a constant"),
        ("%r = shufflevector <2 x i32> %v, <2 x i32> %v, <1 x i32> <i32 4>", "past the 4"),
        ("%r = extractvalue { i32, [2 x float] } %s, 1, 2", "has no member 2"),
        ("%r = insertvalue { i32, [2 x float] } %s, float %x, 0", "`insertvalue` takes"),
        ("%r = load i32, i32 %i", "`load` takes a pointer"),
        ("%r = getelementptr { i32 }, ptr %p, i32 0, i32 %i", "constant"),
        ("%r = getelementptr i32, ptr %p, float %x", "`getelementptr` takes"),
        ("%r = atomicrmw add ptr %p, float %x seq_cst", "`atomicrmw` takes"),
        ("ret i32 %i; next:", "returns `void`"),
        ("br i32 %i, label %a, label %a; a:", "`br` takes"),
        ("switch i32 %i, label %a [ i32 1, label %a i32 1, label %a ]; a:", "two cases for `i32 1`"),
    ] {
        assert_refused("", code, cause);
    }
}

#[test]
fn only_llvms_own_lists_take_the_address_of_a_function() {
    let list = "@llvm.used = appending global [1 x ptr] [ptr @f]";
    assert!(verified(&program(list, "")).is_ok());
    assert_refused(list, "store i32 0, ptr @f", "address of a function");
    assert_refused(list, "store ptr @llvm.used, ptr %p", "starts with `llvm.`");
    assert_refused("@table = global [1 x ptr] [ptr @f]", "", "address of a function");
}

#[test]
fn broken_control_flow_is_refused() {
    let diamond = "br i1 %c, label %a, label %b; a:; %d = add i32 %i, 1; br label %b; b:";
    for (tail, cause) in [
        ("%r = add i32 %d, 1", "does not dominate"),
        ("%r = add i32 %r, 1", "does not dominate"),
        ("%r = phi i32 [ %d, %a ], [ %d, %entry ]", "does not dominate"),
        ("%r = phi i32 [ %d, %a ]", "which is 2, but has 1"),
        ("%r = phi i32 [ %d, %a ], [ %d, %a ]", "do not match"),
        ("%q = add i32 %i, 1; %r = phi i32 [ 0, %a ], [ 1, %entry ]", "must come before"),
        ("br label %entry; z:", "first block"),
    ] {
        assert_refused("", &format!("{diamond}; {tail}"), cause);
    }
    assert_refused("", "%a = add i32 %b, 1; %b = add i32 %i, 1", "does not dominate");
    let twice = "br i1 %c, label %a, label %a; a:; %r = phi i32 [ 0, %entry ], [ 1, %entry ]";
    assert_refused("", twice, "two different values");
}

#[test]
fn dead_code_cannot_compute_a_value_from_itself() {
    let step = |to: &str, from: &str| format!("%{to} = getelementptr i32, ptr %{from}, i32 1");
    verified(&program("", &format!("ret void; {}; ret void; {}", step("a", "p"), step("b", "a")))).unwrap();
    for cycle in [step("a", "a"), format!("{}; ret void; {}", step("a", "b"), step("b", "a"))] {
        assert_refused("", &format!("ret void; {cycle}"), "above its use");
    }
}

#[test]
fn a_convergence_token_must_dominate_like_any_value() {
    let token = |name: &str, parent: &str| {
        format!(
            "%{name} = call token @llvm.experimental.convergence.loop() [ \"convergencectrl\"(token %{parent}) ]"
        )
    };
    let entry = "%entered = call token @llvm.experimental.convergence.entry()";
    verified(&program("", &format!("{entry}; {}", token("a", "entered")))).unwrap();
    for code in [
        token("a", "a"),
        format!("{}; {}", token("a", "b"), token("b", "a")),
        format!("br label %live; dead:; {entry}; br label %live; live:; {}", token("a", "entered")),
    ] {
        assert_refused("", &code, "does not dominate");
    }
}

#[test]
fn calls_must_match_their_callee() {
    let transpose = "%r = call <2 x i32> @llvm.matrix.transpose.v2i32(<2 x i32> %v, i32 2, i32 2)";
    let handle = r#"%r = call target("dx.RawBuffer", i8) @llvm.dx.resource.handlefromheap(i32 0)"#;
    for (items, code, cause) in [
        ("declare void @g(i32)", "call void @g(float %x)", "`@g` is `(i32) -> void`"),
        ("", "%r = call float @llvm.sqrt.f32(i32 %i)", "`llvm.sqrt` is `(floats) -> floats`"),
        ("", "%r = call i32 @llvm.smax.i32(i32 %i)", "`llvm.smax` is"),
        ("", "%r = call i32 @llvm.ctlz.i32(i32 %i, i1 %c)", "needs a constant"),
        ("", transpose, "constant dimensions"),
        ("", handle, "element, writable, ordered"),
        ("", "%r = call float @dx.op.binary.f32(i32 35, float %x, i32 %i)", "`b` of `FMax` must be `float`"),
    ] {
        assert_refused(items, code, cause);
    }
}

#[test]
fn what_is_past_a_limit_is_refused() {
    for (items, code, cause) in [
        ("@g = global [4294967295 x float] zeroinitializer", "", "limit of 16 M"),
        ("", "%r = alloca [4294967295 x [4294967295 x {}]]", "limit of 16 M"),
        ("", "%r = load [100000 x float], ptr %p", "limit of 65536"),
        ("", "%r = load <2000 x float>, ptr %p", "1024"),
        ("%t = type opaque", "%r = alloca { %t }", "size is unknown"),
    ] {
        assert_refused(items, code, cause);
    }
}

#[test]
fn odd_but_meaningful_ir_is_accepted() {
    let padding = ", i32 poison".repeat(62);
    for code in [
        "%r = bitcast ptr %p to ptr",
        "ret void; dead:; %a = add i32 %i, 1; ret void; apart:; %b = add i32 %a, 1",
        "br label %a; dead:; br label %a; a:; %r = phi i32 [ 0, %entry ], [ 1, %dead ]",
        r#"br label %a; a:; %r = phi target("dx.Sampler", 0, 7) [ poison, %entry ]"#,
        "call void @llvm.lifetime.start.p0(ptr %p); call void @llvm.lifetime.end.p0(i64 4, ptr %p)",
        &format!(
            "%w = shufflevector <2 x i32> %v, <2 x i32> poison, <64 x i32> <i32 0, i32 1{padding}>;\
             %r = bitcast <64 x i32> %w to <2 x i32>"
        ),
    ] {
        verified(&program("", code)).unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn the_slips_of_a_pass_are_refused() {
    let text = program(
        "@g = global i32 0\ndeclare void @h()",
        "%a = load i32, ptr @g; %b = add i32 %a, 1; call void @h()",
    );
    let cause_after = |slip: fn(&mut ir::Cursor<'_>, ir::Inst)| {
        let mut module = verified(&text).unwrap();
        let edit = |cursor: &mut ir::Cursor<'_>| {
            let first = cursor.body.layout.insts().next().unwrap();
            slip(cursor.before(first), first);
            Ok(())
        };
        module.edit_bodies(edit).unwrap();
        ir::verify(&mut module).unwrap_err().to_string()
    };

    assert!(cause_after(|cursor, first| cursor.body.layout.remove_inst(first)).contains("was removed"));
    assert!(cause_after(|cursor, first| cursor.body.set_args(first, &[])).contains("`load` takes"));
    let delete_globals =
        cause_after(|cursor, _| cursor.module.globals.iter_mut().for_each(|g| g.1.removed = true));
    assert!(delete_globals.contains("`@g` was deleted"));
    let delete_callee = cause_after(|cursor, _| {
        let callee = cursor.module.live_functions().find(|(_, function)| function.params.is_empty());
        cursor.module.remove_function(callee.unwrap().0);
    });
    assert!(delete_callee.contains("`@h` was deleted"));
    let foreign_constant = cause_after(|cursor, first| {
        let mut other = Module::default();
        let constant = (0..100).map(|value| other.i32(value)).max().unwrap();
        cursor.body.set_args(first, &[constant.into()]);
    });
    assert!(foreign_constant.contains("another module"));
    let foreign_type = cause_after(|cursor, first| {
        let mut other = Module::default();
        cursor.body[first].ty =
            (0..100).map(|space| other.types.pointer(None, AddressSpace(space))).max().unwrap();
    });
    assert!(foreign_type.contains("another module"));
    let wide_constant = cause_after(|cursor, _| {
        let wide = cursor.module.constants.intern(Type::I8, ConstKind::Bits(256)).into();
        cursor.insert(Op::Binary(BinOp::Add), Type::I8, Flags::empty(), &[wide, wide]);
    });
    assert!(wide_constant.contains("not a value of its type"));
}

#[test]
fn a_second_way_into_a_cycle_ends_dominance() {
    let cycle = |way_in| {
        format!(
            "br i1 %c, label %a, label %{way_in}; a:; %d = add i32 %i, 1; br label %b;\
             b:; %r = add i32 %d, 1; br label %z; z:; br i1 %c, label %b, label %out; out:"
        )
    };
    verified(&program("", &cycle("out"))).unwrap();
    assert_refused("", &cycle("z"), "does not dominate");
}
