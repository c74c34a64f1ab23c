//! The one way to add instructions.

use crate::{
    Align, BinOp, Block, Body, CastOp, ConstKind, DxOp, Flags, FloatPredicate, GlobalId, Inst, InstData,
    IntPredicate, Intrinsic, Local, Module, Op, SourcePos, Type, Value, Values,
};

#[derive(Clone, Copy, Debug)]
enum Place {
    Nowhere,
    Before(Inst),
    End(Block),
}

/// A place in a function, where new instructions go.
///
/// [`emit`](Self::emit) and the methods named after operations fold as they go: asking for `x + 0` gives
/// `x` and adds nothing. [`insert`](Self::insert) adds exactly what it is given.
#[derive(Debug)]
pub struct Cursor<'a> {
    /// The module, less the body being edited.
    pub module: &'a mut Module,
    /// The body being edited.
    pub body: &'a mut Body,
    /// The source position that new instructions get.
    pub pos: SourcePos,
    /// The fast-math flags and `precise` mark that new float operations get.
    pub math: Flags,
    /// Whether [`compose`](Self::compose) gives an [`Op::Bundle`], which no placed instruction may be left using.
    pub makes_bundles: bool,
    place: Place,
}

/// Placing and adding.
impl<'a> Cursor<'a> {
    /// A cursor that is at no place yet.
    pub fn new(module: &'a mut Module, body: &'a mut Body) -> Self {
        Self {
            module,
            body,
            pos: SourcePos::NONE,
            math: Flags::empty(),
            makes_bundles: false,
            place: Place::Nowhere,
        }
    }

    /// Goes before `inst`, and takes on its source position and fast-math flags.
    #[inline]
    pub fn before(&mut self, inst: Inst) -> &mut Self {
        self.place = Place::Before(inst);
        self.pos = self.body[inst].pos;
        self.math = self.body[inst].flags & (Flags::FAST | Flags::PRECISE);
        self
    }

    /// Goes after `inst` and any phis that follow it.
    pub fn after(&mut self, inst: Inst) -> &mut Self {
        let following =
            std::iter::successors(self.body.layout.next_inst(inst), |&i| self.body.layout.next_inst(i));
        let next = following.into_iter().find(|&next| self.body[next].op != Op::Phi);
        let end = self.body.layout.block_of(inst).map_or(Place::Nowhere, Place::End);
        self.before(inst).place = next.map_or(end, Place::Before);
        self
    }

    /// Goes to the end of `block`.
    #[inline]
    pub fn at_end(&mut self, block: Block) -> &mut Self {
        self.place = Place::End(block);
        self
    }

    /// Goes before the terminator of `block`.
    pub fn before_terminator(&mut self, block: Block) -> &mut Self {
        self.before(self.body.terminator(block))
    }

    /// Goes to the start of the function, where local variables are declared.
    pub fn at_entry(&mut self) -> &mut Self {
        let entry = self.body.layout.entry().expect("a body has a block");
        self.place = self.body.layout.first_inst(entry).map_or(Place::End(entry), Place::Before);
        self
    }

    /// Runs `edit`, and comes back to this place.
    pub fn excursion<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> T {
        let saved = (self.place, self.pos, self.math);
        let result = edit(self);
        (self.place, self.pos, self.math) = saved;
        result
    }

    /// The block that the cursor is in.
    pub fn block(&self) -> Option<Block> {
        match self.place {
            Place::Nowhere => None,
            Place::Before(inst) => self.body.layout.block_of(inst),
            Place::End(block) => Some(block),
        }
    }

    /// Puts an instruction that is not placed here.
    #[inline]
    pub fn place(&mut self, inst: Inst) {
        match self.place {
            Place::Before(next) => self.body.layout.insert_inst(inst, next),
            Place::End(block) => self.body.layout.append_inst(inst, block),
            Place::Nowhere => panic!("the cursor is at no place"),
        }
    }

    /// Adds an instruction, without folding.
    #[inline(never)]
    pub fn insert(&mut self, op: Op, ty: Type, flags: Flags, args: &[Value]) -> Inst {
        let mut data = InstData::new(op, ty);
        (data.flags, data.pos) = (flags, self.pos);
        let inst = self.body.create(data, args);
        self.place(inst);
        inst
    }

    /// The value of an operation: a simpler one if it folds, or else a new instruction.
    #[inline(never)]
    pub fn emit(&mut self, op: Op, ty: Type, flags: Flags, args: &[Value]) -> Value {
        self.fold(op, ty, flags, args).unwrap_or_else(|| self.insert(op, ty, flags, args).into())
    }
}

