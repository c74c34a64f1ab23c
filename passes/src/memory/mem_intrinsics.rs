//! `dxil-mem-intrinsics`: expands `memcpy`, `memmove` and `memset` into loads and stores.
//!
//! Requires that each pointer has one root. The pieces follow the type that is stored there, so floats stay
//! floats and handles stay handles. A long or unknown length becomes a loop. DXIL has no such calls.
//!
//! ```llvm
//! call void @llvm.memcpy(ptr %to, ptr %from, i32 8, i1 false)      %0 = load <2 x float>, ptr %from
//!                                                                  store <2 x float> %0, ptr %to
//! ```

use dxil_ir::{
    Align, BinOp, CastOp, Cursor, Flags, Inst, IntPredicate, Intrinsic, Kinds, Module, Op, Result, Type,
    Types, Value, Values,
};

use crate::Context;
use crate::analysis::{
    Address, Shape, member_at, member_count, resource_at, resource_pointer, stored_bytes, variable_type,
};
use crate::rewrite::{Move, assemble, find_insts, integer_like, move_edges, reinterpret, repeat};

/// The most bytes that are moved without a loop.
const STRAIGHT_BYTES: u32 = 512;
/// The same for a copy of a constant, whose stores become a constant table if nothing else writes there.
const STRAIGHT_CONSTANT_BYTES: u32 = 16 << 10;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    use Intrinsic::{MemCpy, MemMove, MemSet};
    module.edit_bodies(|cursor| {
        if !cursor.body.may_have(Kinds::BLOCK_MOVE) {
            return Ok(());
        }
        let calls =
            find_insts(cursor.body, |data| matches!(data.op, Op::Intrinsic(MemCpy | MemMove | MemSet)));
        let mut moves = Vec::new();
        for call in calls.into_iter().rev() {
            expand(cursor.before(call), call, &mut moves);
            cursor.body.layout.remove_inst(call);
        }
        move_edges(cursor.body, moves);
        Ok(())
    })
}

/// A type to load and store, and its offset in the range.
type Piece = (u32, Type);

fn expand(cursor: &mut Cursor<'_>, call: Inst, moves: &mut Vec<Move>) {
    let [to, from, length] = [0, 1, 2].map(|index| cursor.body.arg(call, index));
    let is_fill = cursor.body[call].op == Op::Intrinsic(Intrinsic::MemSet);
    let source = (!is_fill).then(|| Address::of(cursor, from));
    let constant = source.as_ref().and_then(|source| cursor.as_global(source.root));
    let is_table = constant.is_some_and(|global| cursor.module.globals[global].is_constant);
    let limit = if is_table { STRAIGHT_CONSTANT_BYTES } else { STRAIGHT_BYTES };
    let is_cbuffer =
        |address: &Address| resource_at(cursor, address.root).is_some_and(|ty| ty.shape == Shape::CBuffer);
    let straight = cursor.as_u32(length).filter(|&bytes| bytes <= limit);

    let sides = [source.clone().filter(is_cbuffer), Some(Address::of(cursor, to)), source];
    let tilings = sides.into_iter().flatten().filter_map(|side| {
        let pieces = natural_pieces(cursor, &side, straight.unwrap_or(16));
        // At an unknown offset the pieces are a guess, and what looks like padding may be data.
        (!pieces.is_empty()).then(|| (pieces, is_cbuffer(&side) && side.offset.known().is_some()))
    });
    let (pieces, skips_padding) = tilings.into_iter().next().unwrap_or_default();
    let read = |cursor: &mut Cursor<'_>, ty, pointer: &dyn Fn(&mut Cursor<'_>) -> Value| match is_fill {
        true => assemble(cursor, ty, 0, &mut |cursor, _, ty| repeated_byte(cursor, from, ty)),
        false => {
            let pointer = pointer(cursor);
            cursor.insert(Op::Load(Align::new(1)), ty, Flags::empty(), &[pointer]).into()
        }
    };

    if let Some(bytes) = straight {
        let pieces = if skips_padding { pieces } else { fill_gaps(&cursor.module.types, &pieces, bytes) };
        // Reading everything first makes an overlap safe, and lets buffer accesses merge.
        let values =
            pieces.iter().map(|&(at, ty)| read(cursor, ty, &|cursor| cursor.offset_pointer(from, at)));
        for (value, (at, _)) in values.collect::<Values>().into_iter().zip(pieces) {
            let pointer = cursor.offset_pointer(to, at);
            store_unaligned(cursor, value, pointer);
        }
        return;
    }

    let length = cursor.resize(CastOp::ZExt, length, Type::I32);
    let widest = 1 << cursor.possible_bits(length).trailing_zeros().min(3);
    let natural = pieces.first().filter(|&&(at, _)| at == 0).map(|&(_, ty)| cursor.module.types.scalar(ty));
    let natural =
        natural.filter(|&ty| (2..=widest).contains(&cursor.module.types.size(ty)) && ty != Type::I1);
    let ty = natural.unwrap_or_else(|| cursor.module.types.int(8 * widest.min(4) as u32));
    let count = cursor.binary_imm(BinOp::UDiv, length, cursor.module.types.size(ty));
    let backwards = (cursor.body[call].op == Op::Intrinsic(Intrinsic::MemMove)).then(|| {
        let (to, from) = (byte_position(cursor, to), byte_position(cursor, from));
        (cursor.icmp(IntPredicate::Sgt, to, from), cursor.binary_imm(BinOp::Sub, count, 1))
    });
    repeat(cursor, call, count, moves, |cursor, step| {
        let index = backwards.map_or(step, |(is_backwards, last)| {
            let mirrored = cursor.binary(BinOp::Sub, last, step);
            cursor.select(is_backwards, mirrored, step)
        });
        let value = read(cursor, ty, &|cursor| cursor.gep(ty, from, &[index]));
        let pointer = cursor.gep(ty, to, &[index]);
        store_unaligned(cursor, value, pointer);
    });
}

