//! `DXIL`, the bitcode with its header, and `HASH`, its hash.

use md5::{Digest, Md5};

use crate::bytes::Put;
use crate::{Part, Result, ShaderKind};

const MAGIC: u32 = u32::from_le_bytes(*b"DXIL");
const HEADER_WORDS: u32 = 6;

/// A module's bitcode, and what it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Program<'a> {
    /// Its stage.
    pub kind: ShaderKind,
    /// Its shader model, as major and minor.
    pub model: (u8, u8),
    /// Its version of DXIL, as major and minor.
    pub dxil_version: (u8, u8),
    /// The LLVM 3.7 bitcode.
    pub bitcode: &'a [u8],
    /// Where the bitcode starts in the container that it was read from.
    pub bitcode_offset: usize,
}

impl<'a> Program<'a> {
    /// A program for shader model 6.`minor`.
    pub fn new(kind: ShaderKind, minor: u8, bitcode: &'a [u8]) -> Self {
        Self { kind, model: (6, minor), dxil_version: (1, minor), bitcode, bitcode_offset: 0 }
    }

    /// Reads a `DXIL`, `STAT` or `ILDB` part.
    pub fn parse(part: Part<'a>) -> Result<Self> {
        let mut reader = part.reader("the program");
        let (kind, model) = reader.code("stage and shader model", |word| {
            Some((ShaderKind::from_code(word >> 16)?, (word as u8 >> 4, word as u8 & 15)))
        })?;
        let words = reader.u32()?;
        let mut header = reader.take((words as usize).saturating_sub(2).saturating_mul(4))?;
        let start = header;
        header.code("magic number", |magic| (magic == MAGIC).then_some(()))?;
        let [version, offset, size] = header.words()?;
        let bitcode = start.at(offset)?.take(size as usize)?;
        let dxil_version = ((version >> 8) as u8, version as u8);
        Ok(Self { kind, model, dxil_version, bitcode: bitcode.rest(), bitcode_offset: bitcode.offset })
    }

    /// Appends the part.
    pub fn write(&self, out: &mut Vec<u8>) {
        let (size, (major, minor)) = (self.bitcode.len() as u32, self.dxil_version);
        let (version, words) = (u32::from_le_bytes([minor, major, 0, 0]), size.div_ceil(4));
        out.words(&[self.kind.with_model(self.model), HEADER_WORDS + words, MAGIC, version, 16, size]);
        out.extend_from_slice(self.bitcode);
        out.resize(out.len() + (words * 4 - size) as usize, 0);
    }
}

/// The hash by which tools and driver caches know a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShaderHash {
    /// Whether it covers the debug bitcode, with its source, instead of the program's.
    pub includes_source: bool,
    /// The MD5 of that bitcode.
    pub md5: [u8; 16],
}

impl ShaderHash {
    /// The hash of a program's bitcode.
    pub fn of(bitcode: &[u8]) -> Self {
        Self { includes_source: false, md5: Md5::digest(bitcode).into() }
    }

    /// Reads a `HASH` part.
    pub fn parse(part: Part<'_>) -> Result<Self> {
        let mut reader = part.reader("the shader hash");
        Ok(Self { includes_source: reader.u32()? & 1 != 0, md5: reader.bytes()? })
    }

    /// Appends the part.
    pub fn write(&self, out: &mut Vec<u8>) {
        out.words(&[self.includes_source.into()]);
        out.extend_from_slice(&self.md5);
    }
}

impl std::fmt::Display for ShaderHash {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.md5))
    }
}
