//! Reads a bit stream. Time and memory are linear in its length, whatever it holds.

use std::ops::Range;

use dxil_ir::{Diagnostic, Result, SourcePos, bail};
use smallvec::SmallVec;

use super::*;

/// The block that defines abbreviations for other blocks, and its record that names one.
const BLOCK_INFO: u32 = 0;
const SET_BLOCK: u32 = 1;

/// Literals take no bits, so without a bound a short stream could hold endless operands.
const MOST_FIELDS: u64 = 64;
const MOST_SHARED_ABBREVIATIONS: usize = 256;

const CHAR6_ALPHABET: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

#[derive(Clone, Copy)]
enum Encoding {
    Scalar(Field),
    Char6,
    Array,
    Blob,
}

/// The part of a block that is still to be read.
pub struct Scope {
    pub id: u32,
    /// Where the block, or the entry that was read last, starts.
    pub pos: SourcePos,
    bit: usize,
    end: usize,
    width: u32,
    /// Ranges of [`StreamReader::encodings`].
    abbreviations: SmallVec<[Range<u32>; 10]>,
}

impl Scope {
    /// The most records that the rest of the block has room for.
    pub fn room(&self) -> usize {
        (self.end - self.bit) / self.width as usize
    }
}

/// What a block holds.

pub enum Entry<'a> {
    Record(Record<'a>),
    /// A nested block. It can be read at any time, or not at all.
    Block(Scope),
}

/// A record, whose operands are taken from the front.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub code: u32,
    pub pos: SourcePos,
    pub operands: &'a [u64],
}

impl Record<'_> {
    #[inline]
    pub fn take(&mut self) -> Result<u64> {
        self.optional().ok_or_else(|| self.error("has too few operands"))
    }

    #[inline]
    pub fn optional(&mut self) -> Option<u64> {
        self.operands.split_off_first().copied()
    }

    #[inline]
    pub fn take_u32(&mut self) -> Result<u32> {
        self.take()?.try_into().map_err(|_| self.error("has a number of more than 32 bits"))
    }

    /// The item of `table` that the next operand is the index of.
    #[inline]
    pub fn pick<T: Copy>(&mut self, table: &[T], what: &str) -> Result<T> {
        let index = self.take()?;
        self.look_up(table, index, what)
    }

    #[inline]
    pub fn look_up<T: Copy>(&self, table: &[T], index: u64, what: &str) -> Result<T> {
        let found = usize::try_from(index).ok().and_then(|index| table.get(index));
        found.copied().ok_or_else(|| self.error(&format!("names {what} {index}, which does not exist")))
    }

    #[cold]
    pub fn error(&self, complaint: &str) -> Diagnostic {
        Diagnostic::new(self.pos, format!("a bitcode record with code {} {complaint}", self.code))
    }
}

pub struct StreamReader<'a> {
    bytes: &'a [u8],
    /// The position of the first byte.
    origin: usize,
    encodings: Vec<Encoding>,
    /// The abbreviations that every block with an id starts with.
    shared: Vec<(u32, Range<u32>)>,
}

impl<'a> StreamReader<'a> {
    /// Returns the reader and the stream's first block.
    pub fn new(bytes: &'a [u8], origin: usize) -> Result<(Self, Scope)> {
        let pos = SourcePos::new(origin);
        if !bytes.starts_with(&MAGIC) {
            bail!(pos, "this is not LLVM bitcode");
        }
        let reader = Self { bytes, origin, encodings: Vec::with_capacity(128), shared: Vec::new() };
        let (bit, end, abbreviations) = (MAGIC.len() * 8, bytes.len().saturating_mul(8), SmallVec::new());
        let mut top = Scope { id: u32::MAX, pos, bit, end, width: TOP_LEVEL_WIDTH, abbreviations };
        if reader.fixed(&mut top, TOP_LEVEL_WIDTH)? != ENTER_BLOCK {
            bail!(pos, "the bitcode does not start with a block");
        }
        let first = reader.nested(&mut top)?;
        Ok((reader, first))
    }

