//! Carries each integer of an illegal width in a legal container.
//!
//! The container's upper bits are left as they fall. Only an operation that would see them clears or
//! sign-extends them first, and the folder drops the masks that known bits make needless.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use dxil_ir::BinOp::{AShr, And, LShr, Or, SDiv, SRem, Shl, UDiv, URem, Xor};
use dxil_ir::{
    CastOp, Cursor, DxOp, DxType, Flags, Inst, InstData, IntPredicate, Op, Result, Type, Value, Values, bail,
    low_bits,
};

use super::wide;
use crate::memory::scalarizer::scalarize;
use crate::rewrite::{add_twin, fill_twin, reachable_cfg, sweep_keeping, visit_block, width};

#[inline]
fn is_odd(cursor: &Cursor<'_>, ty: Type, has_16_bit: bool) -> bool {
    !matches!(ty, Type::I32 | Type::F32 | Type::VOID | Type::I1 | Type::I64)
        && (ty != Type::I16 || !has_16_bit)
        && cursor.module.types.int_bits(ty).is_some()
}

/// Whether `inst` gives an illegal width, or computes on `i1` with more than logic.
#[inline]
pub(super) fn is_illegal(cursor: &Cursor<'_>, inst: Inst, has_16_bit: bool) -> bool {
    let data = &cursor.body[inst];
    let operand_type = || cursor.ty(cursor.body.arg(inst, 0));
    is_odd(cursor, data.ty, has_16_bit)
        || match data.op {
            Op::Binary(op) => data.ty == Type::I1 && !matches!(op, And | Or | Xor),
            Op::ICmp(_) | Op::Switch => {
                operand_type() == Type::I1 || is_odd(cursor, operand_type(), has_16_bit)
            }
            Op::Cast(_) => is_odd(cursor, operand_type(), has_16_bit),
            Op::Dx(op) => lacks_overload(cursor, op, cursor.body.operands(inst).next(), has_16_bit),
            _ => false,
        }
}

/// Whether the `first` operand sets the overload of `op`, to an integer that it cannot have.
#[inline]
fn lacks_overload(cursor: &Cursor<'_>, op: DxOp, first: Option<Value>, has_16_bit: bool) -> bool {
    let first = first.filter(|_| op.info().params.first().is_some_and(|param| param.ty == DxType::Overload));
    first
        .map(|first| cursor.ty(first))
        .is_some_and(|ty| is_odd(cursor, ty, has_16_bit) || ty == Type::I1 && !op.has_overload(ty))
}

pub(super) fn legalize(cursor: &mut Cursor<'_>, has_16_bit: bool) -> Result<()> {
    let mut legalizer =
        Legalizer { has_16_bit, containers: SecondaryMap::new(), twins: Vec::new(), has_pairs: false };
    for &block in reachable_cfg(cursor.body).order() {
        visit_block(cursor, block, |cursor, inst| legalizer.visit(cursor, inst))?;
    }
    for twin in std::mem::take(&mut legalizer.twins) {
        fill_twin(cursor, twin, |cursor, value| legalizer.carried(cursor, value));
    }
    if legalizer.has_pairs {
        scalarize(cursor)?;
    }
    sweep_keeping(cursor, |data| !data.op.effects().is_empty());
    Ok(())
}

struct Legalizer {
    has_16_bit: bool,
    containers: SecondaryMap<Inst, PackedOption<Value>>,
    twins: Vec<Inst>,
    has_pairs: bool,
}

impl Legalizer {
    fn visit(&mut self, cursor: &mut Cursor<'_>, inst: Inst) -> Result<()> {
        let data = cursor.body[inst];
        let is_odd = |cursor: &Cursor<'_>, ty| is_odd(cursor, ty, self.has_16_bit);
        let reads_odd =
            data.op != Op::Phi && cursor.body.operands(inst).any(|arg| is_odd(cursor, cursor.ty(arg)));
        if !reads_odd && !is_illegal(cursor, inst, self.has_16_bit) {
            return Ok(());
        }
        let (gives_odd, args) = (is_odd(cursor, data.ty), cursor.before(inst).body.args(inst));
        match self.compute(cursor, inst, data, &args)? {
            Some(value) if gives_odd => {
                cursor.body.copy_name(inst.into(), value);
                cursor.body.layout.remove_inst(inst);
                self.containers[inst] = value.into();
            }
            Some(value) => {
                let value = if cursor.ty(value) == data.ty {
                    value
                } else {
                    wide::resize(cursor, CastOp::ZExt, value, data.ty)
                };
                cursor.body.replace(inst, value);
            }
            None => self.keep(cursor, inst),
        }
        Ok(())
    }

