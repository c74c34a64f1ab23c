//! Calls against their callee: a function, or a row of the intrinsic or DXIL table.

use super::instruction::Operation;
use super::{Verifier, refuse};
use crate::{DxOp, DxStruct, DxType, FuncId, Intrinsic, Op, Result, Slot, Type, TypeData, TypeList};

impl Verifier<'_> {
    pub(super) fn call(&self, call: &Operation<'_>) -> Result<()> {
        let has_token =
            call.arg_types.last() == Some(&Type::TOKEN) && call.args[call.args.len() - 1].as_inst().is_some();
        let count = call.args.len() - usize::from(has_token);
        let call = Operation { args: &call.args[..count], arg_types: &call.arg_types[..count], ..*call };
        match call.op {
            Op::Call(callee) => self.function_call(callee, &call),
            Op::Intrinsic(intrinsic) => self.intrinsic_call(intrinsic, &call),
            Op::Dx(op) => self.dx_call(op, &call),
            _ => Ok(()),
        }
    }

    fn function_call(&self, callee: FuncId, call: &Operation<'_>) -> Result<()> {
        let module = self.module;
        let Some(callee) = module.functions.get(callee) else { refuse!("the callee is from another module") };
        let params = callee.params.iter().map(|param| param.ty);
        if callee.removed {
            refuse!("`@{}` was deleted, but is still called", &module.symbols[callee.name]);
        }
        if callee.result == call.result && params.clone().eq(call.arg_types.iter().copied()) {
            return Ok(());
        }
        let (params, result) =
            (self.type_list(&params.collect::<TypeList>()), module.display_type(callee.result));
        let rule = format!("`@{}` is `({params}) -> {result}`", &module.symbols[callee.name]);
        Err(self.misfit(&rule, call.arg_types, call.result))
    }
}

