//! `dxil-prepare`: enforces the last of DXIL's rules, which a correct program can break once it is optimised.
//!
//! Afterwards no operand that must have a value is `undef`, no constant address is out of bounds, and there is
//! no `unreachable`. `llvm.dx.break` reads DXC's `@dx.break.cond`, lifetime markers have the cast that LLVM 3.7
//! needs, and each block follows those that dominate it.
//!
//! ```llvm
//! %x = add i32 %a, undef      %x = add i32 %a, 0
//! unreachable                 ret void
//! ```

use dxil_ir::{
    Attributes, CastOp, ConstKind, Cursor, DxOp, DxType, Flags, Global, GlobalId, Inst, IntPredicate,
    Intrinsic, Module, Op, Result, Type, TypeData, Value,
};

use crate::Context;
use crate::analysis::accessed;
use crate::rewrite::{GlobalNames, reachable_cfg, supersede, sweep, visit_block};

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    let mut break_global = None;
    for function in module.definitions() {
        let result = module.functions[function].result;
        module.edit(function, |cursor| prepare(cursor, result, &mut break_global)).transpose()?;
    }
    Ok(())
}

fn prepare(cursor: &mut Cursor<'_>, result: Type, break_global: &mut Option<GlobalId>) -> Result<()> {
    let (mut always, mut has_dead_code) = (None, false);
    for &block in reachable_cfg(cursor.body).order() {
        cursor.body.layout.remove_block(block);
        cursor.body.layout.append_block(block);
    }
    for block in cursor.body.layout.blocks().collect::<smallvec::SmallVec<[_; 8]>>() {
        visit_block(cursor, block, |cursor, inst| {
            let data = cursor.body[inst];
            match data.op {
                Op::Unreachable if !follows_exit(cursor, inst) => {
                    let value = (result != Type::VOID).then(|| cursor.zero(result));
                    cursor.body.redefine(inst, data.with_op(Op::Ret), value.as_slice());
                }
                Op::Intrinsic(Intrinsic::Break) => {
                    let always = *always
                        .get_or_insert_with(|| opaque_true(cursor.before(inst).at_entry(), break_global));
                    cursor.body.replace(inst, always);
                }
                Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => {
                    cast_marked_pointer(cursor.before(inst), inst)
                }
                Op::Phi => {}
                Op::Dx(op) if is_exact(cursor, op, data) => {
                    define_operands(cursor, inst);
                    cursor.body.set_flags(inst, data.flags | Flags::PRECISE);
                }
                Op::Gep(_) => {
                    define_operands(cursor, inst);
                    make_constant_address(cursor, inst);
                }
                _ if accessed(cursor, inst).is_some_and(|(pointer, _)| is_out_of_bounds(cursor, pointer)) => {
                    let nothing = cursor.zero(data.ty);
                    supersede(cursor, inst, nothing);
                    has_dead_code = true;
                }
                _ => {
                    // A constant that was not there before can make an invalid operand, such as a zero divisor.
                    if (define_operands(cursor, inst) || has_dead_code)
                        && let Some(value) = refold(cursor.before(inst), inst)
                    {
                        cursor.body.replace(inst, value);
                        has_dead_code = true;
                    }
                }
            }
            Ok(())
        })?;
    }
    if has_dead_code {
        sweep(cursor);
    }
    Ok(())
}

/// A driver may refactor a DXIL operation unless it is marked, and an instruction only if it is.
fn is_exact(cursor: &Cursor<'_>, op: DxOp, data: dxil_ir::InstData) -> bool {
    let has_full_precision = data.ty != Type::F16 || cursor.module.has_native_16_bit();
    let may_be_refactored = matches!(
        op,
        DxOp::FMad | DxOp::Dot2 | DxOp::Dot3 | DxOp::Dot4 | DxOp::FMax | DxOp::FMin | DxOp::Saturate
    );
    may_be_refactored && !data.flags.is_fast() && has_full_precision
}

fn refold(cursor: &mut Cursor<'_>, inst: Inst) -> Option<Value> {
    let (data, args) = (cursor.body[inst], cursor.body.args(inst));
    let divides_by_zero =
        matches!(data.op, Op::Binary(op) if op.is_int_division()) && cursor.bits(args[1]) == Some(0);
    if divides_by_zero { Some(cursor.int(data.ty, -1)) } else { cursor.evaluate(data.op, data.ty, &args) }
}

fn follows_exit(cursor: &Cursor<'_>, inst: Inst) -> bool {
    let exits = |op| matches!(op, Op::Dx(op) if op.info().attributes.contains(Attributes::NORETURN));
    cursor.body.layout.prev_inst(inst).is_some_and(|previous| exits(cursor.body[previous].op))
}

