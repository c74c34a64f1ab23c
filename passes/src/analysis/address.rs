//! The one form of every pointer: `root + constant + sum(index * stride)`.

use dxil_ir::{BinOp, CastOp, ConstKind, Cursor, Inst, Intrinsic, Op, Type, TypeData, Value, ValueKind};
use smallvec::SmallVec;

/// A pointer, whatever shape of `getelementptr` made it.
#[derive(Clone, Debug)]
pub struct Address {
    /// What it is derived from: a variable, a resource's element, or a pointer of unknown origin.
    pub root: Value,
    /// The bytes past the root.
    pub offset: Offset,
}

/// A number of bytes: `constant + sum(index * stride)`.
#[derive(Debug, Default)]
pub struct Offset {
    /// The part that is known.
    pub constant: i64,
    /// The parts that are not.
    pub terms: SmallVec<[Term; 2]>,
}

// `SmallVec` clones item by item, since it cannot tell that these are `Copy`.
impl Clone for Offset {
    #[inline]
    fn clone(&self) -> Self {
        self.plus(0)
    }
}

/// `index * stride` bytes.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    /// A signed integer of any width.
    pub index: Value,
    /// The bytes for each step of the index.
    pub stride: u32,
    /// What the program adds to the index, as in `a[i - 1]`. The offset's constant includes these steps.
    pub bias: i32,
}

impl Address {
    /// The address that `pointer` holds.
    #[inline]
    pub fn of(cursor: &Cursor<'_>, pointer: Value) -> Self {
        match cursor.def(pointer) {
            Some((_, Op::Alloca(..) | Op::Intrinsic(_) | Op::Load(_))) => {
                Self { root: pointer, offset: Offset::default() }
            }
            _ => Self::trace(cursor, pointer),
        }
    }

    /// The [root](Self::root) of `pointer`, which is quicker to find than its offset.
    pub fn root_of(cursor: &Cursor<'_>, mut pointer: Value) -> Value {
        loop {
            pointer = match pointer.kind() {
                ValueKind::Inst(inst) if derives(cursor.body[inst].op) => cursor.body.arg(inst, 0),
                ValueKind::Const(constant)
                    if let ConstKind::Expr(op, _, args) = &cursor.module.constants[constant].kind
                        && derives(*op) =>
                {
                    args[0].into()
                }
                _ => return pointer,
            };
        }
    }

    fn trace(cursor: &Cursor<'_>, pointer: Value) -> Self {
        let mut address = Self { root: pointer, offset: Offset::default() };
        loop {
            let base = match address.root.kind() {
                ValueKind::Inst(inst) => {
                    address.offset.step(cursor, cursor.body[inst].op, cursor.body.operands(inst))
                }
                ValueKind::Const(constant) => match &cursor.module.constants[constant].kind {
                    ConstKind::Expr(op, _, args) => {
                        address.offset.step(cursor, *op, args.iter().map(|&arg| arg.into()))
                    }
                    _ => None,
                },
                _ => None,
            };
            match base {
                Some(base) => address.root = base,
                None => return address,
            }
        }
    }
}

impl Offset {
    /// Adds what an operation adds to a pointer, and returns that pointer.
    #[inline]
    fn step(&mut self, cursor: &Cursor<'_>, op: Op, mut args: impl Iterator<Item = Value>) -> Option<Value> {
        let types = &cursor.module.types;
        match op {
            Op::Gep(mut ty) => {
                let base = args.next();
                if let Some(first) = args.next() {
                    self.add(cursor, first, types.size(ty) as u32);
                }
                for index in args {
                    let field = cursor.as_u32(index).unwrap_or(0);
                    let member = types.member(ty, field)?;
                    match types[ty] {
                        TypeData::Array(..) | TypeData::Vector(..) => {
                            self.add(cursor, index, types.size(member) as u32)
                        }
                        _ => self.constant = self.constant.wrapping_add(types.offset(ty, field) as i64),
                    }
                    ty = member;
                }
                base
            }
            _ => args.next().filter(|_| derives(op)),
        }
    }

    /// Adds `index * stride`.
    pub fn add(&mut self, cursor: &Cursor<'_>, index: Value, stride: u32) {
        let known = cursor.bits(index);
        if known == Some(0) {
            return;
        }
        let width = cursor.module.types.int_bits(cursor.ty(index)).unwrap_or(32).min(32);
        let (variable, steps) = match known {
            Some(steps) => (None, steps),
            None if width == 32
                && let Some((variable, steps)) = cursor.with_constant(index, BinOp::Add) =>
            {
                (Some(variable), steps)
            }
            _ => (Some(index).filter(|&index| !cursor.is_undefined(index)), 0),
        };
        let bias = (steps as i32) << (32 - width) >> (32 - width);
        self.constant = self.constant.wrapping_add(i64::from(bias) * i64::from(stride));
        if let Some(index) = variable.filter(|_| stride != 0) {
            self.terms.push(Term { index, stride, bias });
        }
    }

