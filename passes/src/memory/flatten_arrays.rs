//! `dxil-flatten-arrays`: stores each variable that is left in memory as flat arrays of one scalar.
//!
//! Requires scalar accesses, each with one root. DXIL's memory is typed, and has neither vectors nor nested
//! arrays. A variable is seen as rows, as long as the step that all its indices share. Bytes of a row that
//! are accessed together form a column, and each column becomes an array. A local array that holds only
//! constants becomes a constant table, and one that is never read goes.
//!
//! ```llvm
//! %s = alloca [8 x { float, i32 }]                              %s = alloca [8 x i32]
//! %p = getelementptr { float, i32 }, ptr %s, i32 %i, i32 1      %p = getelementptr [8 x i32], ptr %s, i32 0, i32 %i
//! ```

use dxil_ir::{
    AddressSpace, Align, BinOp, CastOp, Const, ConstKind, Cursor, Flags, FuncId, Global, Inst, Intrinsic,
    Kinds, Linkage, Module, Op, Result, RmwOp, SourcePos, Type, Value, ValueKind, Values, bail, limits,
};
use hashbrown::HashMap;

use crate::Context;
use crate::analysis::{Address, Offset, accessed, gcd, read_constant, stored_bytes, variable_type};
use crate::optimize::dce;
use crate::rewrite::{GlobalNames, join, reinterpret, split, visit_insts};

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    let mut variables = Variables::default();
    let uses_memory =
        module.bodies().filter(|(_, body)| body.may_have(Kinds::ACCESS | Kinds::LIFETIME | Kinds::CALL));
    let functions: Vec<FuncId> = uses_memory.map(|(id, _)| id).collect();
    for &function in &functions {
        module
            .edit(function, |cursor| {
                visit_insts(cursor, |cursor, inst| variables.note(cursor, function, inst))
            })
            .transpose()?;
    }
    if variables.list.is_empty() {
        return Ok(());
    }
    let mut names = GlobalNames::new(module);
    for function in functions {
        let flatten = |cursor: &mut Cursor<'_>| {
            let used = variables.used_by.get(&function).into_iter().flatten();
            used.copied()
                .try_for_each(|index| variables.list[index].flatten(cursor, function, &mut names))?;
            dce::sweep(cursor);
            Ok(())
        };
        module.edit(function, flatten).transpose()?;
    }
    Ok(())
}

#[derive(Default)]
struct Variables {
    list: Vec<Variable>,
    indices: HashMap<(Option<FuncId>, Value), usize>,
    used_by: HashMap<FuncId, Vec<usize>>,
}

struct Variable {
    root: Value,
    /// A variable that other code can see must keep its layout.
    escapes: bool,
    last_user: Option<FuncId>,
    accesses: Vec<Access>,
    markers: Vec<(FuncId, Inst)>,
    /// The bytes in a row.
    row: u32,
    columns: Vec<Column>,
}

struct Access {
    function: FuncId,
    inst: Inst,
    op: Op,
    offset: Offset,
    ty: Type,
    size: u32,
    /// What a store writes, if that and its place are constant.
    constant: Option<Const>,
}

struct Column {
    /// Where it starts in a row.
    start: u32,
    /// The bytes of each element, and the elements in each row.
    unit: u32,
    per_row: u32,
    /// The type that accesses are cut into. An illegal integer is kept in a wider element.
    piece: Type,
    element: Type,
    array: Type,
    /// The new variable, unless the column is never read.
    storage: Option<Value>,
    is_table: bool,
}

