//! Vectors, arrays and structs as values.

use smallvec::SmallVec;

use super::{Builder, State, Val};
use crate::{Flags, Op, Result, Type, TypeData, Value, Values};

/// The most members that are quicker to search for than to remember.
const SHORT: usize = 16;

/// Vectors, arrays and structs.
impl Builder {
    /// The vector, array or struct of `members`. A vector also takes vectors, whose lanes follow each other.
    pub fn compose(&self, ty: Type, members: impl IntoIterator<Item = impl Into<Val>>) -> Val {
        let members: SmallVec<[Val; 4]> = members.into_iter().map(Into::into).collect();
        self.compute_value(|state| state.compose(state.storable(ty)?, &members))
    }

    /// The vector of these scalars and of the lanes of these vectors.
    pub fn vector(&self, parts: impl IntoIterator<Item = impl Into<Val>>) -> Val {
        let parts: SmallVec<[Val; 4]> = parts.into_iter().map(Into::into).collect();
        self.compute_value(|state| {
            let lanes = state.flatten(&parts)?;
            let ty = state.vector_type(state.common_type(lanes.iter().copied())?, lanes.len() as u32)?;
            state.compose(ty, &lanes)
        })
    }

    /// A member of a vector, array or struct. The index of a vector or array may be computed, and must then
    /// be in range. A scalar is its own member 0.
    pub fn extract(&self, whole: Val, index: impl Into<Val>) -> Val {
        let index = index.into();
        self.compute_value(|state| {
            let ((value, ty), index) = (state.operand(whole)?, state.operand_as(index, Type::I32)?);
            let known = state.cursor().as_u32(index);
            if known == Some(0) && state.module.types.bits(ty).is_some() {
                return Ok(value);
            }
            let member = state.member_type(ty, known)?;
            Ok(match (known, &state.module.types[ty]) {
                (Some(known), _) if let Some(members) = state.code.composed.get(&value) => {
                    members[known as usize]
                }
                (Some(known), _) => state.cursor().extract(value, known),
                (_, TypeData::Vector(..)) => {
                    state.cursor().emit(Op::ExtractElement, member, Flags::empty(), &[value, index])
                }
                _ => {
                    let copy = state.spill(value, ty);
                    let pointer = state.cursor().gep(member, copy, &[index]);
                    state.cursor().load(member, pointer)
                }
            })
        })
    }

    /// `whole` with one member changed. Only the index of a vector may be computed, and must then be in range.
    pub fn replace(&self, whole: Val, index: impl Into<Val>, member: impl Into<Val>) -> Val {
        let (index, member) = (index.into(), member.into());
        self.compute_value(|state| {
            let ((whole, ty), index) = (state.operand(whole)?, state.operand_as(index, Type::I32)?);
            let known = state.cursor().as_u32(index);
            let member = state.operand_as(member, state.member_type(ty, known)?)?;
            let op = match (state.module.types.lanes(ty), known) {
                (Some(_), _) => Op::InsertElement,
                (None, Some(_)) => Op::InsertValue,
                (None, None) => misuse!("an array is changed at a computed index only in a variable"),
            };
            Ok(state.cursor().emit(op, ty, Flags::empty(), &[whole, member, index]))
        })
    }

    /// The vector of these lanes of `vector`.
    pub fn swizzle(&self, vector: Val, lanes: impl IntoIterator<Item = u32>) -> Val {
        self.vector(lanes.into_iter().map(|lane| self.extract(vector, lane)))
    }

    /// The number of lanes of a vector, or 1.
    pub fn lane_count(&self, value: Val) -> u32 {
        let ty = self.type_of(value);
        self.attempt(|state| Ok(state.module.types.lanes(ty))).unwrap_or(1)
    }

    /// The lanes of a vector, or a scalar alone.
    pub fn lanes(&self, value: Val) -> impl Iterator<Item = Val> {
        (0..self.lane_count(value)).map(move |lane| self.extract(value, lane))
    }

    /// The vector of what `each` makes of the lanes of `value`.
    pub fn map_lanes(&self, value: Val, each: impl FnMut(Val) -> Val) -> Val {
        self.vector(self.lanes(value).map(each))
    }
}

impl State {
    /// The type of the member of `ty` at `index`, where `None` is an index that is computed.
    pub(super) fn member_type(&self, ty: Type, index: Option<u32>) -> Result<Type> {
        let types = &self.module.types;
        let in_range = types.member_count(ty).is_some_and(|count| index.unwrap_or(0) < count);
        match (types.member(ty, index.unwrap_or(0)).filter(|_| in_range), index, &types[ty]) {
            (_, None, TypeData::Struct(_)) => misuse!("a struct's field must be chosen by a constant"),
            (Some(member), ..) => Ok(member),
            (None, ..) => misuse!("`{}` has no member {}", self.spell(ty), index.unwrap_or(0)),
        }
    }

    fn flatten(&mut self, parts: &[Val]) -> Result<SmallVec<[Val; 4]>> {
        let mut lanes = SmallVec::new();
        for &part in parts {
            if self.own_type(part)?.is_some() {
                let (value, _) = self.operand(part)?;
                let values = self.cursor().lanes(value);
                lanes.extend(values.into_iter().map(|lane| self.wrap(lane)));
            } else {
                lanes.push(part);
            }
        }
        Ok(lanes)
    }

    fn compose(&mut self, ty: Type, members: &[Val]) -> Result<Value> {
        let is_vector = self.module.types.lanes(ty).is_some();
        let members = if is_vector { &self.flatten(members)? } else { members };
        let count = self.module.types.member_count(ty).unwrap_or(1);
        if members.len() != count as usize {
            misuse!("`{}` has {count} members, not {}", self.spell(ty), members.len());
        }
        let typed = members.iter().zip(0..).map(|(&member, index)| {
            self.operand_as(member, self.module.types.member(ty, index).unwrap_or(ty))
        });
        let values = typed.collect::<Result<Values>>()?;
        let whole = self.cursor().compose(ty, &values);
        if values.len() > SHORT {
            self.code.composed.insert(whole, values);
        }
        Ok(whole)
    }
}
