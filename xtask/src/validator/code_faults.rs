//! Seeded faults in a function's code. Each leaves well-formed IR, so only DXIL's own rules can refuse it.

use dxil::ir::*;
use fastrand::Rng;

use super::faults::nearby;

const SCALARS: [Type; 8] =
    [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64, Type::F16, Type::F32, Type::F64];

fn pick(cursor: &Cursor<'_>, rng: &mut Rng, wanted: impl Fn(Op) -> bool) -> Option<Inst> {
    rng.choice(cursor.body.layout.insts().filter(|&inst| wanted(cursor.body[inst].op)).collect::<Vec<_>>())
}

fn go_somewhere(cursor: &mut Cursor<'_>, rng: &mut Rng) -> Option<Inst> {
    let place = pick(cursor, rng, |op| op != Op::Phi)?;
    cursor.before(place);
    Some(place)
}

/// Inserts an instruction as it is, where the cursor's own methods might fold it.
fn put(cursor: &mut Cursor<'_>, op: Op, ty: Type, args: &[Value]) -> Value {
    cursor.insert(op, ty, Flags::empty(), args).into()
}

/// An earlier value of the block of `place` that has the type `ty`.
fn earlier(cursor: &Cursor<'_>, place: Inst, ty: Type, rng: &mut Rng) -> Option<Value> {
    let before = std::iter::successors(Some(place), |&inst| cursor.body.layout.prev_inst(inst)).skip(1);
    rng.choice(before.filter(|&inst| cursor.body[inst].ty == ty).collect::<Vec<_>>()).map(Value::from)
}

fn pointer_to(cursor: &mut Cursor<'_>, ty: Type) -> Type {
    cursor.module.types.pointer(Some(ty), AddressSpace::PRIVATE)
}

fn local(cursor: &mut Cursor<'_>, ty: Type) -> Value {
    let pointer = pointer_to(cursor, ty);
    put(cursor, Op::Alloca(Local::new(ty, Align::NONE)), pointer, &[])
}

fn some_type(cursor: &mut Cursor<'_>, rng: &mut Rng) -> Option<Type> {
    let mut ty = rng.choice([Type::I32, Type::F32, Type::I32, Type::F32, Type::I1, Type::I8])?;
    for _ in 0..rng.u8(..3) {
        let types = &mut cursor.module.types;
        ty = match rng.u8(..9) {
            0..3 => types.array(ty, 3),
            3 => types.tuple(&[ty, Type::I32]),
            4 => types.vector(Type::F32, 4),
            5 => types.int(rng.choice([2, 24, 33])?),
            6 => types.pointer(Some(ty), AddressSpace::PRIVATE),
            7 => cursor.module.dx_type(DxType::Handle, Type::VOID),
            _ => cursor.module.dx_type(DxType::ResRet, Type::F32),
        };
    }
    Some(ty)
}

pub fn variable(cursor: &mut Cursor<'_>, rng: &mut Rng) -> Option<()> {
    go_somewhere(cursor, rng)?;
    let ty = some_type(cursor, rng)?;
    let variable = local(cursor, ty);
    if rng.bool() {
        put(cursor, Op::Load(Align::NONE), ty, &[variable]);
    }
    Some(())
}

