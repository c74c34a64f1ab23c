//! Variables, addresses in each of their spellings, and the statements that use them.

use std::fmt::Write;

use super::types::{I1, I32, Region, Ty, Val};
use super::{Generator, void};

/// What `pointer` points at, and in which region.
pub fn target(pointer: &Val) -> (&Ty, Region) {
    match &pointer.ty {
        Ty::Pointer(ty, region) => (ty, *region),
        other => unreachable!("{other} is no pointer"),
    }
}

pub fn points_at(fits: impl Fn(&Ty, Region) -> bool) -> impl Fn(&Ty) -> bool {
    move |ty| matches!(ty, Ty::Pointer(target, region) if fits(target, *region))
}

impl Generator {
    pub(super) fn declare_variables(&mut self) {
        self.globals.push_str("@sum = internal global i32 0\n");
        for _ in 0..self.random.u32(..3) {
            let (name, ty) = (self.fresh("@g"), self.stored_type(2));
            let (region, kind) = self.pick(&[(Region::Private, "global"), (Region::Table, "constant")]);
            let init = self.constant(&ty);
            _ = writeln!(self.globals, "{name} = internal {kind} {init}");
            self.variables.push(Val::new(&ty.pointer(region), name));
        }
        self.shared = self.stored_type(2);
        let (threads, shared) = (self.threads, &self.shared);
        _ = writeln!(self.globals, "@shared = external hidden addrspace(3) global [{threads} x {shared}]");
        self.globals.push_str("@total = external hidden addrspace(3) global i32\n");
    }

    pub(super) fn local_statement(&mut self) {
        // Two variables of one type can be copied and selected between.
        let known =
            self.peek(points_at(|_, region| region != Region::Cbuffer)).filter(|_| self.random.bool());
        let ty = known.map_or_else(|| self.stored_type(3), |pointer| target(&pointer).0.clone());
        self.define_local(&ty);
    }

    pub(super) fn allocate(&mut self, ty: &Ty, align: u32) -> Val {
        let local = Val::new(&ty.pointer(Region::Private), self.fresh("%local"));
        _ = writeln!(self.function.allocas, "  {} = alloca {ty}, align {align}", local.name);
        local
    }

    pub(super) fn define_local(&mut self, ty: &Ty) -> Val {
        let local = self.allocate(ty, ty.align());
        // In a loop, a phi could carry the pointer past the next start of its lifetime.
        if self.one_in(3) && self.function.depth == 0 {
            self.intrinsic(&void(), "lifetime.start", &[&local]);
        }
        self.overwrite(&local);
        self.keep(local.clone());
        local
    }

    /// Writes all of what `pointer` points at.
    pub(super) fn overwrite(&mut self, pointer: &Val) {
        let (ty, region) = target(pointer);
        let (size, volatile) = (Val::word(ty.size()), Val::splat(&I1, 0));
        // A buffer is compared bit by bit, which would show padding and the sign of a zero.
        let is_exposed = region == Region::Output && !ty.is_plain_bits();
        let source = self.peek(points_at(|other, _| other == ty));
        match (self.random.u32(..5), source) {
            (0 | 1, Some(source)) if !is_exposed => {
                // Two places of one type are the same or apart, and `memcpy` allows both.
                let name = self.pick(&["memcpy", "memcpy", "memmove"]);
                self.intrinsic(&void(), name, &[pointer, &source, &size, &volatile]);
            }
            (2, _) if !is_exposed && ty.is_aggregate() => {
                let byte =
                    Val::splat(&Ty::Int(8), if ty.is_plain_bits() { self.pick(&[0, 0xff, 0x5a]) } else { 0 });
                self.intrinsic(&void(), "memset", &[pointer, &byte, &size, &volatile]);
            }
            _ if ty.is_aggregate() && (is_exposed || (ty.leaves().len() < 12 && self.random.bool())) => {
                for index in 0..ty.members().len() {
                    let member = self.member_address(pointer, index);
                    self.overwrite(&member);
                }
            }
            _ => {
                let value = if ty.leaves().len() < 12 { self.operand(ty) } else { self.constant(ty) };
                let value = if is_exposed { self.intrinsic(ty, "fabs", &[&value]) } else { value };
                self.store(&value, pointer);
            }
        }
    }

    /// The alignment to state, where `natural` is that of the type.
    fn promised(&self, natural: u32) -> u32 {
        if self.features.packed { 1 } else { natural }
    }

    pub(super) fn store(&mut self, value: &Val, pointer: &Val) {
        let align = self.promised(value.ty.align().min(target(pointer).0.align()));
        line!(self, "store {value}, {pointer}, align {align}");
    }

    pub(super) fn load(&mut self, pointer: &Val) -> Val {
        let ty = target(pointer).0;
        let align = self.promised(ty.align());
        emit!(self, ty, "load {ty}, {pointer}, align {align}")
    }

    /// `base` stepped by `indices` over `over`, as a constant expression if it can be one.
    pub(super) fn gep(&mut self, over: &Ty, base: &Val, indices: &[Val], member: &Ty) -> Val {
        let ty = member.pointer(target(base).1);
        let (flags, operands) = (self.pick(&["", "inbounds "]), super::list(indices));
        match base.is_constant() && indices.iter().all(Val::is_constant) && self.random.bool() {
            true => Val::new(&ty, format!("getelementptr {flags}({over}, {base}, {operands})")),
            false => emit!(self, &ty, "getelementptr {flags}{over}, {base}, {operands}"),
        }
    }

