//! `dxil-typed-pointers`: gives every pointer the pointee type that LLVM 3.7 needs.
//!
//! Requires that each block follows its dominators, and that no phi or select has pointers. A variable and an
//! element have their own type. A parameter has the largest type that it is used as, and a use that wants another
//! gets a cast.
//!
//! ```llvm
//! %p = getelementptr [4 x i32], ptr %a, i32 0, i32 %i      %p = getelementptr [4 x i32], [4 x i32]* %a, i32 0, i32 %i
//! store i32 1, ptr %p                                      store i32 1, i32* %p
//! ```

use dxil_ir::{
    AddressSpace, CastOp, Const, ConstKind, ConstList, Cursor, Flags, FuncId, Inst, Kinds, Module, Op,
    Result, Type, TypeData, Value, ValueKind, bail,
};

use crate::Context;
use crate::analysis::{accessed, pointer_operand};
use crate::link::global_dce::resource_symbols;
use crate::rewrite::visit_insts;

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    if std::mem::replace(&mut module.typed_pointers, true) {
        return Ok(());
    }
    type_struct_fields(module);
    for function in module.live_functions().map(|(id, _)| id).collect::<Vec<_>>() {
        type_parameters(module, function)?;
    }
    let pointers = Kinds::VARIABLE | Kinds::ACCESS | Kinds::ADDRESS | Kinds::CALL | Kinds::CAST;
    module.edit_bodies(|cursor| {
        if !cursor.body.may_have(pointers) {
            return Ok(());
        }
        visit_insts(cursor, |cursor, inst| match cursor.body[inst].op {
            Op::Binary(_) => Ok(()),
            _ => type_instruction(cursor, inst),
        })
    })?;
    type_metadata(module);
    Ok(())
}

fn is_opaque(module: &Module, ty: Type) -> bool {
    matches!(module.types[ty], TypeData::Pointer { pointee: None, .. })
}

/// `pointer`, in the same address space, to `pointee`.
fn pointing_at(module: &mut Module, pointer: Type, pointee: Type) -> Type {
    module.types.pointer(Some(pointee), module.types.address_space(pointer).unwrap_or(AddressSpace::PRIVATE))
}

/// DXIL's handles hold an `i8*`.
fn type_struct_fields(module: &mut Module) {
    for ty in module.types.iter() {
        if let TypeData::Struct(definition) = &module.types[ty]
            && *definition.fields == [Type::PTR]
            && definition.name != dxil_ir::Symbol::EMPTY
        {
            let (name, packed) = (definition.name, definition.packed);
            let field = pointing_at(module, Type::PTR, Type::I8);
            module.types.define_struct(name, [field][..].into(), packed);
        }
    }
}

fn type_parameters(module: &mut Module, function: FuncId) -> Result<()> {
    if is_opaque(module, module.functions[function].result) {
        bail!(module.functions[function].pos, "a DXIL function cannot return a pointer");
    }
    if !module.functions[function].params.iter().any(|param| is_opaque(module, param.ty)) {
        return Ok(());
    }
    let mut largest_uses: Vec<Option<Type>> = vec![None; module.functions[function].params.len()];
    module.edit(function, |cursor| {
        for inst in cursor.body.layout.insts() {
            if let Some((at, ty)) = wanted_pointee(cursor, inst)
                && let ValueKind::Param(index) = cursor.body.arg(inst, at).kind()
            {
                let largest = &mut largest_uses[index as usize];
                *largest = largest.iter().copied().chain([ty]).max_by_key(|&ty| cursor.module.types.size(ty));
            }
        }
    });
    for (index, largest_use) in largest_uses.into_iter().enumerate() {
        let param = module.functions[function].params[index];
        if !is_opaque(module, param.ty) {
            continue;
        }
        let pointee = largest_use.or(param.pointee).unwrap_or(Type::I32);
        let ty = pointing_at(module, param.ty, pointee);
        let function = &mut module.functions[function];
        (function.params[index].ty, function.params[index].pointee) = (ty, None);
        function.body.iter_mut().for_each(|body| body.params[index] = ty);
    }
    Ok(())
}

/// Which operand of `inst` is an address, and what it must point at.
fn wanted_pointee(cursor: &Cursor<'_>, inst: Inst) -> Option<(usize, Type)> {
    match cursor.body[inst].op {
        Op::Gep(over) => Some((0, over)),
        op => accessed(cursor, inst).map(|(_, ty)| (pointer_operand(op), ty)),
    }
}

