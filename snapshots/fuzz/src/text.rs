//! Any text is refused, or compiles to a container that reads back. No pass leaves ill-formed IR.

#![no_main]

use dxil::container::Container;
use dxil::passes::OptLevel;
use dxil::{Compiler, Options};
use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

fuzz_target!(|data: &[u8]| {
    let opt_level = if data.len().is_multiple_of(4) { OptLevel::None } else { OptLevel::Full };
    let mut compiler = Compiler::new(Options { opt_level, verify_each: true, ..Options::default() });
    match compiler.compile(&String::from_utf8_lossy(data)) {
        Ok(shader) => {
            let container = Container::parse(shader.as_ref()).unwrap();
            dxil::bitcode::read(container.program().unwrap().bitcode).unwrap();
        }
        Err(error) => assert!(!error.to_string().contains("left ill-formed IR"), "{error}"),
    }
});

// Most changes of bytes stop at the parser. Changes of whole words and lines get through to the passes.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = Rng::with_seed(seed.into());
    let text = std::str::from_utf8(&data[..size]).ok().filter(|_| random.u8(..5) != 0);
    match text.and_then(|text| mutate(text, &mut random)).filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => fuzzer_mutate(data, size, max_size),
    }
});

/// Words that can often stand for each other.
const FAMILIES: &[&str] = &[
    "i1 i2 i8 i16 i32 i33 i64 i128 half float double ptr",
    "0 1 2 3 4 -1 7 16 31 32 64 255 65536 2147483647 -2147483648 undef poison zeroinitializer null",
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor",
    "fadd fsub fmul fdiv frem",
    "trunc zext sext bitcast fptoui fptosi uitofp sitofp ptrtoint inttoptr",
    "internal external private global constant",
];

fn mutate(text: &str, random: &mut Rng) -> Option<String> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let is_code = random.u8(..4) != 0;
    let candidates: Vec<&str> =
        lines.iter().copied().filter(|line| line.starts_with("  ") == is_code).collect();
    let line = *random.choice(&candidates)?;
    let word = random.choice(words(line))?;
    let family = FAMILIES.iter().map(|family| words(family)).find(|family| family.contains(&word));
    let alike =
        || words(text).into_iter().filter(|other| other.as_bytes()[0] == word.as_bytes()[0]).collect();
    let other = match random.u8(..8) {
        0 => return Some(splice(text, line, "")),
        1 => return Some(splice(text, line, random.choice(&candidates)?)),
        2 if word.starts_with('%') => random.choice(words(FAMILIES[1]))?,
        _ => random.choice(family.unwrap_or_else(alike))?,
    };
    Some(if random.u8(..6) == 0 { text.replace(word, other) } else { splice(text, word, other) })
}

fn words(text: &str) -> Vec<&str> {
    let is_separator = |c: char| !c.is_ascii_alphanumeric() && !"%@!._-".contains(c);
    text.split(is_separator).filter(|word| !word.is_empty()).collect()
}

/// `text` with `new` in place of `part`, which is a slice of it.
fn splice(text: &str, part: &str, new: &str) -> String {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    [&text[..start], new, &text[start + part.len()..]].concat()
}
