//! `dxil-packed-vectors`: loads and stores vectors of `i1`, and of other lanes that are not whole bytes, as integers.
//!
//! LLVM packs such lanes bit by bit, and its optimiser reads a word as `<32 x i1>` to test one bit. Afterwards
//! every scalar in memory starts at a byte, as the other passes assume.
//!
//! ```llvm
//! %bits = load <64 x i1>, ptr %p      %0 = load <2 x i32>, ptr %p
//!                                     %bits = bitcast <2 x i32> %0 to <64 x i1>
//! ```

use dxil_ir::{CastOp, Cursor, Inst, Kinds, Module, Op, Result, Type, TypeData, Types, bail, limits};

use crate::Context;
use crate::analysis::{Address, accessed, resource_at};
use crate::rewrite::{load_part, store_part, visit_insts};

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    if !module.types.iter().any(|ty| packed_bits(&module.types, ty).is_some()) {
        return Ok(());
    }
    module.edit_bodies(
        |cursor| if cursor.body.may_have(Kinds::ACCESS) { visit_insts(cursor, unpack) } else { Ok(()) },
    )
}

fn packed_bits(types: &Types, ty: Type) -> Option<u32> {
    let TypeData::Vector(lane, len) = types[ty] else { return None };
    types.int_bits(lane).filter(|&bits| bits % 8 != 0 || !bits.is_power_of_two()).map(|bits| bits * len)
}

fn unpack(cursor: &mut Cursor<'_>, inst: Inst) -> Result<()> {
    let Some((pointer, ty)) = accessed(cursor, inst) else { return Ok(()) };
    let Some(bits) = packed_bits(&cursor.module.types, ty) else { return Ok(()) };
    // In a resource of `bool`, each has a word.
    if resource_at(cursor, Address::root_of(cursor, pointer)).is_some_and(|resource| resource.element == ty) {
        return Ok(());
    }
    let types = &mut cursor.before(inst).module.types;
    let carrier = match bits {
        _ if bits % 32 == 0 && bits / 32 <= limits::VECTOR_LANES => types.vector(Type::I32, bits / 32),
        ..=limits::INTEGER_BITS => types.int(bits),
        _ => bail!(
            cursor.pos,
            "a packed vector of more than {} bits must fill whole words",
            limits::INTEGER_BITS
        ),
    };
    if let Op::Store(_) = cursor.body[inst].op {
        let value = cursor.cast(CastOp::Bitcast, cursor.body.arg(inst, 0), carrier);
        store_part(cursor, inst, 0, value);
        cursor.body.layout.remove_inst(inst);
    } else {
        let loaded = load_part(cursor, inst, 0, carrier);
        let value = cursor.cast(CastOp::Bitcast, loaded, ty);
        cursor.body.replace(inst, value);
    }
    Ok(())
}
