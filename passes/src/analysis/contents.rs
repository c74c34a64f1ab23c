//! What lies at an offset of a type or of a constant.

use dxil_ir::{Const, ConstKind, Cursor, Inst, Intrinsic, Op, TargetType, Type, TypeData, Types, Value};

use super::ResourceType;
use crate::rewrite::assemble;

/// The bytes that a load or store of the scalar `ty` touches. A `bool` takes a whole word.
pub(crate) fn stored_bytes(types: &Types, ty: Type) -> u32 {
    match types[ty] {
        TypeData::Int(bits) if bits > 1 => bits.div_ceil(8),
        TypeData::Vector(element, len) => (types.size(element) as u32).saturating_mul(len),
        _ => types.size(ty) as u32,
    }
}

/// The number of members of `ty`, looking through `dx.Layout`.
pub(crate) fn member_count(types: &Types, ty: Type) -> Option<u32> {
    match &types[ty] {
        TypeData::Target(TargetType::Layout, inner, _) => types.member_count(*inner.first()?),
        _ => types.member_count(ty),
    }
}

/// The last member of `ty` that starts at or before `offset`: its index, its type and where it starts.
pub(crate) fn member_at(types: &Types, ty: Type, offset: u64) -> Option<(u32, Type, u64)> {
    let count = member_count(types, ty)?;
    let index = match types[ty] {
        TypeData::Vector(element, _) | TypeData::Array(element, _) => {
            offset.checked_div(types.size(element))?
        }
        // `packoffset` can put the members of a `dx.Layout` in any order.
        TypeData::Target(..) => {
            let before = (0..count).filter(|&index| types.offset(ty, index) <= offset);
            before.max_by_key(|&index| types.offset(ty, index))?.into()
        }
        _ => {
            let (mut low, mut high) = (0, count);
            while high - low > 1 {
                let middle = low.midpoint(high);
                *(if types.offset(ty, middle) <= offset { &mut low } else { &mut high }) = middle;
            }
            low.into()
        }
    };
    let index = u32::try_from(index).ok().filter(|&index| index < count)?;
    Some((index, types.member(ty, index)?, types.offset(ty, index)))
}

/// Whether `ty` is a resource handle or has one inside.
pub(crate) fn holds_resource(types: &Types, ty: Type) -> bool {
    match &types[ty] {
        TypeData::Array(element, _) => holds_resource(types, *element),
        TypeData::Struct(definition) => definition.fields.iter().any(|&field| holds_resource(types, field)),
        _ => types.is_resource(ty),
    }
}

/// The type of the local or global variable whose address `root` is.
pub(crate) fn variable_type(cursor: &Cursor<'_>, root: Value) -> Option<Type> {
    match cursor.def(root) {
        Some((_, Op::Alloca(ty, _))) => Some(ty),
        _ => cursor.as_global(root).map(|global| cursor.module.globals[global].ty),
    }
}

/// The `getpointer` or `getbasepointer` that `root` is.
pub(crate) fn resource_pointer(cursor: &Cursor<'_>, root: Value) -> Option<Inst> {
    let (inst, op) = cursor.def(root)?;
    matches!(op, Op::Intrinsic(Intrinsic::GetPointer | Intrinsic::GetBasePointer)).then_some(inst)
}

/// The resource that `root` points into.
pub(crate) fn resource_at(cursor: &Cursor<'_>, root: Value) -> Option<ResourceType> {
    ResourceType::of(&cursor.module.types, cursor.ty(cursor.body.arg(resource_pointer(cursor, root)?, 0)))
}

/// The `ty` that a load gives `offset` bytes into `whole`. Padding, and what lies outside, reads as zero.
pub(crate) fn read_constant(cursor: &mut Cursor<'_>, whole: Const, offset: i64, ty: Type) -> Value {
    if cursor.module.constants.is_undefined(whole) {
        return cursor.undef(ty);
    }
    assemble(cursor, ty, 0, &mut |cursor, at, ty| {
        let offset = offset.wrapping_add(at.into()) as u64;
        if let Some((found, 0)) = scalar_at(cursor, whole, offset)
            && cursor.module.constants[found].ty == ty
        {
            return found.into();
        }
        if cursor.module.types.bits(ty).is_none() {
            return cursor.zero(ty);
        }
        let bits = (0..stored_bytes(&cursor.module.types, ty)).rev().fold(0, |bits, index| {
            let byte =
                scalar_at(cursor, whole, offset.wrapping_add(index.into())).and_then(|(scalar, within)| {
                    cursor
                        .module
                        .constants
                        .bits(scalar)?
                        .checked_shr(u32::try_from(within.saturating_mul(8)).ok()?)
                });
            bits << 8 | byte.unwrap_or(0) & 0xff
        });
        cursor.int(ty, bits as i128)
    })
}

/// The scalar of `whole` that covers `offset`, and how far into it that is.
fn scalar_at(cursor: &mut Cursor<'_>, mut whole: Const, mut offset: u64) -> Option<(Const, u64)> {
    loop {
        let data = &cursor.module.constants[whole];
        if data.kind == ConstKind::Zero {
            return None;
        }
        if cursor.module.types.member_count(data.ty).is_none() {
            return Some((whole, offset));
        }
        let (index, _, start) = member_at(&cursor.module.types, data.ty, offset)?;
        (whole, offset) = (cursor.module.member(whole, index)?, offset - start);
    }
}