    /// What `inst` gives, in a container if its type is illegal. `None` keeps the instruction.
    fn compute(
        &mut self,
        cursor: &mut Cursor<'_>,
        inst: Inst,
        data: InstData,
        args: &[Value],
    ) -> Result<Option<Value>> {
        Ok(Some(match data.op {
            Op::Phi => {
                let ty = self.container(cursor, data.ty);
                let twin = add_twin(cursor, inst, ty);
                self.twins.push(twin);
                twin.into()
            }
            Op::Select => {
                let (a, b) = (self.carried(cursor, args[1]), self.carried(cursor, args[2]));
                cursor.select(args[0], a, b)
            }
            Op::Binary(op) => {
                let (a, b) = match op {
                    SDiv | SRem => {
                        (self.extended(cursor, args[0], true), self.extended(cursor, args[1], true))
                    }
                    UDiv | URem | LShr | AShr => {
                        (self.extended(cursor, args[0], op == AShr), self.extended(cursor, args[1], false))
                    }
                    Shl => (self.carried(cursor, args[0]), self.extended(cursor, args[1], false)),
                    _ => (self.carried(cursor, args[0]), self.carried(cursor, args[1])),
                };
                if op.is_int_division() && wide::is_pair(cursor, a) {
                    bail!(data.pos, "DXIL cannot divide integers wider than 64 bits");
                }
                wide::binary(cursor, op, a, b)
            }
            Op::ICmp(predicate) => {
                let [a, b] = [args[0], args[1]].map(|arg| self.extended(cursor, arg, predicate.is_signed()));
                wide::compare(cursor, predicate, a, b)
            }
            Op::Cast(op) => self.cast(cursor, op, args[0], data.ty)?,
            Op::Dx(op) => return self.dx(cursor, op, data, args),
            Op::Switch | Op::Gep(_) => {
                for (index, &arg) in args.iter().enumerate() {
                    if cursor.module.types.int_bits(cursor.ty(arg)).is_some() {
                        let extended = self.extended(cursor, arg, data.op != Op::Switch);
                        if wide::is_pair(cursor, extended) {
                            bail!(
                                data.pos,
                                "DXIL cannot index by, or switch on, an integer wider than 64 bits"
                            );
                        }
                        cursor.body.args_mut(inst)[index] = extended;
                    }
                }
                return Ok(None);
            }
            _ => return Ok(None),
        }))
    }

    fn cast(&mut self, cursor: &mut Cursor<'_>, op: CastOp, value: Value, ty: Type) -> Result<Value> {
        let (from, to) = (cursor.ty(value), if ty.is_float() { ty } else { self.container(cursor, ty) });
        Ok(match op {
            CastOp::Trunc => {
                let carried = self.carried(cursor, value);
                wide::resize(cursor, CastOp::ZExt, carried, to)
            }
            CastOp::ZExt | CastOp::SExt if from == Type::I1 => wide::resize(cursor, op, value, to),
            CastOp::ZExt | CastOp::SExt => {
                let extended = self.extended(cursor, value, op == CastOp::SExt);
                wide::resize(cursor, op, extended, to)
            }
            CastOp::UiToFp | CastOp::SiToFp if width(cursor, from) <= 64 => {
                let extended = self.extended(cursor, value, op == CastOp::SiToFp);
                cursor.cast(op, extended, ty)
            }
            CastOp::FpToUi | CastOp::FpToSi if width(cursor, ty) <= 64 => cursor.cast(op, value, to),
            // A `half` of minimum precision has no bits of its own to cast.
            CastOp::Bitcast if from == Type::F16 => {
                let single = cursor.cast(CastOp::FpExt, value, Type::F32);
                cursor.dx(DxOp::LegacyF32ToF16, Type::VOID, &[single])
            }
            CastOp::Bitcast if ty == Type::F16 => {
                let bits = self.extended(cursor, value, false);
                let single = cursor.dx(DxOp::LegacyF16ToF32, Type::VOID, &[bits]);
                cursor.cast(CastOp::FpTrunc, single, ty)
            }
            CastOp::Bitcast if from == ty => self.carried(cursor, value),
            _ => {
                let (from, to) = (cursor.module.display_type(from), cursor.module.display_type(ty));
                bail!(cursor.pos, "DXIL has no `{op}` from `{from}` to `{to}`")
            }
        })
    }

