//! `dxil-op-lower`: leaves no intrinsic that DXIL lacks, and makes the handles.
//!
//! In the pipeline, earlier passes have lowered most intrinsics so that the optimiser could see the result.
//! Run alone, this pass does their work on whatever is left, and rebuilds a vector only for a user that needs
//! one. It then lowers handles, lists the resources, and lowers lifetime markers, which DXIL has from 1.6.
//!
//! ```llvm
//! %h = call … @llvm.dx.resource.handlefrombinding(…)      %h = call %dx.types.Handle @dx.op.createHandle(i32 57, …)
//! call void @llvm.lifetime.start(ptr %array)              store [4 x i32] undef, ptr %array
//! ```

use dxil_ir::{
    Cursor, DxOp, Effects, Inst, InstData, Intrinsic, Kinds, Module, Op, Result, ShaderModel, Type, bail,
    limits,
};

use super::intrinsics;
use crate::Context;
use crate::analysis::{Address, holds_resource, variable_type};
use crate::link::global_dce;
use crate::memory::sroa;
use crate::resources::{access, forward_handles, handles};
use crate::rewrite::{sweep_keeping, visit_insts};

const LIFETIME_MARKERS: ShaderModel = ShaderModel(6);

pub(crate) fn run(module: &mut Module, context: &Context) -> Result<()> {
    if has_earlier_work(module) {
        sroa::promote_all(module, |module, ty| holds_resource(&module.types, ty));
        access::run(module, context)?;
        intrinsics::run(module, context)?;
        module.edit_bodies(|cursor| {
            forward_extracts(cursor)?;
            forward_handles::forward(cursor)
        })?;
        global_dce::remove_unmentioned(module, |module, global| holds_resource(&module.types, global.ty));
    }
    handles::lower(module)?;
    let model = module.require_target()?.model;
    module.edit_bodies(|cursor| {
        if !cursor.body.may_have(Kinds::LIFETIME | Kinds::INTRINSIC) {
            return Ok(());
        }
        visit_insts(cursor, |cursor, inst| match cursor.body[inst].op {
            Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => {
                lower_marker(cursor.before(inst), inst, model);
                Ok(())
            }
            Op::Intrinsic(Intrinsic::GetPointer | Intrinsic::GetBasePointer) => {
                bail!(
                    cursor.body[inst].pos,
                    "a pointer into a resource can only be loaded from and stored to"
                )
            }
            _ => Ok(()),
        })
    })
}

/// Whether anything is left that the passes before this one remove.
fn has_earlier_work(module: &Module) -> bool {
    let is_work = |&InstData { op, ty, .. }: &InstData| match op {
        Op::Intrinsic(_) => op.kind().contains(Kinds::INTRINSIC),
        _ => {
            !ty.is_builtin()
                && op.kind().intersects(Kinds::ACCESS | Kinds::MERGE)
                && module.types.is_resource(ty)
        }
    };
    module.bodies().any(|(_, body)| {
        body.may_have(Kinds::INTRINSIC | Kinds::ACCESS | Kinds::MERGE)
            && body.layout.insts().any(|inst| is_work(&body[inst]))
    })
}

/// Lets the users of single lanes take them straight from the operations, and drops what nothing then needs.
fn forward_extracts(cursor: &mut Cursor<'_>) -> Result<()> {
    visit_insts(cursor, |cursor, inst| {
        let (data, args) = (cursor.body[inst], cursor.body.args(inst));
        if matches!(data.op, Op::ExtractElement | Op::ExtractValue)
            && let Some(value) = cursor.before(inst).fold(data.op, data.ty, data.flags, &args)
        {
            cursor.body.replace(inst, value);
        }
        Ok(())
    })?;
    sweep_keeping(cursor, |data| {
        data.op.effects() != Effects::empty() && data.op != Op::Dx(DxOp::CheckAccessFullyMapped)
    });
    Ok(())
}

fn lower_marker(cursor: &mut Cursor<'_>, marker: Inst, model: ShaderModel) {
    let pointer = cursor.body.arg(marker, cursor.body.stored_args(marker).len() - 1);
    let root = Address::root_of(cursor, pointer);
    let ty = variable_type(cursor, root);
    if model >= LIFETIME_MARKERS {
        let size = cursor.int(Type::I64, ty.map_or(-1i128, |ty| cursor.module.types.size(ty).into()));
        return cursor.body.set_args(marker, &[size, pointer]);
    }
    // The store is only a hint, so a variable that is too large to be one value goes without.
    let ty = ty.filter(|&ty| cursor.module.types.scalar_count(ty) <= limits::VALUE_SCALARS);
    // A store would wipe out an initialised global's first value.
    let init = cursor.as_global(root).and_then(|global| cursor.module.globals[global].init);
    if let Some(ty) = ty.filter(|_| init.is_none_or(|init| cursor.module.constants.is_undefined(init))) {
        let blank =
            if cursor.module.validator_version() < (1, 6) { cursor.zero(ty) } else { cursor.undef(ty) };
        cursor.store(blank, root);
    }
    cursor.body.layout.remove_inst(marker);
}
