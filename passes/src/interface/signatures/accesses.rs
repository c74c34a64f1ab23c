//! Reads of inputs and writes of outputs, as DXIL's operations on one scalar.

use dxil_ir::{
    BinOp, CastOp, Cursor, Diagnostic, DxOp, Inst, IntPredicate, Intrinsic, Op, Result, SourcePos, Type,
    TypeData, Value, Values, bail,
};

use super::elements::Declared;
use crate::shader::scalar_type;

/// Rewrites the accesses of a function that has these inputs and outputs.
pub(super) fn lower(cursor: &mut Cursor<'_>, signatures: Option<&[Vec<Declared>; 2]>) -> Result<()> {
    use DxOp::*;
    for inst in cursor.body.layout.insts().collect::<Vec<_>>() {
        let (op, pos) = (cursor.body[inst].op, cursor.body[inst].pos);
        let is_output = match op {
            Op::Intrinsic(Intrinsic::StoreOutput) | Op::Dx(StoreOutput) => true,
            Op::Intrinsic(Intrinsic::LoadInput) => false,
            Op::Dx(LoadInput | EvalCentroid | EvalSampleIndex | EvalSnapped | AttributeAtVertex) => false,
            _ => continue,
        };
        let args = cursor.body.call_args(inst);
        let is_lowered = matches!(op, Op::Dx(_));
        let declared = match signatures {
            None if is_lowered => continue,
            Some(both) if is_lowered || args.len() == 4 => &both[usize::from(is_output)],
            _ => return Err(placeholder(pos)),
        };
        let Some(declared) = cursor.as_u32(args[0]).and_then(|id| declared.get(id as usize)) else {
            bail!(
                pos,
                "this names no element of the {} signature",
                if is_output { "output" } else { "input" }
            );
        };
        if !is_lowered {
            Access::new(cursor.before(inst), declared, &args)?.lower(
                cursor,
                inst,
                is_output.then_some(args[3]),
            )?;
        } else if declared.operation.is_some() {
            bail!(
                pos,
                "`{}` is not in a register, so only `llvm.dx.load.input` can read it",
                declared.element.name
            );
        } else {
            cursor.body.args_mut(inst)[0] = cursor.i32(declared.id);
        }
    }
    Ok(())
}

fn placeholder(pos: SourcePos) -> Diagnostic {
    Diagnostic::new(
        pos,
        "this input or output has only a placeholder id: the IR does not say what its semantic is",
    )
    .with_help("clang 22 and 23 write no signatures; describe the entry point in `!dx.semantic.signatures`")
}

/// Where an access starts in its element.
struct Access<'a> {
    declared: &'a Declared,
    row: Value,
    column: u32,
}

impl<'a> Access<'a> {
    fn new(cursor: &Cursor<'_>, declared: &'a Declared, args: &[Value]) -> Result<Self> {
        match cursor.as_u32(args[2]) {
            Some(column) => Ok(Self { declared, row: args[1], column }),
            None => bail!(cursor.pos, "the column of `{}` must be a constant", declared.element.name),
        }
    }

    fn lower(&self, cursor: &mut Cursor<'_>, inst: Inst, stored: Option<Value>) -> Result<()> {
        let ty = stored.map_or(cursor.body[inst].ty, |value| cursor.ty(value));
        let (row_type, rows) = match cursor.module.types[ty] {
            TypeData::Array(row, rows) => (row, Some(rows)),
            _ => (ty, None),
        };
        self.check(cursor, row_type, rows.unwrap_or(1))?;
        let mut loaded = Values::new();
        for offset in 0..rows.unwrap_or(1) {
            let row = cursor.binary_imm(BinOp::Add, self.row, offset);
            match stored {
                Some(whole) => {
                    let value = if rows.is_some() { cursor.extract(whole, offset) } else { whole };
                    self.store(cursor, row, value);
                }
                None => loaded.push(self.load(cursor, row, row_type)),
            }
        }
        if stored.is_some() {
            cursor.body.layout.remove_inst(inst);
        } else {
            let value = if rows.is_some() { cursor.compose(ty, &loaded) } else { loaded[0] };
            cursor.body.replace(inst, value);
        }
        Ok(())
    }

    fn check(&self, cursor: &Cursor<'_>, row_type: Type, rows: u32) -> Result<()> {
        let (element, types) = (&self.declared.element, &cursor.module.types);
        let (name, component, scalar) = (&element.name, element.component, types.scalar(row_type));
        if scalar != scalar_type(component) && (scalar != Type::I1 || component.is_float()) {
            bail!(cursor.pos, "`{name}` is of `{component}`, not `{}`", cursor.module.display_type(scalar));
        }
        let last_row = cursor.as_u32(self.row).unwrap_or(0).saturating_add(rows);
        if last_row > element.rows()
            || self.column + types.lanes(row_type).unwrap_or(1) > element.columns.into()
        {
            bail!(
                cursor.pos,
                "this reaches outside `{name}`, which is {} by {}",
                element.rows(),
                element.columns
            );
        }
        Ok(())
    }

    fn place(&self, cursor: &mut Cursor<'_>, row: Value, lane: u32, last: Value) -> [Value; 4] {
        [cursor.i32(self.declared.id), row, cursor.int(Type::I8, self.column + lane), last]
    }

    fn load(&self, cursor: &mut Cursor<'_>, row: Value, ty: Type) -> Value {
        let (held, wanted) = (scalar_type(self.declared.element.component), cursor.module.types.scalar(ty));
        let lanes = (0..cursor.module.types.lanes(ty).unwrap_or(1)).map(|lane| {
            let value = if let Some(operation) = self.declared.operation {
                let word = cursor.dx(operation, Type::I32, &[]);
                cursor.resize(CastOp::ZExt, word, held)
            } else {
                let no_vertex = cursor.undef(Type::I32);
                let args = self.place(cursor, row, lane, no_vertex);
                cursor.dx(DxOp::LoadInput, held, &args)
            };
            if wanted == held { value } else { cursor.icmp_imm(IntPredicate::Ne, value, 0) }
        });
        let lanes: Values = lanes.collect();
        cursor.compose(ty, &lanes)
    }

    fn store(&self, cursor: &mut Cursor<'_>, row: Value, value: Value) {
        let held = scalar_type(self.declared.element.component);
        for (scalar, lane) in cursor.lanes(value).into_iter().zip(0..) {
            let scalar = cursor.cast(CastOp::ZExt, scalar, held);
            let args = self.place(cursor, row, lane, scalar);
            cursor.dx(DxOp::StoreOutput, held, &args);
        }
    }
}
