//! The size, alignment and field offsets of types, as the module's data layout sets them.

use smallvec::SmallVec;

use super::types::{TargetType, Type, TypeData, Types};
use crate::{Result, SourcePos, bail, limits};

/// The rules of a `target datalayout` string on which DXIL's producers differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DataLayout {
    /// clang 23: a vector is aligned as its element is.
    #[default]
    ElementAligned,
    /// clang 22: a vector of three is aligned as its element is, and any other to its size.
    PackedTriples,
    /// Earlier clangs: a vector is aligned to its size.
    Native,
    /// DXIL with native 16-bit types. Its string is that of `Native`, but DXC aligns a vector as its element.
    Dxil,
    /// DXIL without native 16-bit types: likewise, and every scalar takes at least four bytes.
    MinPrecision,
}

impl DataLayout {
    /// The rules that a `target datalayout` string states.
    pub fn from_text(text: &str) -> Self {
        let rule = |spec| match spec {
            "ve" => Some(Self::ElementAligned),
            "v96:32" | "v96:32:32" => Some(Self::PackedTriples),
            "i16:32" => Some(Self::MinPrecision),
            _ => None,
        };
        let usual =
            [Self::ElementAligned, Self::PackedTriples].into_iter().find(|rules| rules.text() == text);
        usual.or_else(|| text.split('-').find_map(rule)).unwrap_or(Self::Native)
    }

    /// The rules that DXC follows when a DXIL module states these.
    #[must_use]
    pub fn in_dxil(self) -> Self {
        if self == Self::MinPrecision { self } else { Self::Dxil }
    }

    /// The `target datalayout` string.
    pub fn text(self) -> &'static str {
        match self {
            Self::ElementAligned => {
                "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
            }
            Self::PackedTriples => {
                "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
            }
            Self::Native | Self::Dxil => {
                "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
            }
            Self::MinPrecision => {
                "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
            }
        }
    }
}

/// Sizes saturate, so a huge type stays huge and meets [`limits::VARIABLE_BYTES`].
#[derive(Clone, Debug, Default)]
pub(super) struct TypeLayout {
    size: u64,
    scalars: u64,
    align: u32,
    /// Levels of nesting, or 0 while a struct that the type holds is undefined.
    depth: u32,
    offsets: SmallVec<[u32; 4]>,
}

fn plain(size: u64, align: u32, scalars: u64) -> TypeLayout {
    TypeLayout { size, align, scalars, ..TypeLayout::default() }
}

/// `align` is a power of two.
fn aligned(size: u64, align: u32) -> u64 {
    let spare = u64::from(align) - 1;
    size.checked_add(spare).map_or(u64::MAX, |end| end & !spare)
}

impl Types {
    /// The rules in force.
    pub fn data_layout(&self) -> DataLayout {
        self.data_layout
    }

    /// The bytes from one element of an array of `ty` to the next.
    #[inline]
    pub fn size(&self, ty: Type) -> u64 {
        self.entries[ty].layout.size
    }

    /// The alignment of `ty` in bytes.
    #[inline]
    pub fn align(&self, ty: Type) -> u32 {
        self.entries[ty].layout.align.max(1)
    }

    /// The number of scalars, pointers and handles in `ty`.
    #[inline]
    pub fn scalar_count(&self, ty: Type) -> u64 {
        self.entries[ty].layout.scalars
    }

    /// Levels of nesting in `ty`. Readers hold each new type to [`limits::NESTING`].
    pub fn depth(&self, ty: Type) -> u32 {
        self.entries[ty].layout.depth
    }

    /// The byte offset of a member of `ty`, which must have it.
    pub fn offset(&self, ty: Type, index: u32) -> u64 {
        match self[ty] {
            TypeData::Vector(element, _) | TypeData::Array(element, _) => {
                self.size(element).saturating_mul(index.into())
            }
            _ => self.entries[ty].layout.offsets.get(index as usize).map_or(0, |&offset| offset.into()),
        }
    }

    /// Measures every type under `rules`. A reader calls this once all structs are defined.
    ///
    /// # Errors
    /// A type contains itself, or is nested deeper than [`limits::NESTING`].
    pub fn lay_out(&mut self, rules: DataLayout) -> Result<()> {
        let earlier = std::mem::replace(&mut self.data_layout, rules);
        if earlier != rules {
            self.forget_layouts([earlier, rules].contains(&DataLayout::MinPrecision));
        }
        while (self.measured as usize) < self.entries.len() {
            if !(1..=limits::NESTING).contains(&self.depth(Type(self.measured))) {
                self.lay_out_nested(Type(self.measured), 0)?;
            }
            self.measured += 1;
        }
        Ok(())
    }

