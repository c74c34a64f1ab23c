//! The members of cbuffers, in the form of DXC's type annotations: `!{i32 0, struct, !{size, fields…}, …}`.

use dxil_container::{ComponentType, MatrixOrder, Member};
use dxil_ir::{Md, Module, Result, Symbol, Type, TypeData, bail};
use hashbrown::HashMap;

use super::Resource;
use super::fields::{Fields, List};

/// The named metadata in which a compile keeps its annotations. They stay out of the shader's bitcode.
pub const LAYOUTS: &str = "dx.cbufferLayouts";
/// The named metadata in which DXC's reflection has them.
pub const TYPE_ANNOTATIONS: &str = "dx.typeAnnotations";
/// What precedes a cbuffer's name in the name of its struct.
pub(crate) const LAYOUT_PREFIX: &str = "hostlayout.";

pub(crate) const STRUCTS: u32 = 0;
const MATRIX: u32 = 2;
const OFFSET: u32 = 3;
const NAME: u32 = 6;
const COMPONENT: u32 = 7;
const IS_USED: u32 = 9;

/// Structs that hold each other twice multiply, so a module lists no more members than this.
const MOST_MEMBERS: u32 = 1 << 18;
/// The bytes in a row of a cbuffer.
pub const CBUFFER_ROW: u32 = 16;

/// The annotation of a field that the shader may read.
pub(crate) fn annotate_field(module: &mut Module, name: Symbol, offset: u32, component: ComponentType) -> Md {
    let mut tags = List::default();
    tags.tag(module, NAME, name);
    tags.tag(module, OFFSET, offset);
    if component != ComponentType::Invalid {
        tags.tag(module, COMPONENT, component as u32);
    }
    tags.tag(module, IS_USED, true);
    tags.finish(module)
}

/// The annotated structs of a module.
#[derive(Debug)]
pub struct Layouts<'a> {
    module: &'a Module,
    annotations: HashMap<Type, Md>,
    by_name: HashMap<&'a str, Type>,
    members_left: u32,
}

impl<'a> Layouts<'a> {
    /// Finds the annotations.
    ///
    /// # Errors
    /// They are malformed.
    pub fn new(module: &'a Module) -> Result<Self> {
        let (mut annotations, mut by_name) = (HashMap::new(), HashMap::new());
        for &list in module.named_metadata(LAYOUTS).iter().chain(module.named_metadata(TYPE_ANNOTATIONS)) {
            let mut list = Fields::new(module, list, "a struct's annotation");
            let is_of_structs = list.u32()? == STRUCTS;
            while is_of_structs && !list.is_empty() {
                let example = module.md_as_const(list.any()?).ok_or_else(|| list.malformed("a struct"))?;
                let ty = module.constants[example].ty;
                annotations.insert(ty, list.any()?);
                by_name.extend(struct_name(module, ty).strip_prefix(LAYOUT_PREFIX).map(|name| (name, ty)));
            }
        }
        Ok(Self { module, annotations, by_name, members_left: MOST_MEMBERS })
    }

    /// The annotated struct of a resource.
    pub fn struct_of(&self, resource: &Resource) -> Option<Type> {
        let own = resource.struct_type(self.module).filter(|ty| self.annotations.contains_key(ty));
        let is_cbuffer = resource.class == dxil_container::ResourceClass::CBuffer;
        own.or_else(|| self.by_name.get(&self.module.symbols[resource.name]).copied().filter(|_| is_cbuffer))
    }

    /// The members of a struct, or none if it has no annotation.
    ///
    /// # Errors
    /// The annotation is malformed, or the module has too many members.
    pub fn members(&mut self, ty: Type) -> Result<Vec<Member>> {
        Ok(self.read_struct(ty, 0)?.1)
    }

    /// The size and the members of a struct that starts at `base`.
    fn read_struct(&mut self, ty: Type, base: u32) -> Result<(u32, Vec<Member>)> {
        let (Some(&annotation), TypeData::Struct(definition)) =
            (self.annotations.get(&ty), &self.module.types[ty])
        else {
            return Ok((0, Vec::new()));
        };
        let mut fields = Fields::new(self.module, annotation, "a struct's annotation");
        let size = fields.u32()?;
        let mut members = Vec::new();
        for &field in &definition.fields {
            if fields.is_empty() {
                break;
            }
            members.push(self.read_member(field, fields.node()?, base)?);
        }
        Ok((size, members))
    }

    fn read_member(&mut self, mut ty: Type, tags: Fields<'_>, base: u32) -> Result<Member> {
        let Some(left) = self.members_left.checked_sub(1) else {
            bail!(tags.pos, "the buffers have more than {MOST_MEMBERS} members");
        };
        self.members_left = left;
        let (types, mut member) = (&self.module.types, Member { offset: base, rows: 1, ..Member::default() });
        tags.tagged(|tag, value| {
            match tag {
                NAME => member.name = value.string()?,
                OFFSET => member.offset = base.saturating_add(value.u32()?),
                COMPONENT => member.component = value.code(ComponentType::from_code)?,
                MATRIX => {
                    let mut matrix = value.node()?;
                    [member.rows, member.columns] = matrix.words()?;
                    member.matrix = MatrixOrder::from_code(matrix.u32()?);
                }
                _ => {}
            }
            Ok(())
        })?;
        while let TypeData::Array(element, len) = types[ty] {
            member.dimensions.push(len);
            ty = element;
        }
        let scalar = if self.module.has_native_16_bit() {
            member.component.bits() / 8
        } else {
            member.component.bits().max(32) / 8
        };
        let one = if let Some(order) = member.matrix {
            // Unless a matrix is a struct, its vectors are its innermost array.
            member.dimensions.pop_if(|_| !matches!(types[ty], TypeData::Struct(_)));
            let (vectors, lanes) = if order == MatrixOrder::RowMajor {
                (member.rows, member.columns)
            } else {
                (member.columns, member.rows)
            };
            in_rows(lanes.saturating_mul(scalar), vectors)
        } else if let TypeData::Struct(_) = types[ty] {
            let name = struct_name(self.module, ty).trim_start_matches(LAYOUT_PREFIX);
            member.struct_name =
                Some(name.trim_start_matches("struct.").trim_start_matches("class.").to_owned());
            let size;
            (size, member.members) = self.read_struct(ty, member.offset)?;
            size
        } else {
            member.columns = types.lanes(ty).unwrap_or(1);
            member.columns * scalar
        };
        member.size = member.dimensions.iter().rfold(one, |size, &len| in_rows(size, len));
        Ok(member)
    }
}

/// The bytes of `count` items that each start a row.
fn in_rows(size: u32, count: u32) -> u32 {
    let stride = size.div_ceil(CBUFFER_ROW).saturating_mul(CBUFFER_ROW);
    count.checked_sub(1).map_or(0, |others| stride.saturating_mul(others).saturating_add(size))
}

fn struct_name(module: &Module, ty: Type) -> &str {
    match &module.types[ty] {
        TypeData::Struct(definition) => &module.symbols[definition.name],
        _ => "",
    }
}
