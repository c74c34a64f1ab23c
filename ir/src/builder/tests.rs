//! Each misuse is an error that says what is wrong.

use super::*;
use crate::{BinOp, DxOp, Intrinsic, Op, RmwOp, Type};

fn shader(body: impl FnOnce(&Builder)) -> Result<Module> {
    let b = Builder::new();
    b.compute("main", [1, 1, 1], || body(&b));
    b.finish()
}

fn buffer(b: &Builder, element: Type) -> Val {
    b.handle(b.resource("data", ResourceKind::Structured(element, Access::READ_WRITE), Register::new(0, 0)))
}

fn image(b: &Builder) -> Val {
    let kind = ResourceKind::Texture(Shape::D2, Texel(Scalar::F32, 1), Access::READ);
    b.handle(b.resource("image", kind, Register::new(0, 0)))
}

#[test]
fn misuse_is_an_error_value() {
    type Misuse = fn(&Builder);
    let cases: &[(Misuse, &str)] = &[
        (|b| _ = b.add(b.thread_index(), 0.5), "expected `i32`, found a float"),
        (|b| _ = b.add(b.thread_index(), 1i64 << 32), "expected `i32`, found the number 4294967296"),
        (|b| _ = b.add(b.thread_index(), u64::MAX), "expected `i32`, found the number 18446744073709551615"),
        (|b| _ = b.binary(BinOp::Shl, 1.0, 2), "`shl` takes integers, not `float`"),
        (|b| _ = b.select(b.thread_index(), 1, 2), "expected `i1`, found `i32`"),
        (|b| _ = b.extract(b.thread_id(), 3), "`<3 x i32>` has no member 3"),
        (|b| _ = b.vector([0; 0]), "there is no vector of 0 `i32`"),
        (|b| _ = b.compose(b.array_type(Type::I32, 3), [1, 2]), "`[3 x i32]` has 3 members, not 2"),
        (|b| _ = b.bitcast(b.thread_id(), Type::F32), "the bits of `<3 x i32>` cannot be read as `float`"),
        (|b| _ = b.variable(Type::VOID), "there are no values of type `void`"),
        (|b| _ = b.load(Place { pointer: 1.into(), ty: Type::I32 }), "expected an address, found `i32`"),
        (|b| _ = b.intrinsic(Intrinsic::Sqrt, []), "`sqrt` takes 1 arguments, not 0"),
        (|b| _ = b.dx(DxOp::Sin, Type::F64, [1.into()]), "`Sin` has no overload for `double`"),
        (|b| _ = b.dx(DxOp::Sin, Type::F32, [true.into()]), "`value` of `Sin`: expected `float`, found `i1`"),
        (|b| _ = b.load_texel(buffer(b, Type::F32), 0.into(), 0), "the resource is not a texture"),
        (|b| _ = b.element(image(b), b.thread_id()), "expected `<2 x i32>`, found `<3 x i32>`"),
        (|b| _ = b.element(buffer(b, Type::F32), 1.5), "expected `i32`, found a float"),
        (|b| _ = b.gather(image(b), image(b), 0.into(), 4, Sampling::default()), "a texel has no channel 4"),
        (|b| _ = b.update_counter(buffer(b, Type::F32), 2), "a counter steps by 1 or -1, not 2"),
        (
            |b| {
                _ = b.input(Varying { row: Some(32), ..Varying::new(Semantic::User("A", 0), Scalar::F32, 1) })
            },
            "`A` is in row 32, and a signature has 32",
        ),
        (|b| b.wave_size(0), "a wave size must be a power of two from 4 to 128, not 0"),
        (|b| b.jump(b.label()), "a jump goes to a label that is never started"),
        (|b| b.repeat(|ends| b.start(ends.next), |_| ()), "a label is started twice"),
        (|b| b.ret(Some(1.into())), "the function returns no value"),
        (|b| b.compute("main", [1; 3], || ()), "`main` is defined twice"),
        (|b| b.compute("dx.op.sin", [1; 3], || ()), "the name `dx.op.sin` is reserved"),
        (|b| _ = b.function("f", &[], Type::I32, |_| ()), "a function can end without returning `i32`"),
        (|b| _ = b.thread_variable("v", b.thread_index()), "`v` must start as a constant"),
        (
            |b| _ = b.input(Varying::new(Semantic::Position, Scalar::F32, 4)),
            "`SV_Position` is declared outside the body of a vertex or pixel shader",
        ),
        (
            |b| {
                let outer = b.thread_index();
                b.function("f", &[], Type::I32, |_| b.ret(Some(outer)));
            },
            "a value is used outside the function that computed it",
        ),
        (|b| _ = b.variable(Builder::new().array_type(Type::F32, 2)), "a type belongs to another module"),
    ];
    for &(misuse, message) in cases {
        assert_eq!(shader(misuse).unwrap_err().message(), message);
    }
}

