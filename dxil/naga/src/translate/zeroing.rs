//! Variables and workgroup memory start as zero.

use dxil_ir::builder::{Place, Val};
use dxil_ir::{BinOp, Intrinsic};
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
                self.zero_together(place, global.ty, (self.b.thread_index(), threads), &mut Vec::new());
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
            self.zero_together(place, ty, (0.into(), 1), &mut Vec::new());
        }
    }

    /// Zeroes `root`, where this thread is number `worker` of `workers`. Each kind of member gets one loop over
    /// all the arrays on the `path` to it.
    fn zero_together(
        &self,
        root: Place,
        ty: Handle<naga::Type>,
        (worker, workers): (Val, u32),
        path: &mut Vec<Descent>,
    ) {
        let mut descend = |step, ty| {
            path.push(step);
            self.zero_together(root, ty, (worker, workers), path);
            path.pop();
        };
        match *self.inner(ty) {
            TypeInner::Array { base, size, .. } => {
                descend(Descent::Elements(self.fixed_len(size).unwrap_or(1)), base)
            }
            TypeInner::Struct { ref members, .. } => {
                members.iter().zip(0..).for_each(|(member, index)| descend(Descent::Field(index), member.ty));
            }
            _ => {
                let b = self.b;
                let mut count = path.iter().fold(1u32, |count, step| count.saturating_mul(step.fan_out()));
                let once = count <= workers;
                b.for_range(worker, count, workers, |mut rest, ends| {
                    let mut place = root;
                    for step in path.iter() {
                        count = (count / step.fan_out()).max(1);
                        place = match *step {
                            Descent::Field(index) => b.member(place, index),
                            Descent::Elements(_) => {
                                let index = b.binary(BinOp::UDiv, rest, count);
                                rest = b.binary(BinOp::URem, rest, count);
                                b.member(place, index)
                            }
                        };
                    }
                    b.store(place, b.zero(place.ty));
                    if once {
                        b.jump(ends.exit);
                    }
                });
            }
        }
    }
}

/// A step from an aggregate to some of its members.
#[derive(Clone, Copy)]
enum Descent {
    Field(u32),
    Elements(u32),
}

impl Descent {
    fn fan_out(self) -> u32 {
        match self {
            Self::Field(_) => 1,
            Self::Elements(len) => len,
        }
    }
}
