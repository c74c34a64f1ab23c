//! The bodies of functions.

use super::numbering::Call;
use super::*;
use codes::inst;

const CALL: Abbreviation = Abbreviation::new(
    0,
    &[Literal(inst::CALL as u64), Literal(0), Literal(inst::CALL_EXPLICIT_TYPE), Vbr(6), Vbr(8)],
    Some(Vbr(7)),
);
const BINARY: Abbreviation =
    Abbreviation::new(1, &[Literal(inst::BINARY as u64), Vbr(6), Vbr(6), Fixed(4)], None);
const BINARY_WITH_FLAGS: Abbreviation =
    Abbreviation::new(2, &[Literal(inst::BINARY as u64), Vbr(6), Vbr(6), Fixed(4), Fixed(5)], None);
const EXTRACT_VALUE: Abbreviation =
    Abbreviation::new(3, &[Literal(inst::EXTRACT_VALUE as u64), Vbr(4), Vbr(4)], None);

impl Writer<'_> {
    pub(super) fn bodies(&mut self) {
        let (module, ids) = (self.module, self.ids);
        let (mut calls, mut attachments) = (ids.calls.iter(), &ids.attachments[..]);
        for (function, body) in module.bodies() {
            let block = self.stream.enter(block::FUNCTION);
            BodyWriter::write(self, body, &mut calls);
            let count = attachments.iter().take_while(|attachment| attachment.0 == function).count();
            if count > 0 {
                self.attachments(&attachments[..count]);
                attachments = &attachments[count..];
            }
            self.stream.leave(block);
        }
    }

    fn attachments(&mut self, attachments: &[(FuncId, u64, codes::Attachment, Md)]) {
        let block = self.stream.enter(block::ATTACHMENTS);
        for of_one_inst in attachments.chunk_by(|a, b| a.1 == b.1) {
            self.operands.push(of_one_inst[0].1);
            for &(_, _, kind, node) in of_one_inst {
                self.operands.extend([kind as u64, self.ids.metadata.id(node)]);
            }
            self.finish_record(codes::metadata::ATTACHMENT);
        }
        self.stream.leave(block);
    }
}

/// The ids of a function's instructions, parameters and blocks, end to end.
fn local_ids(module: &Numbering, body: &Body) -> (Vec<u32>, u32) {
    let (first_param, first_block) = (body.inst_id_count(), body.inst_id_count() + body.params.len());
    let mut ids = vec![0; first_block + body.layout.block_id_count()];
    let (mut next_id, mut block_count) = (module.value_count(), 0);
    for id in &mut ids[first_param..first_block] {
        (*id, next_id) = (next_id, next_id + 1);
    }
    for block in body.layout.blocks() {
        ids[first_block + block.index()] = block_count;
        block_count += 1;
        for inst in body.layout.block_insts(block) {
            ids[inst.index()] = next_id;
            next_id += u32::from(body[inst].ty != Type::VOID);
        }
    }
    (ids, block_count)
}

/// The ids of what a function's operands can name, by their kind.
struct Locals<'a>([&'a [u32]; 4]);

impl Locals<'_> {
    #[inline(always)]
    fn id(&self, value: Value) -> u32 {
        let (kind, index) = value.split();
        self.0[kind][index]
    }
}

struct BodyWriter<'w, 'a> {
    writer: &'w mut Writer<'a>,
    body: &'a Body,
    locals: Locals<'w>,
    /// The id of the current instruction's result. Operands count back from it.
    next_id: u32,
}

