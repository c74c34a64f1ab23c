//! The table of types.

use cranelift_entity::SecondaryMap;

use super::*;
use codes::ty;

impl Reader {
    pub(super) fn types(&mut self, records: &Records) -> Result<()> {
        let structs = self.declare_structs(records);
        let mut extents = SecondaryMap::<Type, Extent>::with_capacity(structs.len() + 16);
        self.types = Vec::with_capacity(structs.len());
        for mut record in records.iter().filter(|record| !matches!(record.code, ty::COUNT | ty::NAME)) {
            let (whole, known) = (record, &self.types);
            let mut parts = TypeList::new();
            // Only a named struct can be mentioned before its record.
            let mut part = |id: u64| {
                let part = whole.look_up(known, id, "type").or_else(|error| {
                    whole.look_up(&structs, id, "type")?.map(|(_, declared)| declared).ok_or(error)
                })?;
                parts.push(part);
                Ok::<_, Diagnostic>(part)
            };
            let data = type_data(&mut record, &mut part)?;
            self.check_parts(&data, &parts, &whole)?;
            if matches!(data, TypeData::Float(65..)) {
                self.lose(whole.pos, "a float of more than 64 bits");
            }
            let ty = match (structs[self.types.len()], data) {
                (Some((_, declared)), _) if whole.code == ty::OPAQUE => declared,
                (Some((name, _)), TypeData::Struct(StructType { fields, packed, .. })) => {
                    self.module.types.define_struct(name, fields, packed)
                }
                (_, data) => {
                    let extent = Extent::around(
                        parts.iter().map(|&part| extents[part]),
                        limits::VALUE_SCALARS,
                        &whole,
                    )?;
                    let ty = self.module.types.intern(data);
                    extents[ty] = extent;
                    ty
                }
            };
            self.types.push(ty);
        }
        Ok(())
    }

    /// For each type id, the named struct that it stands for, if it does.
    fn declare_structs(&mut self, records: &Records) -> Vec<Option<(Symbol, Type)>> {
        let (mut structs, mut pending) = (Vec::with_capacity(records.heads.len()), Symbol::EMPTY);
        for record in records.iter() {
            match record.code {
                ty::COUNT => {}
                ty::NAME => pending = self.symbol(record.operands),
                ty::NAMED_STRUCT | ty::OPAQUE => {
                    let declared = self.declare_struct(std::mem::take(&mut pending), structs.len());
                    structs.push(Some(declared));
                }
                _ => structs.push(None),
            }
        }
        structs
    }

    /// Here a name identifies a struct, but in bitcode it may be missing or used twice.
    fn declare_struct(&mut self, mut name: Symbol, id: usize) -> (Symbol, Type) {
        let Module { symbols, types, .. } = &mut self.module;
        loop {
            let count = types.iter().len();
            let declared = (name != Symbol::EMPTY).then(|| types.named_struct(name));
            match declared {
                Some(declared) if types.iter().len() > count => return (name, declared),
                _ => name = symbols.intern(&format!("{}.{id}", &symbols[name])),
            }
        }
    }

    fn check_parts(&self, data: &TypeData, parts: &[Type], record: &Record<'_>) -> Result<()> {
        let types = &self.module.types;
        let is_value = |&part: &Type| {
            !matches!(
                types[part],
                TypeData::Void | TypeData::Label | TypeData::Metadata | TypeData::Function(..)
            )
        };
        let fits = match data {
            TypeData::Vector(element, _) => types.bits(*element).is_some(),
            TypeData::Pointer { .. } => !matches!(parts, [Type::VOID | Type::LABEL | Type::METADATA]),
            TypeData::Function(result, params) => {
                (*result == Type::VOID || is_value(result))
                    && params.iter().all(|param| *param == Type::METADATA || is_value(param))
            }
            _ => parts.iter().all(is_value),
        };
        if fits { Ok(()) } else { Err(record.error("makes a type of parts that it cannot have")) }
    }
}

fn type_data(record: &mut Record<'_>, part: &mut impl FnMut(u64) -> Result<Type>) -> Result<TypeData> {
    Ok(match record.code {
        ty::VOID => TypeData::Void,
        ty::LABEL => TypeData::Label,
        ty::METADATA => TypeData::Metadata,
        ty::HALF => TypeData::Float(16),
        ty::FLOAT => TypeData::Float(32),
        ty::DOUBLE => TypeData::Float(64),
        ty::X86_FP80 => TypeData::Float(80),
        ty::FP128 | ty::PPC_FP128 => TypeData::Float(128),
        ty::INTEGER => match record.take_u32()? {
            bits @ 1..=limits::INTEGER_BITS => TypeData::Int(bits),
            bits => bail!(record.pos, "an integer has {bits} bits, not 1 to {}", limits::INTEGER_BITS),
        },
        ty::POINTER => {
            let pointee = Some(part(record.take()?)?);
            TypeData::Pointer { pointee, space: AddressSpace(record.take_u32().unwrap_or(0)) }
        }
        ty::ARRAY => {
            let len = record.take_u32()?;
            TypeData::Array(part(record.take()?)?, len)
        }
        ty::VECTOR => match record.take_u32()? {
            len @ 1..=limits::VECTOR_LANES => TypeData::Vector(part(record.take()?)?, len),
            len => bail!(record.pos, "a vector has {len} lanes, not 1 to {}", limits::VECTOR_LANES),
        },
        ty::LITERAL_STRUCT | ty::NAMED_STRUCT | ty::OPAQUE => {
            let packed = record.take()? != 0;
            let fields = record.operands.iter().map(|&field| part(field)).collect::<Result<_>>()?;
            TypeData::Struct(StructType { fields, packed, ..StructType::default() })
        }
        ty::FUNCTION => {
            if record.take()? != 0 {
                bail!(record.pos, "DXIL has no functions with a variable number of arguments");
            }
            let result = part(record.take()?)?;
            TypeData::Function(
                result,
                record.operands.iter().map(|&param| part(param)).collect::<Result<_>>()?,
            )
        }
        _ => return Err(record.error("is a type that DXIL lacks")),
    })
}