impl Variables {
    fn note(&mut self, cursor: &Cursor<'_>, function: FuncId, inst: Inst) -> Result<()> {
        let (op, pos, types) = (cursor.body[inst].op, cursor.body[inst].pos, &cursor.module.types);
        if let Some((pointer, ty)) = accessed(cursor, inst) {
            let Address { root, offset } = Address::of(cursor, pointer);
            let Some(variable) = self.variable(cursor, function, root).filter(|_| types.bits(ty).is_some())
            else {
                match types.is_pointer(ty) {
                    true => bail!(pos, "DXIL keeps no pointers in memory"),
                    false => bail!(pos, "this address is not into a variable or a resource"),
                }
            };
            let is_known_store = matches!(op, Op::Store(_)) && offset.known().is_some();
            let constant = cursor.body.arg(inst, 0).as_const().filter(|_| is_known_store);
            variable.accesses.push(Access {
                function,
                inst,
                op,
                offset,
                ty,
                size: stored_bytes(types, ty),
                constant,
            });
        } else if matches!(
            op,
            Op::Call(_)
                | Op::Dx(_)
                | Op::Ret
                | Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)
        ) {
            for pointer in cursor.body.operands(inst).filter(|&arg| types.is_pointer(cursor.ty(arg))) {
                let Some(variable) = self.variable(cursor, function, Address::of(cursor, pointer).root)
                else {
                    continue;
                };
                match op {
                    Op::Intrinsic(_) => variable.markers.push((function, inst)),
                    _ => variable.escapes = true,
                }
            }
        }
        Ok(())
    }

    fn variable(&mut self, cursor: &Cursor<'_>, function: FuncId, root: Value) -> Option<&mut Variable> {
        let is_foreign =
            matches!(root.kind(), ValueKind::Param(_)) || matches!(cursor.def(root), Some((_, Op::Dx(_))));
        if !is_foreign {
            variable_type(cursor, root)?;
        }
        let index = *self
            .indices
            .entry((root.as_const().is_none().then_some(function), root))
            .or_insert(self.list.len());
        if index == self.list.len() {
            let (accesses, markers, columns) = (Vec::new(), Vec::new(), Vec::new());
            self.list.push(Variable {
                root,
                escapes: is_foreign,
                last_user: None,
                accesses,
                markers,
                row: 0,
                columns,
            });
        }
        let variable = &mut self.list[index];
        if variable.last_user.replace(function) != Some(function) {
            self.used_by.entry(function).or_default().push(index);
        }
        Some(variable)
    }
}

impl Variable {
    fn flatten(&mut self, cursor: &mut Cursor<'_>, function: FuncId, names: &mut GlobalNames) -> Result<()> {
        // The functions were surveyed in order, so each one's accesses are together.
        let first = self.accesses.partition_point(|access| access.function < function);
        let count = self.accesses[first..].partition_point(|access| access.function == function);
        let Some(ty) = variable_type(cursor, self.root).filter(|_| !self.escapes) else {
            let reach = |access: &Access| {
                access
                    .offset
                    .known()
                    .map_or(limits::VARIABLE_BYTES as u32, |at| (at as u32).saturating_add(access.size))
            };
            let size = variable_type(cursor, self.root).map(|ty| cursor.module.types.size(ty) as u32);
            let size = size.or_else(|| self.accesses.iter().map(reach).max()).unwrap_or(0);
            self.accesses[first..][..count]
                .iter()
                .for_each(|access| access.index_in_place(cursor, self.root, size));
            return Ok(());
        };
        if self.columns.is_empty() && !self.accesses.is_empty() {
            self.lay_out(cursor, ty, names)?;
        }
        for access in &self.accesses[first..][..count] {
            self.rewrite(cursor.before(access.inst), access)?;
        }
        for &(_, marker) in self.markers.iter().filter(|&&(owner, _)| owner == function) {
            for column in self.columns.iter().filter(|column| !column.is_table) {
                let (op, Some(storage)) = (cursor.body[marker].op, column.storage) else { continue };
                cursor.before(marker).insert(op, Type::VOID, Flags::empty(), &[storage]);
            }
            cursor.body.layout.remove_inst(marker);
        }
        Ok(())
    }

