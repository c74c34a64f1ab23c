//! The types of generated values, and clang's layout of them.

use std::fmt;

/// Which memory a pointer is into. Pointers are only mixed within one region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Private,
    Table,
    /// The thread's own part of a groupshared array.
    Shared,
    Cbuffer,
    Input,
    /// The thread's own element of a writable buffer.
    Output,
}

impl Region {
    pub fn is_writable(self) -> bool {
        matches!(self, Self::Private | Self::Shared | Self::Output)
    }

    pub fn space(self) -> &'static str {
        match self {
            Self::Shared => " addrspace(3)",
            Self::Cbuffer => " addrspace(2)",
            _ => "",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ty {
    Int(u32),
    Float(u32),
    Vector(Box<Ty>, u32),
    Array(Box<Ty>, u32),
    Struct(Vec<Ty>),
    /// A struct with no padding but what is spelt out, as in a constant buffer.
    Packed(Vec<Ty>),
    /// A constant buffer's array, whose elements start rows.
    Rows(Box<Ty>, u32),
    Padding(u32),
    Pointer(Box<Ty>, Region),
    /// A structured buffer, in [`Region::Input`] or [`Region::Output`].
    Handle(Box<Ty>, Region),
    /// A type that is only passed along, by its spelling.
    Other(String),
}

pub const I1: Ty = Ty::Int(1);
pub const I32: Ty = Ty::Int(32);

impl Ty {
    pub fn pointer(&self, region: Region) -> Self {
        Self::Pointer(self.clone().into(), region)
    }

    pub fn scalar(&self) -> &Self {
        if let Self::Vector(element, _) = self { element } else { self }
    }

    pub fn lanes(&self) -> Option<u32> {
        if let Self::Vector(_, lanes) = self { Some(*lanes) } else { None }
    }

    /// `scalar`, or a vector of it if this is one.
    pub fn with_scalar(&self, scalar: Self) -> Self {
        self.lanes().map_or(scalar.clone(), |lanes| Self::Vector(scalar.into(), lanes))
    }

    /// The width of its integers or floats, or zero.
    pub fn width(&self) -> u32 {
        if let Self::Int(width) | Self::Float(width) = self.scalar() { *width } else { 0 }
    }

    pub fn is_int(&self) -> bool {
        matches!(self.scalar(), Self::Int(_))
    }

    pub fn is_float(&self) -> bool {
        matches!(self.scalar(), Self::Float(_))
    }

    pub fn is_number(&self) -> bool {
        self.width() != 0
    }

    pub fn is_aggregate(&self) -> bool {
        match self {
            Self::Array(..) | Self::Struct(_) => true,
            Self::Packed(fields) => !fields.iter().any(Self::has_padding),
            _ => false,
        }
    }

    /// Whether it is of a constant buffer, where a whole struct is no value.
    fn has_padding(&self) -> bool {
        matches!(self, Self::Padding(_) | Self::Rows(..))
            || self.members().iter().any(|(_, member)| member.has_padding())
    }

    /// The offset and the type of each member.
    pub fn members(&self) -> Vec<(u32, &Self)> {
        match self {
            Self::Vector(element, len) | Self::Array(element, len) | Self::Rows(element, len) => {
                (0..*len).map(|index| (index * self.stride(), &**element)).collect()
            }
            Self::Struct(fields) | Self::Packed(fields) => {
                let mut end = 0u32;
                let place = |field: &Self| {
                    let start =
                        end.next_multiple_of(if matches!(self, Self::Packed(_)) { 1 } else { field.align() });
                    end = start + field.size();
                    start
                };
                fields.iter().map(place).zip(fields).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The offset and the type of each scalar.
    pub fn leaves(&self) -> Vec<(u32, &Self)> {
        if matches!(self, Self::Int(_) | Self::Float(_)) {
            return vec![(0, self)];
        }
        let nested = self.members().into_iter().map(|(start, member)| (start, member.leaves()));
        nested
            .flat_map(|(start, leaves)| leaves.into_iter().map(move |(at, leaf)| (start + at, leaf)))
            .collect()
    }

    /// Whether it is integers with no gaps, so that any of its bytes can be read as any integer.
    pub fn is_plain_bits(&self) -> bool {
        self.leaves().iter().filter(|(_, leaf)| leaf.is_int()).map(|(_, leaf)| leaf.size()).sum::<u32>()
            == self.size()
    }

    /// The bytes from one element to the next, or zero if it has no elements.
    pub fn stride(&self) -> u32 {
        match self {
            Self::Vector(element, _) | Self::Array(element, _) => element.size(),
            Self::Rows(element, _) => element.size().next_multiple_of(16),
            _ => 0,
        }
    }

    pub fn size(&self) -> u32 {
        match self {
            Self::Int(width) | Self::Float(width) => width.div_ceil(8),
            Self::Padding(bytes) => *bytes,
            _ => self
                .members()
                .last()
                .map_or(0, |(start, last)| start + last.size())
                .next_multiple_of(self.align()),
        }
    }

    pub fn align(&self) -> u32 {
        match self {
            Self::Int(_) | Self::Float(_) => self.size(),
            Self::Vector(element, _) | Self::Array(element, _) => element.align(),
            Self::Struct(fields) => fields.iter().map(Self::align).max().unwrap_or(1),
            _ => 1,
        }
    }
}

/// `a, b, c`
pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(width) => write!(f, "i{width}"),
            Self::Float(width) => f.write_str(["half", "float", "double"][*width as usize / 32]),
            Self::Vector(element, len) => write!(f, "<{len} x {element}>"),
            Self::Array(element, len) => write!(f, "[{len} x {element}]"),
            Self::Struct(fields) => write!(f, "{{ {} }}", list(fields)),
            Self::Packed(fields) => write!(f, "<{{ {} }}>", list(fields)),
            Self::Rows(element, len) => match self.stride() - element.size() {
                0 => write!(f, "[{len} x {element}]"),
                gap => {
                    write!(f, "<{{ [{} x <{{ {element}, {} }}>], {element} }}>", len - 1, Self::Padding(gap))
                }
            },
            Self::Padding(bytes) => write!(f, "target(\"dx.Padding\", {bytes})"),
            Self::Pointer(_, region) => write!(f, "ptr{}", region.space()),
            Self::Handle(element, region) => {
                write!(f, "target(\"dx.RawBuffer\", {element}, {}, 0)", u8::from(region.is_writable()))
            }
            Self::Other(spelling) => f.write_str(spelling),
        }
    }
}

/// An operand. It displays with its type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Val {
    pub ty: Ty,
    pub name: String,
}

impl Val {
    pub fn new(ty: &Ty, name: impl ToString) -> Self {
        Self { ty: ty.clone(), name: name.to_string() }
    }

    /// An integer or an integer-valued float, in each lane of `ty`.
    pub fn splat(ty: &Ty, value: impl Into<i128>) -> Self {
        let value: i128 = value.into();
        let unused = 128 - ty.width();
        let scalar = match ty.scalar() {
            Ty::Int(1) => (value & 1 == 1).to_string(),
            Ty::Int(_) => (value << unused >> unused).to_string(),
            _ => format!("{value}.0"),
        };
        Self::new(ty, if ty.lanes().is_some() { format!("splat ({} {scalar})", ty.scalar()) } else { scalar })
    }

    pub fn word(value: u32) -> Self {
        Self::splat(&I32, value)
    }

    pub fn is_constant(&self) -> bool {
        !self.name.starts_with('%')
    }
}

impl fmt::Display for Val {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}
