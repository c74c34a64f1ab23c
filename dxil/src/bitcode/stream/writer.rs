//! Writes a bit stream.

use super::*;

/// The width of what starts an entry in every block that we write. It leaves room for four abbreviations.
const WIDTH: u32 = 3;

/// A short form for records of one shape. Its methods are inlined, so a constant one costs no dispatch.
/// dxil-spirv reads no chunks of more than 8 bits.
pub struct Abbreviation {
    /// How many abbreviations its block defines before it.
    pub index: u64,
    /// The record's code and its leading operands.
    pub fields: &'static [Field],
    /// The elements of the array that ends the record, if one does.
    pub element: Option<Field>,
}

pub struct StreamWriter<'a> {
    out: &'a mut Vec<u8>,
    pending: u64,
    /// Always below 64.
    pending_bits: u32,
    depth: u32,
}

/// A block that has been entered: where its contents start in the output.
#[must_use]
pub struct OpenBlock(usize);

impl<'a> StreamWriter<'a> {
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        out.extend(MAGIC);
        Self { out, pending: 0, pending_bits: 0, depth: 0 }
    }

    pub fn enter(&mut self, id: u32) -> OpenBlock {
        self.fixed(ENTER_BLOCK, if self.depth == 0 { TOP_LEVEL_WIDTH } else { WIDTH });
        self.vbr(id.into(), 8);
        self.vbr(WIDTH.into(), 4);
        self.align();
        self.out.extend([0; 4]);
        self.depth += 1;
        OpenBlock(self.out.len())
    }

    pub fn leave(&mut self, OpenBlock(start): OpenBlock) {
        self.fixed(END_BLOCK, WIDTH);
        self.align();
        self.depth -= 1;
        let words = (self.out.len() - start) as u32 / 4;
        self.out[start - 4..start].copy_from_slice(&words.to_le_bytes());
    }

    /// Writes a record without an abbreviation.
    pub fn record(&mut self, code: u32, operands: &[u64]) {
        self.fixed(PLAIN_RECORD, WIDTH);
        self.vbr(code.into(), 6);
        self.vbr(operands.len() as u64, 6);
        operands.iter().for_each(|&operand| self.vbr(operand, 6));
    }

    #[inline(always)]
    pub fn define(&mut self, abbreviation: &Abbreviation) {
        self.fixed(DEFINE_ABBREVIATION, WIDTH);
        self.vbr(abbreviation.fields.len() as u64 + 2 * u64::from(abbreviation.element.is_some()), 5);
        abbreviation.fields.iter().for_each(|&field| self.define_field(field));
        if let Some(element) = abbreviation.element {
            self.fixed(ARRAY << 1, 4);
            self.define_field(element);
        }
    }

    fn define_field(&mut self, field: Field) {
        let (encoding, width) = match field {
            Field::Literal(value) => {
                self.fixed(1, 1);
                return self.vbr(value, 8);
            }
            Field::Fixed(width) => (FIXED, width),
            Field::Vbr(width) => (VBR, width),
        };
        self.fixed(encoding << 1, 4);
        self.vbr(width.into(), 5);
    }

    /// Writes a record, or its start if an array ends it. `values` are the fields that are not literals.
    #[inline(always)]
    pub fn abbreviated<const N: usize>(&mut self, abbreviation: &Abbreviation, values: [u64; N]) {
        self.fixed(FIRST_ABBREVIATION + abbreviation.index, WIDTH);
        let mut next = 0;
        for &field in abbreviation.fields {
            if !matches!(field, Field::Literal(_)) {
                self.field(field, values[next]);
                next += 1;
            }
        }
    }

    /// Writes a record that ends with an array.
    #[inline(always)]
    pub fn with_array<const N: usize>(
        &mut self,
        abbreviation: &Abbreviation,
        values: [u64; N],
        array: impl ExactSizeIterator<Item = u64>,
    ) {
        self.abbreviated(abbreviation, values);
        self.vbr(array.len() as u64, 6);
        let element = abbreviation.element.expect("the abbreviation ends with an array");
        for value in array {
            self.field(element, value);
        }
    }

    /// Writes a record that ends with an array of 8-bit elements.
    #[inline(always)]
    pub fn with_text<const N: usize>(&mut self, abbreviation: &Abbreviation, values: [u64; N], text: &str) {
        debug_assert!(matches!(abbreviation.element, Some(Field::Fixed(8))));
        self.abbreviated(abbreviation, values);
        self.bytes(text.as_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.vbr(bytes.len() as u64, 6);
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.fixed(u64::from_le_bytes(word), 64));
        self.fixed(rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)), rest.len() as u32 * 8);
    }

    #[inline(always)]
    fn field(&mut self, field: Field, value: u64) {
        match field {
            Field::Literal(_) => {}
            Field::Fixed(width) => self.fixed(value, width),
            Field::Vbr(width) => self.vbr(value, width),
        }
    }

    #[inline(always)]
    fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    #[inline(always)]
    fn fixed(&mut self, value: u64, width: u32) {
        debug_assert!(value.unbounded_shr(width) == 0, "{value} needs more than {width} bits");
        let used = self.pending_bits;
        self.pending |= value << used;
        self.pending_bits = used + width;
        if self.pending_bits >= 64 {
            self.spill(value.unbounded_shr(64 - used));
        }
    }

    #[inline(never)]
    fn spill(&mut self, overflow: u64) {
        self.out.extend_from_slice(&self.pending.to_le_bytes());
        (self.pending, self.pending_bits) = (overflow, self.pending_bits - 64);
    }

    /// Pads to a multiple of 32 bits, and leaves nothing pending.
    fn align(&mut self) {
        let end = self.out.len() + self.pending_bits.div_ceil(32) as usize * 4;
        self.out.extend_from_slice(&self.pending.to_le_bytes());
        self.out.truncate(end);
        (self.pending, self.pending_bits) = (0, 0);
    }
}
