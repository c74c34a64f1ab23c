//! `dxil-cbuffer-matrices`: reads a matrix in a cbuffer's struct by its columns.
//!
//! clang 23 loads such a matrix as one flat vector, though each column starts a row. Only a load that starts
//! at a matrix of its size, and so would read padding, is changed. The pass runs while an address still shows
//! which member it is in, so before `dxil-pointer-merges`. LLVM's optimiser may have cut that load into scalars.
//! One of those that lies in padding gives this away, and is refused.
//!
//! ```llvm
//! %m = load <2 x float>, ptr addrspace(2) %p     %0 = load float, ptr addrspace(2) %p
//!                                                %1 = getelementptr i8, ptr addrspace(2) %p, i32 16
//!                                                %2 = load float, ptr addrspace(2) %1
//! ```

use dxil_ir::{AddressSpace, Cursor, Diagnostic, Inst, Module, Op, Result, Type, TypeData, Types, Value};
use smallvec::SmallVec;

use crate::Context;
use crate::analysis::{Address, Descent, Offset, derives, descend, is_padding, resource_at};
use crate::rewrite::{assemble, each_scalar, is_merge, load_part, merged_values, visit_insts};
use crate::shader::CBUFFER_ROW;

/// How many elements outside its array the constant part of an address is followed back from.
const MOST_STRAY_ELEMENTS: i64 = 64;
/// How many of the pointers that flow into one load are looked at.
const MOST_POINTERS: usize = 256;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    let types = &module.types;
    if !types.iter().any(|ty| padded_column(types, ty).is_some()) {
        return Ok(());
    }
    module.edit_bodies(|cursor| {
        visit_insts(cursor, |cursor, inst| match cursor.body[inst].op {
            Op::Load(_) => follow_layout(cursor, inst),
            _ => Ok(()),
        })
    })
}

/// The vector in `ty`, if that is one column of a matrix with the rest of its row.
fn padded_column(types: &Types, ty: Type) -> Option<Type> {
    let TypeData::Struct(members) = &types[ty] else { return None };
    let [column, rest] = members.fields[..] else { return None };
    (types.lanes(column).is_some() && is_padding(types, rest)).then_some(column)
}

fn follow_layout(cursor: &mut Cursor<'_>, load: Inst) -> Result<()> {
    let (data, pointer, types) = (cursor.body[load], cursor.body.arg(load, 0), &cursor.module.types);
    if types.address_space(cursor.ty(pointer)) != Some(AddressSpace::CBUFFER) {
        return Ok(());
    }
    let refuse = |message: &str| {
        let help = "clang loads a matrix in a struct without its padding: give it `-disable-llvm-passes`";
        Err(Diagnostic::new(data.pos, message).with_help(help))
    };
    let mut search = Search { cursor, merges: Vec::new(), pointers: 0, found: SmallVec::new() };
    search.visit(pointer, &Path::default());
    let places = search.found;
    if places.iter().any(|place| place.is_between_columns(types, data.ty)) {
        return refuse("this reads the padding between the columns of a matrix in a cbuffer");
    }
    let matrices = places.iter().map(|place| place.padded_lanes(types, data.ty));
    let Some(offsets) = matrices.clone().flatten().next() else { return Ok(()) };
    if matrices.into_iter().any(|other| other.as_ref() != Some(&offsets)) {
        return refuse("this reads either a matrix in a cbuffer or something that is laid out otherwise");
    }
    let mut offsets = offsets.into_iter();
    let value = assemble(cursor.before(load), data.ty, 0, &mut |cursor, at, scalar| {
        load_part(cursor, load, offsets.next().unwrap_or(at), scalar)
    });
    cursor.body.replace(load, value);
    Ok(())
}

/// The way from a pointer to an address.
#[derive(Default)]
struct Path {
    offset: Offset,
    /// How many bytes it goes before its first unknown index.
    lead: i64,
}

/// An address in a cbuffer.
struct Place {
    layout: Type,
    path: Path,
}

/// A search for the places that a pointer can hold.
struct Search<'a> {
    cursor: &'a Cursor<'a>,
    /// The phis and selects that it is in. A way back to one is a loop's step from one element to the next.
    merges: Vec<Inst>,
    pointers: usize,
    found: SmallVec<[Place; 1]>,
}