/// Intrinsics.
impl Verifier<'_> {
    fn intrinsic_call(&self, intrinsic: Intrinsic, call: &Operation<'_>) -> Result<()> {
        let info = intrinsic.info();
        let is_overloaded = |slot: &Slot| matches!(slot, Slot::Floats | Slot::Ints | Slot::Numbers);
        let overload = match info.params.iter().position(is_overloaded) {
            Some(index) => call.arg_types.get(index),
            None if info.result == Slot::WithStatus => self.fields(call.result).first(),
            None => None,
        };
        let overload = overload.copied().unwrap_or(call.result);

        let mut args = call.arg_types.iter().peekable();
        let params_fit = info.params.iter().all(|&slot| {
            args.next_if(|&&ty| self.fits_slot(slot, ty, overload)).is_some()
                || matches!(slot, Slot::Optional(_))
        });
        if !(params_fit && args.next().is_none() && self.fits_slot(info.result, call.result, overload)) {
            let params = info.params.iter().map(|&slot| self.slot_name(slot)).collect::<Vec<_>>().join(", ");
            let rule = format!("`llvm.{}` is `({params}) -> {}`", info.name, self.slot_name(info.result));
            return Err(self.misfit(&rule, call.arg_types, call.result));
        }
        match self.broken_requirement(intrinsic, call) {
            Some(requirement) => refuse!("`llvm.{}` needs {requirement}", info.name),
            None => Ok(()),
        }
    }

    fn fits_slot(&self, slot: Slot, ty: Type, overload: Type) -> bool {
        let types = &self.module.types;
        let is_numbers = |ty| types.bits(types.scalar(ty)).is_some();
        match slot {
            Slot::Fixed(fixed) => ty == fixed,
            Slot::Floats => ty == overload && self.is_floats(ty),
            Slot::Ints => ty == overload && self.is_ints(ty),
            Slot::Numbers => ty == overload && is_numbers(ty),
            Slot::Element => ty == types.scalar(overload),
            Slot::Shaped(scalar) => self.is_shaped(ty, scalar, overload),
            Slot::ShapedInts => self.is_ints(ty) && types.lanes(ty) == types.lanes(overload),
            Slot::WithOverflow | Slot::WithExponent => {
                let scalar = if slot == Slot::WithOverflow { Type::I1 } else { Type::I32 };
                matches!(*self.fields(ty), [value, extra] if value == overload && self.is_shaped(extra, scalar, value))
            }
            Slot::Pair(&half) => {
                matches!(*self.fields(ty), [a, b] if a == b && self.fits_slot(half, a, overload))
            }
            Slot::WithStatus => {
                self.fields(ty) == [overload, Type::I1]
                    && (is_numbers(overload) || types.member_count(overload).is_some())
            }
            Slot::Row(len) => {
                let fields = self.fields(ty);
                fields.len() == len.into()
                    && fields.iter().all(|&f| f == fields[0] && types.bits(f).is_some())
            }
            Slot::AnyInt => self.is_int(ty),
            Slot::Coordinates => types.scalar(ty) == Type::I32,
            Slot::Location => types.scalar(ty) == Type::F32,
            Slot::AnyNumbers => is_numbers(ty),
            Slot::Varying => is_numbers(if let TypeData::Array(row, _) = types[ty] { row } else { ty }),
            Slot::Pointer => types.is_pointer(ty),
            Slot::Handle => self.is_handle(ty),
            Slot::Optional(&slot) => self.fits_slot(slot, ty, overload),
        }
    }

    /// What a well-typed call still lacks, where a signature cannot say it.
    fn broken_requirement(&self, intrinsic: Intrinsic, call: &Operation<'_>) -> Option<&'static str> {
        let types = &self.module.types;
        let is_matrix = |ty, rows: usize, columns: usize| {
            let dimension = |index: usize| self.immediate(call.args[index]);
            let lanes = dimension(rows).zip(dimension(columns)).and_then(|(a, b)| a.checked_mul(b));
            lanes.is_some() && types.lanes(ty) == lanes && types.scalar(ty) == types.scalar(call.result)
        };
        let (is_met, requirement) = match intrinsic {
            Intrinsic::MatrixMultiply => (
                is_matrix(call.arg_types[0], 2, 3)
                    && is_matrix(call.arg_types[1], 3, 4)
                    && is_matrix(call.result, 2, 4),
                "constant dimensions that match the lengths of its vectors, and one element type",
            ),
            Intrinsic::MatrixTranspose => {
                (is_matrix(call.result, 1, 2), "constant dimensions that match the length of its vector")
            }
            Intrinsic::IsFpClass | Intrinsic::Ctlz | Intrinsic::Cttz => {
                (self.immediate(call.args[1]).is_some(), "a constant as its second argument")
            }
            Intrinsic::Cross => (types.lanes(call.result) == Some(3), "vectors of three"),
            Intrinsic::SplitDouble => (types.scalar(call.arg_types[0]) == Type::F64, "doubles"),
            Intrinsic::IMul | Intrinsic::UMul => {
                (types.scalar(call.arg_types[0]) == Type::I32, "32-bit integers")
            }
            Intrinsic::BSwap => {
                (types.bits(types.scalar(call.result))?.is_multiple_of(16), "an even number of bytes")
            }
            _ => return None,
        };
        (!is_met).then_some(requirement)
    }

    fn slot_name(&self, slot: Slot) -> String {
        match slot {
            Slot::Fixed(ty) => self.module.display_type(ty).to_string(),
            Slot::Shaped(ty) => format!("{} per lane", self.module.display_type(ty)),
            Slot::Pair(&half) => format!("{{ {0}, {0} }}", self.slot_name(half)),
            Slot::Row(len) => format!("struct of {len} numbers"),
            Slot::Optional(&slot) => format!("optional {}", self.slot_name(slot)),
            Slot::Floats => "floats".into(),
            Slot::Ints => "integers".into(),
            Slot::Numbers | Slot::AnyNumbers | Slot::Varying => "numbers".into(),
            Slot::Element => "element".into(),
            Slot::ShapedInts => "integer per lane".into(),
            Slot::WithOverflow => "{ integers, i1 per lane }".into(),
            Slot::WithExponent => "{ floats, i32 per lane }".into(),
            Slot::WithStatus => "{ numbers, i1 }".into(),
            Slot::AnyInt => "integer".into(),
            Slot::Coordinates => "i32 or vector of i32".into(),
            Slot::Location => "float or vector of float".into(),
            Slot::Pointer => "pointer".into(),
            Slot::Handle => "resource".into(),
        }
    }

    fn is_handle(&self, ty: Type) -> bool {
        self.module.types.is_resource(ty) || self.module.is_dx_handle(ty)
    }
}

