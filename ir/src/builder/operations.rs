//! Intrinsics and DXIL operations, typed by their tables.

use smallvec::SmallVec;

use super::{Builder, State, Val};
use crate::{DxOp, DxType, Flags, Intrinsic, Op, Result, Slot, Type, Value, Values};

/// Intrinsics and DXIL operations.
impl Builder {
    /// Calls an intrinsic on scalars or vectors: mathematics, wave operations, derivatives and barriers.
    ///
    /// ```
    /// # use dxil_ir::{Intrinsic, Type, builder::Builder};
    /// # let b = Builder::new();
    /// # b.compute("main", [8, 8, 1], || {
    /// let inside = b.intrinsic(Intrinsic::UMin, [b.thread_id(), 255.into()]);
    /// assert_eq!(b.type_of(inside), b.vector_type(Type::I32, 3));
    /// # });
    /// # b.finish().unwrap();
    /// ```
    pub fn intrinsic(&self, intrinsic: Intrinsic, args: impl AsRef<[Val]>) -> Val {
        let args = args.as_ref();
        self.compute_value(|state| state.intrinsic(intrinsic, args))
    }

    /// Calls any DXIL operation. The arguments are those of its [row](DxOp::info), without the opcode; a
    /// resource's [handle](Self::handle) goes where it takes one. [`Type::VOID`] stands for no overload.
    ///
    /// ```
    /// # use dxil_ir::{DxOp, Type, builder::Builder};
    /// let b = Builder::new();
    /// b.compute("main", [32, 1, 1], || {
    ///     let peers = b.dx(DxOp::WaveMatch, Type::I32, [b.thread_index()]);
    ///     b.dx(DxOp::Countbits, Type::I32, [b.extract(peers, 0)]);
    /// });
    /// assert_eq!(b.finish()?.target.unwrap().to_string(), "cs_6_5");
    /// # Ok::<(), dxil_ir::Diagnostic>(())
    /// ```
    pub fn dx(&self, op: DxOp, overload: Type, args: impl AsRef<[Val]>) -> Val {
        let args = args.as_ref();
        self.compute_value(|state| state.dx(op, overload, args))
    }

    /// The thread's place in the dispatch, as three integers: `SV_DispatchThreadID`.
    pub fn thread_id(&self) -> Val {
        self.per_axis(Intrinsic::ThreadId)
    }

    /// The group's place in the dispatch, as three integers: `SV_GroupID`.
    pub fn group_id(&self) -> Val {
        self.per_axis(Intrinsic::GroupId)
    }

    /// The thread's place in its group, as three integers: `SV_GroupThreadID`.
    pub fn thread_id_in_group(&self) -> Val {
        self.per_axis(Intrinsic::ThreadIdInGroup)
    }

    /// The thread's number in its group: `SV_GroupIndex`.
    pub fn thread_index(&self) -> Val {
        self.intrinsic(Intrinsic::FlatThreadId, [])
    }

    fn per_axis(&self, intrinsic: Intrinsic) -> Val {
        self.vector((0..3).map(|axis| self.intrinsic(intrinsic, [axis.into()])))
    }
}

impl State {
    fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Val]) -> Result<Value> {
        let info = intrinsic.info();
        let required = info.params.iter().filter(|slot| !matches!(slot, Slot::Optional(_))).count();
        if !(required..=info.params.len()).contains(&args.len()) {
            misuse!("`{}` takes {required} arguments, not {}", info.name, args.len());
        }
        let slots = || info.params.iter().copied().zip(args.iter().copied());
        let generic: SmallVec<[_; 4]> =
            slots().filter(|(slot, _)| matches!(slot, Slot::Floats | Slot::Ints | Slot::Numbers)).collect();
        let ty = self.common_type(generic.iter().map(|&(_, arg)| arg))?;
        if let Some(&(slot @ (Slot::Floats | Slot::Ints), _)) = generic.first() {
            self.expect_numbers(ty, slot == Slot::Floats, info.name)?;
        }
        let values = slots().map(|(slot, arg)| match self.slot_type(slot, ty) {
            Some(ty) => self.operand_as(arg, ty),
            None => self.operand(arg).map(|(value, _)| value),
        });
        let values = values.collect::<Result<Values>>()?;
        let result = self
            .slot_type(info.result, ty)
            .filter(|_| !generic.is_empty() || matches!(info.result, Slot::Fixed(_)));
        match result {
            Some(result) if result != Type::TOKEN => Ok(self.call(Op::Intrinsic(intrinsic), result, values)),
            _ => misuse!("`{}` is made through a method of the builder, or as its DXIL operation", info.name),
        }
    }

    /// The type in `slot` of an intrinsic that works on `ty`, if that settles it.
    fn slot_type(&mut self, slot: Slot, ty: Type) -> Option<Type> {
        Some(match slot {
            Slot::Fixed(fixed) => fixed,
            Slot::Floats | Slot::Ints | Slot::Numbers => ty,
            Slot::Element => self.module.types.scalar(ty),
            Slot::Shaped(scalar) => self.module.types.shaped_like(ty, scalar),
            Slot::ShapedInts => self.module.types.shaped_like(ty, Type::I32),
            Slot::WithOverflow | Slot::WithExponent => {
                let scalar = if slot == Slot::WithOverflow { Type::I1 } else { Type::I32 };
                let extra = self.module.types.shaped_like(ty, scalar);
                self.module.types.tuple(&[ty, extra])
            }
            Slot::Pair(&half) => {
                let half = self.slot_type(half, ty)?;
                self.module.types.tuple(&[half; 2])
            }
            _ => return None,
        })
    }

    pub(super) fn dx(&mut self, op: DxOp, overload: Type, args: &[Val]) -> Result<Value> {
        let info = op.info();
        if !op.has_overload(self.known(overload)?) && !matches!(info.overloads, "u" | "o") {
            misuse!("`{}` has no overload for `{}`", info.name, self.spell(overload));
        }
        if args.len() != info.params.len() {
            misuse!("`{}` takes {} arguments, not {}", info.name, info.params.len(), args.len());
        }
        let values = info.params.iter().zip(args).enumerate().map(|(index, (param, &arg))| {
            let ty = match self.own_type(arg)? {
                Some(ty) if param.ty == DxType::Handle && self.module.types.is_resource(ty) => ty,
                _ => self.module.dx_type(param.ty, overload),
            };
            self.operand_as(arg, ty)
                .or_else(|error| misuse!("`{}` of `{}`: {error}", info.param_name(index), info.name))
        });
        let values = values.collect::<Result<Values>>()?;
        let result = self.module.dx_type(info.result, overload);
        Ok(self.call(Op::Dx(op), result, values))
    }

    /// Adds a call of any kind, with the convergence token that it needs.
    pub(super) fn call(&mut self, op: Op, result: Type, mut args: Values) -> Value {
        if self.is_convergent(op) {
            args.push(self.convergence_token());
        }
        let flags = if self.module.types.scalar(result).is_float() { self.math } else { Flags::empty() };
        self.cursor().insert(op, result, flags, &args).into()
    }
}
