//! The buffers that every program binds, their contents, and the statements that reach them.

use std::fmt::Write;

use super::types::{I32, Region, Ty, Val, list};
use super::{Generator, void};
use crate::case::{Bytes, Format, Kind, Resource};
use crate::interpreter::float_to_bits;

/// The elements of an input buffer.
const INPUT_LEN: u32 = 4;

/// A resource's name, type, register and number of buffers.
pub struct Binding(&'static str, Kind, u32, u32);

const SEEDS: Binding = Binding("Seeds", Kind::StructuredBuffer, 0, 1);
const INPUTS: [Binding; 3] = [
    Binding("First", Kind::StructuredBuffer, 1, 1),
    Binding("Second", Kind::StructuredBuffer, 2, 1),
    Binding("Inputs", Kind::StructuredBuffer, 3, 3),
];
const SUMS: Binding = Binding("Sums", Kind::RWStructuredBuffer, 0, 1);
const OUTPUTS: [Binding; 2] =
    [Binding("Single", Kind::RWStructuredBuffer, 1, 1), Binding("Outputs", Kind::RWStructuredBuffer, 2, 2)];
const BYTES: Binding = Binding("Bytes", Kind::RWByteAddressBuffer, 4, 1);
const TEXELS: Binding = Binding("Texels", Kind::RWBuffer, 5, 1);
const CONSTANTS: Binding = Binding("Constants", Kind::ConstantBuffer, 0, 1);

fn words(count: u32) -> Ty {
    Ty::Vector(I32.into(), count)
}

impl Generator {
    pub(super) fn declare_resources(&mut self) {
        self.element = self.stored_type(2);
        if matches!(self.element, Ty::Array(..)) {
            self.element = Ty::Struct(vec![self.element.clone()]);
        }
        let element = self.element.clone();
        self.bind(&SEEDS, &words(4), self.threads);
        INPUTS.iter().for_each(|input| self.bind(input, &element, INPUT_LEN));
        OUTPUTS.iter().for_each(|output| self.bind(output, &element, self.threads));
        self.bind(&SUMS, &I32, self.threads + 1);
        self.bind(&BYTES, &words(4), self.threads);
        self.bind(&TEXELS, &words(4), self.threads);
        self.declare_cbuffer();
    }

    fn bind(&mut self, &Binding(name, kind, register, count): &Binding, element: &Ty, len: u32) {
        _ = writeln!(
            self.globals,
            "@{name}.str = private constant [{} x i8] c\"{name}\\00\"",
            name.len() + 1
        );
        let whole = Ty::Array(element.clone().into(), len);
        let mut contents = || {
            let mut bytes = vec![0; whole.size().next_multiple_of(16) as usize];
            for (offset, leaf) in whole.leaves() {
                let number = self.number(leaf);
                let bits =
                    if leaf.is_float() { float_to_bits(number as f64, leaf.width()) } else { number as u128 };
                let size = leaf.size() as usize;
                bytes[offset as usize..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
            }
            Bytes(bytes)
        };
        let elements = (0..count).map(|_| contents()).collect();
        let (name, format) = (name.into(), Format("UInt32".into()));
        self.case.resources.push(Resource {
            name,
            kind,
            register,
            space: 0,
            format,
            channels: 4,
            has_counter: false,
            elements,
        });
    }

    fn declare_cbuffer(&mut self) {
        let layout = self.cbuffer_struct(2);
        self.bind(&CONSTANTS, &layout, 1);
        _ = writeln!(self.globals, "%__cblayout_Constants = type {layout}");
        _ = writeln!(self.globals, "@Constants.cb = internal global {} poison", cbuffer_type());
        self.globals.push_str("@llvm.compiler.used = appending global [1 x ptr] [ptr @Constants.cb], section \"llvm.metadata\"\n");
        let mut members = vec![Val::new(&I32.pointer(Region::Private), "@Constants.cb")];
        for (_, ty) in layout.members().into_iter().filter(|(_, ty)| !matches!(ty, Ty::Padding(_))) {
            let name = self.fresh("@c");
            _ = writeln!(self.globals, "{name} = external hidden addrspace(2) global {ty}");
            members.push(Val::new(&ty.pointer(Region::Cbuffer), name));
        }
        _ = writeln!(self.metadata, "!hlsl.cbs = !{{!9}}\n!9 = !{{{}}}", list(&members));
        self.variables.extend(members.drain(1..));
    }

    /// Fields packed by HLSL's rules: arrays and structs start a row, and nothing else straddles one.
    fn cbuffer_struct(&mut self, depth: u32) -> Ty {
        let (mut fields, mut end) = (Vec::new(), 0u32);
        for _ in 0..self.random.u32(1..4) {
            let field =
                if depth > 0 && self.one_in(4) { self.cbuffer_struct(depth - 1) } else { self.native_type() };
            let field = if self.one_in(3) { Ty::Rows(field.into(), self.random.u32(2..4)) } else { field };
            let aligned = end.next_multiple_of(field.align());
            let fits = field.is_number() && aligned % 16 + field.size() <= 16;
            let start = if fits { aligned } else { end.next_multiple_of(16) };
            fields.extend((start > end).then_some(Ty::Padding(start - end)));
            end = start + field.size();
            fields.push(field);
        }
        Ty::Packed(fields)
    }

    fn handle(&mut self, &Binding(name, _, register, count): &Binding, ty: &Ty) -> Val {
        let index = if count > 1 && self.random.bool() {
            let index = self.index(count);
            self.intrinsic(&I32, "dx.resource.nonuniformindex", &[&index])
        } else {
            Val::word(self.random.u32(..count))
        };
        let name = Val::new(&I32.pointer(Region::Table), format!("@{name}.str"));
        let [space, register, count] = [0, register, count].map(Val::word);
        self.intrinsic(ty, "dx.resource.handlefrombinding", &[&space, &register, &count, &index, &name])
    }

    fn pointer_into(&mut self, handle: &Val, index: &Val, ty: &Ty) -> Val {
        self.convergent(ty, "dx.resource.getpointer", &[handle, index])
    }

    pub(super) fn thread(&mut self) -> Val {
        self.intrinsic(&I32, "dx.flattened.thread.id.in.group", &[])
    }

    /// Binds the constant buffer, and offers the thread's first numbers.
    pub(super) fn read_seeds(&mut self) {
        let constants = self.handle(&CONSTANTS, &cbuffer_type());
        line!(self, "store {constants}, ptr @Constants.cb");
        let (handle, thread) =
            (self.handle(&SEEDS, &Ty::Handle(words(4).into(), Region::Input)), self.thread());
        let pointer = self.pointer_into(&handle, &thread, &words(4).pointer(Region::Input));
        let seeds = self.load(&pointer);
        for lane in 0..4 {
            let seed = self.extract(&seeds, lane);
            self.function.scope.push((seed, true));
        }
        self.function.scope.push((thread, true));
    }

    /// An element of `Sums`, which has one for each thread and then one for atomics.
    pub(super) fn sum_at(&mut self, index: &Val) -> Val {
        let handle = self.handle(&SUMS, &Ty::Handle(I32.into(), Region::Output));
        self.pointer_into(&handle, index, &I32.pointer(Region::Output))
    }

    /// An element of a structured buffer that the thread may use.
    pub(super) fn element_of(&mut self, handle: &Val) -> Val {
        let Ty::Handle(element, region) = &handle.ty else { unreachable!("{handle} is no handle") };
        let index = if region.is_writable() { self.thread() } else { self.index(INPUT_LEN) };
        self.pointer_into(handle, &index, &element.pointer(*region))
    }

    pub(super) fn handle_statement(&mut self) {
        let (bindings, region) = self.pick(&[(&INPUTS[..], Region::Input), (&OUTPUTS[..], Region::Output)]);
        let ty = Ty::Handle(self.element.clone().into(), region);
        // Two at a time, so that phis and selects have some to choose from.
        for _ in 0..2 {
            let binding = &bindings[self.random.usize(..bindings.len())];
            let handle = self.handle(binding, &ty);
            self.keep(handle);
        }
    }

    pub(super) fn element_statement(&mut self) {
        if let Some(handle) = self.find(|ty| matches!(ty, Ty::Handle(..))) {
            let pointer = self.element_of(&handle);
            self.keep(pointer);
        }
    }

    /// Reads or writes the thread's 16 bytes of a byte address buffer, or its texel.
    pub(super) fn unstructured_statement(&mut self) {
        let thread = self.thread();
        let pointer = if self.random.bool() {
            let handle = self.handle(&BYTES, &Ty::Handle(Ty::Int(8).into(), Region::Output));
            let (start, ty) = (self.with_constant("shl", &thread, 4), self.pick(&[I32, words(2), words(3)]));
            let skipped = self.random.u32(..2) * 4;
            let offset = self.with_constant("add", &start, skipped);
            self.pointer_into(&handle, &offset, &ty.pointer(Region::Output))
        } else {
            let handle =
                self.handle(&TEXELS, &Ty::Other("target(\"dx.TypedBuffer\", <4 x i32>, 1, 0, 0)".into()));
            if self.one_in(4) {
                let texel = self.operand(&words(4));
                self.intrinsic(&void(), "dx.resource.store.typedbuffer", &[&handle, &thread, &texel]);
            }
            self.pointer_into(&handle, &thread, &words(4).pointer(Region::Output))
        };
        let pointer = self.descend(pointer);
        let old = self.load(&pointer);
        let new = self.operand(&old.ty);
        self.store(&new, &pointer);
        self.keep(old);
    }
}

fn cbuffer_type() -> Ty {
    Ty::Other("target(\"dx.CBuffer\", %__cblayout_Constants)".into())
}
