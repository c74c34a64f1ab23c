//! Divides a variable into columns, and declares the array of each.

use dxil_ir::{
    AddressSpace, Align, BinOp, Const, ConstKind, Cursor, Global, Linkage, Op, Result, Type, Value, bail,
};
use hashbrown::HashMap;

use super::{Access, Variable};
use crate::analysis::{Offset, gcd};
use crate::rewrite::{GlobalNames, read_constant, reinterpret, split};

pub(super) struct Column {
    /// The bytes in a row, and where in one it starts.
    pub(super) row: u32,
    pub(super) start: u32,
    /// The bytes of each element, and the elements in each row.
    pub(super) unit: u32,
    pub(super) per_row: u32,
    /// The type that accesses are cut into. An illegal integer is kept in a wider element.
    pub(super) piece: Type,
    pub(super) element: Type,
    pub(super) array: Type,
    /// The new variable, unless the column is never read.
    pub(super) storage: Option<Value>,
    pub(super) is_table: bool,
}

/// Accesses that overlap in a row, directly or through each other, and the bytes that they cover.
struct Span<'a> {
    accesses: &'a [&'a Access],
    start: u32,
    end: u32,
    /// The most bytes that an element can have.
    unit: u32,
}

impl Variable {
    pub(super) fn lay_out(
        &mut self,
        cursor: &mut Cursor<'_>,
        ty: Type,
        names: &mut GlobalNames,
    ) -> Result<()> {
        let size = cursor.module.types.size(ty).max(1) as u32;
        let finest =
            self.accesses.iter().fold(8, |edges, access| edges | access.size | access.offset.constant as u32);
        let is_uniform = self.accesses.iter().all(|access| access.size == 1 << finest.trailing_zeros());
        self.row = match self.accesses.iter().fold(0, |row, access| gcd(row, access.step)) {
            0 if is_uniform => self.accesses[0].size,
            0 => size,
            row => row,
        };
        let mut by_place: Vec<&Access> = self.accesses.iter().collect();
        dxil_ir::sort_by_pair(&mut by_place, |access| (access.place(self.row).into(), 0));
        let straddles = by_place.iter().any(|access| access.place(self.row) + access.size > self.row);
        // An atomic operation needs a whole element, so narrower accesses to its column take part of one.
        let cuts_atomic = |span: Span<'_>| atomic_size(span.accesses) > Some(span.unit);
        let is_one_column = straddles || !is_uniform && spans(&by_place, self.row).any(cuts_atomic);
        let whole = is_one_column.then(|| {
            self.row = atomic_size(&by_place).unwrap_or(1 << (finest | self.row).trailing_zeros());
            Span { accesses: &by_place, start: 0, end: self.row, unit: self.row }
        });
        let parts = spans(if is_one_column { &[] } else { &by_place }, self.row);
        for span in whole.into_iter().chain(parts) {
            let mut column = Column::new(cursor, &span, self.row, size);
            self.declare(cursor, &mut column, span.accesses, names)?;
            self.columns.push(column);
        }
        Ok(())
    }

    /// Makes the variable that holds `column`.
    fn declare(
        &self,
        cursor: &mut Cursor<'_>,
        column: &mut Column,
        accesses: &[&Access],
        names: &mut GlobalNames,
    ) -> Result<()> {
        let original = cursor.as_global(self.root).map(|id| cursor.module.globals[id].clone());
        if accesses.iter().all(|access| matches!(access.op, Op::Store(_))) {
            return Ok(());
        }
        let mut global = match original {
            Some(global) => Self::global_part(cursor, global, column, accesses)?,
            None => {
                let Some(table) = Self::constant_table(cursor, column, accesses) else {
                    let storage = cursor.before(accesses[0].inst).alloca(column.array);
                    cursor.body.copy_name(self.root, storage);
                    column.storage = Some(storage);
                    return Ok(());
                };
                column.is_table = true;
                let name = cursor.module.symbols.intern("table");
                Global { init: Some(table), is_constant: true, ..Global::new(name, column.array) }
            }
        };
        (global.ty, global.align) = (column.array, Align::new(cursor.module.types.size(column.element)));
        global.name = names.fresh(cursor.module, global.name);
        let global = cursor.module.globals.alloc(global);
        column.storage = Some(cursor.module.address_of(global).into());
        Ok(())
    }