impl<'a> BodyWriter<'_, 'a> {
    fn write(writer: &mut Writer<'a>, body: &'a Body, calls: &mut std::slice::Iter<'_, Call>) {
        let (ids, block_count) = local_ids(writer.ids, body);
        let (params, blocks) = ids[body.inst_id_count()..].split_at(body.params.len());
        let locals = Locals([&ids, writer.ids.constants.all(), params, blocks]);
        writer.stream.define(&CALL);
        writer.stream.define(&BINARY);
        writer.stream.define(&BINARY_WITH_FLAGS);
        writer.stream.define(&EXTRACT_VALUE);
        writer.stream.record(inst::BLOCK_COUNT, &[block_count.into()]);
        let mut this = BodyWriter { writer, body, locals, next_id: 0 };
        for block in body.layout.blocks() {
            for inst in body.layout.block_insts(block) {
                this.next_id = this.locals.id(inst.into());
                match body[inst].op {
                    Op::Call(_) | Op::Dx(_) | Op::Intrinsic(_) => this.call(inst, calls),
                    _ => this.abbreviate(inst).unwrap_or_else(|| this.inst(inst)),
                }
            }
        }
    }

    fn call(&mut self, call: Inst, calls: &mut std::slice::Iter<'_, Call>) {
        let (ids, mut code) = (self.writer.ids, None);
        let (callee, signature) = if let Op::Call(function) = self.body[call].op {
            let (address, signature) = self.writer.function(function);
            (self.locals.id(address.into()), signature)
        } else {
            let &Call { declaration, opcode } = calls.next().expect("numbering has seen every call");
            code = opcode;
            (ids.first_declaration + declaration, ids.declarations[declaration as usize].signature)
        };
        let (locals, args) = (&self.locals, self.body.stored_args(call));
        let distance = |value: Value| u64::from(self.next_id.wrapping_sub(locals.id(value)));
        let head = [ids.types.id(signature), (self.next_id - callee).into()];
        let stream = &mut self.writer.stream;
        stream.start_array(&CALL, head, usize::from(code.is_some()) + args.len());
        code.into_iter().for_each(|code| stream.element(&CALL, distance(code.into())));
        args.iter().for_each(|&arg| stream.element(&CALL, distance(arg)));
    }

    /// Writes the commonest instructions in their short forms, which have no room for the type of an operand
    /// that comes later.
    #[inline]
    fn abbreviate(&mut self, inst: Inst) -> Option<()> {
        let (data, &[a, b]) = (&self.body[inst], self.body.stored_args(inst)) else { return None };
        let first = self.next_id.checked_sub(self.locals.id(a)).filter(|&distance| distance > 0)?.into();
        let stream = &mut self.writer.stream;
        match data.op {
            Op::Binary(op) => {
                let (second, code) = (self.next_id.wrapping_sub(self.locals.id(b)).into(), codes::binary(op));
                match binary_flags(op, data.flags) {
                    0 => stream.abbreviated(&BINARY, [first, second, code]),
                    flags => stream.abbreviated(&BINARY_WITH_FLAGS, [first, second, code, flags]),
                }
            }
            Op::ExtractValue => {
                let index = self.writer.module.constants.bits(b.as_const()?)?;
                stream.abbreviated(&EXTRACT_VALUE, [first, index as u64]);
            }
            _ => return None,
        }
        Some(())
    }

    fn inst(&mut self, inst: Inst) {
        let (InstData { op, ty, flags, .. }, args) = (self.body[inst], self.body.stored_args(inst));
        let volatile = u64::from(flags.contains(Flags::VOLATILE));
        let code = match op {
            Op::Binary(op) => {
                self.push_pair(args);
                self.push([codes::binary(op)]);
                self.push(Some(binary_flags(op, flags)).filter(|&bits| bits != 0));
                inst::BINARY
            }
            Op::Cast(cast) => {
                self.push_typed(args);
                self.push([self.type_id(ty), cast as u64]);
                inst::CAST
            }
            Op::ICmp(predicate) => {
                self.push_pair(args);
                self.push([inst::FIRST_INT_PREDICATE + predicate as u64]);
                inst::COMPARE
            }
            Op::FCmp(predicate) => {
                self.push_pair(args);
                self.push([predicate as u64]);
                self.push(flags.is_fast().then_some(codes::FAST));
                inst::COMPARE
            }
            Op::Select => {
                self.push_pair(&args[1..]);
                self.push_typed(&args[..1]);
                inst::SELECT
            }
            Op::ExtractElement => {
                self.push_typed(args);
                inst::EXTRACT_ELEMENT
            }
            Op::InsertElement | Op::ShuffleVector => {
                self.push_pair(args);
                self.push_typed(&args[2..]);
                if op == Op::InsertElement { inst::INSERT_ELEMENT } else { inst::SHUFFLE_VECTOR }
            }
            Op::ExtractValue | Op::InsertValue => {
                let (code, values) =
                    if op == Op::ExtractValue { (inst::EXTRACT_VALUE, 1) } else { (inst::INSERT_VALUE, 2) };
                let constants = &self.writer.module.constants;
                self.push_typed(&args[..values]);
                let indices = args[values..].iter().filter_map(|index| constants.bits(index.as_const()?));
                self.push(indices.map(|index| index as u64));
                code
            }
            Op::Alloca(local) => {
                let one = self.writer.ids.one.expect("numbering has seen every alloca");
                let align = u64::from(local.align().encoded()) | inst::ALLOCA_EXPLICIT_TYPE;
                self.push([
                    self.type_id(local.ty()),
                    self.type_id(Type::I32),
                    self.locals.id(one.into()).into(),
                    align,
                ]);
                inst::ALLOCA
            }
            Op::Load(align) => {
                self.push_typed(args);
                self.push([self.type_id(ty), align.encoded().into(), volatile]);
                inst::LOAD
            }
            Op::Store(align) => {
                self.push_typed(&[args[1], args[0]]);
                self.push([align.encoded().into(), volatile]);
                inst::STORE
            }
            Op::Gep(stride) => {
                self.push([flags.contains(Flags::INBOUNDS).into(), self.type_id(stride)]);
                self.push_typed(args);
                inst::GEP
            }
            Op::AtomicRmw(op) => {
                self.push_pair(args);
                self.push([op as u64, volatile, inst::SEQ_CST, inst::ALL_THREADS]);
                inst::ATOMIC_RMW
            }
            Op::CmpXchg => {
                let (on_failure, weak) = (inst::SEQ_CST, 0);
                self.push_typed(&args[..1]);
                self.push_pair(&args[1..]);
                self.push([volatile, inst::SEQ_CST, inst::ALL_THREADS, on_failure, weak]);
                inst::CMPXCHG
            }
            Op::Phi => {
                self.push([self.type_id(ty)]);
                for edge in args.chunks_exact(2) {
                    let distance = i64::from(self.next_id) - i64::from(self.locals.id(edge[0]));
                    self.push([codes::fold_sign(distance), self.locals.id(edge[1]).into()]);
                }
                inst::PHI
            }
            Op::Br => {
                self.push_ids(args);
                inst::BR
            }
            Op::CondBr => {
                self.push_ids(&args[1..]);
                self.push_values(&args[..1]);
                inst::BR
            }
            Op::Switch => {
                self.push([self.type_id(self.body.type_of(self.writer.module, args[0]))]);
                self.push_values(&args[..1]);
                self.push_ids(&args[1..]);
                inst::SWITCH
            }
            Op::Ret => {
                self.push_typed(args);
                inst::RET
            }
            Op::Unreachable => inst::UNREACHABLE,
            Op::FNeg | Op::Freeze | Op::Bundle | Op::Call(_) | Op::Dx(_) | Op::Intrinsic(_) => {
                unreachable!("numbering refuses what LLVM 3.7 lacks, and calls are written apart")
            }
        };
        self.writer.finish_record(code);
    }

    #[inline]
    fn push(&mut self, operands: impl IntoIterator<Item = u64>) {
        self.writer.operands.extend(operands);
    }

    fn push_ids(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.push([self.locals.id(value).into()]));
    }

    /// Pushes values whose types the reader can tell from the rest of the record.
    #[inline(always)]
    fn push_values(&mut self, values: &[Value]) {
        let (locals, next_id) = (&self.locals, self.next_id);
        self.writer
            .operands
            .extend(values.iter().map(|&value| u64::from(next_id.wrapping_sub(locals.id(value)))));
    }

    /// Pushes values, each with its type if the reader has not met it yet.
    #[inline(never)]
    fn push_typed(&mut self, values: &[Value]) {
        for &value in values {
            self.push_values(&[value]);
            if let Some(inst) = value.as_inst().filter(|_| self.locals.id(value) >= self.next_id) {
                self.push([self.type_id(self.body[inst].ty)]);
            }
        }
    }

    /// Pushes the first two `values`, where the type of the second follows from the first.
    #[inline]
    fn push_pair(&mut self, values: &[Value]) {
        self.push_typed(&values[..1]);
        self.push_values(&values[1..2]);
    }

    fn type_id(&self, ty: Type) -> u64 {
        self.writer.ids.types.id(ty)
    }
}

fn binary_flags(op: BinOp, flags: Flags) -> u64 {
    if op.is_float() {
        return if flags.is_fast() { codes::FAST } else { 0 };
    }
    codes::integer_flags(op).iter().rfold(0, |bits, &flag| bits << 1 | u64::from(flags.contains(flag)))
}