pub fn instruction(cursor: &mut Cursor<'_>, rng: &mut Rng) -> Option<()> {
    let place = go_somewhere(cursor, rng)?;
    let [zero, one] = [0, 1].map(|value| cursor.i32(value));
    let value = earlier(cursor, place, Type::I32, rng).unwrap_or(one);
    let (array, pair) = (cursor.module.types.array(Type::I32, 4), cursor.module.types.tuple(&[Type::I32; 2]));
    let (op, ty, args) = match rng.u8(..11) {
        0 => {
            let other = rng.choice([zero, one, cursor.undef(Type::I32)])?;
            (
                Op::Binary(rng.choice([BinOp::UDiv, BinOp::SDiv, BinOp::URem, BinOp::Add])?),
                Type::I32,
                vec![value, other],
            )
        }
        1 => (Op::Cast(CastOp::Trunc), cursor.module.types.int(rng.choice([1, 8, 16, 24])?), vec![value]),
        2 => (Op::InsertValue, pair, vec![cursor.zero(pair), value, zero]),
        3 => (Op::ExtractValue, Type::I32, vec![cursor.zero(pair), zero]),
        4 => {
            let vector = cursor.module.types.vector(Type::I32, 2);
            (Op::InsertElement, vector, vec![cursor.undef(vector), value, zero])
        }
        5 => (Op::Cast(CastOp::PtrToInt), Type::I32, vec![local(cursor, Type::I32)]),
        6 => (
            Op::Gep(array),
            pointer_to(cursor, Type::I32),
            vec![local(cursor, array), zero, cursor.i32(rng.u32(..8))],
        ),
        7 => (Op::AtomicRmw(RmwOp::Add), Type::I32, vec![local(cursor, Type::I32), value]),
        8 => {
            let (from, to) =
                (rng.choice([array, pair, Type::I32])?, rng.choice([pair, Type::F32, Type::I8])?);
            (Op::Cast(CastOp::Bitcast), pointer_to(cursor, to), vec![local(cursor, from)])
        }
        9 => (Op::Cast(CastOp::Bitcast), Type::F16, vec![cursor.int(Type::I16, 1)]),
        _ => {
            let target = cursor.module.types.pointer(Some(Type::I32), AddressSpace(rng.u32(1..5)));
            (Op::Cast(CastOp::AddrSpaceCast), target, vec![local(cursor, Type::I32)])
        }
    };
    put(cursor, op, ty, &args);
    Some(())
}

/// Adds a call of any operation, or copies, removes or exchanges one.
pub fn operation(cursor: &mut Cursor<'_>, rng: &mut Rng) -> Option<()> {
    if rng.bool() {
        return any_operation(cursor, rng);
    }
    let call = pick(cursor, rng, |op| matches!(op, Op::Dx(_)))?;
    let InstData { op: Op::Dx(op), ty, .. } = cursor.body[call] else { return None };
    match rng.u8(..3) {
        0 if ty == Type::VOID => cursor.body.layout.remove_inst(call),
        1 => {
            let args = cursor.body.args(call);
            put(cursor.before(call), Op::Dx(op), ty, &args);
        }
        _ => {
            let is_alike = |other: &&DxOp| **other != op && other.info().class == op.info().class;
            cursor.body[call].op =
                Op::Dx(*rng.choice(DxOp::ALL.iter().filter(is_alike).collect::<Vec<_>>())?);
        }
    }
    Some(())
}

fn any_operation(cursor: &mut Cursor<'_>, rng: &mut Rng) -> Option<()> {
    let (place, op) = (go_somewhere(cursor, rng)?, *rng.choice(DxOp::ALL)?);
    let may_be_wrong = rng.u8(..4) == 0;
    let overloads: Vec<_> = SCALARS.into_iter().filter(|&ty| may_be_wrong || op.has_overload(ty)).collect();
    let overload = if op.has_overload(Type::VOID) { Type::VOID } else { rng.choice(overloads)? };
    let mut args = Vec::new();
    for param in op.info().params {
        let ty = cursor.module.dx_type(param.ty, overload);
        args.push(match cursor.module.types.bits(ty) {
            Some(_) => cursor.int(ty, rng.u8(..3)),
            None => earlier(cursor, place, ty, rng)?,
        });
    }
    let result = cursor.module.dx_type(op.info().result, overload);
    put(cursor, Op::Dx(op), result, &args);
    Some(())
}

