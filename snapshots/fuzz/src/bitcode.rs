//! Any bytes are refused as bitcode, or give a module that can be printed, validated and assembled.

#![no_main]

use dxil::{Compiler, Options};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(module) = dxil::bitcode::read(data) {
        drop(module.to_string());
        drop(Compiler::new(Options::default()).compile_module(module));
    }
});