    /// The next entry of a block, or `None` at its end. A record's operands are kept in `buffer`.
    pub fn next<'b>(&mut self, scope: &mut Scope, buffer: &'b mut Vec<u64>) -> Result<Option<Entry<'b>>> {
        loop {
            match self.start_entry(scope)? {
                END_BLOCK => return Ok(None),
                ENTER_BLOCK => match self.nested(scope)? {
                    block if block.id == BLOCK_INFO => self.block_info(block, buffer)?,
                    block => return Ok(Some(Entry::Block(block))),
                },
                DEFINE_ABBREVIATION => {
                    let abbreviation = self.abbreviation(scope)?;
                    scope.abbreviations.push(abbreviation);
                }
                form => return Ok(Some(Entry::Record(self.record(scope, form, buffer)?))),
            }
        }
    }

    fn start_entry(&self, scope: &mut Scope) -> Result<u64> {
        scope.pos = SourcePos::new(self.origin + scope.bit / 8);
        self.fixed(scope, scope.width)
    }

    /// Reads the header of a nested block, and moves `outer` past the whole of it.
    fn nested(&self, outer: &mut Scope) -> Result<Scope> {
        let (id, width) = (self.vbr(outer, 8)?, self.vbr(outer, 4)?);
        self.align(outer)?;
        let words = self.fixed(outer, 32)?;
        let bit = outer.bit;
        self.skip(outer, words * 32)?;
        let (Ok(id), 2..=32) = (u32::try_from(id), width) else {
            bail!(outer.pos, "a block's header is corrupt")
        };
        let shared = self.shared.iter().filter(|(block, _)| *block == id);
        let abbreviations = shared.map(|(_, abbreviation)| abbreviation.clone()).collect();
        Ok(Scope { id, pos: outer.pos, bit, end: outer.bit, width: width as u32, abbreviations })
    }

    fn block_info(&mut self, mut scope: Scope, buffer: &mut Vec<u64>) -> Result<()> {
        let mut subject = None;
        loop {
            match (self.start_entry(&mut scope)?, subject) {
                (END_BLOCK, _) => return Ok(()),
                (DEFINE_ABBREVIATION, Some(block)) if self.shared.len() < MOST_SHARED_ABBREVIATIONS => {
                    let abbreviation = self.abbreviation(&mut scope)?;
                    self.shared.push((block, abbreviation));
                }
                (PLAIN_RECORD, _) => {
                    let mut record = self.record(&mut scope, PLAIN_RECORD, buffer)?;
                    if record.code == SET_BLOCK {
                        subject = Some(record.take_u32()?);
                    }
                }
                _ => bail!(scope.pos, "the block of shared abbreviations is corrupt"),
            }
        }
    }

    fn abbreviation(&mut self, scope: &mut Scope) -> Result<Range<u32>> {
        let start = self.encodings.len();
        let count = self.vbr(scope, 5)?;
        if !(1..=MOST_FIELDS).contains(&count) {
            bail!(scope.pos, "an abbreviation has {count} fields");
        }
        for remaining in (0..count).rev() {
            let encoding = match self.encoding(scope)? {
                Encoding::Array if remaining == 1 => Encoding::Array,
                Encoding::Blob if remaining == 0 => Encoding::Blob,
                Encoding::Array | Encoding::Blob => {
                    bail!(scope.pos, "an abbreviation goes on after its array")
                }
                scalar => scalar,
            };
            self.encodings.push(encoding);
        }
        if let [.., Encoding::Array, Encoding::Blob | Encoding::Scalar(Field::Literal(_))] =
            self.encodings[start..]
        {
            bail!(scope.pos, "the elements of an abbreviation's array have no width");
        }
        Ok(start as u32..self.encodings.len() as u32)
    }

    fn encoding(&self, scope: &mut Scope) -> Result<Encoding> {
        if self.fixed(scope, 1)? == 1 {
            return Ok(Encoding::Scalar(Field::Literal(self.vbr(scope, 8)?)));
        }
        Ok(match self.fixed(scope, 3)? {
            kind @ (FIXED | VBR) => Encoding::Scalar(match (kind, self.vbr(scope, 5)?) {
                (_, 0) => Field::Literal(0),
                (FIXED, width @ 1..=32) => Field::Fixed(width as u32),
                (VBR, width @ 2..=32) => Field::Vbr(width as u32),
                (_, width) => bail!(scope.pos, "an abbreviation has a field of {width} bits"),
            }),
            ARRAY => Encoding::Array,
            CHAR6 => Encoding::Char6,
            BLOB => Encoding::Blob,
            kind => bail!(scope.pos, "an abbreviation has the unknown encoding {kind}"),
        })
    }

    fn record<'b>(&self, scope: &mut Scope, form: u64, buffer: &'b mut Vec<u64>) -> Result<Record<'b>> {
        const PLAIN: Encoding = Encoding::Scalar(Field::Vbr(6));
        let encodings = match form.checked_sub(FIRST_ABBREVIATION) {
            None => &[PLAIN, Encoding::Array, PLAIN],
            Some(index) => match scope.abbreviations.get(index as usize) {
                Some(range) => &self.encodings[range.start as usize..range.end as usize],
                None => bail!(scope.pos, "a record uses abbreviation {form}, which is not defined"),
            },
        };
        buffer.clear();
        for (index, &encoding) in encodings.iter().enumerate() {
            match encoding {
                Encoding::Array => {
                    let len = self.vbr(scope, 6)?;
                    self.array(scope, encodings[index + 1], len, buffer)?;
                    break;
                }
                Encoding::Blob => {
                    let len = self.vbr(scope, 6)?;
                    self.align(scope)?;
                    self.array(scope, Encoding::Scalar(Field::Fixed(8)), len, buffer)?;
                    self.align(scope)?;
                }
                scalar => buffer.push(self.scalar(scope, scalar)?),
            }
        }
        let mut record = Record { code: 0, pos: scope.pos, operands: buffer };
        record.code = record.take_u32()?;
        Ok(record)
    }

    fn array(&self, scope: &mut Scope, element: Encoding, len: u64, buffer: &mut Vec<u64>) -> Result<()> {
        for _ in 0..len {
            buffer.push(self.scalar(scope, element)?);
        }
        Ok(())
    }

    #[inline(always)]
    fn scalar(&self, scope: &mut Scope, encoding: Encoding) -> Result<u64> {
        match encoding {
            Encoding::Scalar(Field::Literal(value)) => Ok(value),
            Encoding::Scalar(Field::Fixed(width)) => self.fixed(scope, width),
            Encoding::Scalar(Field::Vbr(width)) => self.vbr(scope, width),
            _ => Ok(CHAR6_ALPHABET[self.fixed(scope, 6)? as usize].into()),
        }
    }

    #[inline(always)]
    fn vbr(&self, scope: &mut Scope, width: u32) -> Result<u64> {
        let more = 1 << (width - 1);
        let (mut value, mut shift) = (0, 0);
        while shift < 64 {
            let chunk = self.fixed(scope, width)?;
            value |= (chunk & (more - 1)) << shift;
            if chunk < more {
                return Ok(value);
            }
            shift += width - 1;
        }
        Err(Diagnostic::new(scope.pos, "a number has more than 64 bits"))
    }

    /// Reads up to 32 bits.
    #[inline(always)]
    fn fixed(&self, scope: &mut Scope, width: u32) -> Result<u64> {
        let start = scope.bit;
        self.skip(scope, width.into())?;
        let rest = &self.bytes[start / 8..];
        let word = match rest.first_chunk() {
            Some(&word) => u64::from_le_bytes(word),
            None => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        Ok(word >> (start % 8) & ((1 << width) - 1))
    }

    fn align(&self, scope: &mut Scope) -> Result<()> {
        self.skip(scope, (scope.bit.next_multiple_of(32) - scope.bit) as u64)
    }

    #[inline(always)]
    fn skip(&self, scope: &mut Scope, bits: u64) -> Result<()> {
        if bits > (scope.end - scope.bit) as u64 {
            return Err(cut_short(scope.pos));
        }
        scope.bit += bits as usize;
        Ok(())
    }
}

#[cold]
fn cut_short(pos: SourcePos) -> Diagnostic {
    Diagnostic::new(pos, "the bitcode is cut short: an entry runs past the end of its block")
}
