//! Writes a module as bitcode: one walk numbers what is used, and a second emits the records.

mod attributes;
mod function;
mod numbering;
mod spelling;
mod tables;

use cranelift_entity::EntityRef;
use dxil_ir::*;

use super::codes::{self, block};
use super::stream::Field::{Fixed, Literal, Vbr};
use super::stream::{Abbreviation, StreamWriter};
use numbering::{Declaration, Numbering};

/// Appends the bitcode of a verified module in [`Form::Dxil`] to `out`.
///
/// The bytes depend only on what the module's text shows. Local names are left out. The module means the
/// same afterwards, but has interned the types, constants and metadata that only bitcode spells out.
///
/// # Errors
/// The module holds something that LLVM 3.7 has no record for. `out` is then unchanged.
pub fn write(module: &mut Module, out: &mut Vec<u8>) -> Result<()> {
    if !module.typed_pointers {
        bail!(SourcePos::NONE, "only a module that has been lowered to DXIL can be written as bitcode");
    }
    let ids = Numbering::new(module)?;
    let stream = StreamWriter::new(out);
    Writer { module, ids: &ids, stream, operands: Vec::with_capacity(64) }.module();
    Ok(())
}

/// A record of any code that is all text. It comes first in the blocks that use it.
const TEXT: Abbreviation = Abbreviation::new(0, &[Vbr(6)], Some(Fixed(8)));
const SYMBOL: Abbreviation =
    Abbreviation::new(0, &[Literal(codes::symbol::VALUE as u64), Vbr(6)], Some(Fixed(8)));

struct Writer<'a> {
    module: &'a Module,
    ids: &'a Numbering,
    stream: StreamWriter<'a>,
    /// The record that is being put together.
    operands: Vec<u64>,
}

impl Writer<'_> {
    fn module(&mut self) {
        let block = self.stream.enter(block::MODULE);
        self.stream.record(codes::module::VERSION, &[codes::module::RELATIVE_IDS]);
        let attribute_lists = self.attributes();
        self.types();
        self.stream.define(&TEXT);
        self.text(codes::module::TRIPLE, codes::TRIPLE);
        self.text(codes::module::DATA_LAYOUT, self.module.types.data_layout().text());
        self.globals();
        self.prototypes(&attribute_lists);
        self.constants();
        self.metadata();
        self.attachment_kinds();
        self.symbols();
        self.bodies();
        self.stream.leave(block);
    }

    fn text(&mut self, code: u32, text: &str) {
        self.stream.with_text(&TEXT, [code.into()], text);
    }

    /// Writes the operands that have been gathered as a record.
    fn finish_record(&mut self, code: u32) {
        self.stream.record(code, &self.operands);
        self.operands.clear();
    }

    fn globals(&mut self) {
        for (_, global) in self.module.live_globals() {
            let kind = u64::from(global.space.0) << 2 | codes::module::EXPLICIT_TYPE;
            let (section, visibility, thread_local) = (0, 0, 0);
            let operands = [
                self.ids.types.id(global.ty),
                kind | u64::from(global.is_constant),
                global.init.map_or(0, |init| self.ids.constants.id(init) + 1),
                codes::linkage(global.linkage),
                global.align.encoded().into(),
                section,
                visibility,
                thread_local,
                global.unnamed_addr.into(),
            ];
            self.stream.record(codes::module::GLOBAL, &operands);
        }
    }

    fn prototypes(&mut self, attribute_lists: &[u32]) {
        let functions = self.module.live_functions().map(|(id, function)| {
            let hidden = function.attributes.contains(Attributes::HIDDEN)
                && !matches!(function.linkage, Linkage::Internal | Linkage::Private);
            (self.function(id).1, function.body.is_none(), function.linkage, hidden)
        });
        let functions: smallvec::SmallVec<[_; 4]> = functions.collect();
        let declarations =
            self.ids.declarations.iter().map(|it| (it.signature, true, Linkage::External, false));
        let prototypes = functions.into_iter().chain(declarations);
        for ((signature, lacks_body, linkage, hidden), &attributes) in prototypes.zip(attribute_lists) {
            let (convention, align, section) = (0, 0, 0);
            let operands = [
                self.ids.types.id(signature),
                convention,
                lacks_body.into(),
                codes::linkage(linkage),
                attributes.into(),
                align,
                section,
                hidden.into(),
            ];
            self.stream.record(codes::module::FUNCTION, &operands);
        }
    }

    /// The address and the type of `function`.
    fn function(&self, function: FuncId) -> (Const, Type) {
        let address =
            self.ids.addresses[function.index()].expect("a verified module calls no removed function");
        let signature = self.module.types.pointee(self.module.constants[address].ty);
        (address, signature.expect("pointers are typed"))
    }

    fn symbols(&mut self) {
        let module = self.module;
        let block = self.stream.enter(block::SYMBOLS);
        self.stream.define(&SYMBOL);
        let globals = module.live_globals().map(|(_, global)| global.name);
        let names = globals.chain(module.live_functions().map(|(_, function)| function.name));
        for (id, name) in (0..).zip(names).filter(|&(_, name)| name != Symbol::EMPTY) {
            self.stream.with_text(&SYMBOL, [id], &module.symbols[name]);
        }
        let mut name = String::with_capacity(64);
        let ids = u64::from(self.ids.first_declaration)..;
        for (id, &Declaration { op, overload, .. }) in ids.zip(&self.ids.declarations) {
            name.clear();
            match op {
                Op::Dx(op) => op.write_function_name(module, overload, &mut name),
                Op::Intrinsic(intrinsic) => name.extend(["llvm.", intrinsic.info().name]),
                _ => unreachable!("only operations and intrinsics are declared on demand"),
            }
            self.stream.with_text(&SYMBOL, [id], &name);
        }
        self.stream.leave(block);
    }
}