    /// This offset and `bytes` more.
    #[must_use]
    pub fn plus(&self, bytes: u32) -> Self {
        Self {
            constant: self.constant.wrapping_add(bytes.into()),
            terms: if self.terms.is_empty() { SmallVec::new() } else { SmallVec::from_slice(&self.terms) },
        }
    }

    /// The offset when each index, with its bias, is 0. Unlike the constant, it lies in the arrays that are indexed.
    pub fn at_first_elements(&self) -> i64 {
        let biased = self.terms.iter().map(|term| i64::from(term.bias) * i64::from(term.stride));
        biased.fold(self.constant, i64::wrapping_sub)
    }

    /// The offset, if it is known.
    pub fn known(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// The largest number that divides every stride, or 0 when the offset is known.
    pub fn common_stride(&self) -> u32 {
        self.terms.iter().fold(0, |common, term| gcd(common, term.stride))
    }

    /// The largest number that divides every value of the offset, or 0 when it is always 0.
    pub fn common_step(&self) -> u32 {
        gcd(self.common_stride(), self.constant.unsigned_abs() as u32)
    }

    /// The offset in bytes, as an `i32`.
    pub fn bytes(&self, cursor: &mut Cursor<'_>) -> Value {
        self.in_units(cursor, 1)
    }

    /// The offset divided by `unit` and rounded down, as an `i32`.
    pub fn in_units(&self, cursor: &mut Cursor<'_>, unit: u32) -> Value {
        if !self.common_stride().is_multiple_of(unit) {
            let bytes = self.bytes(cursor);
            return cursor.binary_imm(BinOp::UDiv, bytes, unit);
        }
        let mut sum = None;
        for term in self.terms.iter().rev() {
            let index = cursor.resize(CastOp::SExt, term.index, Type::I32);
            let scaled = cursor.binary_imm(BinOp::Mul, index, term.stride / unit);
            sum = Some(sum.map_or(scaled, |sum| cursor.binary(BinOp::Add, sum, scaled)));
        }
        // The constant goes last, so that neighbouring addresses share the rest.
        let constant = self.constant.div_euclid(unit.into());
        match sum {
            Some(sum) => cursor.binary_imm(BinOp::Add, sum, constant),
            None => cursor.i32(constant as u32),
        }
    }

    /// The offset modulo `unit`, a power of two, as an `i32`.
    pub fn remainder(&self, cursor: &mut Cursor<'_>, unit: u32) -> Value {
        let terms = self.terms.iter().copied().filter(|term| term.stride % unit != 0).collect();
        let bytes = Self { constant: self.constant, terms }.bytes(cursor);
        cursor.binary_imm(BinOp::And, bytes, unit - 1)
    }

    /// `pointer` moved by this offset.
    pub fn apply(&self, cursor: &mut Cursor<'_>, mut pointer: Value) -> Value {
        for term in &self.terms {
            let step = cursor.module.types.array(Type::I8, term.stride);
            pointer = cursor.gep(step, pointer, &[term.index]);
        }
        cursor.offset_pointer(pointer, self.constant as u32)
    }
}

/// Whether `op` makes a pointer from the one that is its first operand.
#[inline]
pub(crate) fn derives(op: Op) -> bool {
    matches!(op, Op::Gep(_) | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) | Op::Freeze)
}

/// Which operand of a load, store or atomic is its pointer.
pub(crate) fn pointer_operand(op: Op) -> usize {
    usize::from(matches!(op, Op::Store(_)))
}

/// The pointer through which a load, store or atomic goes, and the type of the value there.
#[inline(always)]
pub fn accessed(cursor: &Cursor<'_>, inst: Inst) -> Option<(Value, Type)> {
    let may_access = matches!(
        cursor.body[inst].op,
        Op::Load(_) | Op::Store(_) | Op::AtomicRmw(_) | Op::CmpXchg | Op::Intrinsic(_)
    );
    if may_access { pointer_and_type(cursor, inst) } else { None }
}

fn pointer_and_type(cursor: &Cursor<'_>, inst: Inst) -> Option<(Value, Type)> {
    let arg = |index| cursor.body.arg(inst, index);
    match cursor.body[inst].op {
        Op::Load(_) => Some((arg(0), cursor.body[inst].ty)),
        Op::Store(_) => Some((arg(1), cursor.ty(arg(0)))),
        Op::AtomicRmw(_)
        | Op::CmpXchg
        | Op::Intrinsic(Intrinsic::InterlockedAdd | Intrinsic::InterlockedOr) => {
            Some((arg(0), cursor.ty(arg(1))))
        }
        _ => None,
    }
}

/// The greatest common divisor, where that of 0 and `b` is `b`.
pub(crate) fn gcd(a: u32, b: u32) -> u32 {
    if a == 0 { b } else { gcd(b % a, a) }
}