fn type_instruction(cursor: &mut Cursor<'_>, inst: Inst) -> Result<()> {
    let data = cursor.body[inst];
    if let Some((index, pointee)) = wanted_pointee(cursor, inst) {
        point_at(cursor, inst, index, pointee);
    } else if let Op::Call(callee) = data.op {
        for index in 0..cursor.module.functions[callee].params.len() {
            let wanted = cursor.module.types.pointee(cursor.module.functions[callee].params[index].ty);
            wanted.into_iter().for_each(|pointee| point_at(cursor, inst, index, pointee));
        }
    } else if matches!(data.op, Op::Cast(_)) || matches!(data.op, Op::Dx(op) if op.takes_pointer()) {
        for index in 0..cursor.body.stored_args(inst).len() {
            type_operand(cursor, inst, index);
        }
    }
    if is_opaque(cursor.module, data.ty) {
        let pointee = match data.op {
            Op::Alloca(local) => local.ty(),
            Op::Gep(over) => {
                indexed_type(cursor.module, over, cursor.body.operands(inst).map(Value::as_const))
            }
            Op::Cast(CastOp::Bitcast) => Type::I8,
            _ => bail!(data.pos, "DXIL can address only variables, and this pointer is not into one"),
        };
        cursor.body.set_type(inst, pointing_at(cursor.module, data.ty, pointee));
    }
    Ok(())
}

fn type_operand(cursor: &mut Cursor<'_>, inst: Inst, index: usize) -> Value {
    let arg = cursor.body.arg(inst, index);
    let ValueKind::Const(constant) = arg.kind() else { return arg };
    let typed = type_constant(cursor.module, constant).into();
    cursor.body.args_mut(inst)[index] = typed;
    typed
}

fn point_at(cursor: &mut Cursor<'_>, inst: Inst, index: usize, pointee: Type) {
    let pointer = type_operand(cursor, inst, index);
    let pointer_type = cursor.ty(pointer);
    if cursor.module.types.pointee(pointer_type) == Some(pointee) {
        return;
    }
    let wanted = pointing_at(cursor.module, pointer_type, pointee);
    let zero = cursor.before(inst).i32(0);
    let types = &mut cursor.module.types;
    let typed = match types.pointee(pointer_type) {
        Some(whole) if types.member(whole, 0) == Some(pointee) => {
            cursor.insert(Op::Gep(whole), wanted, Flags::INBOUNDS, &[pointer, zero, zero])
        }
        // A cast must keep the size, so it is to an array of what is wanted.
        Some(whole) if let Some(count @ 2..) = types.size(whole).checked_div(types.size(pointee)) => {
            let array = types.array(pointee, count as u32);
            let ty = pointing_at(cursor.module, wanted, array);
            let cast = cursor.insert(Op::Cast(CastOp::Bitcast), ty, Flags::empty(), &[pointer]);
            cursor.insert(Op::Gep(array), wanted, Flags::INBOUNDS, &[cast.into(), zero, zero])
        }
        _ => cursor.insert(Op::Cast(CastOp::Bitcast), wanted, Flags::empty(), &[pointer]),
    };
    cursor.body.args_mut(inst)[index] = typed.into();
}

/// What a `getelementptr` with these operands points at.
fn indexed_type(module: &Module, over: Type, operands: impl Iterator<Item = Option<Const>>) -> Type {
    let field =
        |index: Option<Const>| index.and_then(|index| module.constants.bits(index)).unwrap_or(0) as u32;
    operands.skip(2).fold(over, |ty, index| module.types.member(ty, field(index)).unwrap_or(ty))
}

fn type_metadata(module: &mut Module) {
    // Until now, an `undef` struct has stood for the `undef` pointer to it that is a resource's symbol.
    let stand_ins: hashbrown::HashSet<Const> = resource_symbols(module)
        .filter(|&symbol| !module.types.is_pointer(module.constants[symbol].ty))
        .collect();
    module.map_metadata_constants(|module, constant| {
        if !stand_ins.contains(&constant) {
            return type_constant(module, constant);
        }
        let pointer = pointing_at(module, Type::PTR, module.constants[constant].ty);
        module.undef(pointer)
    });
}

fn type_constant(module: &mut Module, constant: Const) -> Const {
    let ty = module.constants[constant].ty;
    if !is_opaque(module, ty) {
        return constant;
    }
    let (pointee, kind) = match module.constants[constant].kind.clone() {
        ConstKind::Global(global) => return module.address_of(global),
        ConstKind::Function(function) => return module.address_of_function(function),
        ConstKind::Expr(op, flags, operands) => {
            let mut operands: ConstList =
                operands.into_iter().map(|operand| type_constant(module, operand)).collect();
            let mut pointee = Type::I8;
            if let Op::Gep(over) = op {
                let base = pointing_at(module, ty, over);
                if module.constants[operands[0]].ty != base {
                    let cast =
                        ConstKind::Expr(Op::Cast(CastOp::Bitcast), Flags::empty(), operands[..1].into());
                    operands[0] = module.constants.intern(base, cast);
                }
                pointee = indexed_type(module, over, operands.iter().copied().map(Some));
            }
            (pointee, ConstKind::Expr(op, flags, operands))
        }
        kind => (Type::I8, kind),
    };
    let ty = pointing_at(module, ty, pointee);
    module.constants.intern(ty, kind)
}
