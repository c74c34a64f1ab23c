//! The sections of `RDAT`: pools of strings, arrays and bytes, and tables of records that point into them.

use std::collections::BTreeMap;

use crate::bytes::{Put, Reader};
use crate::{Result, ValidatorVersion};

const VERSION: u32 = 0x10;

/// A reference to nothing.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Strings = 1,
    Arrays = 2,
    Resources = 3,
    Functions = 4,
    Bytes = 5,
    Subobjects = 6,
    NodeIds = 7,
    PortAttributes = 8,
    NodeAttributes = 9,
    Ports = 10,
    Nodes = 11,
}

const ORDER: [Section; 11] = {
    use Section::*;
    [
        Strings,
        Resources,
        Functions,
        Arrays,
        Bytes,
        Subobjects,
        NodeIds,
        NodeAttributes,
        PortAttributes,
        Ports,
        Nodes,
    ]
};

#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    offsets: BTreeMap<Vec<u8>, u32>,
    /// The size of a record, in a table.
    stride: u32,
}

impl Pool {
    fn add(&mut self, item: Vec<u8>, shares_equal_items: bool) -> u32 {
        if shares_equal_items && let Some(&offset) = self.offsets.get(&item) {
            return offset;
        }
        let offset = self.bytes.len() as u32;
        self.bytes.extend_from_slice(&item);
        if shares_equal_items {
            self.offsets.insert(item, offset);
        }
        offset
    }
}

/// An `RDAT` part that is being built.
pub(super) struct Tables {
    pools: [Pool; ORDER.len() + 1],
    shares_records: bool,
}

impl Tables {
    pub fn new(validator: ValidatorVersion) -> Self {
        let mut tables = Self { pools: Default::default(), shares_records: validator >= (1, 7) };
        tables.string("");
        tables
    }

    pub fn string(&mut self, text: &str) -> u32 {
        self.pools[Section::Strings as usize].add([text.as_bytes(), &[0]].concat(), true)
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> u32 {
        self.pools[Section::Bytes as usize].add(bytes.to_vec(), true)
    }

    pub fn array(&mut self, items: &[u32]) -> u32 {
        let mut bytes = Vec::new();
        bytes.words(&[items.len() as u32]);
        bytes.words(items);
        self.pools[Section::Arrays as usize].add(bytes, true) / 4
    }

    /// Adds a record to a table, and returns its index.
    pub fn record(&mut self, table: Section, words: &[u32]) -> u32 {
        let (pool, mut bytes) = (&mut self.pools[table as usize], Vec::new());
        bytes.words(words);
        pool.stride = bytes.len() as u32;
        pool.add(bytes, self.shares_records) / pool.stride
    }

    pub fn write(mut self, out: &mut Vec<u8>) {
        let used: Vec<_> = ORDER.into_iter().filter(|&s| !self.pools[s as usize].bytes.is_empty()).collect();
        let start = out.len();
        out.words(&[VERSION, used.len() as u32]);
        out.resize(start + 8 + 4 * used.len(), 0);
        for (index, section) in used.into_iter().enumerate() {
            let (pool, offset) = (&mut self.pools[section as usize], out.len() - start);
            pool.bytes.pad_to_word();
            out.set_word(start + 8 + 4 * index, offset);
            let size = pool.bytes.len() as u32;
            match size.checked_div(pool.stride) {
                Some(records) => out.words(&[section as u32, size + 8, records, pool.stride]),
                None => out.words(&[section as u32, size]),
            }
            out.extend_from_slice(&pool.bytes);
        }
    }
}

/// The data of a section, which is empty if the part lacks it.
pub(super) fn find_section(whole: Reader<'_>, section: Section) -> Result<Reader<'_>> {
    let mut header = whole;
    header.code("version", |version| (version == VERSION).then_some(()))?;
    for _ in 0..header.u32()? {
        let mut data = whole.at(header.u32()?)?;
        let [ty, size] = data.words()?;
        if ty == section as u32 {
            return data.take(size as usize);
        }
    }
    header.take(0)
}
