//! Structured and byte-address buffers: up to four scalars of one type at a byte offset.

use dxil_ir::{BinOp, Cursor, DxOp, ShaderModel, Type, Value, Values};
use smallvec::SmallVec;

use super::{Element, atomics};
use crate::analysis::{Offset, Shape, stored_bytes};
use crate::rewrite::units::{self, Write};
use crate::rewrite::{assemble, each_scalar, take_apart};

/// The first model with `rawBufferLoad` and `rawBufferStore`.
const RAW_OPERATIONS: ShaderModel = ShaderModel(2);
/// The first model where they move 64-bit values.
const WIDE_OPERATIONS: ShaderModel = ShaderModel(3);

/// Neighbouring units that one operation moves.
struct Run {
    start: i64,
    unit: Type,
    values: Values,
}

/// Whether a `unit` at `at` can join the run of `count` units of `ty` from `start`.
fn is_next(cursor: &Cursor<'_>, (start, ty, count): (i64, Type, usize), at: i64, unit: Type) -> bool {
    unit == ty
        && count < 4
        && at == start + count as i64 * i64::from(stored_bytes(&cursor.module.types, unit))
}

pub(super) fn load(cursor: &mut Cursor<'_>, element: &mut Element, offset: &Offset, ty: Type) -> Value {
    let offset = whole_offset(cursor, element, offset);
    if let Some((unit, count)) = one_run(cursor, element, &offset, ty) {
        let position = position(cursor, element, &offset, 1);
        let result = read(cursor, element, position, unit, count as usize);
        let lanes =
            [0, 1, 2, 3].map(|index| if index < count { cursor.extract(result, index) } else { result });
        return cursor.compose(ty, &lanes[..count as usize]);
    }
    let mut scalars = SmallVec::<[(u32, Type); 8]>::new();
    each_scalar(&cursor.module.types, ty, 0, &mut |at, scalar| scalars.push((at, scalar)));

    // Each run of units that one operation moves: where it starts, their type, and how many they are.
    let (mut runs, mut sizes) =
        (SmallVec::<[(i64, Type, usize); 2]>::new(), SmallVec::<[(u32, u32); 8]>::new());
    for (at, scalar) in scalars {
        let place = offset.plus(at);
        let (unit, unit_size, size) = unit_for(cursor, element, &place, scalar);
        sizes.push((unit_size, size));
        for at in (place.constant..).step_by(unit_size as usize).take((size / unit_size) as usize) {
            match runs.last_mut().filter(|&&mut run| is_next(cursor, run, at, unit)) {
                Some((.., count)) => *count += 1,
                None => runs.push((at, unit, 1)),
            }
        }
    }
    let mut loaded = Values::new();
    for (start, unit, count) in runs {
        let position = position(cursor, element, &Offset { constant: start, ..offset.clone() }, 1);
        let result = read(cursor, element, position, unit, count);
        loaded.extend((0..count as u32).map(|index| cursor.extract(result, index)));
    }

    let (mut loaded, mut sizes) = (loaded.into_iter(), sizes.into_iter());
    assemble(cursor, ty, 0, &mut |cursor, at, scalar| {
        let place = offset.plus(at);
        let (unit_size, size) = sizes.next().expect("each scalar has been planned");
        units::read(cursor, &place, scalar, unit_size, &mut |cursor, place| {
            (size > 0).then(|| loaded.next()).flatten().unwrap_or_else(|| {
                let position = position(cursor, element, place, 4);
                let word = read(cursor, element, position, Type::I32, 1);
                cursor.extract(word, 0)
            })
        })
    })
}

pub(super) fn store(cursor: &mut Cursor<'_>, element: &Element, offset: &Offset, value: Value) {
    let offset = whole_offset(cursor, element, offset);
    if let Some((unit, _)) = one_run(cursor, element, &offset, cursor.ty(value)) {
        let values = cursor.lanes(value);
        return write(cursor, element, &offset, unit, &values);
    }
    let mut runs = SmallVec::<[Run; 2]>::new();
    take_apart(cursor, value, 0, &mut |cursor, at, scalar| {
        let place = offset.plus(at);
        let (unit, ..) = unit_for(cursor, element, &place, cursor.ty(scalar));
        units::write(cursor, &place, scalar, unit, &mut |cursor, place, write| match write {
            Write::Whole(value) => match runs
                .last_mut()
                .filter(|run| is_next(cursor, (run.start, run.unit, run.values.len()), place.constant, unit))
            {
                Some(run) => run.values.push(value),
                None => runs.push(Run { start: place.constant, unit, values: Values::from_elem(value, 1) }),
            },
            // Other threads may own the rest of the word.
            Write::Part { keep, set } => {
                let [index, within] = position(cursor, element, place, 4);
                atomics::mask_and_set(cursor, element.handle, [index, within], keep, set);
            }
        });
    });
    for Run { start, unit, values } in runs {
        write(cursor, element, &Offset { constant: start, ..offset.clone() }, unit, &values);
    }
}

