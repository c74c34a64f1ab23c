//! `dxil-cbuffer-matrices`: reads a matrix in a cbuffer's struct by its columns.
//!
//! clang 23 loads such a matrix as one flat vector, though each column starts a row. Only a load that starts
//! at a matrix of its size, and so would read padding, is changed. The pass runs while an address still shows
//! which member it is in, so before `dxil-pointer-merges`.
//!
//! ```llvm
//! %m = load <2 x float>, ptr addrspace(2) %p     %0 = load float, ptr addrspace(2) %p
//!                                                %1 = getelementptr i8, ptr addrspace(2) %p, i32 16
//!                                                %2 = load float, ptr addrspace(2) %1
//! ```

use dxil_ir::{AddressSpace, Cursor, Module, Op, Result, Type, TypeData, Types, Value};

use crate::Context;
use crate::analysis::{Address, derives, is_padding, member_at, resource_at};
use crate::rewrite::{assemble, each_scalar, load_part, visit_insts};

/// How many elements outside its array the constant part of an address is followed back from.
const MOST_STRAY_ELEMENTS: i64 = 64;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    let types = &module.types;
    if !types.iter().any(|ty| is_padding(types, ty)) {
        return Ok(());
    }
    module.edit_bodies(|cursor| {
        visit_insts(cursor, |cursor, load| {
            let data = cursor.body[load];
            if matches!(data.op, Op::Load(_))
                && let Some(matrix) = padded_matrix(cursor, cursor.body.arg(load, 0), data.ty)
            {
                let mut places = Vec::new();
                each_scalar(&cursor.module.types, matrix, 0, &mut |at, _| places.push(at));
                let mut places = places.into_iter();
                let value = assemble(cursor.before(load), data.ty, 0, &mut |cursor, at, scalar| {
                    load_part(cursor, load, places.next().unwrap_or(at), scalar)
                });
                cursor.body.replace(load, value);
            }
            Ok(())
        })
    })
}

/// The type at `pointer`, if it has the lanes of `vector` in columns with padding between them.
fn padded_matrix(cursor: &Cursor<'_>, pointer: Value, vector: Type) -> Option<Type> {
    let types = &cursor.module.types;
    let lanes = u64::from(types.lanes(vector)?);
    if types.address_space(cursor.ty(pointer)) != Some(AddressSpace::CBUFFER) {
        return None;
    }
    let Address { root, offset } = Address::of(cursor, pointer);
    let (layout, mut at) = (resource_at(cursor, root)?.element, offset.at_first_elements());
    let is_loaded = |&(ty, within): &(Type, u64)| within == 0 && types.scalar_count(ty) <= lanes;
    if let Some(stride) = offset.terms.iter().map(|term| i64::from(term.stride)).max() {
        // LLVM's optimiser moves the `- 1` of `s[i - 1]` out of the index, to where it looks like a member's offset.
        let is_indexed =
            |(ty, _)| matches!(types[ty], TypeData::Array(item, _) if types.size(item) as i64 == stride);
        let is_inside = |&place: &i64| {
            enclosing(types, layout, place).take_while(|outer| !is_loaded(outer)).any(is_indexed)
        };
        let (first, nearest) =
            (first_indexed(cursor, pointer), (0..=MOST_STRAY_ELEMENTS).flat_map(|steps| [steps, -steps]));
        let mut places = nearest.map(|steps| at.wrapping_add(steps * stride)).filter(|&place| place >= first);
        let is_vector = enclosing(types, layout, at).any(|member| member == (vector, 0));
        at = places.find(|place| *place == at && is_vector || is_inside(place))?;
    }
    let (matrix, _) = enclosing(types, layout, at).find(is_loaded)?;
    let (column, _) = enclosing(types, matrix, 0).find(|&(ty, _)| types.lanes(ty).is_some())?;
    let mut fits = types.size(matrix) > lanes * types.size(types.scalar(vector))
        && column != matrix
        && types.scalar_count(matrix) == lanes;
    if fits {
        each_scalar(types, matrix, 0, &mut |_, scalar| fits &= scalar == types.scalar(vector));
    }
    fits.then_some(matrix)
}

/// The offset of the last pointer, on the way to `pointer`, that has no unknown index.
fn first_indexed(cursor: &Cursor<'_>, mut pointer: Value) -> i64 {
    while Address::of(cursor, pointer).offset.known().is_none()
        && let Some((step, _)) = cursor.def(pointer).filter(|&(_, op)| derives(op))
    {
        pointer = cursor.body.arg(step, 0);
    }
    Address::of(cursor, pointer).offset.constant
}

/// `layout`, then each member on the way down to the byte at `offset`, with how far into it that is.
fn enclosing(types: &Types, layout: Type, offset: i64) -> impl Iterator<Item = (Type, u64)> {
    std::iter::successors(Some((layout, offset as u64)), |&(ty, within)| {
        let (_, member, start) = member_at(types, ty, within)?;
        (within - start < types.size(member)).then_some((member, within - start))
    })
}
