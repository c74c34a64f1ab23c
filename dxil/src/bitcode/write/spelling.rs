//! How bitcode spells what the IR holds in another way: constants, and the flags and hints of instructions.

use dxil_ir::*;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::codes::Attachment;

/// `constant` without what LLVM 3.7 lacks: poison, and the newer flags of an address.
/// `known` keeps the answers for compound constants, which can share their parts.
pub fn as_written(module: &mut Module, constant: Const, known: &mut HashMap<Const, Const>) -> Result<Const> {
    match module.constants[constant].kind {
        ConstKind::Poison => Ok(module.undef(module.constants[constant].ty)),
        ConstKind::Global(global) if !module.globals[global].removed => Ok(module.address_of(global)),
        ConstKind::Function(function) if !module.functions[function].removed => {
            Ok(module.address_of_function(function))
        }
        ConstKind::Global(_) | ConstKind::Function(_) => {
            bail!(SourcePos::NONE, "a constant names a variable or function that has been removed")
        }
        ConstKind::Aggregate(_) | ConstKind::Expr(..) => compound_as_written(module, constant, known),
        _ => Ok(constant),
    }
}

fn compound_as_written(
    module: &mut Module,
    constant: Const,
    known: &mut HashMap<Const, Const>,
) -> Result<Const> {
    if let Some(&written) = known.get(&constant) {
        return Ok(written);
    }
    let ConstData { ty, mut kind } = module.constants[constant].clone();
    if let ConstKind::Expr(_, flags, _) = &mut kind {
        *flags &= Flags::INBOUNDS;
    }
    if let ConstKind::Aggregate(operands) | ConstKind::Expr(_, _, operands) = &mut kind {
        for operand in operands {
            *operand = as_written(module, *operand, known)?;
        }
    }
    let written = module.constants.intern(ty, kind);
    known.insert(constant, written);
    Ok(written)
}

/// Whether `constant` is an array or vector whose record holds the bits of its members, not their ids.
pub fn is_plain_data(module: &Module, constant: Const) -> bool {
    let data = &module.constants[constant];
    match (&module.types[data.ty], &data.kind) {
        (TypeData::Array(element, 1..) | TypeData::Vector(element, _), ConstKind::Aggregate(members)) => {
            matches!(*element, Type::I16 | Type::I32 | Type::I64 | Type::F32 | Type::F64)
                && members.iter().all(|&member| module.constants.bits(member).is_some())
        }
        _ => false,
    }
}

/// The node that `inst` has attached under `kind`, if its flags or hints call for one.
pub fn attachment_node(module: &mut Module, inst: &InstData, kind: Attachment) -> Option<Md> {
    let mut marker = |flag| {
        let one = inst.flags.contains(flag).then(|| module.md_i32(1))?;
        Some(module.metadata.node(&[one]))
    };
    let operands: SmallVec<[Md; 2]> = match kind {
        Attachment::Precise => return marker(Flags::PRECISE),
        Attachment::NonUniform => return marker(Flags::NON_UNIFORM),
        Attachment::BranchHint => {
            let hint = inst.hints.branch()?;
            [module.md_string(kind.name()), module.md_i32(hint as u32)].into()
        }
        Attachment::LoopHint => {
            let request: &[Md] = match inst.hints.looping()? {
                LoopHint::Keep => &[module.md_string("llvm.loop.unroll.disable")],
                LoopHint::Unroll => &[module.md_string("llvm.loop.unroll.full")],
                LoopHint::UnrollBy(count) => {
                    &[module.md_string("llvm.loop.unroll.count"), module.md_i32(count)]
                }
            };
            SmallVec::from_slice(&[module.metadata.node(request)])
        }
    };
    // A hint's node starts with itself, which keeps it apart from those of other branches.
    let node = module.metadata.reserve();
    let operands: SmallVec<[Md; 3]> = [node].into_iter().chain(operands).collect();
    module.metadata.define(node, &operands, inst.pos);
    Some(node)
}
