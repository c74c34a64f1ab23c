//! The types that variables, memory accesses and function signatures may have.

use dxil_ir::*;
use dxil_passes::shader::ResourceKind;

use super::{Validator, refuse};

impl Validator<'_> {
    /// Checks the type of a variable, or of a value in memory.
    #[inline]
    pub(super) fn memory_type(&mut self, ty: Type) -> Result<()> {
        if matches!(ty, Type::I32 | Type::F32) {
            return Ok(());
        }
        let types = &self.module.types;
        let contents = types.pointee(ty).unwrap_or(ty);
        if let TypeData::Array(element, _) = types[contents]
            && let TypeData::Array(..) = types[element]
        {
            refuse!("DXIL has no arrays of arrays, such as `{}`", self.module.display_type(contents));
        }
        self.member_type(contents)
    }

    fn member_type(&mut self, ty: Type) -> Result<()> {
        let module = self.module;
        match &module.types[ty] {
            TypeData::Float(..=64) => Ok(()),
            TypeData::Int(_) => self.integer_width(ty),
            // In a library, Microsoft's validator overlooks an array of pointers.
            TypeData::Array(element, _)
                if self.is_library() && !self.is_strict && module.types.is_pointer(*element) =>
            {
                Ok(())
            }
            TypeData::Array(element, _) => self.member_type(*element),
            TypeData::Struct(_) if self.checked_structs.contains(ty) || module.is_dx_handle(ty) => Ok(()),
            TypeData::Struct(definition) if module.symbols[definition.name].starts_with("dx.") => {
                refuse!(
                    "`{}` is one of DXIL's own types, and cannot be kept in memory",
                    module.display_type(ty)
                )
            }
            TypeData::Struct(definition) => {
                self.checked_structs.insert(ty);
                definition.fields.iter().try_for_each(|&field| self.member_type(field))
            }
            TypeData::Pointer { .. } => refuse!("DXIL cannot keep a pointer in memory"),
            _ if self.is_library() => Ok(()),
            _ => refuse!("outside a library, DXIL cannot keep `{}` in memory", module.display_type(ty)),
        }
    }

    pub(super) fn integer_width(&self, ty: Type) -> Result<()> {
        match self.module.types.int_bits(ty) {
            None | Some(1 | 8 | 16 | 32 | 64) => Ok(()),
            Some(bits) => refuse!("DXIL has no integers of {bits} bits"),
        }
    }

    pub(super) fn float_widths(&self) -> Result<()> {
        let types = &self.module.types;
        if types.iter().any(|ty| matches!(types[ty], TypeData::Float(65..))) {
            refuse!("DXIL has no floats of more than 64 bits");
        }
        Ok(())
    }

    /// What is left of `ty` without the arrays around it.
    pub(super) fn element_of(&self, mut ty: Type) -> Type {
        while let TypeData::Array(element, _) = self.module.types[ty] {
            ty = element;
        }
        ty
    }

    /// The name of `ty`, if it is a struct.
    pub(super) fn struct_name(&self, ty: Type) -> Option<&str> {
        match &self.module.types[ty] {
            TypeData::Struct(definition) => Some(&self.module.symbols[definition.name]),
            _ => None,
        }
    }

    /// Checks the type of a function's parameter or result.
    pub(super) fn passed_type(&mut self, ty: Type) -> Result<()> {
        let module = self.module;
        let mut pending = smallvec::SmallVec::<[Type; 8]>::from_slice(&[ty]);
        while let Some(ty) = pending.pop() {
            match &module.types[ty] {
                TypeData::Pointer { pointee: Some(inner), .. } | TypeData::Array(inner, _) => {
                    pending.push(*inner)
                }
                TypeData::Struct(definition) if is_object(&module.symbols[definition.name]) => {
                    refuse!("a function cannot take or return the object `{}`", module.display_type(ty))
                }
                TypeData::Struct(definition) if self.passed_structs.insert(ty) => {
                    pending.extend_from_slice(&definition.fields);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Whether a struct's name is that of a handle, or of one of HLSL's resources or streams.
fn is_object(name: &str) -> bool {
    let without = |name, prefixes: &[&str]| -> &str {
        prefixes.iter().find_map(|prefix| str::strip_prefix(name, prefix)).unwrap_or(name)
    };
    let class =
        without(without(name, &["class.", "struct."]), &["RW", "RasterizerOrdered", "Append", "Consume"]);
    let class = class.split('<').next().unwrap_or(class);
    let is_object = ResourceKind::ALL[1..].iter().any(|kind| kind.name() == class)
        || matches!(class, "SamplerComparisonState" | "PointStream" | "LineStream" | "TriangleStream");
    name.starts_with("dx.types.") || is_object && !name.ends_with("_slice_type")
}
