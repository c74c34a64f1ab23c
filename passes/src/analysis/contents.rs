//! What lies at an offset of a type, or behind a pointer.

use dxil_ir::{Cursor, Inst, Intrinsic, Op, TargetType, Type, TypeData, Types, Value};

use super::ResourceType;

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

/// A step from a type into one of its members.
#[derive(Clone, Copy)]
pub(crate) struct Descent {
    pub(crate) outer: Type,
    pub(crate) index: u32,
    pub(crate) member: Type,
    /// How far into the member the byte is. That may be past its end.
    pub(crate) within: u64,
}

/// The steps from `ty` down to the byte at `offset`.
pub(crate) fn descend(types: &Types, ty: Type, offset: u64) -> impl Iterator<Item = Descent> {
    let step = |outer, offset| {
        let (index, member, start) = member_at(types, outer, offset)?;
        Some(Descent { outer, index, member, within: offset - start })
    };
    std::iter::successors(step(ty, offset), move |last| step(last.member, last.within))
}

/// Whether `ty` is a `dx.Layout` with an array. Its elements lie further apart than its type says, so a number of
/// bytes alone does not name a place in it.
pub(crate) fn has_spread_array(types: &Types, ty: Type) -> bool {
    let TypeData::Target(TargetType::Layout, inner, _) = &types[ty] else { return false };
    let is_array =
        |&field: &Type| matches!(types[field], TypeData::Array(..)) || has_spread_array(types, field);
    inner.iter().any(
        |&inner| matches!(&types[inner], TypeData::Struct(members) if members.fields.iter().any(is_array)),
    )
}

pub(crate) fn is_padding(types: &Types, ty: Type) -> bool {
    matches!(types[ty], TypeData::Target(TargetType::Padding, ..))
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
        Some((_, Op::Alloca(local))) => Some(local.ty()),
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
