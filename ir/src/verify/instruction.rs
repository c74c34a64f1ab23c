//! The number and types of each operation's operands, and of its result.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::{Verifier, refuse};
use crate::{CastOp, ConstKind, Diagnostic, Op, Result, RmwOp, SourcePos, TargetType, Type, TypeData, Value};

/// An instruction or a constant expression, whose operands and types have each been checked alone.
pub(super) struct Operation<'a> {
    pub(super) op: Op,
    pub(super) result: Type,
    pub(super) args: &'a [Value],
    pub(super) arg_types: &'a [Type],
}

impl Verifier<'_> {
    #[inline]
    pub(super) fn operation(&mut self, operation: &Operation<'_>) -> Result<()> {
        let &Operation { op, result, args, arg_types } = operation;
        let types = &self.module.types;
        let has_no_result = result == Type::VOID;
        let fits = match (op, arg_types) {
            (Op::Call(_) | Op::Intrinsic(_) | Op::Dx(_), _) => return self.call(operation),
            (Op::Binary(op), &[a, b]) => {
                a == result && b == result && if op.is_float() { self.is_floats(a) } else { self.is_ints(a) }
            }
            (Op::FNeg, &[value]) => value == result && self.is_floats(value),
            (Op::Freeze, &[value]) => value == result,
            (Op::Cast(cast), &[from]) => self.can_cast(cast, from, result),
            (Op::ICmp(_), &[a, b]) => {
                a == b && (self.is_ints(a) || types.is_pointer(a)) && self.is_shaped(result, Type::I1, a)
            }
            (Op::FCmp(_), &[a, b]) => a == b && self.is_floats(a) && self.is_shaped(result, Type::I1, a),
            (Op::Select, &[condition, a, b]) => {
                a == result
                    && b == result
                    && (condition == Type::I1 || self.is_shaped(condition, Type::I1, a))
            }
            (Op::ExtractElement, &[vector, index]) => self.is_lane_of(result, vector) && self.is_int(index),
            (Op::InsertElement, &[vector, element, index]) => {
                vector == result && self.is_lane_of(element, vector) && self.is_int(index)
            }
            (Op::ShuffleVector, &[a, b, mask]) => {
                a == b
                    && types.lanes(mask).is_some()
                    && self.is_lane_of(types.scalar(result), a)
                    && self.is_shaped(mask, Type::I32, result)
                    && self.shuffle_mask(args[2], a).map(|()| true)?
            }
            (Op::ExtractValue, &[aggregate, _, ..]) => self.member_at(aggregate, &args[1..])? == result,
            (Op::InsertValue, &[aggregate, member, _, ..]) => {
                aggregate == result && self.member_at(aggregate, &args[2..])? == member
            }
            (Op::Alloca(local), []) => {
                self.variable_type(local.ty()).map(|()| self.points_at(result, local.ty()))?
            }
            (Op::Load(_), &[pointer]) => !has_no_result && self.points_at(pointer, result),
            (Op::Store(_), &[value, pointer]) => has_no_result && self.points_at(pointer, value),
            (Op::Gep(source), &[base, ref indices @ ..]) => {
                self.sized_type(source)?;
                indices.iter().all(|&index| self.is_int(index))
                    && self.points_at(base, source)
                    && types.address_space(result) == types.address_space(base)
                    && self.points_at(result, self.element_at(source, args.get(2..).unwrap_or_default())?)
            }
            (Op::AtomicRmw(rmw), &[pointer, value]) => {
                let is_number = self.is_int(value) || rmw == RmwOp::Xchg && value.is_float();
                is_number && value == result && self.points_at(pointer, value)
            }
            (Op::CmpXchg, &[pointer, old, new]) => {
                old == new
                    && self.is_int(old)
                    && self.points_at(pointer, old)
                    && self.fields(result) == [old, Type::I1]
            }
            (Op::Phi, edges) => !has_no_result && edges.chunks(2).all(|edge| edge == [result, Type::LABEL]),
            (Op::Br, [Type::LABEL]) | (Op::CondBr, [Type::I1, Type::LABEL, Type::LABEL]) => has_no_result,
            (Op::Switch, &[value, ..]) => {
                has_no_result
                    && self.is_int(value)
                    && arg_types.chunks(2).all(|case| case == [value, Type::LABEL])
                    && self.switch_cases(&args[2..]).map(|()| true)?
            }
            (Op::Ret, [] | [_]) | (Op::Unreachable, []) => has_no_result,
            _ => false,
        };
        if fits { Ok(()) } else { Err(self.misfit(&rule(op), arg_types, result)) }
    }

    /// The error that states `rule`, and the types that break it.
    #[cold]
    pub(super) fn misfit(&self, rule: &str, arg_types: &[Type], result: Type) -> Diagnostic {
        let (args, result) = (self.type_list(arg_types), self.module.display_type(result));
        Diagnostic::new(SourcePos::NONE, format!("{rule}, but here it is `({args}) -> {result}`"))
    }

    pub(super) fn type_list(&self, types: &[Type]) -> String {
        types.iter().map(|&ty| self.module.display_type(ty).to_string()).collect::<Vec<_>>().join(", ")
    }

    fn can_cast(&self, cast: CastOp, from: Type, to: Type) -> bool {
        use CastOp::*;
        let types = &self.module.types;
        let width = |ty| types.bits(types.scalar(ty));
        let total_width = |ty| Some(width(ty)? * types.lanes(ty).unwrap_or(1));
        let grows = width(to).cmp(&width(from));
        let fits = match cast {
            Trunc => self.is_ints(from) && self.is_ints(to) && grows == Ordering::Less,
            ZExt | SExt => self.is_ints(from) && self.is_ints(to) && grows == Ordering::Greater,
            FpTrunc => self.is_floats(from) && self.is_floats(to) && grows == Ordering::Less,
            FpExt => self.is_floats(from) && self.is_floats(to) && grows == Ordering::Greater,
            FpToUi | FpToSi => self.is_floats(from) && self.is_ints(to),
            UiToFp | SiToFp => self.is_ints(from) && self.is_floats(to),
            PtrToInt => types.is_pointer(from) && self.is_int(to),
            IntToPtr => self.is_int(from) && types.is_pointer(to),
            AddrSpaceCast => types.is_pointer(from) && types.is_pointer(to),
            Bitcast if types.is_pointer(from) => types.address_space(from) == types.address_space(to),
            Bitcast => {
                return from == to || total_width(from).is_some() && total_width(from) == total_width(to);
            }
        };
        fits && types.lanes(from) == types.lanes(to)
    }

    fn shuffle_mask(&self, mask: Value, source: Type) -> Result<()> {
        let constants = &self.module.constants;
        let Some(mask) = mask.as_const().filter(|&mask| !matches!(constants[mask].kind, ConstKind::Expr(..)))
        else {
            refuse!("the mask of `shufflevector` must be a constant");
        };
        let lanes = 2 * self.module.types.lanes(source).unwrap_or(0);
        let exists =
            |&lane| constants.bits(lane).map_or(constants.is_undefined(lane), |lane| lane < lanes.into());
        if !constants.operands(mask).iter().all(exists) {
            refuse!("the mask of `shufflevector` names a lane past the {lanes} that its operands have");
        }
        Ok(())
    }

    /// The member that the indices of `extractvalue` or `insertvalue` reach.
    fn member_at(&self, aggregate: Type, indices: &[Value]) -> Result<Type> {
        let types = &self.module.types;
        indices.iter().try_fold(aggregate, |ty, &index| {
            let exists = |&index: &u32| types.lanes(ty).is_none() && Some(index) < types.member_count(ty);
            match self.immediate(index).filter(exists).and_then(|index| types.member(ty, index)) {
                Some(member) => Ok(member),
                None => Err(self.no_member(ty, index)),
            }
        })
    }

    /// The element that the indices of `getelementptr`, after its first, reach.
    fn element_at(&self, source: Type, indices: &[Value]) -> Result<Type> {
        let types = &self.module.types;
        indices.iter().try_fold(source, |ty, &index| {
            let element = match types[ty] {
                TypeData::Array(element, _) | TypeData::Vector(element, _) => Some(element),
                TypeData::Struct(_) | TypeData::Target(TargetType::Layout, ..) => {
                    self.immediate(index).and_then(|index| types.member(ty, index))
                }
                _ => None,
            };
            element.ok_or_else(|| self.no_member(ty, index))
        })
    }

    #[cold]
    fn no_member(&self, ty: Type, index: Value) -> Diagnostic {
        let ty = self.module.display_type(ty);
        let message = match self.immediate(index) {
            Some(index) => format!("`{ty}` has no member {index}"),
            None => format!("a member of `{ty}` can only be chosen by a constant that is in range"),
        };
        Diagnostic::new(SourcePos::NONE, message)
    }

    fn switch_cases(&self, cases: &[Value]) -> Result<()> {
        let mut values = SmallVec::<[_; 16]>::new();
        for case in cases.iter().step_by(2) {
            match case.as_const().filter(|&value| self.module.constants.bits(value).is_some()) {
                Some(value) => values.push(value),
                None => refuse!("each case of a `switch` must be a constant integer"),
            }
        }
        crate::sort_by_pair(&mut values, |value| (value.0.into(), 0));
        match values.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => refuse!("`switch` has two cases for `{}`", self.module.display_const(pair[0])),
            None => Ok(()),
        }
    }
}