    fn lay_out(&mut self, cursor: &mut Cursor<'_>, ty: Type, names: &mut GlobalNames) -> Result<()> {
        let size = cursor.module.types.size(ty).max(1) as u32;
        let finest =
            self.accesses.iter().fold(8, |edges, access| edges | access.size | access.offset.constant as u32);
        let is_uniform = self.accesses.iter().all(|access| access.size == 1 << finest.trailing_zeros());
        self.row = match self.accesses.iter().fold(0, |row, access| gcd(row, access.step())) {
            0 if is_uniform => self.accesses[0].size,
            0 => size,
            row => row,
        };
        let mut by_place: Vec<&Access> = self.accesses.iter().collect();
        let straddles = by_place.iter().any(|access| access.place(self.row) + access.size > self.row);
        if straddles {
            self.row = 1 << (finest | self.row).trailing_zeros();
        }
        by_place.sort_by_key(|access| access.place(self.row));
        let mut rest = &by_place[..];
        while let Some(first) = rest.first() {
            let start = first.place(self.row);
            let (mut end, mut edges) = (start + 1, 8);
            let overlaps = |access: &&&Access| {
                let place = access.place(self.row);
                (place < end)
                    .then(|| {
                        (end, edges) = (end.max(place + access.size), edges | access.size | (place - start))
                    })
                    .is_some()
            };
            let (accesses, later) = rest.split_at(rest.iter().take_while(overlaps).count());
            let unit = if straddles { self.row } else { 1 << u32::trailing_zeros(edges) };
            let per_row = (end.min(self.row) - start) / unit;
            let len = size.saturating_sub(start).div_ceil(self.row).max(1) * per_row;
            let mut column = Column::new(cursor, accesses, start, unit, per_row, len);
            self.declare(cursor, &mut column, accesses, names)?;
            self.columns.push(column);
            rest = later;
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
            Some(global) => self.global_part(cursor, global, column, accesses)?,
            None => {
                let Some(table) = self.constant_table(cursor, column, accesses) else {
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
        &self,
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
                    index / column.per_row * self.row + column.start + index % column.per_row * column.unit;
                let piece = read_constant(cursor, init, offset.into(), column.piece);
                reinterpret(cursor, piece, column.element).as_const()
            }),
        });
        Ok(global)
    }

    /// The contents of a column where each element is only ever given one constant.
    fn constant_table(
        &self,
        cursor: &mut Cursor<'_>,
        column: &Column,
        accesses: &[&Access],
    ) -> Option<Const> {
        let mut elements = HashMap::new();
        for access in accesses.iter().filter(|access| !matches!(access.op, Op::Load(_))) {
            let pieces = split(cursor, access.constant?.into(), column.piece, access.size / column.unit);
            let first = self.index(cursor, column, access);
            for (piece, index) in pieces.into_iter().zip(cursor.as_u32(first)?..=u32::MAX) {
                let element = reinterpret(cursor, piece, column.element).as_const()?;
                (*elements.entry(index).or_insert(element) == element).then_some(())?;
            }
        }
        Some(column.fill(cursor, |_, index| elements.get(&index).copied()))
    }

    /// The element of `column` where `access` starts.
    fn index(&self, cursor: &mut Cursor<'_>, column: &Column, access: &Access) -> Value {
        let row = access.offset.in_units(cursor, self.row);
        let row_start = cursor.binary_imm(BinOp::Mul, row, column.per_row);
        cursor.binary_imm(BinOp::Add, row_start, (access.place(self.row) - column.start) / column.unit)
    }

    fn rewrite(&self, cursor: &mut Cursor<'_>, access: &Access) -> Result<()> {
        let &Access { inst, op, ty, .. } = access;
        let column =
            &self.columns[self.columns.partition_point(|column| column.start <= access.place(self.row)) - 1];
        let Some(storage) = column.storage.filter(|_| !column.is_table || matches!(op, Op::Load(_))) else {
            cursor.body.layout.remove_inst(inst);
            return Ok(());
        };
        let (first, zero) = (self.index(cursor, column, access), cursor.i32(0));
        let pointer = |step| {
            let index = cursor.binary_imm(BinOp::Add, first, step);
            cursor.emit(Op::Gep(column.array), cursor.ty(storage), Flags::empty(), &[storage, zero, index])
        };
        let pointers: Values = (0..access.size / column.unit).map(pointer).collect();
        let (align, flags) = (Align::new(cursor.module.types.size(column.element)), cursor.body[inst].flags);
        match op {
            Op::Load(_) => {
                let load = |&pointer| {
                    let element = cursor.insert(Op::Load(align), column.element, flags, &[pointer]);
                    cursor.cast(CastOp::Trunc, element.into(), column.piece)
                };
                let pieces: Values = pointers.iter().map(load).collect();
                let value = join(cursor, &pieces, ty);
                cursor.body.replace(inst, value);
            }
            Op::Store(_) => {
                let pieces = split(cursor, cursor.body.arg(inst, 0), column.piece, pointers.len() as u32);
                for (piece, pointer) in pieces.into_iter().zip(pointers) {
                    let element = cursor.cast(CastOp::ZExt, piece, column.element);
                    cursor.insert(Op::Store(align), Type::VOID, flags, &[element, pointer]);
                }
                cursor.body.layout.remove_inst(inst);
            }
            _ => rewrite_atomic(cursor, inst, &pointers, column.element)?,
        }
        Ok(())
    }
}

