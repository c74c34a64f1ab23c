//! What a row of the DXIL operation table says, and the types that the operations use.

use crate::{
    AddressSpace, Attributes, DxOp, Effects, Module, ShaderModel, Stage, StructType, Type, TypeData,
};

/// One DXIL operation.
#[derive(Debug)]
pub struct DxOpInfo {
    /// Its name, such as `BufferLoad`.
    pub name: &'static str,
    /// Its function is `dx.op.<class>.<overload>`.
    pub class: &'static str,
    /// A letter for each overload: `h f d` floats, `1 8 w i l` integers, `u` a user's type, `o` a
    /// resource object, or `v` alone for none.
    pub overloads: &'static str,
    /// The attribute of its declaration, besides `nounwind`.
    pub attributes: Attributes,
    /// What the optimiser must respect.
    pub effects: Effects,
    /// The family that it belongs to, where rules treat one specially.
    pub family: DxFamily,
    /// The first shader model that has it.
    pub model: ShaderModel,
    /// A bit for each [`Stage`] that can use it.
    pub stages: u16,
    /// Its result.
    pub result: DxType,
    /// Its parameters, after the opcode.
    pub params: &'static [DxParam],
    /// Their names, each followed by a space. One string makes the table a third of the size.
    pub(super) names: &'static str,
    /// The first parameter that has the overload's type.
    pub(super) overloaded_param: Option<u8>,
    /// The first letter of `overloads`, which spares a look at the string.
    pub(super) first_overload: u8,
}

impl DxOpInfo {
    /// The name of each parameter.
    pub fn param_names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.names.split_ascii_whitespace()
    }

    /// The name of the parameter at `index`, which is empty if there is none.
    pub fn param_name(&self, index: usize) -> &'static str {
        self.param_names().nth(index).unwrap_or_default()
    }
}

pub(super) const fn first_overloaded(types: &[DxType]) -> Option<u8> {
    let mut index = 0;
    while index < types.len() && !matches!(types[index], DxType::Overload) {
        index += 1;
    }
    if index < types.len() { Some(index as u8) } else { None }
}

/// A family of operations that the rules treat specially.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DxFamily {
    /// None of the below.
    Plain,
    /// A wave or quad operation.
    Wave,
    /// It takes derivatives across a quad.
    Gradient,
}

/// A parameter of a DXIL operation.
#[derive(Debug)]
pub struct DxParam {
    /// Its type.
    pub ty: DxType,
    /// Whether the argument must be a constant.
    pub is_const: bool,
}