/// Questions about checked types and operands.
impl Verifier<'_> {
    pub(super) fn is_int(&self, ty: Type) -> bool {
        self.module.types.int_bits(ty).is_some()
    }

    pub(super) fn is_ints(&self, ty: Type) -> bool {
        self.is_int(self.module.types.scalar(ty))
    }

    pub(super) fn is_floats(&self, ty: Type) -> bool {
        matches!(self.module.types[self.module.types.scalar(ty)], TypeData::Float(_))
    }

    /// Whether `ty` is `scalar`, or a vector of it when `shape` is one of that length.
    pub(super) fn is_shaped(&self, ty: Type, scalar: Type, shape: Type) -> bool {
        let types = &self.module.types;
        types.scalar(ty) == scalar && types.lanes(ty) == types.lanes(shape)
    }

    fn is_lane_of(&self, lane: Type, vector: Type) -> bool {
        matches!(self.module.types[vector], TypeData::Vector(element, _) if element == lane)
    }

    /// An opaque pointer points at anything.
    pub(super) fn points_at(&self, pointer: Type, ty: Type) -> bool {
        matches!(self.module.types[pointer], TypeData::Pointer { pointee, .. } if pointee.is_none_or(|p| p == ty))
    }

    /// The fields of a struct. Anything else has none.
    pub(super) fn fields(&self, ty: Type) -> &[Type] {
        match &self.module.types[ty] {
            TypeData::Struct(definition) => &definition.fields,
            _ => &[],
        }
    }

    /// The value of a constant integer.
    pub(super) fn immediate(&self, value: Value) -> Option<u32> {
        let (constants, constant) = (&self.module.constants, value.as_const()?);
        constants.bits(constant).filter(|_| self.is_int(constants[constant].ty))?.try_into().ok()
    }
}

