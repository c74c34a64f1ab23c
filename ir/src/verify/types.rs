//! Which types a value or a variable can have.

use cranelift_entity::EntityRef;

use super::{Verifier, refuse};
use crate::{Form, Result, TargetType, Type, TypeData, Types, limits};

impl Verifier<'_> {
    /// Checks the type of an operand, a result or a parameter.
    #[inline]
    pub(super) fn value_type(&mut self, ty: Type) -> Result<()> {
        match self.leaves.get(ty.index()) {
            Some(&leaves) if (1..=limits::VALUE_SCALARS).contains(&leaves.into()) => Ok(()),
            _ => self.new_value_type(ty),
        }
    }

    #[inline(never)]
    fn new_value_type(&mut self, ty: Type) -> Result<()> {
        if u64::from(self.sized_type(ty)?) > limits::VALUE_SCALARS {
            let (ty, limit) = (self.module.display_type(ty), limits::VALUE_SCALARS);
            refuse!("`{ty}` is used as one value, but has more than the limit of {limit} members");
        }
        Ok(())
    }

    /// Checks the type of what a local or global variable holds.
    pub(super) fn variable_type(&mut self, ty: Type) -> Result<()> {
        if u64::from(self.sized_type(ty)?).max(self.module.types.size(ty)) > limits::VARIABLE_BYTES {
            let (ty, limit) = (self.module.display_type(ty), limits::VARIABLE_BYTES >> 20);
            refuse!("a variable of `{ty}` is larger than the limit of {limit} MiB");
        }
        Ok(())
    }

    pub(super) fn known_type(&self, ty: Type) -> Result<()> {
        if ty.index() >= self.leaves.len() {
            refuse!("a type is from another module");
        }
        Ok(())
    }

    /// Checks that `ty` has a size. Returns its leaves, among which an empty member counts as one.
    #[inline]
    pub(super) fn sized_type(&mut self, ty: Type) -> Result<u32> {
        match self.leaves.get(ty.index()) {
            Some(&leaves) if leaves != 0 => Ok(leaves),
            _ => self.new_sized_type(ty),
        }
    }

    /// The recursion is shallow, since measuring the types has held them to [`limits::NESTING`].
    fn new_sized_type(&mut self, ty: Type) -> Result<u32> {
        self.known_type(ty)?;
        let module = self.module;
        let name = module.display_type(ty);
        let leaves = match module.types[ty] {
            TypeData::Token | TypeData::Int(1..=limits::INTEGER_BITS) | TypeData::Float(16 | 32 | 64) => 1,
            // Microsoft's validator lets these pass in arithmetic, so ours must get to see them.
            TypeData::Float(80 | 128) if module.form == Form::Dxil => 1,
            TypeData::Int(bits) | TypeData::Float(bits) => {
                refuse!(
                    "a number of {bits} bits is not supported: integers have 1 to {}",
                    limits::INTEGER_BITS
                )
            }
            TypeData::Pointer { pointee: Some(pointee), .. } => self.known_type(pointee).map(|()| 1)?,
            TypeData::Pointer { .. } if module.typed_pointers => {
                refuse!("`{name}` has no pointee type, but this module's pointers are typed")
            }
            TypeData::Pointer { .. } => 1,
            TypeData::Vector(element, _) if module.types.bits(element).is_none() => {
                refuse!("`{name}` is not a vector of integers or floats")
            }
            TypeData::Vector(element, len @ 1..=limits::VECTOR_LANES) => self.sized_type(element)? * len,
            TypeData::Vector(..) => refuse!("`{name}` must have 1 to {} lanes", limits::VECTOR_LANES),
            TypeData::Array(element, len) => self.sized_type(element)?.saturating_mul(len),
            TypeData::Struct(ref definition) if definition.opaque => {
                refuse!("`{name}` has no definition, so its size is unknown")
            }
            TypeData::Struct(ref definition) => self.total_leaves(&definition.fields)?,
            TypeData::Target(family, ref inner, ref numbers) => {
                if let Some(form) = broken_form(&module.types, family, inner, numbers) {
                    refuse!("`{name}` is malformed: the form is `target(\"{family}\"{form})`");
                }
                match family {
                    TargetType::Layout => self.total_leaves(inner)?,
                    TargetType::RawBuffer if inner[0] == Type::VOID => 1,
                    _ => self.total_leaves(inner).map(|_| 1)?,
                }
            }
            TypeData::Void | TypeData::Label | TypeData::Metadata | TypeData::Function(..) => {
                refuse!("`{name}` is not a type that a value can have")
            }
        };
        self.leaves[ty.index()] = leaves.max(1);
        Ok(leaves.max(1))
    }

    fn total_leaves(&mut self, members: &[Type]) -> Result<u32> {
        members.iter().try_fold(0u32, |total, &member| Ok(total.saturating_add(self.sized_type(member)?)))
    }
}

/// The parameters that a target type should have, if it lacks any. Later releases of LLVM add integers.
fn broken_form(types: &Types, family: TargetType, inner: &[Type], numbers: &[u32]) -> Option<&'static str> {
    let (type_count, number_count, form) = match family {
        TargetType::TypedBuffer => (1, 3, ", element, writable, ordered, signed"),
        TargetType::RawBuffer => (1, 2, ", element, writable, ordered"),
        TargetType::Texture => (1, 4, ", element, writable, ordered, signed, dimension"),
        TargetType::MsTexture => (1, 4, ", element, writable, samples, signed, dimension"),
        TargetType::FeedbackTexture => (0, 2, ", kind, dimension"),
        TargetType::CBuffer => (1, 0, ", contents"),
        TargetType::Sampler => (0, 1, ", kind"),
        TargetType::AccelerationStructure => (0, 0, ""),
        TargetType::Padding => (0, 1, ", bytes"),
        TargetType::Layout => {
            let count = match inner.first().map(|&inner| &types[inner]) {
                Some(TypeData::Struct(definition)) => definition.fields.len() + 1,
                _ => usize::MAX,
            };
            (1, count, ", struct, size, an offset for each field")
        }
    };
    (inner.len() != type_count || numbers.len() < number_count).then_some(form)
}