#[test]
fn a_large_unsigned_number_keeps_its_value() {
    let b = Builder::new();
    assert_eq!(b.constant(Type::F32, 1u64 << 63), b.constant(Type::F32, 2f64.powi(63)));
    assert_eq!(b.constant(Type::I64, u64::MAX), b.constant(Type::I64, -1));
    assert!(!b.has_failed());
}

#[test]
fn a_users_name_does_not_become_one_of_llvms() {
    let module = shader(|b| {
        b.store(b.groupshared("llvm", Type::I32), 1);
        b.function("llvm", &[], Type::VOID, |_| ());
    });
    let text = module.unwrap().to_string();
    assert!(text.contains("@_llvm.0 = ") && text.contains("@_llvm.f1("), "{text}");
}

#[test]
fn a_long_array_gives_back_its_members() {
    let built = shader(|b| {
        let members: Vec<Val> = (1..=100).map(|number| b.add(b.thread_index(), number)).collect();
        let array = b.compose(b.array_type(Type::I32, 100), members.iter().copied());
        assert_eq!(Vec::from_iter((0..100).map(|index| b.extract(array, index))), members);
    });
    built.unwrap();
}

#[test]
fn the_first_error_is_kept_with_its_position() {
    let error = shader(|b| {
        b.set_pos(SourcePos::new(7));
        let wrong = b.div(b.thread_index(), 2);
        b.set_pos(SourcePos::new(9));
        b.store(b.member(b.variable_from(wrong), 4), wrong);
    });
    assert_eq!(error.unwrap_err().pos(), SourcePos::new(7));
}

#[test]
fn a_value_cannot_leave_its_branch() {
    let escaped = shader(|b| {
        let mut inside = Val::UNDEFINED;
        b.if_then(b.intrinsic(Intrinsic::WaveIsFirstLane, []), || inside = b.thread_index());
        b.store(b.element(buffer(b, Type::I32), 0), inside);
    });
    assert!(escaped.is_err());
}

#[test]
fn instructions_need_a_function() {
    let b = Builder::new();
    b.thread_index();
    assert_eq!(b.finish().unwrap_err().message(), "only constants can be computed outside a function");
}

#[test]
fn the_model_is_the_lowest_that_serves() {
    let target = |body: fn(&Builder)| shader(body).unwrap().target.unwrap().to_string();
    assert_eq!(target(|b| _ = b.atomic(RmwOp::Add, b.element(buffer(b, Type::I32), 0), 1)), "cs_6_0");
    assert_eq!(target(|b| b.store(b.element(buffer(b, Type::F16), 0), 1)), "cs_6_2");
    assert_eq!(target(|b| _ = b.compare_exchange(b.element(buffer(b, Type::I64), 0), 1, 2)), "cs_6_6");
    const SAMPLES: ResourceKind =
        ResourceKind::Texture(Shape::D2Multisampled, Texel(Scalar::F32, 4), Access::READ_WRITE);
    assert_eq!(target(|b| _ = b.handle(b.resource("samples", SAMPLES, Register::new(0, 0)))), "cs_6_7");
    assert_eq!(target(|b| b.vertex("other", || ())), "lib_6_3");
    let derives = |b: &Builder| {
        b.dx(DxOp::DerivFineX, Type::F32, [1.into()]);
        b.vertex("other", || ());
    };
    assert_eq!(target(derives), "lib_6_6");
}

#[test]
fn a_range_counts_in_the_type_of_its_end() {
    shader(|b| b.for_range(0, b.constant(Type::I64, 5), 1, |i, _| assert_eq!(b.type_of(i), Type::I64)))
        .unwrap();
}

#[test]
fn a_wave_operation_names_the_loop_that_it_is_in() {
    let module = shader(|b| {
        let vote =
            b.function("vote", &[], Type::I1, |_| b.ret(Some(b.intrinsic(Intrinsic::WaveIsFirstLane, []))));
        b.repeat(|ends| b.jump_if(b.call(vote, []), ends.exit), |_| ());
    })
    .unwrap();
    let (_, body) = module.bodies().last().unwrap();
    let call = body.layout.insts().find(|&inst| matches!(body[inst].op, Op::Call(_))).unwrap();
    let token = body.token(call).unwrap();
    assert_eq!(body[token].op, Op::Intrinsic(Intrinsic::ConvergenceLoop));
    assert_eq!(body[body.token(token).unwrap()].op, Op::Intrinsic(Intrinsic::ConvergenceEntry));
}
