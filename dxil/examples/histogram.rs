//! Builds a compute shader, which counts how many words of a buffer fall in each of 16 bins.
//!
//! `cargo run -p dxil --example histogram > histogram.dxil`

use std::io::Write;

use dxil::ir::builder::{Access, Builder, Descriptor, Register, ResourceKind, RootElement, Visibility};
use dxil::ir::{IntPredicate, Intrinsic, RmwOp, Type};
use dxil::{Compiler, Error, Options, Shader};

const BINS: u32 = 16;
const THREADS: u32 = 64;

/// The shader, which one thread group runs.
pub fn histogram() -> Result<Shader, Error> {
    let b = Builder::new();
    let first = Register::new(0, 0);
    let settings = b.resource("settings", ResourceKind::Constants(4), first);
    let words = b.resource("words", ResourceKind::Structured(Type::I32, Access::READ), first);
    let totals = b.resource("totals", ResourceKind::Structured(Type::I32, Access::READ_WRITE), first);
    let counts = b.groupshared("counts", b.array_type(Type::I32, BINS));

    b.compute("main", [THREADS, 1, 1], || {
        b.root_signature(&[
            RootElement::Constants(Visibility::All, first, 1),
            RootElement::Descriptor(Visibility::All, Descriptor::Srv, first, 0),
            RootElement::Descriptor(Visibility::All, Descriptor::Uav, first, 0),
        ]);
        let thread = b.thread_index();
        let has_a_bin = b.icmp(IntPredicate::Ult, thread, BINS);
        let length = b.load(b.bytes(b.handle(settings), 0, Type::I32));

        b.if_then(has_a_bin, || b.store(b.member(counts, thread), 0));
        b.intrinsic(Intrinsic::GroupBarrierSync, []);
        b.for_range(thread, length, THREADS, |index, _| {
            let word = b.load(b.element(b.handle(words), index));
            b.atomic(RmwOp::Add, b.member(counts, b.and(word, BINS - 1)), 1);
        });
        b.intrinsic(Intrinsic::GroupBarrierSync, []);
        b.if_then(has_a_bin, || {
            b.store(b.element(b.handle(totals), thread), b.load(b.member(counts, thread)));
        });
    });
    Compiler::new(Options::default()).compile_module(b.finish()?)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Ok(std::io::stdout().write_all(histogram()?.as_ref())?)
}