/// DXIL operations.
impl Verifier<'_> {
    fn dx_call(&self, op: DxOp, call: &Operation<'_>) -> Result<()> {
        let info = op.info();
        if call.args.len() != info.params.len() {
            let (needed, found) = (info.params.len(), call.args.len());
            refuse!("`{}` takes {needed} arguments after its opcode, but here it has {found}", info.name);
        }
        let overload = op.overload(self.module, call.result, |index| call.arg_types[index]);
        let misfit = |slot, ty| {
            let found = self.module.display_type(ty);
            (!self.fits_dx_type(slot, ty, overload))
                .then(|| format!("must be {}, but is `{found}`", self.dx_type_name(slot, overload)))
        };
        for (index, (param, &ty)) in info.params.iter().zip(call.arg_types).enumerate() {
            if let Some(misfit) = misfit(param.ty, ty) {
                refuse!("the argument `{}` of `{}` {misfit}", info.param_name(index), info.name);
            }
        }
        match misfit(info.result, call.result) {
            Some(misfit) => refuse!("the result of `{}` {misfit}", info.name),
            None => Ok(()),
        }
    }

    fn fits_dx_type(&self, slot: DxType, ty: Type, overload: Type) -> bool {
        let types = &self.module.types;
        match slot {
            DxType::Fixed(Type::PTR) => types.is_pointer(ty),
            DxType::Fixed(fixed) => ty == fixed,
            DxType::Overload => ty == overload && ty != Type::VOID,
            DxType::ResRet => self.fields(ty) == [overload, overload, overload, overload, Type::I32],
            DxType::Four => self.fields(ty) == [overload; 4],
            DxType::CBufRet => {
                let fields = self.fields(ty);
                matches!(
                    (types.bits(overload), fields.len()),
                    (Some(64), 2) | (Some(..=32), 4) | (Some(16), 8)
                ) && fields.iter().all(|&field| field == overload)
            }
            DxType::Handle => self.is_handle(ty),
            DxType::OtherHandle(&DxStruct { name, .. }) => {
                matches!(&types[ty], TypeData::Struct(definition) if &self.module.symbols[definition.name] == name)
            }
            DxType::Struct(&DxStruct { fields, .. }) => self.fields(ty) == fields,
        }
    }

    fn dx_type_name(&self, slot: DxType, overload: Type) -> String {
        let element = self.module.display_type(overload);
        match slot {
            DxType::Fixed(ty) => format!("`{}`", self.module.display_type(ty)),
            DxType::Overload if overload == Type::VOID => "a value".into(),
            DxType::Overload => format!("`{element}`"),
            DxType::ResRet => "a struct of four values and an `i32`".into(),
            DxType::Four => "a struct of four values".into(),
            DxType::CBufRet => "a struct of the values in one row of a constant buffer".into(),
            DxType::Handle => "a resource handle".into(),
            DxType::OtherHandle(&DxStruct { name, .. }) => format!("`%{name}`"),
            DxType::Struct(DxStruct { name, fields }) => {
                format!("`%{name}`, which is `{{ {} }}`", self.type_list(fields))
            }
        }
    }
}
