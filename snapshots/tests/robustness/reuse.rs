//! The container depends on the shader alone: not on the compiler's past, its thread, or how the file was saved.

use std::thread;

use dxil::{Compiler, Options};
use dxil_snapshots::generator::Program;

use crate::{MEMORY, take_turn};

const SCALE: &str = include_str!("../../../dxil/tests/data/scale.ll");

fn programs() -> Vec<String> {
    (0..8).map(|seed| Program::generate(seed).text).collect()
}

fn fresh(text: &str) -> Vec<u8> {
    Compiler::new(Options::default()).compile(text).unwrap().into_bytes()
}

/// Inputs that the parser, the verifier and a pass refuse.
fn spoilt(text: &str) -> [String; 3] {
    [
        text.replace("ret void", "ret"),
        text.replace("ret void", "ret i32 0"),
        text.replace("ret void", "call void @main()\nret void"),
    ]
}

#[test]
fn a_reused_compiler_gives_the_same_bytes_on_eight_threads() {
    let _turn = take_turn();
    let programs: Vec<_> = programs().into_iter().map(|text| (fresh(&text), text)).collect();
    let compile_all = |first: usize| {
        let mut compiler = Compiler::new(Options::default());
        for (expected, text) in programs.iter().cycle().skip(first).take(programs.len()) {
            assert!(compiler.compile(text).unwrap().as_ref() == expected, "after a success");
            assert!(compiler.compile(&spoilt(text)[first % 3]).is_err());
            assert!(compiler.compile(text).unwrap().as_ref() == expected, "after a refusal");
        }
    };
    thread::scope(|scope| (0..8).for_each(|first| drop(scope.spawn(move || compile_all(first)))));
}

#[test]
fn the_way_a_file_is_saved_does_not_matter() {
    let _turn = take_turn();
    for text in programs() {
        let saved = format!("\u{feff}{}", text.trim_end().replace("  ", "\t").replace('\n', "\r\n"));
        assert!(fresh(&saved) == fresh(&text));
    }
}

#[test]
fn a_name_in_any_script_reaches_reflection_and_survives_text() {
    let _turn = take_turn();
    let (name, spelt) = ("Вход 入力 \"a\"\\\n", r"Вход 入力 \22a\22\5C\0A");
    let array = format!("[{} x i8] c\"{spelt}\\00\"", name.len() + 1);
    let container = fresh(&SCALE.replace(r#"[3 x i8] c"In\00""#, &array));
    assert_eq!(dxil::reflect(&container).unwrap().bindings[0].name, name);
    assert!(fresh(&dxil::disassemble(&container).unwrap()) == container);
}

/// Each round compiles a shader with names of its own, and refuses it once it is spoilt.
fn assert_flat_over(rounds: usize, inputs: &[String]) {
    let _turn = take_turn();
    let mut compiler = Compiler::new(Options::default());
    let mut held_after = |rounds| {
        for (round, text) in inputs.iter().cycle().take(rounds).enumerate() {
            let text = format!("{text}@unused{round} = internal global i32 {round}");
            compiler.compile(&text).unwrap();
            compiler.compile(&spoilt(&text)[round % 3]).unwrap_err();
        }
        MEMORY.allocated()
    };
    let (warm, last) = (held_after(3 * inputs.len()), held_after(rounds));
    // The test harness allocates a little meanwhile.
    assert!(last < warm + 16_384, "{warm} bytes grew to {last}");
}

#[test]
fn memory_stays_flat() {
    assert_flat_over(100, &programs());
}

#[test]
#[ignore = "takes minutes unless it is optimised"]
fn memory_stays_flat_for_long() {
    assert_flat_over(100_000, &[SCALE.into()]);
}
