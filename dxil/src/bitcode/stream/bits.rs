//! Takes numbers off a string of bits. Nothing here fails: past the end there are zeros, and the reader asks
//! after each entry whether it has got there.

#[derive(Clone, Copy)]
pub struct Bits<'a> {
    bytes: &'a [u8],
    pub at: u64,
    pub end: u64,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0, end: bytes.len() as u64 * 8 }
    }

    pub fn remaining(&self) -> u64 {
        self.end.saturating_sub(self.at)
    }

    pub fn has_overrun(&self) -> bool {
        self.at > self.end
    }

    /// Marks what is being read as impossible.
    #[cold]
    pub fn give_up(&mut self) {
        self.at = self.end + 1;
    }

    pub fn align(&mut self) {
        self.at = self.at.next_multiple_of(32);
    }

    /// Takes up to 32 bits.
    #[inline(always)]
    pub fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.at += u64::from(width);
        value
    }

    /// Takes a number in chunks of `width` bits. One chunk or two is as good as random, so neither branches.
    #[inline(always)]
    pub fn vbr(&mut self, width: u32) -> u64 {
        let (word, payload) = (self.peek(), (1 << (width - 1)) - 1);
        let has_second = word >> (width - 1) & 1;
        if width > 16 || word >> (2 * width - 1) & has_second != 0 {
            let value;
            (value, self.at) = self.long_vbr(width);
            return value;
        }
        self.at += u64::from(width) << has_second;
        word & payload | word >> 1 & payload << (width - 1) & has_second.wrapping_neg()
    }

    /// The number, and where it ends.
    #[inline(never)]
    fn long_vbr(mut self, width: u32) -> (u64, u64) {
        let (more, mut value) = (1 << (width - 1), 0);
        for shift in (0..u64::BITS).step_by(width as usize - 1) {
            let chunk = self.fixed(width);
            value |= (chunk & (more - 1)) << shift;
            if chunk < more {
                return (value, self.at);
            }
        }
        (0, self.end + 1)
    }

    /// At least the next 56 bits.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let start = (self.at / 8) as usize;
        let word = match self.bytes.get(start..start + 8).and_then(<[u8]>::first_chunk) {
            Some(&word) => u64::from_le_bytes(word),
            None => last_word(self.bytes, start),
        };
        word >> (self.at % 8)
    }
}

#[cold]
fn last_word(bytes: &[u8], start: usize) -> u64 {
    bytes.iter().skip(start).rfold(0, |word, &byte| word << 8 | u64::from(byte))
}
