//! Reads a bit stream. Time and memory are linear in its length, whatever it holds.

use std::ops::Range;

use dxil_ir::{Diagnostic, Result, SourcePos, bail};
use smallvec::SmallVec;

use super::bits::Bits;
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
pub struct Scope<'a> {
    pub id: u32,
    /// Where the block, or the entry that was read last, starts.
    pub pos: SourcePos,
    bits: Bits<'a>,
    width: u32,
    /// Ranges of [`StreamReader::encodings`].
    abbreviations: SmallVec<[Range<u32>; 10]>,
}

impl Scope<'_> {
    /// The most records that the rest of the block has room for.
    pub fn room(&self) -> usize {
        (self.bits.remaining() / u64::from(self.width)) as usize
    }

    /// Checks that the entry that has been read was all there.
    #[inline]
    fn finish_entry(&self) -> Result<()> {
        if self.bits.has_overrun() {
            return Err(Diagnostic::new(
                self.pos,
                "the bitcode is cut short or corrupt: an entry does not fit in its block",
            ));
        }
        Ok(())
    }
}

/// What a block holds.
pub enum Entry<'a, 'b> {
    Record(Record<'b>),
    /// A nested block. It can be read at any time, or not at all.
    Block(Scope<'a>),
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
        found.copied().ok_or_else(|| self.dangling(index, what))
    }

    #[cold]
    fn dangling(&self, index: u64, what: &str) -> Diagnostic {
        self.error(&format!("names {what} {index}, which does not exist"))
    }

    #[cold]
    pub fn error(&self, complaint: &str) -> Diagnostic {
        Diagnostic::new(self.pos, format!("a bitcode record with code {} {complaint}", self.code))
    }
}

pub struct StreamReader {
    /// The position of the first byte.
    origin: usize,
    encodings: Vec<Encoding>,
    /// The abbreviations that every block with an id starts with.
    shared: Vec<(u32, Range<u32>)>,
}

impl StreamReader {
    /// Returns the reader and the stream's first block.
    pub fn new(bytes: &[u8], origin: usize) -> Result<(Self, Scope<'_>)> {
        let (pos, mut bits) = (SourcePos::new(origin), Bits::new(bytes));
        if bits.fixed(32) != u32::from_le_bytes(MAGIC).into() || bits.fixed(TOP_LEVEL_WIDTH) != ENTER_BLOCK {
            bail!(pos, "this is not LLVM bitcode");
        }
        let reader = Self { origin, encodings: Vec::with_capacity(128), shared: Vec::with_capacity(32) };
        let mut top =
            Scope { id: u32::MAX, pos, bits, width: TOP_LEVEL_WIDTH, abbreviations: SmallVec::new() };
        let first = reader.nested(&mut top)?;
        Ok((reader, first))
    }