    /// Only vectors and short scalars have rules that change.
    fn forget_layouts(&mut self, short_scalars_change: bool) {
        self.measured = 0;
        for ty in self.iter() {
            let may_change = match &self[ty] {
                TypeData::Int(bits) | TypeData::Float(bits) => *bits < 32 && short_scalars_change,
                TypeData::Vector(..) => true,
                // A struct may hold a type that comes after it.
                other => parts(other).iter().any(|&part| part >= ty || self.depth(part) == 0),
            };
            if may_change {
                self.entries[ty].layout.depth = 0;
            }
        }
    }

    fn lay_out_nested(&mut self, ty: Type, level: u32) -> Result<()> {
        if self.depth(ty) == 0 && level <= limits::NESTING {
            let mut index = 0;
            while let Some(&part) = parts(&self[ty]).get(index) {
                self.lay_out_nested(part, level + 1)?;
                index += 1;
            }
            let layout = self.measure(&self[ty]);
            self.entries[ty].layout = TypeLayout { depth: layout.depth.max(1), ..layout };
        }
        if level.max(self.depth(ty)) > limits::NESTING {
            bail!(SourcePos::NONE, "a type contains itself or is nested more than {} deep", limits::NESTING);
        }
        Ok(())
    }

    /// Measures a type that holds no other.
    #[inline]
    pub(super) fn measure_leaf(&self, data: &TypeData) -> TypeLayout {
        let layout = match *data {
            TypeData::Int(bits) | TypeData::Float(bits) => {
                let least = if bits == 1 || self.data_layout == DataLayout::MinPrecision { 4 } else { 1 };
                let align = bits.div_ceil(8).clamp(least, 8).next_power_of_two();
                plain(aligned(bits.div_ceil(8).into(), align), align, 1)
            }
            TypeData::Pointer { .. } => plain(4, 4, 1),
            _ => plain(0, 1, 0),
        };
        TypeLayout { depth: 1, ..layout }
    }

    pub(super) fn measure(&self, data: &TypeData) -> TypeLayout {
        let mut layout = match *data {
            TypeData::Vector(element, len) => {
                let size = self.size(element).saturating_mul(len.into());
                let align = match self.data_layout {
                    DataLayout::ElementAligned | DataLayout::Dxil | DataLayout::MinPrecision => {
                        self.align(element)
                    }
                    DataLayout::PackedTriples if matches!(size, 6 | 12 | 24) => size as u32 / 3,
                    _ => size.min(1 << 30).next_power_of_two() as u32,
                };
                plain(aligned(size, align), align, len.into())
            }
            TypeData::Array(element, len) => plain(
                self.size(element).saturating_mul(len.into()),
                self.align(element),
                self.scalar_count(element).saturating_mul(len.into()),
            ),
            TypeData::Struct(ref definition) if definition.opaque => return TypeLayout::default(),
            TypeData::Struct(ref definition) => self.measure_fields(&definition.fields, definition.packed),
            TypeData::Target(TargetType::Padding, _, ref bytes) => {
                plain(bytes.first().map_or(0, |&n| n.into()), 1, 0)
            }
            TypeData::Target(TargetType::Layout, ref inner, ref numbers) => TypeLayout {
                offsets: numbers.iter().skip(1).copied().collect(),
                ..plain(
                    numbers.first().map_or(0, |&size| size.into()),
                    4,
                    inner.first().map_or(0, |&inner| self.scalar_count(inner)),
                )
            },
            TypeData::Target(..) => plain(4, 4, 1),
            _ => return self.measure_leaf(data),
        };
        let deepest = parts(data).iter().try_fold(0, |deepest, &part| match self.depth(part) {
            0 => None,
            depth => Some(depth.max(deepest)),
        });
        layout.depth = deepest.map_or(0, |depth| depth + 1);
        layout
    }

    fn measure_fields(&self, fields: &[Type], packed: bool) -> TypeLayout {
        let mut layout = TypeLayout { align: 1, ..TypeLayout::default() };
        for &field in fields {
            let align = if packed { 1 } else { self.align(field) };
            let offset = aligned(layout.size, align);
            layout.offsets.push(offset.try_into().unwrap_or(u32::MAX));
            layout.size = offset.saturating_add(self.size(field));
            layout.align = layout.align.max(align);
            layout.scalars = layout.scalars.saturating_add(self.scalar_count(field));
        }
        layout.size = aligned(layout.size, layout.align);
        layout
    }
}

/// The types that `data` holds by value.
fn parts(data: &TypeData) -> &[Type] {
    match data {
        TypeData::Vector(element, _) | TypeData::Array(element, _) => std::slice::from_ref(element),
        TypeData::Struct(definition) => &definition.fields,
        TypeData::Target(_, types, _) => types,
        _ => &[],
    }
}
