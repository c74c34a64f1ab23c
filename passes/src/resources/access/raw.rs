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

impl Run {
    /// The position in this run of a `unit` at `at`, if it is there or can be added.
    fn position(&self, cursor: &Cursor<'_>, at: i64, unit: Type) -> Option<usize> {
        let size = stored_bytes(&cursor.module.types, unit).into();
        let index = usize::try_from((at - self.start).div_euclid(size)).ok()?;
        (unit == self.unit && (at - self.start) % size == 0 && index <= self.values.len().min(3))
            .then_some(index)
    }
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

    let mut runs = SmallVec::<[Run; 2]>::new();
    for (at, scalar) in scalars {
        let place = offset.plus(at);
        let (unit, unit_size, size) = unit_for(cursor, element, &place, scalar);
        for at in (place.constant..).step_by(unit_size as usize).take((size / unit_size) as usize) {
            match runs.last_mut().filter(|run| run.position(cursor, at, unit).is_some()) {
                Some(run) => run.values.push(Value::FALSE),
                None => runs.push(Run { start: at, unit, values: Values::from_elem(Value::FALSE, 1) }),
            }
        }
    }
    let mut loaded = Values::new();
    for run in runs {
        let place = Offset { constant: run.start, ..offset.clone() };
        let position = position(cursor, element, &place, 1);
        let result = read(cursor, element, position, run.unit, run.values.len());
        loaded.extend((0..run.values.len() as u32).map(|index| cursor.extract(result, index)));
    }

    let mut loaded = loaded.into_iter();
    assemble(cursor, ty, 0, &mut |cursor, at, scalar| {
        let place = offset.plus(at);
        let (_, unit_size, size) = unit_for(cursor, element, &place, scalar);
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
                .filter(|run| run.position(cursor, place.constant, unit).is_some())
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
