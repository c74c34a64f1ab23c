//! Variables and workgroup memory start as zero.

use dxil_ir::builder::{Place, Val};
use dxil_ir::{BinOp, Intrinsic, limits};
use naga::valid::FunctionInfo;
use naga::{AddressSpace, Handle, TypeInner};

use super::Translator;

/// A local variable with more bytes than this is zeroed by a loop.
const ZEROED_AT_ONCE: u32 = 1024;

impl Translator<'_> {
    /// Has the `threads` of a group zero the workgroup memory that an entry point uses, and wait for each other.
    pub(super) fn zero_workgroup_memory(&self, entry: &FunctionInfo, threads: u32) {
        let mut any = false;
        for (handle, global) in self.module.global_variables.iter() {
            if global.space == AddressSpace::WorkGroup && !entry[handle].is_empty() {
                let place = Place { pointer: self.global_value(handle, None), ty: self.ty(global.ty) };
                Zeroing::new(self, place, self.b.thread_index(), threads).zero(global.ty);
                any = true;
            }
        }
        if any {
            self.b.intrinsic(Intrinsic::GroupBarrierSync, []);
        }
    }

    pub(super) fn zero_variable(&self, place: Place, ty: Handle<naga::Type>) {
        if self.inner(ty).size(self.module.to_ctx()) <= ZEROED_AT_ONCE {
            self.b.store(place, self.b.zero(place.ty));
        } else {
            Zeroing::new(self, place, 0.into(), 1).zero(ty);
        }
    }
}

/// One variable being zeroed. Each scalar, vector or matrix in its type gets one loop over all the arrays
/// around it, which the workers share.
struct Zeroing<'a> {
    translator: &'a Translator<'a>,
    root: Place,
    /// This thread's number, of how many.
    worker: Val,
    workers: u32,
    path: Vec<Descent>,
    loops: u64,
}

/// A step from an aggregate to some of its members.
#[derive(Clone, Copy)]
enum Descent {
    Field(u32),
    Elements(u32),
}

impl<'a> Zeroing<'a> {
    fn new(translator: &'a Translator<'a>, root: Place, worker: Val, workers: u32) -> Self {
        Self { translator, root, worker, workers, path: Vec::new(), loops: 0 }
    }

    fn zero(&mut self, ty: Handle<naga::Type>) {
        let t = self.translator;
        match *t.inner(ty) {
            _ if t.b.has_failed() => {}
            TypeInner::Array { base, size, .. } => {
                self.descend(Descent::Elements(t.fixed_len(size).unwrap_or(1)), base)
            }
            TypeInner::Struct { ref members, .. } => {
                members
                    .iter()
                    .zip(0..)
                    .for_each(|(member, index)| self.descend(Descent::Field(index), member.ty));
            }
            _ if self.loops == limits::VALUE_SCALARS => {
                t.unsupported(format_args!("a variable of more than {} fields", self.loops));
            }
            _ => self.add_loop(),
        }
    }

    fn descend(&mut self, step: Descent, ty: Handle<naga::Type>) {
        self.path.push(step);
        self.zero(ty);
        self.path.pop();
    }

    fn add_loop(&mut self) {
        let b = self.translator.b;
        let lengths = self.path.iter().map(|step| if let Descent::Elements(len) = step { *len } else { 1 });
        let count: u32 = lengths.product();
        b.for_range(self.worker, count, self.workers, |mut rest, ends| {
            let (mut place, mut inside) = (self.root, count);
            for &step in &self.path {
                place = match step {
                    Descent::Field(index) => b.member(place, index),
                    Descent::Elements(len) => {
                        inside /= len;
                        let index = b.binary(BinOp::UDiv, rest, inside);
                        rest = b.binary(BinOp::URem, rest, inside);
                        b.member(place, index)
                    }
                };
            }
            b.store(place, b.zero(place.ty));
            if count <= self.workers {
                b.jump(ends.exit);
            }
        });
        self.loops += 1;
    }
}
