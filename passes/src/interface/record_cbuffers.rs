//! `dxil-record-cbuffers`: notes the name, type and offset of each cbuffer's members, for reflection.
//!
//! Requires `!hlsl.cbs` and the globals that it names, so it runs before anything is lowered or deleted.
//! Guarantees `!dx.cbufferLayouts`, which no later pass changes. IR has no signs, matrices or field names:
//! integers are recorded as `int`, matrices as arrays of vectors, and a struct's fields as `field0` and on.
//!
//! ```text
//! @Light.cb = global target("dx.CBuffer", <{ float }>) poison
//! !hlsl.cbs = !{!{ptr @Light.cb, ptr addrspace(2) @range}}
//!   =>
//! !dx.cbufferLayouts = !{!{i32 0, %hostlayout.Light undef, !{i32 4, !{i32 6, !"range", i32 3, i32 0, …}}}}
//! ```

use dxil_container::ComponentType;
use dxil_ir::{Md, Module, Result, StructType, Symbol, TargetType, Type, TypeData, TypeList, Types};
use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::Context;
use crate::analysis::is_padding;
use crate::shader::fields::Field;
use crate::shader::layouts::{LAYOUT_PREFIX, LAYOUTS, STRUCTS, annotate_field};

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    let cbuffers = SmallVec::<[Md; 4]>::from_slice(module.named_metadata("hlsl.cbs"));
    if cbuffers.is_empty() {
        return Ok(());
    }
    let mut annotations = Vec::with_capacity(8);
    annotations.push(module.md_i32(STRUCTS));
    let mut recorder = Recorder { module, annotations, structs: HashMap::new() };
    for cbuffer in cbuffers {
        recorder.cbuffer(cbuffer);
    }
    let annotations = recorder.annotations;
    let node = module.metadata.node(&annotations);
    module.set_named_metadata(LAYOUTS, vec![node]);
    Ok(())
}

struct Recorder<'a> {
    module: &'a mut Module,
    annotations: Vec<Md>,
    /// For each nested struct that is recorded, its form without padding.
    structs: HashMap<Type, Type>,
}

impl Recorder<'_> {
    fn cbuffer(&mut self, node: Md) -> Option<Type> {
        let module = &*self.module;
        let (&handle, members) = module.metadata.operands(node).split_first()?;
        let handle = &module.globals[module.md_as_global(handle)?];
        let TypeData::Target(TargetType::CBuffer, layout, _) = &module.types[handle.ty] else { return None };
        let name = &module.symbols[handle.name];
        let name = [LAYOUT_PREFIX, name.strip_suffix(".cb").unwrap_or(name)].concat();
        // LLVM's optimiser leaves `null` for a member that it has found unused.
        let names = members.iter().map(|&member| Some(module.globals[module.md_as_global(member)?].name));
        let names: SmallVec<[_; 16]> = names.collect();
        Some(self.record(&name, *layout.first()?, |_, index| names.get(index).copied().flatten()))
    }

    /// Annotates a struct of the fields of `layout` that have a name.
    fn record(
        &mut self,
        name: &str,
        layout: Type,
        name_of: impl Fn(&mut Module, usize) -> Option<Symbol>,
    ) -> Type {
        let mut annotation = SmallVec::<[Md; 16]>::new();
        annotation.push(self.module.md_i32(self.module.types.size(layout) as u32));
        let (mut fields, mut count) = (TypeList::new(), 0..);
        for (ty, index) in fields_of(&self.module.types, layout).into_iter().zip(0..) {
            if !is_padding(&self.module.types, ty)
                && let Some(name) = count.next().and_then(|nth| name_of(self.module, nth))
            {
                let (plain, component) = self.without_padding(ty);
                let offset = self.module.types.offset(layout, index) as u32;
                fields.push(plain);
                annotation.push(annotate_field(self.module, name, offset, component));
            }
        }
        let name = self.module.symbols.intern(name);
        let ty =
            self.module.types.intern(TypeData::Struct(StructType { name, fields, ..StructType::default() }));
        let example = self.module.undef(ty).to_md(self.module);
        self.annotations.extend([example, self.module.metadata.node(&annotation)]);
        ty
    }

    /// The type as HLSL has it, and its scalar unless it is a struct or an array of them.
    fn without_padding(&mut self, ty: Type) -> (Type, ComponentType) {
        let types = &self.module.types;
        if let Some((element, len)) = as_array(types, ty) {
            let (element, component) = self.without_padding(element);
            return (self.module.types.array(element, len), component);
        }
        let component = match types.scalar(ty) {
            Type::I1 => ComponentType::I1,
            Type::I16 => ComponentType::I16,
            Type::I32 => ComponentType::I32,
            Type::I64 => ComponentType::I64,
            Type::F16 => ComponentType::F16,
            Type::F32 => ComponentType::F32,
            Type::F64 => ComponentType::F64,
            _ => return (self.nested_struct(ty), ComponentType::Invalid),
        };
        (ty, component)
    }

    fn nested_struct(&mut self, layout: Type) -> Type {
        if let Some(&plain) = self.structs.get(&layout) {
            return plain;
        }
        let name = match definition(&self.module.types, layout).map(|inner| &self.module.symbols[inner.name])
        {
            None | Some("") => format!("{LAYOUT_PREFIX}struct.unnamed{}", self.annotations.len()),
            Some(name) => format!("{LAYOUT_PREFIX}struct.{name}"),
        };
        let plain =
            self.record(&name, layout, |module, nth| Some(module.symbols.intern(&format!("field{nth}"))));
        self.structs.insert(layout, plain);
        plain
    }
}

fn definition(types: &Types, layout: Type) -> Option<&StructType> {
    match &types[layout] {
        TypeData::Struct(definition) => Some(definition),
        TypeData::Target(TargetType::Layout, inner, _) => definition(types, *inner.first()?),
        _ => None,
    }
}

fn fields_of(types: &Types, layout: Type) -> TypeList {
    definition(types, layout).map(|definition| definition.fields.clone()).unwrap_or_default()
}

/// The element and length of an array. One whose elements do not fill their rows is
/// `<{ [n - 1 x <{ T, padding }>], T }>`.
fn as_array(types: &Types, ty: Type) -> Option<(Type, u32)> {
    match &types[ty] {
        TypeData::Array(element, len) => Some((*element, *len)),
        TypeData::Struct(StructType { name: Symbol::EMPTY, fields, .. }) => {
            let &[rows, last] = &fields[..] else { return None };
            let TypeData::Array(row, others) = types[rows] else { return None };
            (types.member(row, 0) == Some(last)).then_some((last, others.saturating_add(1)))
        }
        _ => None,
    }
}