/// Changes one argument of an operation. Each operation that the function has is as likely as any other.
pub fn operand(cursor: &mut Cursor<'_>, rng: &mut Rng) -> Option<()> {
    let ops = cursor
        .body
        .layout
        .insts()
        .filter_map(|inst| if let Op::Dx(op) = cursor.body[inst].op { Some(op) } else { None });
    let chosen = rng.choice(ops.collect::<std::collections::BTreeSet<_>>())?;
    let call = pick(cursor, rng, |op| op == Op::Dx(chosen))?;
    let index = rng.choice(0..cursor.body.stored_args(call).len())?;
    let old = cursor.body.arg(call, index);
    let ty = cursor.ty(old);
    let new = match (rng.u8(..4), cursor.module.types.bits(ty)) {
        (0, _) => cursor.undef(ty),
        (1, _) => earlier(cursor, call, ty, rng)?,
        (_, Some(_)) => cursor.int(ty, nearby(cursor.bits(old).unwrap_or(0) as u64, rng)),
        (_, None) => {
            let mut members = cursor.module.constants.operands(old.as_const()?).to_vec();
            let member = rng.choice(&mut members)?;
            let bits = cursor.module.constants.bits(*member)? as u64;
            *member = cursor.module.int(cursor.module.constants[*member].ty, nearby(bits, rng));
            cursor.module.aggregate(ty, members).into()
        }
    };
    cursor.body.args_mut(call)[index] = new;
    (new != old).then_some(())
}

/// Puts two blocks with random edges in the way, or a call of a new function.
pub fn control_flow(cursor: &mut Cursor<'_>, rng: &mut Rng) -> Option<()> {
    let place = go_somewhere(cursor, rng)?;
    if rng.u8(..4) == 0 {
        return call(cursor, rng);
    }
    let (head, tail) = cursor.body.split_block(place);
    let added = [(); 2].map(|()| cursor.body.add_block_after(head));
    for block in [head, added[0], added[1]] {
        let targets = [rng.choice(added)?, rng.choice([added[0], added[1], tail])?];
        match rng.u8(..12) {
            0 if block != head => put(cursor.at_end(block), Op::Unreachable, Type::VOID, &[]),
            _ => put(
                cursor.at_end(block),
                Op::CondBr,
                Type::VOID,
                &[Value::TRUE, targets[0].into(), targets[1].into()],
            ),
        };
    }
    Some(())
}

/// Calls a function that is empty, recursive or only declared.
fn call(cursor: &mut Cursor<'_>, rng: &mut Rng) -> Option<()> {
    let name = cursor.module.symbols.intern("planted");
    let callee = cursor.module.functions.alloc(Function::new(name, Type::VOID, []));
    put(cursor, Op::Call(callee), Type::VOID, &[]);
    if rng.u8(..3) != 0 {
        let mut body = Body::new([]);
        let block = body.layout.create_block();
        body.layout.append_block(block);
        let mut inner = Cursor::new(cursor.module, &mut body);
        for op in rng.bool().then_some(Op::Call(callee)).into_iter().chain([Op::Ret]) {
            put(inner.at_end(block), op, Type::VOID, &[]);
        }
        cursor.module.functions[callee].body = Some(Box::new(body));
    }
    Some(())
}

/// Adds a variable, mostly groupshared and near the limit, and mostly uses it.
pub fn global(cursor: &mut Cursor<'_>, rng: &mut Rng) -> Option<()> {
    go_somewhere(cursor, rng)?;
    let len = rng.choice([1, 4096, 7168, 7169, 8192, 8193, 20_000])?;
    let ty =
        if rng.u8(..4) == 0 { some_type(cursor, rng)? } else { cursor.module.types.array(Type::I32, len) };
    let mut global = Global::new(cursor.module.symbols.intern("planted"), ty);
    global.space = if rng.u8(..4) == 0 { AddressSpace::PRIVATE } else { AddressSpace::GROUPSHARED };
    match rng.bool() {
        true => global.linkage = Linkage::External,
        false => global.init = Some(cursor.module.undef(ty)),
    }
    let space = global.space;
    let global = cursor.module.globals.alloc(global);
    if rng.u8(..8) != 0 {
        let (address, pointer) =
            (cursor.module.address_of(global), cursor.module.types.pointer(Some(ty), space));
        let zero = cursor.i32(0);
        put(cursor, Op::Gep(ty), pointer, &[address.into(), zero]);
    }
    Some(())
}
