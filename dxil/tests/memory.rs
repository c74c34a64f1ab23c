//! A long-lived compiler holds no more memory after many shaders than after a few.

use std::alloc::System;

use dxil::{Compiler, Options};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// `COMPILES=100000 cargo test --release -p dxil --test memory` is the long form.
#[test]
fn memory_stays_flat() {
    let count = std::env::var("COMPILES").map_or(300, |count| count.parse().unwrap());
    let mut compiler = Compiler::new(Options::default());
    let mut compile = |round: usize| {
        let text = include_str!("data/scale.ll").replace("@scale", &format!("@scale{round}"));
        compiler.compile(&text).unwrap();
        compiler.compile(&text.replace("fmul", "mul")).unwrap_err();
    };
    (0..10).for_each(&mut compile);
    let region = Region::new(ALLOCATOR);
    (0..count).for_each(&mut compile);
    let change = region.change();
    assert!(change.allocations > count);
    assert!(change.bytes_allocated <= change.bytes_deallocated + 1024, "{change:?}");
}
