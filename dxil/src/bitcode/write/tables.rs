//! The module's tables of types, constants and metadata.

use super::spelling::is_plain_data;
use super::*;
use codes::{Attachment, constant, metadata, ty};

const POINTER: Abbreviation = Abbreviation::new(1, &[Literal(ty::POINTER as u64), Vbr(6), Vbr(3)], None);
const SIGNATURE: Abbreviation =
    Abbreviation::new(2, &[Literal(ty::FUNCTION as u64), Literal(0), Vbr(6)], Some(Vbr(5)));

const SET_TYPE: Abbreviation = Abbreviation::new(0, &[Literal(constant::SET_TYPE as u64), Vbr(6)], None);
const INTEGER: Abbreviation = Abbreviation::new(1, &[Literal(constant::INTEGER as u64), Vbr(8)], None);

const VALUE: Abbreviation = Abbreviation::new(1, &[Literal(metadata::VALUE as u64), Vbr(5), Vbr(7)], None);
const NODE: Abbreviation = Abbreviation::new(2, &[Literal(metadata::NODE as u64)], Some(Vbr(7)));

impl Writer<'_> {
    pub(super) fn types(&mut self) {
        let ids = &self.ids.types;
        let block = self.stream.enter(block::TYPES);
        self.stream.define(&TEXT);
        self.stream.define(&POINTER);
        self.stream.define(&SIGNATURE);
        self.stream.record(ty::COUNT, &[ids.listed.len() as u64]);
        for &listed in &ids.listed {
            match self.module.types[listed] {
                TypeData::Void => self.stream.record(ty::VOID, &[]),
                TypeData::Label => self.stream.record(ty::LABEL, &[]),
                TypeData::Metadata => self.stream.record(ty::METADATA, &[]),
                TypeData::Int(bits) => self.stream.record(ty::INTEGER, &[bits.into()]),
                TypeData::Float(16) => self.stream.record(ty::HALF, &[]),
                TypeData::Float(32) => self.stream.record(ty::FLOAT, &[]),
                TypeData::Float(_) => self.stream.record(ty::DOUBLE, &[]),
                TypeData::Vector(element, len) => {
                    self.stream.record(ty::VECTOR, &[len.into(), ids.id(element)])
                }
                TypeData::Array(element, len) => {
                    self.stream.record(ty::ARRAY, &[len.into(), ids.id(element)])
                }
                TypeData::Pointer { pointee: Some(pointee), space } => {
                    self.stream.abbreviated(&POINTER, [ids.id(pointee), space.0.into()]);
                }
                TypeData::Function(result, ref params) => {
                    self.stream.with_array(&SIGNATURE, [ids.id(result)], params.iter().map(|&ty| ids.id(ty)));
                }
                TypeData::Struct(ref definition) => self.struct_type(definition),
                _ => unreachable!("numbering refuses the types that LLVM 3.7 lacks"),
            }
        }
        self.stream.leave(block);
    }

    fn struct_type(&mut self, definition: &StructType) {
        let code = if definition.name == Symbol::EMPTY {
            ty::LITERAL_STRUCT
        } else {
            self.text(ty::NAME, &self.module.symbols[definition.name]);
            if definition.opaque { ty::OPAQUE } else { ty::NAMED_STRUCT }
        };
        self.operands.push(definition.packed.into());
        self.operands.extend(definition.fields.iter().map(|&field| self.ids.types.id(field)));
        self.finish_record(code);
    }

    /// One table serves all functions.
    pub(super) fn constants(&mut self) {
        let block = self.stream.enter(block::CONSTANTS);
        self.stream.define(&SET_TYPE);
        self.stream.define(&INTEGER);
        let mut current = Type::VOID;
        for &listed in &self.ids.constants.listed {
            let ty = self.module.constants[listed].ty;
            if std::mem::replace(&mut current, ty) != ty {
                self.stream.abbreviated(&SET_TYPE, [self.ids.types.id(ty)]);
            }
            self.constant(listed);
        }
        self.stream.leave(block);
    }

    fn constant(&mut self, written: Const) {
        let (module, ids) = (self.module, self.ids);
        let ConstData { ty, ref kind } = module.constants[written];
        let typed =
            |&operand: &Const| [ids.types.id(module.constants[operand].ty), ids.constants.id(operand)];
        let code = match *kind {
            ConstKind::Zero | ConstKind::Bits(0) => constant::ZERO,
            ConstKind::Undef => constant::UNDEF,
            ConstKind::Bits(bits) => match module.types.int_bits(ty) {
                Some(65..) => {
                    self.operands.extend([bits, bits >> 64].map(|word| codes::fold_sign(word as i64)));
                    constant::WIDE_INTEGER
                }
                Some(width) => {
                    return self
                        .stream
                        .abbreviated(&INTEGER, [codes::fold_sign(sign_extend(bits, width) as i64)]);
                }
                None => return self.stream.record(constant::FLOAT, &[bits as u64]),
            },
            ConstKind::Bytes(ref bytes) if bytes.is_empty() => constant::ZERO,
            ConstKind::Bytes(ref bytes) => {
                self.operands.extend(bytes.iter().map(|&byte| u64::from(byte)));
                constant::STRING
            }
            ConstKind::Aggregate(ref members) if members.is_empty() => constant::ZERO,
            ConstKind::Aggregate(ref members) if is_plain_data(module, written) => {
                let bits = members.iter().filter_map(|&member| module.constants.bits(member));
                self.operands.extend(bits.map(|bits| bits as u64));
                constant::DATA
            }
            ConstKind::Aggregate(ref members) => {
                self.operands.extend(members.iter().map(|&member| ids.constants.id(member)));
                constant::AGGREGATE
            }
            ConstKind::Expr(Op::Cast(cast), _, ref operands) => {
                self.operands.extend([cast as u64].into_iter().chain(operands.iter().flat_map(typed)));
                constant::CAST
            }
            ConstKind::Expr(Op::Gep(stride), flags, ref operands) => {
                self.operands
                    .extend([ids.types.id(stride)].into_iter().chain(operands.iter().flat_map(typed)));
                if flags.contains(Flags::INBOUNDS) { constant::INBOUNDS_GEP } else { constant::GEP }
            }
            _ => unreachable!("numbering lists neither addresses nor poison"),
        };
        self.finish_record(code);
    }

    /// dxil-spirv numbers metadata by the position of its record, so all of it is in one block, names last.
    pub(super) fn metadata(&mut self) {
        let (module, ids) = (self.module, self.ids);

        let operand = |&md: &Md| ids.metadata.optional_id(md).map_or(0, |id| id + 1);
        let block = self.stream.enter(block::METADATA);
        self.stream.define(&TEXT);
        self.stream.define(&VALUE);
        self.stream.define(&NODE);
        for &md in &ids.metadata.listed {
            match module.metadata.get(md) {
                MdData::Null => unreachable!("numbering does not list null"),
                MdData::String(text) => self.text(metadata::STRING, &module.symbols[text]),
                MdData::Value(value) => {
                    let ty = module.constants[value].ty;
                    self.stream.abbreviated(&VALUE, [ids.types.id(ty), ids.constants.id(value)]);
                }
                MdData::Node(operands) if operands.first() == Some(&md) => {
                    self.operands.extend(operands.iter().map(operand));
                    self.finish_record(metadata::DISTINCT_NODE);
                }
                MdData::Node(operands) => self.stream.with_array(&NODE, [], operands.iter().map(operand)),
            }
        }
        for named in &module.metadata.named {
            self.text(metadata::NAME, &module.symbols[named.name]);
            self.operands.extend(named.nodes.iter().filter_map(|&md| ids.metadata.optional_id(md)));
            self.finish_record(metadata::NAMED_NODE);
        }
        self.stream.leave(block);
    }

    pub(super) fn attachment_kinds(&mut self) {
        if self.ids.attachments.is_empty() {
            return;
        }
        let block = self.stream.enter(block::METADATA);
        for kind in Attachment::ALL {
            if self.ids.attachments.iter().any(|&(_, _, used, _)| used == kind) {
                self.operands.extend([kind as u64].into_iter().chain(kind.name().bytes().map(u64::from)));
                self.finish_record(metadata::KIND);
            }
        }
        self.stream.leave(block);
    }
}