impl Search<'_> {
    /// Finds where `rest` leads from `pointer`.
    fn visit(&mut self, pointer: Value, rest: &Path) {
        self.pointers += 1;
        let Address { root, mut offset } = Address::of(self.cursor, pointer);
        let lead = match offset.known() {
            Some(known) => known.wrapping_add(rest.lead),
            None => first_indexed(self.cursor, pointer),
        };
        offset.constant = offset.constant.wrapping_add(rest.offset.constant);
        offset.terms.extend_from_slice(&rest.offset.terms);
        let path = Path { offset, lead };
        match self.cursor.def(root) {
            Some((merge, op)) if is_merge(op) && !self.merges.contains(&merge) => {
                self.merges.push(merge);
                for source in merged_values(self.cursor.body, merge) {
                    if self.pointers < MOST_POINTERS {
                        self.visit(source, &path);
                    }
                }
                self.merges.pop();
            }
            _ => {
                self.found.extend(resource_at(self.cursor, root).map(|it| Place { layout: it.element, path }))
            }
        }
    }
}

/// The offset of the last pointer, on the way to `pointer`, that has no unknown index.
fn first_indexed(cursor: &Cursor<'_>, mut pointer: Value) -> i64 {
    let mut indexed = pointer;
    while let Some((step, _)) = cursor.def(pointer).filter(|&(_, op)| derives(op)) {
        pointer = cursor.body.arg(step, 0);
        if cursor.body.operands(step).skip(1).any(|index| index.as_const().is_none()) {
            indexed = pointer;
        }
    }
    Address::of(cursor, indexed).offset.constant
}

impl Place {
    /// The offset of each lane of `vector`, if they are here in columns with padding between them.
    fn padded_lanes(&self, types: &Types, vector: Type) -> Option<Vec<u32>> {
        let (lanes, scalar) = (u64::from(types.lanes(vector)?), types.scalar(vector));
        let at = self.in_array(types, vector)?;
        let matrix = self.enclosing(types, at).find(|step| is_loaded(types, step, vector))?.member;
        descend(types, matrix, 0).find(|step| types.lanes(step.member).is_some())?;
        let (mut offsets, mut fits) = (Vec::new(), types.scalar_count(matrix) == lanes);
        each_scalar(types, matrix, 0, &mut |at, other| {
            fits &= other == scalar;
            offsets.push(at);
        });
        let is_padded = u64::from(*offsets.last()?) >= lanes * types.size(scalar);
        (fits && is_padded).then_some(offsets)
    }

    /// Whether it is in the padding after a column of `scalar`s.
    fn is_between_columns(&self, types: &Types, scalar: Type) -> bool {
        let is_after_column = |step: Descent| {
            step.index == 1
                && padded_column(types, step.outer).is_some_and(|column| types.scalar(column) == scalar)
        };
        let is_padded = |at| {
            let mut steps = self.enclosing(types, at).zip(self.enclosing(types, at).skip(1));
            steps
                .any(|(step, next)| matches!(types[step.outer], TypeData::Array(..)) && is_after_column(next))
        };
        types.bits(scalar).is_some()
            && self.path.offset.common_stride().is_multiple_of(CBUFFER_ROW)
            && self.in_array(types, scalar).is_some_and(is_padded)
    }

    /// Where a load of `ty` lies, in some element of the array that its widest index is into.
    fn in_array(&self, types: &Types, ty: Type) -> Option<i64> {
        let Path { offset, lead } = &self.path;
        let at = offset.at_first_elements();
        let Some(stride) = offset.terms.iter().map(|term| i64::from(term.stride)).max() else {
            return Some(at);
        };
        // LLVM's optimiser moves the `- 1` of `s[i - 1]` out of the index, to where it looks like a member's offset.
        let is_indexed = |step: Descent| matches!(types[step.member], TypeData::Array(item, _) if types.size(item) as i64 == stride);
        let is_inside = |place| {
            self.enclosing(types, place).take_while(|step| !is_loaded(types, step, ty)).any(is_indexed)
        };
        let is_exact = self.enclosing(types, at).any(|step| (step.member, step.within) == (ty, 0));
        let nearest = (0..=MOST_STRAY_ELEMENTS).flat_map(|steps| [steps, -steps]);
        let mut places = nearest.map(|steps| at.wrapping_add(steps * stride)).filter(|place| place >= lead);
        places.find(|&place| place == at && is_exact || is_inside(place))
    }

    /// Each member that holds the byte at `offset`, from the outside in.
    fn enclosing<'a>(&self, types: &'a Types, offset: i64) -> impl Iterator<Item = Descent> + use<'a> {
        descend(types, self.layout, offset as u64).take_while(|step| step.within < types.size(step.member))
    }
}

/// Whether a load of `ty` takes the whole of the member.
fn is_loaded(types: &Types, step: &Descent, ty: Type) -> bool {
    step.within == 0 && types.scalar_count(step.member) <= types.scalar_count(ty)
}
