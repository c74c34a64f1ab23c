//! Constants.

use cranelift_entity::SecondaryMap;
use dxil_ir::{
    Const, ConstKind, ConstList, Diagnostic, Flags, Op, Result, Type, TypeData, bail, limits, low_bits,
};
use smallvec::smallvec;

use super::{List, Reader, Untyped, floats, pos, unescape};
use crate::lexer::{Literal, Opcode};

/// What is written around the members of an aggregate.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Brackets {
    Vector,
    Array,
    Struct,
    Packed,
    Splat,
}

#[derive(Default)]
pub(super) struct State {
    /// The first few `i32`s and `i64`s, which are most of all constants, so that they are not hashed.
    small: [[Option<Const>; 32]; 2],
    nesting: SecondaryMap<Const, u8>,
}

impl Reader<'_> {
    pub(super) fn constant(&mut self, ty: Type, at: u32, value: Untyped) -> Result<Const> {
        match value {
            Untyped::Local(name) => bail!(pos(at), "`%{}` is not a constant", self.spelling(name)),
            Untyped::Global(name) => self.address(ty, at, name),
            Untyped::Int(value) => self.integer(ty, at, value),
            Untyped::Literal(literal) => self.literal(ty, at, literal),
            Untyped::Aggregate(brackets, len) => self.aggregate(ty, at, brackets, len),
            Untyped::Expression(constant) => match self.module.constants[constant].ty {
                actual if actual == ty => Ok(constant),
                actual => Err(self.mismatch(at, "this constant", actual, ty)),
            },
        }
    }

    #[inline]
    pub(super) fn integer(&mut self, ty: Type, at: u32, value: i64) -> Result<Const> {
        let small = match (ty, value) {
            (Type::I32, 0..32) => &mut self.constants.small[0][value as usize],
            (Type::I64, 0..32) => &mut self.constants.small[1][value as usize],
            _ => return self.wide_integer(ty, at, value < 0, value.unsigned_abs().into()),
        };
        Ok(*small.get_or_insert_with(|| self.module.int(ty, value)))
    }

    fn wide_integer(&mut self, ty: Type, at: u32, negative: bool, magnitude: u128) -> Result<Const> {
        let Some(width) = self.module.types.int_bits(ty) else {
            return Err(self.not_of_type(at, "an integer", ty));
        };
        if magnitude > if negative { 1 << (width - 1) } else { low_bits(width) } {
            bail!(pos(at), "this integer does not fit in `i{width}`");
        }
        let bits = if negative { magnitude.wrapping_neg() & low_bits(width) } else { magnitude };
        Ok(self.module.constants.intern(ty, ConstKind::Bits(bits)))
    }

    pub(super) fn literal(&mut self, ty: Type, at: u32, literal: Literal) -> Result<Const> {
        let types = &self.module.types;
        let has_values = ty == Type::TOKEN || self.is_storable(ty);
        let (what, kind) = match literal {
            Literal::WideInt(span) => {
                let text = self.slice(span);
                let Ok(magnitude) = text.trim_start_matches('-').parse() else {
                    bail!(pos(at), "this integer has more than {} bits", limits::INTEGER_BITS);
                };
                return self.wide_integer(ty, at, text.starts_with('-'), magnitude);
            }
            Literal::Zero => return self.require_storable(at, &[ty]).map(|()| self.module.zero(ty)),
            Literal::Undef => ("`undef`", has_values.then_some(ConstKind::Undef)),
            Literal::Poison => ("`poison`", has_values.then_some(ConstKind::Poison)),
            Literal::Bool(truth) => ("a boolean", (ty == Type::I1).then_some(ConstKind::Bits(truth.into()))),
            Literal::Null => ("`null`", types.is_pointer(ty).then_some(ConstKind::Zero)),
            Literal::None => ("`none`", (ty == Type::TOKEN).then_some(ConstKind::Zero)),
            Literal::Float(span) => {
                ("this float", floats::bits(self.slice(span), ty).map(|bits| ConstKind::Bits(bits.into())))
            }
            Literal::Bytes(span) => {
                let bytes = unescape(self.slice(span).as_bytes());
                let fits = types[ty] == TypeData::Array(Type::I8, bytes.len() as u32);
                ("this string", fits.then(|| ConstKind::Bytes(bytes[..].into())))
            }
        };
        let kind = kind.ok_or_else(|| self.not_of_type(at, what, ty))?;
        Ok(self.module.constants.intern(ty, kind))
    }

    pub(super) fn aggregate(&mut self, ty: Type, at: u32, brackets: Brackets, len: u32) -> Result<Const> {
        let mut members = self.pop_constants(at, len)?;
        let types = &self.module.types;
        match (&types[ty], brackets) {
            (&TypeData::Vector(_, lanes), Brackets::Splat) if len == 1 => {
                members = smallvec![members[0]; lanes as usize]
            }
            (TypeData::Vector(..), Brackets::Vector) | (TypeData::Array(..), Brackets::Array) => {}
            (TypeData::Struct(definition), Brackets::Struct | Brackets::Packed)
                if !definition.opaque && definition.packed == (brackets == Brackets::Packed) => {}
            _ => return Err(self.not_of_type(at, "this aggregate", ty)),
        }
        if let Some(count) = types.member_count(ty).filter(|&count| count as usize != members.len()) {
            bail!(pos(at), "`{}` has {count} members, not {len}", self.module.display_type(ty));
        }
        for (&member, index) in members.iter().zip(0..) {
            let actual = self.module.constants[member].ty;
            if let Some(expected) = types.member(ty, index).filter(|&expected| expected != actual) {
                return Err(self.mismatch(at, &format!("member {index} of this constant"), actual, expected));
            }
        }
        self.compound(at, ty, members, ConstKind::Aggregate)
    }

    pub fn constant_cast(
        &mut self,
        at: u32,
        Opcode { op, result, .. }: Opcode,
        list: List,
        ty: Type,
    ) -> Result<Untyped> {
        if list.len != 1 || result.is_some() {
            bail!(pos(at), "a constant cast has one operand, and no name");
        }
        let operands = self.pop_constants(at, 1)?;
        self.compound(at, ty, operands, |operands| ConstKind::Expr(op, Flags::empty(), operands))
            .map(Untyped::Expression)
    }

    pub fn constant_address(
        &mut self,
        at: u32,
        opcode: Opcode,
        element: Type,
        List { len, .. }: List,
    ) -> Result<Untyped> {
        if !matches!(opcode, Opcode { op: Op::Gep(_), result: None, .. }) {
            bail!(pos(at), "this instruction cannot be a constant");
        }
        let ty = self.address_type(at, element, self.operands.len() - len as usize)?;
        let operands = self.pop_constants(at, len)?;
        self.compound(at, ty, operands, |operands| ConstKind::Expr(Op::Gep(element), opcode.flags, operands))
            .map(Untyped::Expression)
    }

    /// Interns a constant that is made of others.
    fn compound(
        &mut self,
        at: u32,
        ty: Type,
        parts: ConstList,
        kind: impl FnOnce(ConstList) -> ConstKind,
    ) -> Result<Const> {
        let nesting = parts.iter().map(|&part| self.constants.nesting[part]).max().unwrap_or(0) + 1;
        if u32::from(nesting) > limits::NESTING {
            bail!(pos(at), "a constant is nested more than {} deep", limits::NESTING);
        }
        let constant = self.module.constants.intern(ty, kind(parts));
        self.constants.nesting[constant] = nesting;
        Ok(constant)
    }

    pub(super) fn pop_constants(&mut self, at: u32, len: u32) -> Result<ConstList> {
        let (start, mut constants) = (self.operands.len() - len as usize, ConstList::new());
        for operand in &self.operands[start..] {
            let Some(constant) = operand.as_const() else {
                bail!(pos(at), "only constants can stand here, not local values")
            };
            constants.push(constant);
        }
        self.operands.truncate(start);
        Ok(constants)
    }

    #[cold]
    fn not_of_type(&self, at: u32, what: &str, ty: Type) -> Diagnostic {
        Diagnostic::new(pos(at), format!("{what} cannot have type `{}`", self.module.display_type(ty)))
    }

    /// The error for something of type `actual` that is written with type `written`.
    #[cold]
    pub(super) fn mismatch(&self, at: u32, what: &str, actual: Type, written: Type) -> Diagnostic {
        let (actual, written) = (self.module.display_type(actual), self.module.display_type(written));
        Diagnostic::new(pos(at), format!("{what} has type `{actual}`, but is used as `{written}`"))
    }
}