/// Asking about values.
impl Cursor<'_> {
    /// The type of `value`.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.body.type_of(self.module, value)
    }

    /// The instruction that gives `value`, and what it does.
    #[inline]
    pub fn def(&self, value: Value) -> Option<(Inst, Op)> {
        value.as_inst().map(|inst| (inst, self.body[inst].op))
    }

    /// The bits of a constant integer or float.
    #[inline]
    pub fn bits(&self, value: Value) -> Option<u128> {
        self.module.constants.bits(value.as_const()?)
    }

    /// The low 32 bits of a constant integer.
    #[inline]
    pub fn as_u32(&self, value: Value) -> Option<u32> {
        self.bits(value).map(|bits| bits as u32)
    }

    /// Whether `value` is `undef` or `poison`.
    #[inline]
    pub fn is_undefined(&self, value: Value) -> bool {
        value.as_const().is_some_and(|constant| self.module.constants.is_undefined(constant))
    }

    /// The global whose address `value` is.
    #[inline]
    pub fn as_global(&self, value: Value) -> Option<GlobalId> {
        match self.module.constants[value.as_const()?].kind {
            ConstKind::Global(global) => Some(global),
            _ => None,
        }
    }
}

/// Constants.
impl Cursor<'_> {
    /// An integer of type `ty`.
    #[inline]
    pub fn int(&mut self, ty: Type, value: impl Into<i128>) -> Value {
        self.module.int(ty, value).into()
    }

    /// An `i32`.
    #[inline]
    pub fn i32(&mut self, value: u32) -> Value {
        self.module.i32(value).into()
    }

    /// A float of type `ty`.
    pub fn float(&mut self, ty: Type, value: f64) -> Value {
        self.module.float(ty, value).into()
    }

    /// `undef` of type `ty`.
    pub fn undef(&mut self, ty: Type) -> Value {
        self.module.undef(ty).into()
    }

    /// The zero of type `ty`.
    pub fn zero(&mut self, ty: Type) -> Value {
        self.module.zero(ty).into()
    }
}