/// These calls promise no alignment.
fn store_unaligned(cursor: &mut Cursor<'_>, value: Value, pointer: Value) {
    cursor.insert(Op::Store(Align::new(1)), Type::VOID, Flags::empty(), &[value, pointer]);
}

/// The scalars and vectors that lie wholly in the `bytes` at `address`.
fn natural_pieces(cursor: &Cursor<'_>, address: &Address, bytes: u32) -> Vec<Piece> {
    let types = &cursor.module.types;
    let resource = resource_at(cursor, address.root).map(|resource| resource.element);
    let mut pieces = Vec::new();
    if let Some(ty) =
        resource.or_else(|| variable_type(cursor, address.root)).filter(|&ty| types.size(ty) > 0)
    {
        // An index can make up for a constant that lies outside.
        let stride = Some(address.offset.common_stride().into()).filter(|&stride| stride > 0);
        let inside = (0..types.size(ty) as i64).contains(&address.offset.constant);
        let start = stride
            .filter(|_| !inside)
            .map_or(address.offset.constant, |stride| address.offset.constant.rem_euclid(stride));
        collect_pieces(types, ty, start.wrapping_neg(), bytes.into(), &mut pieces);
    }
    pieces
}

/// Collects the pieces of a `ty` that starts at `at`, where the range runs from 0 to `end`.
fn collect_pieces(types: &Types, ty: Type, at: i64, end: i64, pieces: &mut Vec<Piece>) {
    let count = member_count(types, ty);
    if types.scalar_count(ty) == 0 || at >= end || at.saturating_add(types.size(ty) as i64) <= 0 {
        return;
    }
    if (count.is_none() || types.lanes(ty).is_some())
        && at >= 0
        && at + i64::from(stored_bytes(types, ty)) <= end
    {
        // Bytes are only a size: words move them better.
        return pieces.extend((types.scalar(ty) != Type::I8).then_some((at as u32, ty)));
    }
    let first = member_at(types, ty, at.min(0).unsigned_abs()).map_or(0, |(index, ..)| index);
    for index in first..count.unwrap_or(0) {
        let member_start = at.saturating_add(types.offset(ty, index) as i64);
        match types.member(ty, index) {
            Some(member) if member_start < end => collect_pieces(types, member, member_start, end, pieces),
            _ => break,
        }
    }
}

/// Adds integers wherever `pieces` leave any of the `bytes` uncovered.
fn fill_gaps(types: &Types, pieces: &[Piece], bytes: u32) -> Vec<Piece> {
    let (mut filled, mut at) = (Vec::with_capacity(pieces.len()), 0);
    for &(start, ty) in pieces.iter().chain(&[(bytes, Type::VOID)]) {
        while at < start {
            let fits = |&(size, _): &(u32, Type)| at % size == 0 && at + size <= start;
            let (size, filler) =
                [(4, Type::I32), (2, Type::I16)].into_iter().find(fits).unwrap_or((1, Type::I8));
            filled.push((at, filler));
            at += size;
        }
        filled.extend((ty != Type::VOID).then_some((start, ty)));
        at = start + stored_bytes(types, ty);
    }
    filled
}

/// The scalar `ty` whose every byte is `byte`.
fn repeated_byte(cursor: &mut Cursor<'_>, byte: Value, ty: Type) -> Value {
    if cursor.module.types.bits(ty).is_none() {
        return cursor.zero(ty);
    }
    let integer = integer_like(cursor, ty);
    let low = reinterpret(cursor, byte, integer);
    let bits = cursor.binary_imm(BinOp::Mul, low, (u128::MAX / 0xff) as i128);
    reinterpret(cursor, bits, ty)
}

/// How far `pointer` is into the memory that two pointers of a `memmove` can share.
fn byte_position(cursor: &mut Cursor<'_>, pointer: Value) -> Value {
    let Address { root, mut offset } = Address::of(cursor, pointer);
    if resource_at(cursor, root).is_some_and(|resource| resource.shape == Shape::ByteAddress)
        && let Some(&index) = resource_pointer(cursor, root)
            .and_then(|inst| cursor.body.call_args(inst).get(1).copied())
            .as_ref()
    {
        offset.add(cursor, index, 1);
    }
    offset.bytes(cursor)
}