    fn global_part(
        cursor: &mut Cursor<'_>,
        mut global: Global,
        column: &Column,
        accesses: &[&Access],
    ) -> Result<Global> {
        if global.space == AddressSpace::GROUPSHARED {
            (global.linkage, global.init) = (Linkage::External, Some(cursor.module.undef(column.array)));
            return Ok(global);
        }
        let Some(init) = global.init.filter(|_| global.space == AddressSpace::PRIVATE) else {
            let name = &cursor.module.symbols[global.name];
            bail!(global.pos, "`@{name}` has no value: it is not groupshared, in a cbuffer, or initialised");
        };
        global.linkage = Linkage::Internal;
        global.is_constant = accesses.iter().all(|access| matches!(access.op, Op::Load(_)));
        global.init = Some(match cursor.module.constants[init].kind {
            ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => cursor.module.zero(column.array),
            _ => column.fill(cursor, |cursor, index| {
                let offset =
                    index / column.per_row * column.row + column.start + index % column.per_row * column.unit;
                let piece = read_constant(cursor, init, offset.into(), column.piece);
                reinterpret(cursor, piece, column.element).as_const()
            }),
        });
        Ok(global)
    }

    /// The contents of a column where each element is only ever given one constant.
    fn constant_table(cursor: &mut Cursor<'_>, column: &Column, accesses: &[&Access]) -> Option<Const> {
        let mut elements = HashMap::new();
        for access in accesses.iter().filter(|access| !matches!(access.op, Op::Load(_))) {
            let pieces = split(cursor, access.constant?.into(), column.piece, access.size / column.unit);
            let first = column.index(cursor, &access.offset);
            for (piece, index) in pieces.into_iter().zip(cursor.as_u32(first)?..=u32::MAX) {
                let element = reinterpret(cursor, piece, column.element).as_const()?;
                (*elements.entry(index).or_insert(element) == element).then_some(())?;
            }
        }
        Some(column.fill(cursor, |_, index| elements.get(&index).copied()))
    }
}

/// Cuts accesses, which are in the order of their places in a row, wherever none overlaps the next.
fn spans<'a>(mut rest: &'a [&'a Access], row: u32) -> impl Iterator<Item = Span<'a>> {
    std::iter::from_fn(move || {
        let start = rest.first()?.place(row);
        let (mut end, mut edges, mut count) = (start + 1, 8, 0);
        while let Some(access) = rest.get(count).filter(|access| access.place(row) < end) {
            end = end.max(access.place(row) + access.size);
            edges |= access.size | (access.place(row) - start);
            count += 1;
        }
        Some(Span { accesses: rest.split_off(..count)?, start, end, unit: 1 << edges.trailing_zeros() })
    })
}

fn atomic_size(accesses: &[&Access]) -> Option<u32> {
    accesses.iter().filter(|access| access.is_atomic()).map(|access| access.size).max()
}

impl Column {
    /// The column that `span` takes of a variable of `size` bytes.
    fn new(cursor: &mut Cursor<'_>, span: &Span<'_>, row: u32, size: u32) -> Self {
        let Span { accesses, start, end, unit } = *span;
        let per_row = (end - start) / unit;
        let len = size.saturating_sub(start).div_ceil(row).max(1) * per_row;
        let is_plain =
            |access: &&Access| access.size == unit && matches!(access.op, Op::Load(_) | Op::Store(_));
        let float = Some(accesses[0].ty).filter(|ty| ty.is_float() && accesses.iter().all(is_plain));
        let piece = float.unwrap_or_else(|| cursor.module.types.int(8 * unit));
        let is_legal = piece != Type::I8 && (piece != Type::I16 || cursor.module.has_native_16_bit());
        let element = if is_legal { piece } else { Type::I32 };
        let array = cursor.module.types.array(element, len);
        Self { row, start, unit, per_row, piece, element, array, storage: None, is_table: false }
    }

    /// The element that holds the byte at `offset` of the variable.
    pub(super) fn index(&self, cursor: &mut Cursor<'_>, offset: &Offset) -> Value {
        let row = offset.in_units(cursor, self.row);
        let row_start = cursor.binary_imm(BinOp::Mul, row, self.per_row);
        let place = offset.constant.rem_euclid(self.row.into()) as u32;
        cursor.binary_imm(BinOp::Add, row_start, (place - self.start) / self.unit)
    }

    /// The column's array of what `element` gives for each index, or else zero.
    fn fill(
        &self,
        cursor: &mut Cursor<'_>,
        mut element: impl FnMut(&mut Cursor<'_>, u32) -> Option<Const>,
    ) -> Const {
        let zero = cursor.module.zero(self.element);
        let indices = 0..cursor.module.types.member_count(self.array).unwrap_or(0);
        let defined =
            |index| element(cursor, index).filter(|&found| !cursor.module.constants.is_undefined(found));
        let elements: Vec<Const> = indices.map(defined).map(|found| found.unwrap_or(zero)).collect();
        cursor.module.aggregate(self.array, elements)
    }
}