fn rewrite_atomic(cursor: &mut Cursor<'_>, inst: Inst, pointers: &[Value], element: Type) -> Result<()> {
    let (mut args, data, pos): (_, _, SourcePos) =
        (cursor.body.call_args(inst), cursor.body[inst], cursor.pos);
    let bits = |ty| cursor.module.types.bits(ty);
    if pointers.len() != 1 || bits(cursor.ty(args[1])) != bits(element) || bits(element) < Some(32) {
        bail!(
            pos,
            "an atomic operation needs a whole 32- or 64-bit integer, which no narrower access shares"
        );
    }
    args[0] = pointers[0];
    let op = match data.op {
        Op::Intrinsic(Intrinsic::InterlockedAdd) => Op::AtomicRmw(RmwOp::Add),
        Op::Intrinsic(_) => Op::AtomicRmw(RmwOp::Or),
        op => op,
    };
    args[1] = reinterpret(cursor, args[1], element);
    let ty = if op == Op::CmpXchg { data.ty } else { element };
    let old = cursor.insert(op, ty, data.flags, &args);
    let old = reinterpret(cursor, old.into(), data.ty);
    cursor.body.replace(inst, old);
    Ok(())
}

impl Access {
    /// A number of bytes that the unknown part of the offset is a multiple of.
    fn step(&self) -> u32 {
        let stride = self.offset.common_stride();
        let stated = match self.op {
            Op::Load(align) | Op::Store(align) => align.bytes(),
            _ => None,
        };
        let align = 1 << (stated.unwrap_or(0) | self.size | self.offset.constant as u32).trailing_zeros();
        if stride.is_multiple_of(align) { stride } else { align }
    }

    /// Where it starts in a row of `row` bytes.
    fn place(&self, row: u32) -> u32 {
        self.offset.constant.rem_euclid(row.into()) as u32
    }

    /// Addresses a variable that keeps its layout as an array of what is accessed.
    fn index_in_place(&self, cursor: &mut Cursor<'_>, root: Value, size: u32) {
        let index = self.offset.in_units(cursor.before(self.inst), self.size);
        let (array, zero, ty) =
            (cursor.module.types.array(self.ty, size / self.size), cursor.i32(0), cursor.ty(root));
        let pointer = if size > self.size {
            cursor.insert(Op::Gep(array), ty, Flags::empty(), &[root, zero, index]).into()
        } else {
            root
        };
        cursor.body.args_mut(self.inst)[usize::from(matches!(self.op, Op::Store(_)))] = pointer;
    }
}

impl Column {
    fn new(
        cursor: &mut Cursor<'_>,
        accesses: &[&Access],
        start: u32,
        unit: u32,
        per_row: u32,
        len: u32,
    ) -> Self {
        let is_plain =
            |access: &&Access| access.size == unit && matches!(access.op, Op::Load(_) | Op::Store(_));
        let float = Some(accesses[0].ty).filter(|ty| ty.is_float() && accesses.iter().all(is_plain));
        let piece = float.unwrap_or_else(|| cursor.module.types.int(8 * unit));
        let is_legal = piece != Type::I8 && (piece != Type::I16 || cursor.module.has_native_16_bit());
        let element = if is_legal { piece } else { Type::I32 };
        let array = cursor.module.types.array(element, len);
        Self { start, unit, per_row, piece, element, array, storage: None, is_table: false }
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
