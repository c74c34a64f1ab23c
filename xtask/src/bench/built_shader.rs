//! A shader of any size, made with the builder.

use dxil::ir::builder::{Access, Builder, Register, ResourceKind};
use dxil::ir::{FloatPredicate, Intrinsic, Module, Result, Type};

/// Filters a buffer in this many stages, each with a loop, a branch and some vector arithmetic.
pub(super) fn filter(stages: u32) -> Result<Module> {
    let b = Builder::new();
    let kind = |access| ResourceKind::Structured(b.vector_type(Type::F32, 4), access);
    let source = b.resource("source", kind(Access::READ), Register::new(0, 0));
    let result = b.resource("result", kind(Access::READ_WRITE), Register::new(0, 0));
    b.compute("main", [64, 1, 1], || {
        let thread = b.extract(b.thread_id(), 0);
        let sum = b.variable_from(b.load(b.element(b.handle(source), thread)));
        for stage in 1..=stages {
            b.for_range(stage, thread, 1, |index, _| {
                let tap = b.load(b.element(b.handle(source), index));
                b.store(sum, b.add(b.mul(b.load(sum), 0.5), tap));
            });
            let is_bright = b.fcmp(FloatPredicate::Ogt, b.extract(b.load(sum), 0), stage);
            b.if_then(is_bright, || b.store(sum, b.intrinsic(Intrinsic::Sqrt, [b.load(sum)])));
        }
        b.store(b.element(b.handle(result), thread), b.load(sum));
    });
    b.finish()
}
