//! Statements that compute.

use dxil::ir::{FloatPredicate, IntPredicate};

use super::Generator;
use super::types::{I1, I32, Ty, Val, list};

/// Floats stay within this, so that a product is exact even as a `half`.
const FLOAT_BOUND: i32 = 31;

impl Generator {
    pub(super) fn binary(&mut self, op: &str, a: &Val, b: &Val) -> Val {
        emit!(self, &a.ty, "{op} {a}, {}", b.name)
    }

    pub(super) fn with_constant(&mut self, op: &str, a: &Val, constant: impl Into<i128>) -> Val {
        self.binary(op, a, &Val::splat(&a.ty, constant))
    }

    pub(super) fn cast(&mut self, op: &str, value: &Val, ty: &Ty) -> Val {
        emit!(self, ty, "{op} {value} to {ty}")
    }

    /// Converts numbers to others of the same shape.
    pub(super) fn convert(&mut self, value: &Val, ty: &Ty) -> Val {
        let (widens, words) = (ty.width() > value.ty.width(), ty.with_scalar(I32));
        let op = match (value.ty.is_float(), ty.is_float()) {
            _ if value.ty == *ty => return value.clone(),
            (true, true) => ["fptrunc", "fpext"][usize::from(widens)],
            (false, false) if widens => self.pick(&["zext", "sext"]),
            (false, false) => "trunc",
            (true, false) if ty.width() >= 8 && ty.width() <= 64 => "fptosi",
            (true, false) => {
                let int = self.cast("fptosi", value, &words);
                return self.convert(&int, ty);
            }
            (false, true) => {
                let source = if value.ty.width() > 64 { self.convert(value, &words) } else { value.clone() };
                let (shift, op) = self.pick(&[("ashr", "sitofp"), ("lshr", "uitofp")]);
                let small = self.with_constant(shift, &source, source.ty.width().saturating_sub(4));
                return self.cast(op, &small, ty);
            }
        };
        self.cast(op, value, ty)
    }

    pub(super) fn comparison(&mut self, ty: &Ty) -> Val {
        let (a, b) = (self.operand(ty), self.operand(ty));
        let op = match ty.is_float() {
            true => format!("fcmp {}", self.pick(FloatPredicate::ALL)),
            false => format!("icmp {}", self.pick(IntPredicate::ALL)),
        };
        emit!(self, &ty.with_scalar(I1), "{op} {a}, {}", b.name)
    }

    pub(super) fn integer_statement(&mut self) {
        let ty = self.int_type();
        let (a, b, width) = (self.operand(&ty), self.operand(&ty), ty.width());
        let result = match self.random.u32(..12) {
            0 | 1 if width > 2 => {
                let count = match self.random.bool() {
                    true => Val::splat(&ty, self.random.u32(..width)),
                    false if width > 64 => self.with_constant("and", &b, width - 1),
                    false => self.with_constant("urem", &b, width),
                };
                let op = self.pick(&["shl", "lshr", "ashr"]);
                self.binary(op, &a, &count)
            }
            2 if (3..=64).contains(&width) => {
                let positive = self.with_constant("lshr", &b, 1);
                let divisor = match self.random.bool() {
                    true => {
                        Val::splat(&ty, self.pick(&[1, 2, 3, -2, -3, 1i128 << (width - 1), 1 << (width - 2)]))
                    }
                    false => self.with_constant("or", &positive, 1),
                };
                let op = self.pick(&["udiv", "sdiv", "urem", "srem"]);
                self.binary(op, &a, &divisor)
            }
            3 if width > 2 => {
                let (a, b) = (self.with_constant("lshr", &a, 2), self.with_constant("lshr", &b, 2));
                let op = self.pick(&["add nuw nsw", "sub nsw", "add nsw"]);
                self.binary(op, &a, &b)
            }
            4 => self.comparison(&ty),
            5 => {
                let scalar = self.int_scalar();
                self.convert(&a, &ty.with_scalar(scalar))
            }
            6 if self.one_in(4) => emit!(self, &ty, "freeze {a}"),
            _ => {
                let op = self.pick(&["add", "add", "sub", "mul", "and", "or", "xor"]);
                self.binary(op, &a, &b)
            }
        };
        self.keep(result);
    }

    pub(super) fn intrinsic_statement(&mut self) {
        let ty = self.int_type();
        let [a, b, c] = [(); 3].map(|()| self.operand(&ty));
        let no = Val::splat(&I1, 0);
        let (names, args): (&[&str], &[&Val]) = match self.random.u32(..9) {
            _ if ty.width() > 64 => (&["smax", "smin", "umax", "umin"], &[&a, &b]),
            0 => (&["abs", "ctlz", "cttz"], &[&a, &no]),
            1 => (&["ctpop", "bitreverse"], &[&a]),
            2 if ty.width().is_multiple_of(16) => (&["bswap"], &[&a]),
            3 => (&["fshl", "fshr"], &[&a, &b, &c]),
            4 => (&["uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"], &[&a, &b]),
            5 => {
                let name = self.pick(&["uadd", "usub", "umul", "sadd", "ssub", "smul"]);
                let pair = Ty::Struct(vec![ty.clone(), ty.with_scalar(I1)]);
                let result = self.intrinsic(&pair, &format!("{name}.with.overflow"), &[&a, &b]);
                return self.keep(result);
            }
            6 => {
                let (name, width) = (self.pick(&["scmp", "ucmp"]), self.pick(&[2, 8, 32]));
                let result = self.intrinsic(&ty.with_scalar(Ty::Int(width)), name, &[&a, &b]);
                return self.keep(result);
            }
            _ => (&["smax", "smin", "umax", "umin"], &[&a, &b]),
        };
        let name = self.pick(names);
        let result = self.intrinsic(&ty, name, args);
        self.keep(result);
    }

