//! Little-endian reading, with errors that carry an offset, and writing.

use std::fmt;

/// The result of reading a container or a part.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a container cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Where the fault is, in bytes from the start of the container.
    pub offset: usize,
    /// What is wrong.
    pub message: String,
}

impl Error {
    #[cold]
    pub(crate) fn new(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, at byte {}", self.message, self.offset)
    }
}

impl std::error::Error for Error {}

/// A position in some bytes of a container.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    /// The offset of `rest` in the container.
    pub offset: usize,
    what: &'static str,
}

impl<'a> Reader<'a> {
    /// Reads `bytes`, which are `what`: "the root signature".
    pub fn new(bytes: &'a [u8], offset: usize, what: &'static str) -> Self {
        Self { rest: bytes, offset, what }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    #[cold]
    pub fn error(&self, fault: impl fmt::Display) -> Error {
        Error::new(self.offset, format!("{} {fault}", self.what))
    }

    /// The next `len` bytes.
    pub fn take(&mut self, len: usize) -> Result<Self> {
        let Some((taken, rest)) = self.rest.split_at_checked(len) else {
            let left = self.rest.len();
            return Err(self.error(format_args!("is cut short: {len} bytes are needed and {left} are left")));
        };
        let taken = Self { rest: taken, ..*self };
        (self.rest, self.offset) = (rest, self.offset + len);
        Ok(taken)
    }

    /// The bytes from `offset` on.
    pub fn at(mut self, offset: u32) -> Result<Self> {
        self.take(offset as usize)?;
        Ok(self)
    }

    pub fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.rest.try_into().expect("`take` gives the length asked for"))
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    pub fn words<const N: usize>(&mut self) -> Result<[u32; N]> {
        let (words, _) = self.take(N * 4)?.rest.as_chunks();
        Ok(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
    }

    /// A word that `decode` knows.
    pub fn code<T>(&mut self, what: &str, decode: impl FnOnce(u32) -> Option<T>) -> Result<T> {
        let (start, code) = (*self, self.u32()?);
        decode(code).ok_or_else(|| start.error(format_args!("has the unknown {what} {code}")))
    }

    /// Reads `count` records of `stride` bytes. They are known to be there before anything is allocated.
    pub fn records<T>(
        &mut self,
        count: u32,
        stride: u32,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut all = self.take((count as usize).saturating_mul(stride as usize))?;
        (0..count).map(|_| read(&mut all.take(stride as usize)?)).collect()
    }
}

/// How much more may be copied out of a part. Records can share what they point at, so without a bound a
/// small part could ask for a huge allocation.
pub(crate) struct Budget(usize);

impl Budget {
    pub fn for_part(part: &Reader<'_>) -> Self {
        Self(part.rest.len().saturating_mul(64))
    }

    pub fn spend(&mut self, at: &Reader<'_>, bytes: usize) -> Result<()> {
        self.0 = self.0.checked_sub(bytes).ok_or_else(|| at.error("points at the same data too often"))?;
        Ok(())
    }

    /// The string that ends in a zero, `offset` bytes into `table`.
    pub fn string(&mut self, table: Reader<'_>, offset: u32) -> Result<String> {
        let start = table.at(offset)?;
        let text = std::ffi::CStr::from_bytes_until_nul(start.rest);
        let text = text.map_err(|_| start.error("has a string with no end"))?;
        self.spend(&start, text.count_bytes() + size_of::<String>())?;
        Ok(text.to_string_lossy().into_owned())
    }
}

/// Appending to bytes.
pub(crate) trait Put {
    fn words(&mut self, words: &[u32]);
    fn set_word(&mut self, offset: usize, word: usize);
    /// Adds `text` and a zero, and returns where it starts.
    fn string(&mut self, text: &str) -> u32;
    fn pad_to_word(&mut self);
}

impl Put for Vec<u8> {
    #[inline]
    fn words(&mut self, words: &[u32]) {
        self.reserve(words.len() * 4);
        words.iter().for_each(|word| self.extend_from_slice(&word.to_le_bytes()));
    }

    fn set_word(&mut self, offset: usize, word: usize) {
        self[offset..offset + 4].copy_from_slice(&(word as u32).to_le_bytes());
    }

    fn string(&mut self, text: &str) -> u32 {
        let start = self.len() as u32;
        self.extend_from_slice(text.as_bytes());
        self.push(0);
        start
    }

    fn pad_to_word(&mut self) {
        self.resize(self.len().next_multiple_of(4), 0);
    }
}
