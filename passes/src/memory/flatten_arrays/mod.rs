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

mod accesses;
mod columns;

use dxil_ir::{
    Cursor, Flags, FuncId, Inst, Intrinsic, Kinds, Module, Op, Result, Type, Value, ValueKind, bail, limits,
};
use hashbrown::HashMap;

use self::accesses::Access;
use self::columns::Column;
use crate::Context;
use crate::analysis::{Address, accessed, stored_bytes, variable_type};
use crate::rewrite::{GlobalNames, sweep, visit_insts};

/// A lifetime marker is only a hint, so a wider variable loses its own rather than copy it to each column.
const MARKED_COLUMNS: usize = 64;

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
            sweep(cursor);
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
    /// Whether the last marker so far starts a lifetime.
    is_alive: bool,
    /// clang 22 fills an `inout` temporary before it starts its lifetime. Kept, that marker would wipe it.
    is_used_while_dead: bool,
    /// The bytes in a row.
    row: u32,
    columns: Vec<Column>,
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
            if !matches!(op, Op::Load(_) | Op::Store(_)) && !matches!(types.bits(ty), Some(32 | 64)) {
                bail!(pos, "an atomic operation needs 32 or 64 bits");
            }
            // The verifier lets a declaration be of any size, since it may be an array of resources.
            if variable_type(cursor, root).is_some_and(|whole| types.size(whole) > limits::VARIABLE_BYTES) {
                bail!(pos, "this variable is larger than the limit of {} MiB", limits::VARIABLE_BYTES >> 20);
            }
            let is_known_store = matches!(op, Op::Store(_)) && offset.known().is_some();
            let step = accesses::step(cursor, op, &offset, stored_bytes(types, ty));
            let constant = cursor.body.arg(inst, 0).as_const().filter(|_| is_known_store);
            variable.is_used_while_dead |= !variable.is_alive;
            variable.accesses.push(Access {
                function,
                inst,
                op,
                offset,
                ty,
                size: stored_bytes(types, ty),
                constant,
                step,
            });
        } else if matches!(
            op,
            Op::Call(_)
                | Op::Dx(_)
                | Op::Ret
                | Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)
        ) {
            for pointer in cursor.body.operands(inst).filter(|&arg| types.is_pointer(cursor.ty(arg))) {
                let Some(variable) = self.variable(cursor, function, Address::root_of(cursor, pointer))
                else {
                    continue;
                };
                match op {
                    Op::Intrinsic(marker) => {
                        variable.is_alive = marker == Intrinsic::LifetimeStart;
                        variable.markers.push((function, inst));
                    }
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
                is_alive: false,
                is_used_while_dead: false,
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
            let column = self.columns.partition_point(|column| column.start <= access.place(self.row)) - 1;
            access.rewrite(cursor.before(access.inst), &self.columns[column])?;
        }
        let keeps_markers = !self.is_used_while_dead && self.columns.len() <= MARKED_COLUMNS;
        let marked = if keeps_markers { &self.columns[..] } else { &[] };
        for &(_, marker) in self.markers.iter().filter(|&&(owner, _)| owner == function) {
            for column in marked.iter().filter(|column| !column.is_table) {
                let (op, Some(storage)) = (cursor.body[marker].op, column.storage) else { continue };
                cursor.before(marker).insert(op, Type::VOID, Flags::empty(), &[storage]);
            }
            cursor.body.layout.remove_inst(marker);
        }
        Ok(())
    }
}
