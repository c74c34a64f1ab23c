//! A table of constants, of the module or of a function.

use cranelift_entity::SecondaryMap;

use super::*;
use codes::constant;

pub type Extents = SecondaryMap<Const, Extent>;

#[derive(Clone, Copy)]
enum Slot<'a> {
    Unread(Type, Record<'a>),
    Read(Const),
}

impl Reader {
    pub(super) fn constants(&mut self, records: &Records) -> Result<()> {
        let (mut slots, mut ty) = (Vec::with_capacity(records.heads.len()), Type::I32);
        for mut record in records.iter() {
            match record.code {
                constant::SET_TYPE => ty = self.ty(&mut record)?,
                _ => slots.push(Slot::Unread(ty, record)),
            }
        }
        let mut table = Table { reader: self, slots, depth: 0 };
        let mut read = Vec::with_capacity(table.slots.len());
        for index in 0..table.slots.len() {
            read.push(Value::from(table.slot(index)?));
        }
        self.values.append(&mut read);
        Ok(())
    }
}

/// A constant may be made of later ones, so each is read when it is first needed.
struct Table<'r> {
    reader: &'r mut Reader,
    slots: Vec<Slot<'r>>,
    depth: u32,
}

impl Table<'_> {
    fn slot(&mut self, index: usize) -> Result<Const> {
        let (ty, record) = match self.slots[index] {
            Slot::Read(constant) => return Ok(constant),
            Slot::Unread(ty, record) => (ty, record),
        };
        if self.depth > limits::NESTING {
            bail!(record.pos, "a constant contains itself or is nested more than {} deep", limits::NESTING);
        }
        self.depth += 1;
        let constant = self.read(ty, record)?;
        self.depth -= 1;
        self.slots[index] = Slot::Read(constant);

        let Reader { module, extents, .. } = self.reader;
        if let parts @ [_, ..] = module.constants.operands(constant) {
            let parts = parts.iter().map(|&part| extents[part]);
            extents[constant] = Extent::around(parts, limits::VARIABLE_BYTES, &record)?;
        }
        Ok(constant)
    }

    fn operand(&mut self, id: u64, record: &Record<'_>) -> Result<Const> {
        match id.checked_sub(self.reader.values.len() as u64) {
            Some(index) if index < self.slots.len() as u64 => self.slot(index as usize),
            _ => self.reader.constant(id, record),
        }
    }

    fn read(&mut self, ty: Type, mut record: Record<'_>) -> Result<Const> {
        let module = &mut self.reader.module;
        let count = module.types.member_count(ty).map(|count| count as usize);
        let kind = match (record.code, &module.types[ty]) {
            (_, TypeData::Void | TypeData::Label | TypeData::Metadata | TypeData::Function(..)) => {
                return Err(record.error("is a constant of a type that has no values"));
            }
            (constant::ZERO, _) => return Ok(module.zero(ty)),
            (constant::UNDEF, _) => ConstKind::Undef,
            (constant::INTEGER, TypeData::Int(_)) => {
                return Ok(module.int(ty, codes::unfold_sign(record.take()?)));
            }
            (constant::WIDE_INTEGER, TypeData::Int(_)) => {
                let [low, high] = [record.take()?, record.optional().unwrap_or(0)].map(codes::unfold_sign);
                return Ok(module.int(ty, i128::from(high) << 64 | i128::from(low as u64)));
            }
            (constant::FLOAT, TypeData::Float(_)) => return Ok(module.int(ty, record.take()?)),
            (constant::STRING | constant::ZERO_ENDED_STRING, TypeData::Array(Type::I8, _))
                if count == Some(record.operands.len() + usize::from(record.code != constant::STRING)) =>
            {
                let end = (record.code != constant::STRING).then_some(0);
                ConstKind::Bytes(record.operands.iter().map(|&byte| byte as u8).chain(end).collect())
            }
            (constant::DATA, &TypeData::Array(element, _) | &TypeData::Vector(element, _))
                if count == Some(record.operands.len()) && module.types.bits(element).is_some() =>
            {
                ConstKind::Aggregate(record.operands.iter().map(|&bits| module.int(element, bits)).collect())
            }
            (constant::AGGREGATE, _) if count == Some(record.operands.len()) => {
                let members = record.operands.iter().map(|&member| self.operand(member, &record));
                ConstKind::Aggregate(members.collect::<Result<_>>()?)
            }
            (constant::CAST, _) => {
                let cast = record.pick(CastOp::ALL, "cast")?;
                ConstKind::Expr(Op::Cast(cast), Flags::empty(), [self.typed_operand(&mut record)?][..].into())
            }
            (constant::GEP | constant::INBOUNDS_GEP, _) => self.address(record)?,
            _ => return Err(record.error("does not fit its type, or is a constant that DXIL lacks")),
        };
        Ok(self.reader.module.constants.intern(ty, kind))
    }

    fn address(&mut self, mut record: Record<'_>) -> Result<ConstKind> {
        // An odd first operand repeats the type that the base points at.
        record.operands = &record.operands[record.operands.len() % 2..];
        let mut operands = ConstList::from_slice(&[self.typed_operand(&mut record)?]);
        while !record.operands.is_empty() {
            operands.push(self.typed_operand(&mut record)?);
        }
        let module = &self.reader.module;
        let stride = module.types.pointee(module.constants[operands[0]].ty);
        let stride = stride.ok_or_else(|| record.error("indexes what is not a pointer"))?;
        let flags = if record.code == constant::GEP { Flags::empty() } else { Flags::INBOUNDS };
        Ok(ConstKind::Expr(Op::Gep(stride), flags, operands))
    }

    fn typed_operand(&mut self, record: &mut Record<'_>) -> Result<Const> {
        let (ty, id) = (self.reader.ty(record)?, record.take()?);
        let operand = self.operand(id, record)?;
        let fits = self.reader.module.constants[operand].ty == ty;
        if fits { Ok(operand) } else { Err(record.error("states the wrong type for an operand")) }
    }
}
