//! Choosing types, constants and operands.

use super::Generator;
use super::types::{I1, I32, Ty, Val, list};

impl Generator {
    pub(super) fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    pub(super) fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())].clone()
    }

    /// A scalar that HLSL has, and so one that a buffer can hold.
    pub(super) fn native_scalar(&mut self) -> Ty {
        let width = match self.random.u32(..6) {
            0 if self.features.native_16_bit => 16,
            1 if self.features.wide => 64,
            _ => 32,
        };
        if self.features.floats && self.one_in(3) { Ty::Float(width) } else { Ty::Int(width) }
    }

    pub(super) fn int_scalar(&mut self) -> Ty {
        Ty::Int(match self.random.u32(..8) {
            0 => 1,
            1..3 if self.features.odd_widths => self.pick(&[2, 3, 7, 8, 8, 8, 16, 16, 17, 24, 31]),
            3 if self.features.odd_widths && self.features.wide => self.pick(&[33, 40, 48, 63, 65, 96, 128]),
            _ => self.native_scalar().width(),
        })
    }

    pub(super) fn maybe_vector(&mut self, scalar: Ty) -> Ty {
        if self.features.vectors && self.one_in(3) {
            Ty::Vector(scalar.into(), self.random.u32(2..5))
        } else {
            scalar
        }
    }

    /// Integers, most often of a type that is already in use.
    pub(super) fn int_type(&mut self) -> Ty {
        let known = self.peek(Ty::is_int).filter(|_| !self.one_in(3)).map(|value| value.ty);
        known.unwrap_or_else(|| {
            let scalar = self.int_scalar();
            self.maybe_vector(scalar)
        })
    }

    pub(super) fn native_type(&mut self) -> Ty {
        let scalar = self.native_scalar();
        self.maybe_vector(scalar)
    }

    /// A type for memory, nested at most `depth` deep.
    pub(super) fn stored_type(&mut self, depth: u32) -> Ty {
        match self.random.u32(..4) {
            0 | 1 if depth > 0 => Ty::Array(self.stored_type(depth - 1).into(), self.random.u32(1..5)),
            2 if depth > 0 => {
                let fields = (0..self.random.u32(1..4)).map(|_| self.stored_type(depth - 1)).collect();
                if self.features.packed { Ty::Packed(fields) } else { Ty::Struct(fields) }
            }
            _ => self.native_type(),
        }
    }

    /// A value for a scalar of type `ty`, often one at an edge of its range.
    pub(super) fn number(&mut self, ty: &Ty) -> i128 {
        let power = 1i128.wrapping_shl(self.random.u32(..ty.width()));
        let sign = 1i128.wrapping_shl(ty.width() - 1);
        match self.random.u32(..10) {
            _ if ty.is_float() => self.random.i128(-8..9),
            0..4 => self.random.i128(-1..5),
            4 => power,
            5 => power.wrapping_sub(1),
            6 => sign.wrapping_sub(self.random.i128(0..2)),
            _ => self.random.i128(..),
        }
    }

    pub(super) fn constant(&mut self, ty: &Ty) -> Val {
        let members = ty.members();
        if members.is_empty() || (ty.is_number() && self.one_in(3)) {
            return Val::splat(ty, self.number(ty));
        }
        if self.one_in(8) {
            return Val::new(ty, "zeroinitializer");
        }
        let members = list(members.into_iter().map(|(_, member)| self.constant(member)));
        let (open, close) = match ty {
            Ty::Vector(..) => ("<", ">"),
            Ty::Array(..) => ("[", "]"),
            Ty::Packed(_) => ("<{", "}>"),
            _ => ("{", "}"),
        };
        Val::new(ty, format!("{open}{members}{close}"))
    }

    /// The position in the scope of a value whose type `fits`, most likely a recent one.
    fn position(&mut self, fits: impl Fn(&Ty) -> bool) -> Option<usize> {
        let scope = &self.function.scope;
        let fitting: Vec<usize> = (0..scope.len()).filter(|&at| fits(&scope[at].0.ty)).collect();
        let start = if self.random.bool() { fitting.len().saturating_sub(3) } else { 0 };
        self.random.choice(&fitting[start..]).copied()
    }

    /// A value in scope whose type `fits`, without counting it as used.
    pub(super) fn peek(&mut self, fits: impl Fn(&Ty) -> bool) -> Option<Val> {
        self.position(fits).map(|at| self.function.scope[at].0.clone())
    }

    pub(super) fn find(&mut self, fits: impl Fn(&Ty) -> bool) -> Option<Val> {
        let at = self.position(fits)?;
        let (value, used) = &mut self.function.scope[at];
        *used = true;
        Some(value.clone())
    }

    /// A value of type `ty`, which may take instructions to make. A pointer or handle must be in scope.
    pub(super) fn operand(&mut self, ty: &Ty) -> Val {
        if ty.is_number() && self.one_in(5) {
            return self.constant(ty);
        }
        let known = if ty.is_number() && self.one_in(8) { None } else { self.find(|known| known == ty) };
        known.unwrap_or_else(|| self.make(ty))
    }

    fn make(&mut self, ty: &Ty) -> Val {
        if let Some(source) =
            self.find(|known| ty.is_number() && known.is_number() && known.lanes() == ty.lanes())
        {
            return self.convert(&source, ty);
        }
        let mut whole = if self.random.bool() { self.constant(ty) } else { Val::new(ty, "poison") };
        let is_complete = whole.name != "poison";
        for (index, (_, member)) in ty.members().into_iter().enumerate() {
            if !is_complete || self.one_in(3) {
                let member = self.operand(member);
                whole = self.insert(&whole, &member, index);
            }
        }
        whole
    }

    pub(super) fn insert(&mut self, whole: &Val, member: &Val, index: usize) -> Val {
        match whole.ty {
            Ty::Vector(..) => emit!(self, &whole.ty, "insertelement {whole}, {member}, i64 {index}"),
            _ => emit!(self, &whole.ty, "insertvalue {whole}, {member}, {index}"),
        }
    }

    pub(super) fn extract(&mut self, whole: &Val, index: usize) -> Val {
        let ty = whole.ty.members()[index].1;
        match whole.ty {
            Ty::Vector(..) => emit!(self, ty, "extractelement {whole}, i32 {index}"),
            _ => emit!(self, ty, "extractvalue {whole}, {index}"),
        }
    }

    /// An `i32` below `len`, which is seldom a constant.
    pub(super) fn index(&mut self, len: u32) -> Val {
        let any = self.operand(&I32);
        match len.is_power_of_two() {
            true => emit!(self, &I32, "and {any}, {}", len - 1),
            false => emit!(self, &I32, "urem {any}, {len}"),
        }
    }

    pub(super) fn condition(&mut self) -> Val {
        if self.one_in(3) {
            return self.operand(&I1);
        }
        if self.random.bool() {
            // Sure to differ between threads, and from one iteration to the next.
            let (thread, other) = (self.thread(), self.find(|ty| *ty == I32).unwrap_or(Val::word(0)));
            let sum = self.binary("add", &thread, &other);
            let rest = self.with_constant("urem", &sum, 3);
            return emit!(self, &I1, "icmp eq {rest}, 0");
        }
        let ty = self.int_type().scalar().clone();
        self.comparison(&ty)
    }
}