    fn member_address(&mut self, base: &Val, index: usize) -> Val {
        let (ty, region) = target(base);
        let (offset, member) = ty.members()[index];
        match self.random.u32(..4) {
            0 if offset == 0 => Val::new(&member.pointer(region), &base.name),
            1 | 2 if !matches!(ty, Ty::Rows(..)) => {
                self.gep(ty, base, &[Val::word(0), Val::word(index as u32)], member)
            }
            _ => self.gep(&Ty::Int(8), base, &[Val::word(offset)], member),
        }
    }

    fn element_address(&mut self, base: &Val) -> Val {
        let (ty, byte) = (target(base).0, Ty::Int(8));
        let (members, stride) = (ty.members(), ty.stride());
        let (element, len) = (members[0].1, members.len() as u32);
        let bytes = Ty::Array(byte.clone().into(), stride);
        let index = self.index(len);
        let index =
            if self.features.wide && self.one_in(5) { self.convert(&index, &Ty::Int(64)) } else { index };
        match self.random.u32(..7) {
            0 => {
                let offset = self.with_constant("mul", &index, stride);
                self.gep(&byte, base, &[offset], element)
            }
            1 => {
                let last = self.member_address(base, len as usize - 1);
                let back = self.binary("sub", &Val::splat(&index.ty, 0), &index);
                self.gep(&bytes, &last, &[back], element)
            }
            2 if stride == element.size() => self.gep(element, base, &[index], element),
            3 | 4 if !matches!(ty, Ty::Rows(..)) => self.gep(ty, base, &[Val::word(0), index], element),
            _ => self.gep(&bytes, base, &[index], element),
        }
    }

    /// The address of a member of what `base` points at, if it has members.
    fn step_inside(&mut self, base: &Val) -> Option<Val> {
        let ty = target(base).0;
        if ty.stride() != 0 && self.random.bool() {
            return Some(self.element_address(base));
        }
        let members = ty.members();
        let real: Vec<usize> =
            (0..members.len()).filter(|&at| !matches!(members[at].1, Ty::Padding(_))).collect();
        self.random.choice(real).map(|index| self.member_address(base, index))
    }

    /// An address inside `pointer`, most often that of a scalar or a vector.
    pub(super) fn descend(&mut self, mut pointer: Val) -> Val {
        loop {
            let ty = target(&pointer).0;
            let may_stop = if ty.is_number() { !self.one_in(3) } else { ty.is_aggregate() && self.one_in(6) };
            if may_stop && ty.leaves().len() < 12 {
                return pointer;
            }
            let Some(inner) = self.step_inside(&pointer) else { return pointer };
            pointer = inner;
        }
    }

    pub(super) fn address_statement(&mut self) {
        let base = self.peek(points_at(|ty, _| !ty.members().is_empty()));
        if let Some(inner) = base.and_then(|base| self.step_inside(&base)) {
            self.keep(inner);
        }
    }

    pub(super) fn load_statement(&mut self) {
        if let Some(base) = self.find(points_at(|_, _| true)) {
            let pointer = self.descend(base);
            let value = self.load(&pointer);
            self.keep(value);
        }
    }

    pub(super) fn writable_place(&mut self) -> Option<Val> {
        let base = self.peek(points_at(|_, region| region.is_writable()))?;
        Some(if self.one_in(5) { base } else { self.descend(base) })
    }

    pub(super) fn store_statement(&mut self) {
        if let Some(pointer) = self.writable_place() {
            self.overwrite(&pointer);
        }
    }

    /// Reads at `pointer`, and then writes there.
    pub(super) fn update(&mut self, pointer: &Val) {
        let inner = self.descend(pointer.clone());
        let old = self.load(&inner);
        self.keep(old);
        self.overwrite(pointer);
    }

    /// Reads or writes integers as integers of another width, as LLVM does when it merges or splits accesses.
    pub(super) fn punning_statement(&mut self) {
        let base = self.peek(points_at(|ty, region| ty.is_plain_bits() && region != Region::Cbuffer));
        let Some(base) = base.filter(|_| self.features.punning) else { return };
        let (ty, region) = target(&base);
        let mut views = vec![I32, Ty::Vector(I32.into(), 2), Ty::Vector(I32.into(), 3)];
        views.extend(self.features.wide.then_some(Ty::Int(64)));
        views.extend([Ty::Int(8), Ty::Int(16)].into_iter().filter(|_| region == Region::Private));
        let view = self.pick(&views);
        let (Some(room), align) = (ty.size().checked_sub(view.size()), view.align().min(4)) else { return };
        if ty.align() < align {
            return;
        }
        let offset = Val::word(self.random.u32(..=room / align) * align);
        let (pointer, align) = (self.gep(&Ty::Int(8), &base, &[offset], &view), self.promised(align));
        if region.is_writable() && self.random.bool() {
            let value = self.operand(&view);
            line!(self, "store {value}, {pointer}, align {align}");
        } else {
            let value = emit!(self, &view, "load {view}, {pointer}, align {align}");
            self.keep(value);
        }
    }

    /// Adds to the checksum the values from `start` on that nothing has used, and drops them from the scope.
    pub(super) fn close_scope(&mut self, start: usize) {
        let checksum = Val::new(&I32.pointer(Region::Private), "@sum");
        let unused = self.function.scope[start..].iter().filter(|(_, used)| !used);
        let unused: Vec<Val> = unused.map(|(value, _)| value.clone()).collect();
        if !unused.is_empty() {
            let mut sum = self.load(&checksum);
            for value in unused {
                let value = if matches!(value.ty, Ty::Handle(..)) { self.element_of(&value) } else { value };
                let value = if matches!(value.ty, Ty::Pointer(..)) {
                    let pointer = self.descend(value);
                    self.load(&pointer)
                } else {
                    value
                };
                sum = self.digest(sum, &value);
            }
            self.store(&sum, &checksum);
        }
        self.function.scope.truncate(start);
    }
}