    pub(super) fn float_statement(&mut self) {
        if !self.features.floats {
            return;
        }
        let native = self.native_type();
        let ty = native.with_scalar(Ty::Float(native.width()));
        let [a, b, c] = [(); 3].map(|()| self.operand(&ty));
        let flags = self.pick(&["", " reassoc nnan ninf nsz arcp afn"]);
        let result = match self.random.u32(..8) {
            0 => self.comparison(&ty),
            1 => emit!(self, &ty, "fneg{flags} {a}"),
            2 => self.intrinsic(&ty, "fmuladd", &[&a, &b, &c]),
            3 if ty.width() < 64 => {
                let quarter = self.with_constant(&format!("fdiv{flags}"), &a, 4);
                let name = self.pick(&["floor", "ceil", "trunc", "roundeven", "round"]);
                self.intrinsic(&ty, name, &[&quarter])
            }
            4 => {
                let magnitude = self.intrinsic(&ty, "fabs", &[&a]);
                self.cast("bitcast", &magnitude, &ty.with_scalar(Ty::Int(ty.width())))
            }
            _ => {
                let op = self.pick(&["fadd", "fsub", "fmul"]);
                self.binary(&format!("{op}{flags}"), &a, &b)
            }
        };
        let result = self.bounded(result);
        self.keep(result);
    }

    pub(super) fn bounded(&mut self, value: Val) -> Val {
        let ty = value.ty.clone();
        if !ty.is_float() {
            return value;
        }
        let capped = self.intrinsic(&ty, "minnum", &[&value, &Val::splat(&ty, FLOAT_BOUND)]);
        self.intrinsic(&ty, "maxnum", &[&capped, &Val::splat(&ty, -FLOAT_BOUND)])
    }

    /// Selects between values of any type, pointers and handles included.
    pub(super) fn select_statement(&mut self) {
        let Some(a) = self.find(|_| true) else { return };
        let b = self.operand(&a.ty);
        let by_lane = a.ty.lanes().is_some() && self.random.bool();
        let condition = if by_lane { self.comparison(&a.ty) } else { self.condition() };
        let result = emit!(self, &a.ty, "select {condition}, {a}, {b}");
        self.keep(result);
    }

    pub(super) fn vector_statement(&mut self) {
        let Some(a) = self.find(|ty| ty.lanes().is_some()) else { return };
        let (ty, scalar, lanes) = (&a.ty, a.ty.scalar(), a.ty.members().len() as u32);
        let index = if self.random.bool() { self.index(lanes) } else { Val::word(self.random.u32(..lanes)) };
        let bits = lanes * ty.width();
        let result = match self.random.u32(..6) {
            0 => emit!(self, scalar, "extractelement {a}, {index}"),
            1 => {
                let element = self.operand(scalar);
                emit!(self, ty, "insertelement {a}, {element}, {index}")
            }
            2 if ty.is_int() && ty.width() <= 64 => {
                let name = self.pick(&["add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin"]);
                self.intrinsic(scalar, &format!("vector.reduce.{name}"), &[&a])
            }
            3 if ty.is_int()
                && self.features.odd_widths
                && bits <= if self.features.wide { 128 } else { 32 } =>
            {
                let whole = self.cast("bitcast", &a, &Ty::Int(bits));
                let parts = self.pick(&[2, 3, 4]);
                match bits.is_multiple_of(parts) && self.random.bool() {
                    true => self.cast("bitcast", &whole, &Ty::Vector(Ty::Int(bits / parts).into(), parts)),
                    false => whole,
                }
            }
            _ => {
                let (b, len) = (self.operand(ty), self.random.u32(2..5));
                let mask = list((0..len).map(|_| Val::word(self.random.u32(..2 * lanes))));
                let result = Ty::Vector(scalar.clone().into(), len);
                emit!(self, &result, "shufflevector {a}, {b}, <{len} x i32> <{mask}>")
            }
        };
        self.keep(result);
    }

    pub(super) fn aggregate_statement(&mut self) {
        let whole = self.find(Ty::is_aggregate).unwrap_or_else(|| {
            let ty = Ty::Struct(vec![self.stored_type(1), self.int_type()]);
            self.operand(&ty)
        });
        let members = whole.ty.members();
        let index = self.random.usize(..members.len());
        let result = if self.random.bool() {
            self.extract(&whole, index)
        } else {
            let member = self.operand(members[index].1);
            self.insert(&whole, &member, index)
        };
        self.keep(result);
    }

    /// Mixes every bit of `value` into the `i32` `sum`.
    pub(super) fn digest(&mut self, sum: Val, value: &Val) -> Val {
        match value.ty {
            Ty::Int(width) if width > 32 => {
                let (low, high) = (self.cast("trunc", value, &I32), self.with_constant("lshr", value, 32));
                let high = self.cast("trunc", &high, &Ty::Int(if width > 64 { width - 32 } else { 32 }));
                let sum = self.digest(sum, &low);
                self.digest(sum, &high)
            }
            Ty::Int(_) | Ty::Float(_) => {
                let (word, scaled) = (self.convert(value, &I32), self.with_constant("mul", &sum, 31));
                self.binary("add", &scaled, &word)
            }
            _ => (0..value.ty.members().len()).fold(sum, |sum, index| {
                let member = self.extract(value, index);
                self.digest(sum, &member)
            }),
        }
    }
}