/// The lane type and length of `ty`, if it is a scalar or short vector that one operation moves as it is.
fn one_run(cursor: &Cursor<'_>, element: &Element, offset: &Offset, ty: Type) -> Option<(Type, u32)> {
    let (lane, count) = (cursor.module.types.scalar(ty), cursor.module.types.lanes(ty).unwrap_or(1));
    let (unit, _, size) =
        (lane.is_builtin() && count <= 4).then(|| unit_for(cursor, element, offset, lane))?;
    (unit == lane && size > 0).then_some((lane, count))
}

fn write(cursor: &mut Cursor<'_>, element: &Element, offset: &Offset, unit: Type, values: &[Value]) {
    let [index, within] = position(cursor, element, offset, 1);
    let (mask, unused) = (cursor.int(Type::I8, (1 << values.len()) - 1), cursor.undef(unit));
    let [x, y, z, w] = [0, 1, 2, 3].map(|lane| values.get(lane).copied().unwrap_or(unused));
    let align = cursor.i32(stored_bytes(&cursor.module.types, unit));
    let args = [element.handle, index, within, x, y, z, w, mask, align];
    match element.device.model >= RAW_OPERATIONS {
        true => cursor.dx(DxOp::RawBufferStore, unit, &args),
        false => cursor.dx(DxOp::BufferStore, unit, &args[..8]),
    };
}

/// In a byte-address buffer the element's index is part of the offset.
pub(super) fn whole_offset(cursor: &Cursor<'_>, element: &Element, offset: &Offset) -> Offset {
    let mut offset = offset.clone();
    if element.resource.shape == Shape::ByteAddress {
        offset.add(cursor, element.position[0], 1);
    }
    offset
}

/// The two coordinates of a [whole offset](whole_offset), rounded down to a multiple of `align`.
pub(super) fn position(
    cursor: &mut Cursor<'_>,
    element: &Element,
    offset: &Offset,
    align: u32,
) -> [Value; 2] {
    let bytes = offset.bytes(cursor);
    let bytes = cursor.binary_imm(BinOp::And, bytes, -i128::from(align));
    match element.resource.shape {
        Shape::ByteAddress => [bytes, cursor.undef(Type::I32)],
        _ => [element.position[0], bytes],
    }
}

/// The type in which the scalar `ty` at `offset` moves and its size, then the size of `ty`, or 0 if `ty` is
/// only part of such units.
fn unit_for(cursor: &Cursor<'_>, element: &Element, offset: &Offset, ty: Type) -> (Type, u32, u32) {
    let (types, device) = (&cursor.module.types, element.device);
    let size = stored_bytes(types, ty);
    let stride = if element.resource.shape == Shape::Structured {
        types.size(element.resource.element) as u32
    } else {
        0
    };
    let grain = units::grain(offset, size | stride, 8);
    let own = |integer| if ty.is_float() && grain == size { ty } else { integer };
    match grain {
        8 if device.model >= WIDE_OPERATIONS => (own(Type::I64), 8, size),
        8 => (Type::I32, 4, size),
        4 => (own(Type::I32), 4, size),
        2 if device.has_16_bit && device.model >= RAW_OPERATIONS => (own(Type::I16), 2, size),
        _ => (Type::I32, 4, 0),
    }
}

fn read(
    cursor: &mut Cursor<'_>,
    element: &mut Element,
    [index, within]: [Value; 2],
    unit: Type,
    count: usize,
) -> Value {
    let (mask, align) =
        (cursor.int(Type::I8, (1 << count) - 1), cursor.i32(stored_bytes(&cursor.module.types, unit)));
    *element.last_read.insert(match element.device.model >= RAW_OPERATIONS {
        true => cursor.dx(DxOp::RawBufferLoad, unit, &[element.handle, index, within, mask, align]),
        false => cursor.dx(DxOp::BufferLoad, unit, &[element.handle, index, within]),
    })
}
