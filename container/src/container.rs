//! The DXBC file format: a header and a list of named parts.

use std::fmt;

use crate::bytes::{Put, Reader};
use crate::digest::DIGEST;
use crate::{Error, Program, Result, digest, sign};

const MAGIC: &[u8; 4] = b"DXBC";
const SIZE_AT: usize = 24;
const HEADER_BYTES: usize = 32;

/// The four characters that name a part.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PartName(pub [u8; 4]);

impl PartName {
    /// `DXIL`: the [`Program`].
    pub const PROGRAM: Self = Self(*b"DXIL");
    /// `SFI0`: the [`Features`](crate::Features) that the device must have.
    pub const FEATURES: Self = Self(*b"SFI0");
    /// `HASH`: the [`ShaderHash`](crate::ShaderHash).
    pub const HASH: Self = Self(*b"HASH");
    /// `ISG1`: the input [`SignaturePart`](crate::SignaturePart).
    pub const INPUTS: Self = Self(*b"ISG1");
    /// `OSG1`: the output signature.
    pub const OUTPUTS: Self = Self(*b"OSG1");
    /// `PSG1`: the signature of patch constants, or of a mesh shader's primitives.
    pub const PATCH_CONSTANTS: Self = Self(*b"PSG1");
    /// `PSV0`: the [`PipelineState`](crate::PipelineState).
    pub const PIPELINE_STATE: Self = Self(*b"PSV0");
    /// `RTS0`: the [`RootSignature`](crate::RootSignature).
    pub const ROOT_SIGNATURE: Self = Self(*b"RTS0");
    /// `RDAT`: a library's [`RuntimeData`](crate::RuntimeData).
    pub const RUNTIME_DATA: Self = Self(*b"RDAT");
    /// `STAT`: a [`Program`] without code, which keeps the names for reflection.
    pub const REFLECTION: Self = Self(*b"STAT");
    /// `ILDB`: the [`Program`] with debug information.
    pub const DEBUG_PROGRAM: Self = Self(*b"ILDB");
}

impl fmt::Display for PartName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}

impl fmt::Debug for PartName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A part of a container.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    /// What it is.
    pub name: PartName,
    /// Where its data starts in the container.
    pub offset: usize,
    /// Its data.
    pub data: &'a [u8],
}

impl<'a> Part<'a> {
    /// A part that is in no container.
    pub fn new(name: PartName, data: &'a [u8]) -> Self {
        Self { name, offset: 0, data }
    }

    pub(crate) fn reader(self, what: &'static str) -> Reader<'a> {
        Reader::new(self.data, self.offset, what)
    }
}

codes! {
    /// What a container's digest says.
    pub enum Signing {
        Unsigned = 0 "unsigned",
        Signed = 1 "signed",
        Wrong = 2 "wrongly signed",
    }
}

/// A container, split into its parts.
#[derive(Clone, Debug)]
pub struct Container<'a> {
    bytes: &'a [u8],
    parts: Vec<Part<'a>>,
}

impl<'a> Container<'a> {
    /// Finds the parts in `bytes`.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        if !bytes.starts_with(MAGIC) {
            return Err(Error::new(0, "this is not a shader container: it does not start with `DXBC`"));
        }
        let whole = Reader::new(bytes, 0, "the container");
        let mut header = whole.at(DIGEST.end as u32)?;
        header.code("version", |version| (version == 1).then_some(()))?;
        let [size, count] = header.words()?;
        if size as usize != bytes.len() {
            let (len, fault) =
                (bytes.len(), if size as usize > bytes.len() { "is cut short" } else { "is too long" });
            let message = format!("the container {fault}: its header says {size} bytes, and it has {len}");
            return Err(Error::new(SIZE_AT, message));
        }
        let mut end = (count as usize).saturating_mul(4).saturating_add(HEADER_BYTES);
        let parts = header.records(count, 4, |entry| {
            let (field, offset) = (*entry, entry.u32()?);
            if !(end..bytes.len()).contains(&(offset as usize)) {
                return Err(field.error(format_args!("has a part at {offset}, outside its free space")));
            }
            let mut part = whole.at(offset)?;
            let (name, size) = (PartName(part.bytes()?), part.u32()?);
            let data = part.take(size as usize)?;
            end = part.offset;
            Ok(Part { name, offset: data.offset, data: data.rest() })
        })?;
        Ok(Self { bytes, parts })
    }

    /// Its parts, in order.
    pub fn parts(&self) -> &[Part<'a>] {
        &self.parts
    }

    /// The first part called `name`.
    pub fn part(&self, name: PartName) -> Option<Part<'a>> {
        self.parts.iter().copied().find(|part| part.name == name)
    }

    /// The first part called `name`, which must be there.
    pub fn require(&self, name: PartName) -> Result<Part<'a>> {
        self.part(name).ok_or_else(|| Error::new(HEADER_BYTES, format!("the container has no {name} part")))
    }

    /// The shader.
    pub fn program(&self) -> Result<Program<'a>> {
        let older = || self.parts.iter().find(|part| matches!(&part.name.0, b"SHDR" | b"SHEX"));
        match (self.require(PartName::PROGRAM), older()) {
            (Err(_), Some(part)) => {
                Err(Error::new(part.offset, "this is DXBC bytecode for shader model 5 or below, not DXIL"))
            }
            (part, _) => Program::parse(part?),
        }
    }

    /// Checks the digest.
    pub fn signing(&self) -> Signing {
        match &self.bytes[DIGEST] {
            stated if stated == [0; 16] => Signing::Unsigned,
            stated if stated == digest(self.bytes) => Signing::Signed,
            _ => Signing::Wrong,
        }
    }
}

/// Writes a container, part after part, into one buffer.
#[derive(Debug)]
pub struct ContainerWriter {
    bytes: Vec<u8>,
    capacity: usize,
    count: usize,
    /// Where the data of the newest part starts.
    open: usize,
}

impl ContainerWriter {
    /// A container that will have exactly `parts` parts.
    pub fn new(parts: usize) -> Self {
        let mut bytes = Vec::with_capacity(4000);
        bytes.extend_from_slice(MAGIC);
        bytes.words(&[0, 0, 0, 0, 1, 0, parts as u32]);
        bytes.resize(HEADER_BYTES + 4 * parts, 0);
        Self { bytes, capacity: parts, count: 0, open: 0 }
    }

    /// Starts a part, and gives the buffer to append its data to.
    ///
    /// # Panics
    /// The container has all its parts already.
    pub fn part(&mut self, name: PartName) -> &mut Vec<u8> {
        assert!(self.count < self.capacity, "the container has room for only {} parts", self.capacity);
        self.close_part();
        let start = self.bytes.len();
        self.bytes.set_word(HEADER_BYTES + 4 * self.count, start);
        self.bytes.words(&[u32::from_le_bytes(name.0), 0]);
        (self.count, self.open) = (self.count + 1, self.bytes.len());
        &mut self.bytes
    }

    fn close_part(&mut self) {
        if self.count > 0 {
            let size = self.bytes.len() - self.open;
            self.bytes.set_word(self.open - 4, size);
        }
    }

    /// The signed container.
    ///
    /// # Panics
    /// The number of parts is not the one given to [`new`](Self::new).
    pub fn finish(mut self) -> Vec<u8> {
        assert_eq!(self.count, self.capacity, "the container has room for another number of parts");
        self.close_part();
        let size = self.bytes.len();
        self.bytes.set_word(SIZE_AT, size);
        sign(&mut self.bytes);
        self.bytes
    }
}
