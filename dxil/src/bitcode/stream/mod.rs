//! LLVM's bit stream: nested blocks of records, packed by abbreviations that the stream itself defines.

mod bits;
mod reader;
mod writer;

pub use reader::{Entry, Record, Scope, StreamReader};
pub use writer::{Abbreviation, StreamWriter};

const MAGIC: [u8; 4] = *b"BC\xc0\xde";

// What starts each entry of a block.
const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const PLAIN_RECORD: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

/// The width of what starts an entry outside any block.
const TOP_LEVEL_WIDTH: u32 = 2;

// The encodings of an abbreviation's fields.
const FIXED: u64 = 1;
const VBR: u64 = 2;
const ARRAY: u64 = 3;
const CHAR6: u64 = 4;
const BLOB: u64 = 5;

/// How an abbreviation packs one operand.
#[derive(Clone, Copy, Debug)]
pub enum Field {
    /// It always has this value, and takes no bits.
    Literal(u64),
    /// It has this many bits.
    Fixed(u32),
    /// It comes in chunks of this many bits, the highest of which says that another follows.
    Vbr(u32),
}