    /// The next entry of a block, or `None` at its end. A record's operands are added to `buffer`.
    #[inline(always)]
    pub fn next<'a, 'b>(
        &mut self,
        scope: &mut Scope<'a>,
        buffer: &'b mut Vec<u64>,
    ) -> Result<Option<Entry<'a, 'b>>> {
        loop {
            match self.start_entry(scope) {
                END_BLOCK => return scope.finish_entry().map(|()| None),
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

    #[inline(always)]
    fn start_entry(&self, scope: &mut Scope<'_>) -> u64 {
        scope.pos = SourcePos::new(self.origin + (scope.bits.at / 8) as usize);
        scope.bits.fixed(scope.width)
    }

    /// Reads the header of a nested block, and moves `outer` past the whole of it.
    fn nested<'a>(&self, outer: &mut Scope<'a>) -> Result<Scope<'a>> {
        let (id, width) = (outer.bits.vbr(8), outer.bits.vbr(4));
        outer.bits.align();
        let words = outer.bits.fixed(32);
        let mut bits = outer.bits;
        outer.bits.at += words * 32;
        bits.end = outer.bits.at;
        outer.finish_entry()?;
        let (Ok(id), 2..=32) = (u32::try_from(id), width) else {
            bail!(outer.pos, "a block's header is corrupt")
        };
        let shared = self.shared.iter().filter(|(block, _)| *block == id);
        let abbreviations = shared.map(|(_, abbreviation)| abbreviation.clone()).collect();
        Ok(Scope { id, pos: outer.pos, bits, width: width as u32, abbreviations })
    }

    fn block_info(&mut self, mut scope: Scope<'_>, buffer: &mut Vec<u64>) -> Result<()> {
        let mut subject = None;
        loop {
            match (self.start_entry(&mut scope), subject) {
                (END_BLOCK, _) => return scope.finish_entry(),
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

    fn abbreviation(&mut self, scope: &mut Scope<'_>) -> Result<Range<u32>> {
        let (start, count) = (self.encodings.len(), scope.bits.vbr(5));
        if !(1..=MOST_FIELDS).contains(&count) {
            bail!(scope.pos, "an abbreviation has {count} fields");
        }
        let mut in_array = false;
        for remaining in (0..count).rev() {
            let encoding = match encoding(&mut scope.bits) {
                Some(Encoding::Blob | Encoding::Scalar(Field::Literal(_))) if in_array => None,
                Some(Encoding::Array) if remaining != 1 => None,
                Some(Encoding::Blob) if remaining != 0 => None,
                other => other,
            };
            let Some(encoding) = encoding else {
                bail!(scope.pos, "an abbreviation has an impossible field")
            };
            in_array = matches!(encoding, Encoding::Array);
            self.encodings.push(encoding);
        }
        scope.finish_entry()?;
        Ok(start as u32..self.encodings.len() as u32)
    }

    #[inline(always)]
    fn record<'b>(&self, scope: &mut Scope<'_>, form: u64, buffer: &'b mut Vec<u64>) -> Result<Record<'b>> {
        let start = buffer.len();
        match form.checked_sub(FIRST_ABBREVIATION).map(|index| scope.abbreviations.get(index as usize)) {
            None => plain_operands(&mut scope.bits, buffer),
            Some(Some(range)) => {
                let encodings = &self.encodings[range.start as usize..range.end as usize];
                abbreviated_operands(&mut scope.bits, encodings, buffer);
            }
            Some(None) => bail!(scope.pos, "a record uses abbreviation {form}, which is not defined"),
        }
        scope.finish_entry()?;
        let mut record = Record { code: 0, pos: scope.pos, operands: &buffer[start..] };
        record.code = record.take_u32()?;
        Ok(record)
    }
}

fn encoding(bits: &mut Bits<'_>) -> Option<Encoding> {
    if bits.fixed(1) == 1 {
        return Some(Encoding::Scalar(Field::Literal(bits.vbr(8))));
    }
    Some(match bits.fixed(3) {
        kind @ (FIXED | VBR) => Encoding::Scalar(match (kind, bits.vbr(5)) {
            (_, 0) => Field::Literal(0),
            (FIXED, width @ 1..=32) => Field::Fixed(width as u32),
            (VBR, width @ 2..=32) => Field::Vbr(width as u32),
            _ => return None,
        }),
        ARRAY => Encoding::Array,
        CHAR6 => Encoding::Char6,
        BLOB => Encoding::Blob,
        _ => return None,
    })
}

/// Adds a record's code and operands to `out`.
fn plain_operands(bits: &mut Bits<'_>, out: &mut Vec<u64>) {
    out.push(bits.vbr(6));
    let len = bits.vbr(6);
    array(bits, len, out, |bits| bits.vbr(6));
}

fn abbreviated_operands(bits: &mut Bits<'_>, encodings: &[Encoding], out: &mut Vec<u64>) {
    let char6 = |bits: &mut Bits<'_>| CHAR6_ALPHABET[bits.fixed(6) as usize].into();
    for (index, &encoding) in encodings.iter().enumerate() {
        match encoding {
            Encoding::Scalar(Field::Literal(value)) => out.push(value),
            Encoding::Scalar(Field::Fixed(width)) => out.push(bits.fixed(width)),
            Encoding::Scalar(Field::Vbr(width)) => out.push(bits.vbr(width)),
            Encoding::Char6 => out.push(char6(bits)),
            Encoding::Array => {
                let len = bits.vbr(6);
                return match encodings[index + 1] {
                    Encoding::Scalar(Field::Fixed(width)) => array(bits, len, out, |bits| bits.fixed(width)),
                    Encoding::Scalar(Field::Vbr(width)) => array(bits, len, out, |bits| bits.vbr(width)),
                    _ => array(bits, len, out, char6),
                };
            }
            Encoding::Blob => {
                let len = bits.vbr(6);
                bits.align();
                array(bits, len, out, |bits| bits.fixed(8));
                bits.align();
            }
        }
    }
}

#[inline(always)]
fn array(bits: &mut Bits<'_>, len: u64, out: &mut Vec<u64>, element: impl Fn(&mut Bits<'_>) -> u64) {
    // Each element takes at least one bit.
    if len > bits.remaining() {
        return bits.give_up();
    }
    // A copy stays in registers.
    let mut local = *bits;
    out.extend((0..len as usize).map(|_| element(&mut local)));
    *bits = local;
}