/// A `true` that drivers know not to fold.
fn opaque_true(cursor: &mut Cursor<'_>, global: &mut Option<GlobalId>) -> Value {
    let ty = cursor.module.types.array(Type::I32, 1);
    let global = *global.get_or_insert_with(|| {
        let name = cursor.module.symbols.intern("dx.break.cond");
        let name = GlobalNames::new(cursor.module).fresh(cursor.module, name);
        let init = Some(cursor.module.zero(ty));
        cursor.module.globals.alloc(Global { init, is_constant: true, ..Global::new(name, ty) })
    });
    let (array, zero) = (cursor.module.address_of(global), cursor.module.i32(0));
    let element = ConstKind::Expr(Op::Gep(ty), Flags::INBOUNDS, [array, zero, zero][..].into());
    let element = cursor.module.constants.intern(Type::PTR, element);
    let loaded = cursor.load(Type::I32, element.into());
    cursor.icmp_imm(IntPredicate::Eq, loaded, 0)
}

fn cast_marked_pointer(cursor: &mut Cursor<'_>, marker: Inst) {
    let last = cursor.body.stored_args(marker).len() - 1;
    let pointer = cursor.body.arg(marker, last);
    if cursor.def(pointer).is_none_or(|(_, op)| op != Op::Cast(CastOp::Bitcast)) {
        let cast = cursor.insert(Op::Cast(CastOp::Bitcast), cursor.ty(pointer), Flags::empty(), &[pointer]);
        cursor.body.args_mut(marker)[last] = cast.into();
    }
}

fn make_constant_address(cursor: &mut Cursor<'_>, gep: Inst) {
    let data = cursor.body[gep];
    if let Some(operands) = cursor.body.operands(gep).map(Value::as_const).collect() {
        let address =
            cursor.module.constants.intern(data.ty, ConstKind::Expr(data.op, Flags::INBOUNDS, operands));
        cursor.body.replace(gep, address.into());
    }
}

/// Whether `pointer` has a constant index past its array. The program must not get there.
fn is_out_of_bounds(cursor: &Cursor<'_>, pointer: Value) -> bool {
    let (array, index) = match (
        cursor.def(pointer),
        pointer.as_const().map(|constant| &cursor.module.constants[constant].kind),
    ) {
        (Some((gep, Op::Gep(array))), _) => (array, cursor.body.operands(gep).nth(2)),
        (_, Some(ConstKind::Expr(Op::Gep(array), _, operands))) => {
            (*array, operands.get(2).map(|&index| index.into()))
        }
        _ => return false,
    };
    // A library's unbounded array of resources is declared with no length.
    let types = &cursor.module.types;
    if matches!(types[array], TypeData::Array(element, 0) if matches!(types[element], TypeData::Struct(_))) {
        return false;
    }
    index
        .and_then(|index| cursor.as_u32(index))
        .zip(cursor.module.types.member_count(array))
        .is_some_and(|(index, len)| index >= len)
}

/// Makes zero each undefined operand that the validator wants a value for. Returns whether there was one.
#[inline(always)]
fn define_operands(cursor: &mut Cursor<'_>, inst: Inst) -> bool {
    cursor.body.operands(inst).any(|arg| cursor.is_undefined(arg)) && replace_undefined(cursor, inst)
}

fn replace_undefined(cursor: &mut Cursor<'_>, inst: Inst) -> bool {
    let mut changed = false;
    for index in 0..cursor.body.stored_args(inst).len() {
        let arg = cursor.body.arg(inst, index);
        if cursor.is_undefined(arg) && !may_be_undefined(cursor, inst, index) {
            cursor.body.args_mut(inst)[index] = cursor.zero(cursor.ty(arg));
            changed = true;
        }
    }
    changed
}

fn may_be_undefined(cursor: &Cursor<'_>, inst: Inst, index: usize) -> bool {
    let op = match cursor.body[inst].op {
        Op::Dx(op) => op,
        Op::Store(_) => return cursor.module.types.bits(cursor.ty(cursor.body.arg(inst, 0))).is_none(),
        op => return matches!(op, Op::InsertElement | Op::InsertValue | Op::ShuffleVector) && index == 0,
    };
    let params = op.info().params;

    if params.get(index).is_some_and(|param| param.ty == DxType::Overload) {
        // A store's values, as far as its mask goes.
        let is_masked = |(first, mask)| {
            cursor.as_u32(cursor.body.arg(inst, mask)).is_some_and(|mask| mask >> (index - first) & 1 == 0)
        };
        return stored_values(op).map_or(op == DxOp::CalculateLOD, is_masked);
    }
    match op.info().param_name(index) {
        "index" | "coord0" | "c0" | "regIndex" => false,
        "offset0" if matches!(op, DxOp::AtomicBinOp | DxOp::AtomicCompareExchange) => false,
        // Which further coordinates a resource takes depends on its kind.
        _ => op == DxOp::LoadInput || params.first().is_some_and(|first| first.ty == DxType::Handle),
    }
}

/// Where a store has its first value and its mask.
fn stored_values(op: DxOp) -> Option<(usize, usize)> {
    match op {
        DxOp::BufferStore | DxOp::RawBufferStore => Some((3, 7)),
        DxOp::TextureStore | DxOp::TextureStoreSample => Some((4, 8)),
        _ => None,
    }
}
