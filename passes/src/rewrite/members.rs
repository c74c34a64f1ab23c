//! Takes vectors, arrays and structs apart into scalars, and puts them together again.

use dxil_ir::{Align, Cursor, Inst, Op, Type, Types, Value, Values};

/// Calls `visit` with the byte offset and type of each scalar in `ty`, which starts at `start`.
pub(crate) fn each_scalar(types: &Types, ty: Type, start: u32, visit: &mut impl FnMut(u32, Type)) {
    match types.member_count(ty) {
        _ if types.scalar_count(ty) == 0 => {}
        None => visit(start, ty),
        Some(count) => (0..count).for_each(|index| {
            let (member, at) = member(types, ty, index, start);
            each_scalar(types, member, at, visit);
        }),
    }
}

/// Calls `visit` with the byte offset and value of each scalar in `value`, which starts at `start`.
pub(crate) fn take_apart(
    cursor: &mut Cursor<'_>,
    value: Value,
    start: u32,
    visit: &mut impl FnMut(&mut Cursor<'_>, u32, Value),
) {
    let ty = cursor.ty(value);
    match cursor.module.types.member_count(ty) {
        _ if cursor.module.types.scalar_count(ty) == 0 => {}
        None => visit(cursor, start, value),
        Some(count) => (0..count).for_each(|index| {
            let (part, (_, at)) =
                (cursor.extract(value, index), member(&cursor.module.types, ty, index, start));
            take_apart(cursor, part, at, visit);
        }),
    }
}

/// Builds a `ty` that starts at `start` from the scalar that `make` gives for each byte offset and type.
pub(crate) fn assemble(
    cursor: &mut Cursor<'_>,
    ty: Type,
    start: u32,
    make: &mut impl FnMut(&mut Cursor<'_>, u32, Type) -> Value,
) -> Value {
    match cursor.module.types.member_count(ty) {
        _ if cursor.module.types.scalar_count(ty) == 0 => cursor.undef(ty),
        None => make(cursor, start, ty),
        Some(count) => {
            let part = |index| {
                let (member, at) = member(&cursor.module.types, ty, index, start);
                assemble(cursor, member, at, make)
            };
            let parts: Values = (0..count).map(part).collect();
            cursor.compose(ty, &parts)
        }
    }
}

/// Builds a `ty` from its scalars, in order.
pub(crate) fn assemble_from(cursor: &mut Cursor<'_>, ty: Type, scalars: &[Value]) -> Value {
    let mut next = 0;
    assemble(cursor, ty, 0, &mut |_, _, _| {
        next += 1;
        scalars[next - 1]
    })
}

fn member(types: &Types, ty: Type, index: u32, start: u32) -> (Type, u32) {
    (types.member(ty, index).unwrap_or(ty), start.wrapping_add(types.offset(ty, index) as u32))
}

/// Reads the `ty` that lies `offset` bytes into what the load `original` reads.
pub(crate) fn load_part(cursor: &mut Cursor<'_>, original: Inst, offset: u32, ty: Type) -> Value {
    let pointer = cursor.offset_pointer(cursor.body.arg(original, 0), offset);
    let align = part_align(cursor, original, offset, ty);
    cursor.insert(Op::Load(align), ty, cursor.body[original].flags, &[pointer]).into()
}

/// Writes `value` at `offset` bytes into what the store `original` writes.
pub(crate) fn store_part(cursor: &mut Cursor<'_>, original: Inst, offset: u32, value: Value) {
    let pointer = cursor.offset_pointer(cursor.body.arg(original, 1), offset);
    let align = part_align(cursor, original, offset, cursor.ty(value));
    cursor.insert(Op::Store(align), Type::VOID, cursor.body[original].flags, &[value, pointer]);
}

fn part_align(cursor: &Cursor<'_>, original: Inst, offset: u32, ty: Type) -> Align {
    let stated = match cursor.body[original].op {
        Op::Load(align) | Op::Store(align) => align.bytes().unwrap_or(0),
        _ => 0,
    };
    Align::new((stated | offset | cursor.module.types.align(ty)).into())
}

/// `lanes[index]`, by selects when the index is not known.
pub(crate) fn pick(cursor: &mut Cursor<'_>, lanes: &[Value], index: Value) -> Value {
    if let Some(known) = cursor.as_u32(index) {
        return lanes.get(known as usize).copied().unwrap_or_else(|| cursor.undef(cursor.ty(lanes[0])));
    }
    reachable_lanes(cursor, index, lanes.len()).skip(1).fold(lanes[0], |picked, lane| {
        let is_lane = cursor.icmp_imm(dxil_ir::IntPredicate::Eq, index, lane as u32);
        cursor.select(is_lane, lanes[lane], picked)
    })
}

/// `lanes[index] = value`, by selects when the index is not known.
pub(crate) fn put(cursor: &mut Cursor<'_>, lanes: &mut [Value], index: Value, value: Value) {
    if let Some(known) = cursor.as_u32(index) {
        lanes.get_mut(known as usize).into_iter().for_each(|lane| *lane = value);
        return;
    }
    for lane in reachable_lanes(cursor, index, lanes.len()) {
        let is_lane = cursor.icmp_imm(dxil_ir::IntPredicate::Eq, index, lane as u32);
        lanes[lane] = cursor.select(is_lane, value, lanes[lane]);
    }
}

fn reachable_lanes(cursor: &Cursor<'_>, index: Value, len: usize) -> impl Iterator<Item = usize> + use<> {
    let possible = cursor.possible_bits(index);
    (0..len).filter(move |&lane| lane as u128 & !possible == 0)
}
