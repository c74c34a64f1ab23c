//! Writes a bit stream.

use std::hint::cold_path;

use super::*;

/// The width of what starts an entry in every block that we write. It leaves room for four abbreviations.
const WIDTH: u32 = 3;

/// A short form for records of one shape. Its methods are inlined, so a constant one costs no dispatch.
/// dxil-spirv reads no chunks of more than 8 bits.
pub struct Abbreviation {
    index: u64,
    fields: &'static [Field],
    element: Option<Field>,
    /// The entry that defines it, worked out at compile time.
    definition: Definition,
}

impl Abbreviation {
    /// `index` is how many abbreviations its block defines before it. `fields` are the record's code and its
    /// leading operands, and `element` packs the array that ends it, if one does.
    pub const fn new(index: u64, fields: &'static [Field], element: Option<Field>) -> Self {
        let count = fields.len() as u64 + if element.is_some() { 2 } else { 0 };
        let mut definition = Definition { value: 0, len: 0 }.fixed(DEFINE_ABBREVIATION, WIDTH).vbr(count, 5);
        let mut next = 0;
        while next < fields.len() {
            definition = definition.field(fields[next]);
            next += 1;
        }
        if let Some(element) = element {
            definition = definition.fixed(ARRAY << 1, 4).field(element);
        }
        Self { index, fields, element, definition }
    }
}

#[derive(Clone, Copy)]
struct Definition {
    value: u128,
    len: u32,
}

impl Definition {
    const fn field(self, field: Field) -> Self {
        match field {
            Field::Literal(value) => self.fixed(1, 1).vbr(value, 8),
            Field::Fixed(width) => self.fixed(FIXED << 1, 4).vbr(width as u64, 5),
            Field::Vbr(width) => self.fixed(VBR << 1, 4).vbr(width as u64, 5),
        }
    }

    const fn vbr(self, value: u64, width: u32) -> Self {
        let more = 1 << (width - 1);
        if value < more {
            self.fixed(value, width)
        } else {
            self.fixed(value % more + more, width).vbr(value / more, width)
        }
    }

    const fn fixed(self, value: u64, width: u32) -> Self {
        assert!(self.len + width <= u128::BITS);
        Self { value: self.value | (value as u128) << self.len, len: self.len + width }
    }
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

    #[inline]
    pub fn define(&mut self, abbreviation: &Abbreviation) {
        let Definition { value, len } = abbreviation.definition;
        self.fixed(value as u64, len.min(64));
        if len > 64 {
            self.fixed((value >> 64) as u64, len - 64);
        }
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
        self.start_array(abbreviation, values, array.len());
        for value in array {
            self.element(abbreviation, value);
        }
    }

    /// Writes a record up to the `len` [elements](Self::element) of the array that ends it.
    #[inline(always)]
    pub fn start_array<const N: usize>(&mut self, abbreviation: &Abbreviation, values: [u64; N], len: usize) {
        self.abbreviated(abbreviation, values);
        self.vbr(len as u64, 6);
    }

    #[inline(always)]
    pub fn element(&mut self, abbreviation: &Abbreviation, value: u64) {
        self.field(abbreviation.element.expect("the abbreviation ends with an array"), value);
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
    fn vbr(&mut self, value: u64, width: u32) {
        let more = 1 << (width - 1);
        if value >= more << (width - 1) {
            cold_path();
            return self.long_vbr(value, width);
        }
        // Whether a value takes one chunk or two cannot be predicted, so this does not branch on it.
        let (high, has_two) = (value >> (width - 1), value >= more);
        self.fixed(
            (value % more) | (u64::from(has_two) << (width - 1)) | high << width,
            width << u32::from(has_two),
        );
    }

    #[inline(never)]
    fn long_vbr(&mut self, mut value: u64, width: u32) {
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
            cold_path();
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