/// Operations.
impl Cursor<'_> {
    /// `a op b`
    pub fn binary(&mut self, op: BinOp, a: Value, b: Value) -> Value {
        let flags = if op.is_float() { self.math } else { Flags::empty() };
        self.emit(Op::Binary(op), self.ty(a), flags, &[a, b])
    }

    /// `a op b`, where `a` is a scalar integer and `b` a constant.
    pub fn binary_imm(&mut self, op: BinOp, a: Value, b: impl Into<i128>) -> Value {
        self.binary_with_number(op, a, b.into())
    }

    fn binary_with_number(&mut self, op: BinOp, a: Value, b: i128) -> Value {
        // Address arithmetic asks for these all the time.
        if matches!(
            (op, b),
            (BinOp::Add | BinOp::Shl | BinOp::LShr, 0) | (BinOp::Mul | BinOp::UDiv, 1) | (BinOp::And, -1)
        ) {
            return a;
        }
        let b = self.int(self.ty(a), b);
        self.binary(op, a, b)
    }

    /// Compares integers.
    pub fn icmp(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        let ty = self.module.types.shaped_like(self.ty(a), Type::I1);
        self.emit(Op::ICmp(predicate), ty, Flags::empty(), &[a, b])
    }

    /// Compares a scalar integer with a constant.
    pub fn icmp_imm(&mut self, predicate: IntPredicate, a: Value, b: impl Into<i128>) -> Value {
        let b = self.int(self.ty(a), b);
        self.icmp(predicate, a, b)
    }

    /// Compares floats.
    pub fn fcmp(&mut self, predicate: FloatPredicate, a: Value, b: Value) -> Value {
        let ty = self.module.types.shaped_like(self.ty(a), Type::I1);
        self.emit(Op::FCmp(predicate), ty, self.math, &[a, b])
    }

    /// `condition ? a : b`
    pub fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        self.emit(Op::Select, self.ty(a), Flags::empty(), &[condition, a, b])
    }

    /// Converts `value` to `ty`, unless it has that type.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: Type) -> Value {
        if self.ty(value) == ty { value } else { self.emit(Op::Cast(op), ty, Flags::empty(), &[value]) }
    }

    /// Truncates a scalar integer to `ty`, or widens it with `extension`.
    pub fn resize(&mut self, extension: CastOp, value: Value, ty: Type) -> Value {
        let narrows = self.module.types.bits(ty) < self.module.types.bits(self.ty(value));
        self.cast(if narrows { CastOp::Trunc } else { extension }, value, ty)
    }

    /// The member at `index` of a vector, array or struct.
    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        match self.def(whole) {
            Some((bundle, Op::Bundle)) => self.body.arg(bundle, index as usize),
            _ => self.extract_from_whole(whole, index),
        }
    }

    fn extract_from_whole(&mut self, whole: Value, index: u32) -> Value {
        let ty = self.ty(whole);
        let op = if self.module.types.lanes(ty).is_some() { Op::ExtractElement } else { Op::ExtractValue };
        let member = self.module.types.member(ty, index).expect("the value has this member");
        let index = self.i32(index);
        match self.def(whole) {
            Some((_, Op::Dx(_))) => self.insert(op, member, Flags::empty(), &[whole, index]).into(),
            _ => self.emit(op, member, Flags::empty(), &[whole, index]),
        }
    }

    /// The lanes of a vector, or a scalar alone.
    pub fn lanes(&mut self, value: Value) -> Values {
        match (self.module.types.lanes(self.ty(value)), self.def(value)) {
            (Some(_), Some((bundle, Op::Bundle))) => self.body.args(bundle),
            (Some(len), _) => (0..len).map(|lane| self.extract(value, lane)).collect(),
            (None, _) => Values::from_slice(&[value]),
        }
    }

    /// The vector, array or struct of `members`. A scalar is its one member.
    pub fn compose(&mut self, ty: Type, members: &[Value]) -> Value {
        if self.module.types.member_count(ty).is_none() {
            return members[0];
        }
        if self.makes_bundles {
            return self.body.create(InstData::new(Op::Bundle, ty), members).into();
        }
        self.insert_members(ty, members)
    }

    /// `value`, built by instructions if it is a bundle.
    pub fn unbundle(&mut self, value: Value) -> Value {
        let Some((bundle, Op::Bundle)) = self.def(value) else { return value };
        let members: Values =
            self.body.args(bundle).into_iter().map(|member| self.unbundle(member)).collect();
        self.insert_members(self.body[bundle].ty, &members)
    }

    fn insert_members(&mut self, ty: Type, members: &[Value]) -> Value {
        if members.iter().all(|member| member.as_const().is_some()) {
            return self.module.aggregate(ty, members.iter().filter_map(|member| member.as_const())).into();
        }
        let op = if self.module.types.lanes(ty).is_some() { Op::InsertElement } else { Op::InsertValue };
        members.iter().zip(0..).fold(self.undef(ty), |whole, (&member, index)| {
            let index = self.i32(index);
            self.insert(op, ty, Flags::empty(), &[whole, member, index]).into()
        })
    }

    /// A local variable of type `ty`, declared at the start of the function.
    pub fn alloca(&mut self, ty: Type) -> Value {
        let op = Op::Alloca(Local::new(ty, self.natural_align(ty)));
        self.excursion(|cursor| cursor.at_entry().insert(op, Type::PTR, Flags::empty(), &[]).into())
    }

    /// Reads a `ty` at `pointer`.
    pub fn load(&mut self, ty: Type, pointer: Value) -> Value {
        self.insert(Op::Load(self.natural_align(ty)), ty, Flags::empty(), &[pointer]).into()
    }

    /// Writes `value` at `pointer`.
    pub fn store(&mut self, value: Value, pointer: Value) {
        self.insert(
            Op::Store(self.natural_align(self.ty(value))),
            Type::VOID,
            Flags::empty(),
            &[value, pointer],
        );
    }

    fn natural_align(&self, ty: Type) -> Align {
        Align::new(self.module.types.align(ty).into())
    }

    /// `getelementptr over, pointer, indices…`, on an opaque pointer.
    pub fn gep(&mut self, over: Type, pointer: Value, indices: &[Value]) -> Value {
        let args: Values = [pointer].into_iter().chain(indices.iter().copied()).collect();
        self.emit(Op::Gep(over), self.ty(pointer), Flags::empty(), &args)
    }

    /// The address `bytes` past `pointer`.
    pub fn offset_pointer(&mut self, pointer: Value, bytes: u32) -> Value {
        let bytes = self.i32(bytes);
        self.gep(Type::I8, pointer, &[bytes])
    }

    /// Calls an intrinsic that gives a `ty`.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, ty: Type, args: &[Value]) -> Value {
        let flags = if self.module.types.scalar(ty).is_float() { self.math } else { Flags::empty() };
        self.emit(Op::Intrinsic(intrinsic), ty, flags, args)
    }

    /// Calls the `overload` of a DXIL operation. `void` stands for no overload.
    pub fn dx(&mut self, op: DxOp, overload: Type, args: &[Value]) -> Value {
        let ty = self.module.dx_type(op.info().result, overload);
        let flags = if overload.is_float() { self.math } else { Flags::empty() };
        self.emit(Op::Dx(op), ty, flags, args)
    }

    /// Ends a block with a jump to `target`.
    pub fn br(&mut self, target: Block) -> Inst {
        self.insert(Op::Br, Type::VOID, Flags::empty(), &[target.into()])
    }

    /// Ends a block with a choice of two targets.
    pub fn cond_br(&mut self, condition: Value, if_true: Block, if_false: Block) -> Inst {
        self.insert(Op::CondBr, Type::VOID, Flags::empty(), &[condition, if_true.into(), if_false.into()])
    }
}