    /// Arithmetic and wave operations take the container. Those on resources and signatures keep their width.
    fn dx(
        &mut self,
        cursor: &mut Cursor<'_>,
        op: DxOp,
        data: InstData,
        args: &[Value],
    ) -> Result<Option<Value>> {
        let params = op.info().params;
        if !lacks_overload(cursor, op, args.first().copied(), self.has_16_bit) {
            return Ok(None);
        }
        let is_signed = match op {
            DxOp::WaveActiveOp => cursor.bits(args[2]) == Some(0),
            _ => matches!(op, DxOp::IMax | DxOp::IMin | DxOp::FirstbitSHi),
        };
        let mut operands = Values::from_slice(args);
        for (operand, _) in operands.iter_mut().zip(params).filter(|(_, param)| param.ty == DxType::Overload)
        {
            *operand = self.extended(cursor, *operand, is_signed);
        }
        let container = cursor.ty(operands[0]);
        let Some(result) = wide::dx(cursor, op, data.flags, &operands) else {
            bail!(data.pos, "DXIL has no `{}` of integers wider than 64 bits", op.info().name);
        };
        let spare = wide::width(cursor, container) - width(cursor, cursor.ty(args[0]));
        Ok(Some(match op {
            DxOp::Bfrev => wide::binary_imm(cursor, LShr, result, spare.into()),
            DxOp::FirstbitHi | DxOp::FirstbitSHi => {
                let (is_none, within) = (
                    cursor.icmp_imm(IntPredicate::Slt, result, 0),
                    cursor.binary_imm(dxil_ir::BinOp::Sub, result, spare),
                );
                cursor.select(is_none, result, within)
            }
            _ => result,
        }))
    }

    /// Leaves an instruction whose widths others have fixed, and converts around it.
    fn keep(&mut self, cursor: &mut Cursor<'_>, inst: Inst) {
        for index in 0..cursor.body.stored_args(inst).len() {
            let arg = cursor.body.arg(inst, index);
            if let Some(container) = arg.as_inst().and_then(|arg| self.containers[arg].expand()) {
                cursor.body.args_mut(inst)[index] =
                    wide::resize(cursor, CastOp::ZExt, container, cursor.ty(arg));
            }
        }
    }

    fn container(&mut self, cursor: &mut Cursor<'_>, ty: Type) -> Type {
        match width(cursor, ty) {
            16 if self.has_16_bit => ty,
            ..=32 => Type::I32,
            33..=64 => Type::I64,
            _ => {
                self.has_pairs = true;
                cursor.module.types.vector(Type::I64, 2)
            }
        }
    }

    /// `value` in its container, with anything in the upper bits.
    fn carried(&mut self, cursor: &mut Cursor<'_>, value: Value) -> Value {
        let ty = self.container(cursor, cursor.ty(value));
        match (value.as_inst().and_then(|inst| self.containers[inst].expand()), cursor.bits(value)) {
            (Some(container), _) => cursor.body.resolve(container),
            (_, Some(bits)) => wide::constant(cursor, ty, bits),
            _ if cursor.is_undefined(value) => cursor.zero(ty),
            _ if cursor.ty(value) == ty => value,
            _ => cursor.insert(Op::Cast(CastOp::ZExt), ty, Flags::empty(), &[value]).into(),
        }
    }

    /// `value` in its container, with upper bits that copy its sign or are zero.
    fn extended(&mut self, cursor: &mut Cursor<'_>, value: Value, is_signed: bool) -> Value {
        let (bits, carried) = (width(cursor, cursor.ty(value)), self.carried(cursor, value));
        if !is_signed {
            return wide::binary_imm(cursor, And, carried, low_bits(bits));
        }
        let spare = (wide::width(cursor, cursor.ty(carried)) - bits).into();
        let raised = wide::binary_imm(cursor, Shl, carried, spare);
        wide::binary_imm(cursor, AShr, raised, spare)
    }
}