/// A type in the signature of a DXIL operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DxType {
    /// A built-in type.
    Fixed(Type),
    /// The overload.
    Overload,
    /// `%dx.types.ResRet.<overload>`: four values and a status.
    ResRet,
    /// `%dx.types.CBufRet.<overload>`: a row of a constant buffer.
    CBufRet,
    /// `%dx.types.four<overload>`
    Four,
    /// `%dx.types.Handle`. Until handles are lowered, a `target("dx.…")` resource stands in for it.
    Handle,
    /// Another handle, whose one field is an `i8*`.
    OtherHandle(&'static DxStruct),
    /// Any other struct.
    Struct(&'static DxStruct),
}

/// A named struct that DXIL defines.
#[derive(Debug, PartialEq, Eq)]
pub struct DxStruct {
    /// Its name, without the `%`.
    pub name: &'static str,
    /// The types of its fields.
    pub fields: &'static [Type],
}

impl DxOp {
    /// Whether a shader of `stage` can use it.
    pub fn allowed_in(self, stage: Stage) -> bool {
        self.info().stages >> stage as u16 & 1 != 0
    }

    /// Whether it takes a pointer to a type of the user's, such as a ray's payload.
    pub fn takes_pointer(self) -> bool {
        self.info().first_overload == b'u'
    }

    /// Whether it has an overload for the scalar `ty`. `void` stands for no overload.
    pub fn has_overload(self, ty: Type) -> bool {
        scalar_overload(ty)
            .is_some_and(|(letter, _)| self.info().overloads.bytes().any(|known| known == letter))
    }

    /// The overload of a call with this `result`, where `arg_type` gives the type of an argument.
    pub fn overload(self, module: &Module, result: Type, arg_type: impl FnOnce(usize) -> Type) -> Type {
        let info = self.info();
        match (info.overloaded_param, info.result) {
            _ if info.first_overload == b'v' => Type::VOID,
            (Some(index), _) => arg_type(index.into()),
            (None, DxType::ResRet | DxType::CBufRet | DxType::Four) => {
                module.types.member(result, 0).unwrap_or(result)
            }
            (None, _) => result,
        }
    }

    /// Appends the name of its function for `overload`, such as `dx.op.bufferLoad.f32`.
    pub fn write_function_name(self, module: &Module, overload: Type, name: &mut String) {
        name.extend(["dx.op.", self.info().class]);
        let pointee = module.types.pointee(overload).unwrap_or(overload);
        match (scalar_overload(overload), &module.types[pointee]) {
            (Some((b'v', _)), _) => {}
            (Some((_, suffix)), _) => name.extend([".", suffix]),
            (None, TypeData::Struct(definition)) => name.extend([".", &module.symbols[definition.name]]),
            (None, _) => {}
        }
    }
}

/// The letter and the name suffix of a scalar overload.
fn scalar_overload(ty: Type) -> Option<(u8, &'static str)> {
    Some(match ty {
        Type::VOID => (b'v', ""),
        Type::F16 => (b'h', "f16"),
        Type::F32 => (b'f', "f32"),
        Type::F64 => (b'd', "f64"),
        Type::I1 => (b'1', "i1"),
        Type::I8 => (b'8', "i8"),
        Type::I16 => (b'w', "i16"),
        Type::I32 => (b'i', "i32"),
        Type::I64 => (b'l', "i64"),
        _ => return None,
    })
}

impl Module {
    /// The type that `slot` stands for in a call with this `overload`.
    #[inline]
    pub fn dx_type(&mut self, slot: DxType, overload: Type) -> Type {
        let index = match slot {
            DxType::Fixed(ty) => return ty,
            DxType::Overload => return overload,
            DxType::Handle => Type::VOID.0,
            DxType::ResRet if (Type::I1..Type::PTR).contains(&overload) => overload.0,
            _ => return self.make_dx_type(slot, overload),
        } as usize;
        self.types.dx_structs[index].unwrap_or_else(|| {
            let made = self.make_dx_type(slot, overload);
            *self.types.dx_structs[index].insert(made)
        })
    }

    fn make_dx_type(&mut self, slot: DxType, overload: Type) -> Type {
        let suffix = scalar_overload(overload).map_or("", |(_, suffix)| suffix);
        match slot {
            DxType::Fixed(ty) => ty,
            DxType::Overload => overload,
            DxType::ResRet => self.dx_struct(
                &["dx.types.ResRet.", suffix],
                &[overload, overload, overload, overload, Type::I32],
            ),
            DxType::CBufRet => {
                let (len, mark) = match self.types.bits(overload) {
                    Some(16) if self.has_native_16_bit() => (8, ".8"),
                    Some(64) => (2, ""),
                    _ => (4, ""),
                };
                self.dx_struct(&["dx.types.CBufRet.", suffix, mark], &[overload; 8][..len])
            }
            DxType::Four => self.dx_struct(&["dx.types.four", suffix], &[overload; 4]),
            DxType::Handle => self.dx_type(
                DxType::OtherHandle(&DxStruct { name: "dx.types.Handle", fields: &[Type::PTR] }),
                overload,
            ),
            DxType::OtherHandle(DxStruct { name, .. }) => {
                let pointer =
                    self.types.pointer(self.typed_pointers.then_some(Type::I8), AddressSpace::PRIVATE);
                self.dx_struct(&[name], &[pointer])
            }
            DxType::Struct(DxStruct { name, fields }) => self.dx_struct(&[name], fields),
        }
    }

    fn dx_struct(&mut self, name: &[&str], fields: &[Type]) -> Type {
        let name = self.symbols.intern_joined(name);
        self.types.intern(TypeData::Struct(StructType {
            name,
            fields: fields.into(),
            ..StructType::default()
        }))
    }

    /// Whether `ty` is `%dx.types.Handle`.
    pub fn is_dx_handle(&self, ty: Type) -> bool {
        matches!(&self.types[ty], TypeData::Struct(definition) if &self.symbols[definition.name] == "dx.types.Handle")
    }
}