/// What `op` asks of its types, for an error message.
fn rule(op: Op) -> String {
    let (name, rule) = match op {
        Op::Binary(op) if op.is_float() => (op.keyword(), "takes two floats of the type that it gives"),
        Op::Binary(op) => (op.keyword(), "takes two integers of the type that it gives"),
        Op::FNeg => ("fneg", "takes a float of the type that it gives"),
        Op::Freeze => ("freeze", "takes a value of the type that it gives"),
        Op::Cast(cast) => (cast.keyword(), cast_rule(cast)),
        Op::ICmp(_) => ("icmp", "takes two integers or pointers of one type, and gives `i1` for each lane"),
        Op::FCmp(_) => ("fcmp", "takes two floats of one type, and gives `i1` for each lane"),
        Op::Select => ("select", "takes an `i1` and two values of the type that it gives"),
        Op::ExtractElement => ("extractelement", "takes a vector and an integer, and gives an element"),
        Op::InsertElement => ("insertelement", "takes a vector, one of its elements and an integer"),
        Op::ShuffleVector => {
            ("shufflevector", "takes two vectors of one type and an `i32` for each lane that it gives")
        }
        Op::ExtractValue => ("extractvalue", "takes an aggregate and indices, and gives that member"),
        Op::InsertValue => ("insertvalue", "takes an aggregate, a value of the member's type, and indices"),
        Op::Alloca(_) => ("alloca", "gives a pointer to its variable"),
        Op::Load(_) => ("load", "takes a pointer to the value that it gives"),
        Op::Store(_) => ("store", "takes a value and a pointer to it"),
        Op::Gep(_) => ("getelementptr", "takes a pointer and integers, and gives a pointer to that element"),
        Op::AtomicRmw(_) => ("atomicrmw", "takes a pointer and an integer of the type that it gives"),
        Op::CmpXchg => ("cmpxchg", "takes a pointer and two integers, and gives `{ integer, i1 }`"),
        Op::Phi => ("phi", "takes a value of its own type, and a block, for each edge"),
        Op::Br | Op::CondBr => ("br", "takes a block, or an `i1` and two blocks"),
        Op::Switch => {
            ("switch", "takes an integer and a block, then a constant of that type and a block for each case")
        }
        Op::Ret => ("ret", "takes at most one value"),
        Op::Unreachable => ("unreachable", "takes nothing"),
        Op::Bundle => ("bundle", "is never placed in a block"),
        Op::Call(_) | Op::Intrinsic(_) | Op::Dx(_) => ("call", "must match its callee"),
    };
    format!("`{name}` {rule}")
}

fn cast_rule(cast: CastOp) -> &'static str {
    match cast {
        CastOp::Trunc => "makes each integer narrower",
        CastOp::ZExt | CastOp::SExt => "makes each integer wider",
        CastOp::FpTrunc => "makes each float narrower",
        CastOp::FpExt => "makes each float wider",
        CastOp::FpToUi | CastOp::FpToSi => "turns each float into an integer",
        CastOp::UiToFp | CastOp::SiToFp => "turns each integer into a float",
        CastOp::PtrToInt => "turns a pointer into an integer",
        CastOp::IntToPtr => "turns an integer into a pointer",
        CastOp::Bitcast => "keeps the width of numbers, or the address space of a pointer",
        CastOp::AddrSpaceCast => "turns a pointer into a pointer",
    }
}
