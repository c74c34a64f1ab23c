//! A `getelementptr` into a cbuffer may name the plain struct of a `dx.Layout`, whose own offsets are not the true
//! ones. This makes it name the layout. Part of `dxil-cbuffer-access`.

use dxil_ir::{
    AddressSpace, Const, ConstKind, Module, Op, Result, SourcePos, TargetType, Type, TypeData, bail,
};
use hashbrown::HashMap;

use crate::rewrite::visit_insts;

/// The layout of each struct that has one, or `None` where it has several.
struct Layouts(HashMap<Type, Option<Type>>);

pub(super) fn index_by_layouts(module: &mut Module) -> Result<()> {
    let mut layouts = Layouts(HashMap::new());
    for ty in module.types.iter() {
        if let TypeData::Target(TargetType::Layout, inner, _) = &module.types[ty] {
            for &inner in inner {
                layouts.0.entry(inner).and_modify(|known| *known = None).or_insert(Some(ty));
            }
        }
    }
    if layouts.0.is_empty() {
        return Ok(());
    }
    module.edit_bodies(|cursor| {
        visit_insts(cursor, |cursor, inst| {
            let (data, mut args) = (cursor.body[inst], cursor.body.args(inst));
            for arg in &mut args {
                let Some(constant) = arg.as_const() else { continue };
                *arg = layouts.constant(cursor.module, constant, data.pos)?.into();
            }
            let op = layouts.op(cursor.module, data.op, data.ty, data.pos)?;
            cursor.body.redefine(inst, data.with_op(op), &args);
            Ok(())
        })
    })
}

impl Layouts {
    fn op(&self, module: &mut Module, op: Op, result: Type, pos: SourcePos) -> Result<Op> {
        match op {
            Op::Gep(over) if module.types.address_space(result) == Some(AddressSpace::CBUFFER) => {
                self.laid_out(module, over, pos).map(Op::Gep)
            }
            _ => Ok(op),
        }
    }

    fn laid_out(&self, module: &mut Module, ty: Type, pos: SourcePos) -> Result<Type> {
        if let TypeData::Array(element, len) = module.types[ty] {
            let element = self.laid_out(module, element, pos)?;
            return Ok(module.types.array(element, len));
        }
        match self.0.get(&ty) {
            Some(None) => {
                bail!(pos, "`{}` has several layouts, and this names none", module.display_type(ty))
            }
            known => Ok(known.copied().flatten().unwrap_or(ty)),
        }
    }

    fn constant(&self, module: &mut Module, constant: Const, pos: SourcePos) -> Result<Const> {
        let ty = module.constants[constant].ty;
        let ConstKind::Expr(op, flags, operands) = &module.constants[constant].kind else {
            return Ok(constant);
        };
        let (op, flags, mut operands) = (*op, *flags, operands.clone());
        operands[0] = self.constant(module, operands[0], pos)?;
        let kind = ConstKind::Expr(self.op(module, op, ty, pos)?, flags, operands);
        Ok(module.constants.intern(ty, kind))
    }
}
