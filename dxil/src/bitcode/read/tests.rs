//! Small streams that describe something vast.

use super::*;
use crate::bitcode::stream::StreamWriter;
use codes::{constant, inst, ty};

type Table = (u32, Vec<(u32, Vec<u64>)>);

fn refusal(tables: &[Table], rest: impl FnOnce(&mut StreamWriter<'_>)) -> String {
    let mut bytes = Vec::new();
    let mut stream = StreamWriter::new(&mut bytes);
    let module = stream.enter(block::MODULE);
    stream.record(codes::module::VERSION, &[codes::module::RELATIVE_IDS]);
    stream.record(codes::module::TRIPLE, &codes::TRIPLE.bytes().map(u64::from).collect::<Vec<_>>());
    for (id, records) in tables {
        let table = stream.enter(*id);
        records.iter().for_each(|(code, operands)| stream.record(*code, operands));
        stream.leave(table);
    }
    rest(&mut stream);
    stream.leave(module);
    read(&bytes).unwrap_err().to_string()
}

/// `i32`, and then `count` types, each made of the one before.
fn nested_types(count: u64, wrap: impl Fn(u64) -> (u32, Vec<u64>)) -> Table {
    (block::TYPES, [(ty::INTEGER, vec![32])].into_iter().chain((0..count).map(wrap)).collect())
}

#[test]
fn a_deep_type_is_refused() {
    let pointers = nested_types(100_000, |inner| (ty::POINTER, vec![inner, 0]));
    assert_eq!(refusal(&[pointers], |_| {}), "a type or constant is nested more than 128 deep");
    let structs = nested_types(100_000, |inner| (ty::NAMED_STRUCT, vec![0, inner]));
    assert_eq!(refusal(&[structs], |_| {}), "a type contains itself or is nested more than 128 deep");
}

#[test]
fn a_type_that_doubles_at_each_level_is_refused() {
    let pairs = nested_types(60, |inner| (ty::LITERAL_STRUCT, vec![0, inner, inner]));
    assert_eq!(refusal(&[pairs], |_| {}), "a type or constant has more than 65536 parts");
}

#[test]
fn a_constant_that_contains_itself_is_refused() {
    let types = nested_types(1, |inner| (ty::ARRAY, vec![1, inner]));
    let constants = (block::CONSTANTS, vec![(constant::SET_TYPE, vec![1]), (constant::AGGREGATE, vec![0])]);
    assert_eq!(
        refusal(&[types, constants], |_| {}),
        "a constant contains itself or is nested more than 128 deep"
    );
}

#[test]
fn a_count_of_blocks_is_not_trusted() {
    let types = (block::TYPES, vec![(ty::VOID, vec![]), (ty::FUNCTION, vec![0, 0])]);
    let message = refusal(&[types], |stream| {
        stream.record(codes::module::FUNCTION, &[1, 0, 0, 0, 0, 0, 0, 0]);
        let body = stream.enter(block::FUNCTION);
        stream.record(inst::BLOCK_COUNT, &[u32::MAX.into()]);
        stream.leave(body);
    });
    assert!(message.ends_with("declares more blocks than the function can hold"), "{message}");
}
