//! The hash table behind each arena of interned objects.

use std::hash::{BuildHasher, Hash, Hasher};

use cranelift_entity::EntityRef;
use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

/// A hash that is short enough to keep beside an id. A table then grows without reading the objects again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShortHash(u32);

impl ShortHash {
    /// The hash `step` places on. Objects that come in a row, such as `%x1` and `%x2`, or the numbers 16 and 17,
    /// then share a cache line, which decides the time for a table of a million.
    #[inline]
    #[must_use]
    pub fn nearby(self, step: u8) -> Self {
        Self(self.0.wrapping_add(step.into()))
    }

    /// The table takes a place from the low bits, and tells neighbours apart by the high ones.
    #[inline]
    fn widened(self) -> u64 {
        u64::from(self.0.wrapping_mul(0x9e37_79b1)) << 32 | u64::from(self.0)
    }
}

/// Finds the id of an object by its contents, which the caller stores and compares.
#[derive(Clone, Debug, Default)]
pub struct Interner {
    table: HashTable<(ShortHash, u32)>,
    hasher: DefaultHashBuilder,
}

impl Interner {
    /// A table with room for `count` objects.
    pub fn with_capacity(count: usize) -> Self {
        Self { table: HashTable::with_capacity(count), hasher: DefaultHashBuilder::default() }
    }

    /// Empties the table, and gives it room for `count` objects but not for many more.
    pub fn reset(&mut self, count: usize) {
        // Clearing takes time for the whole capacity, which one large use must not charge to all later ones.
        match (count..=(4 * count).max(256)).contains(&self.table.capacity()) {
            true => self.table.clear(),
            false => self.table = HashTable::with_capacity(count),
        }
    }

    /// The hash of `contents` in this table.
    #[inline]
    pub fn hash(&self, contents: impl Hash) -> ShortHash {
        ShortHash(self.hasher.hash_one(contents) as u32)
    }

    /// The same for bytes, in one step where a slice takes two.
    #[inline]
    pub fn hash_bytes(&self, bytes: &[u8]) -> ShortHash {
        let mut state = self.hasher.build_hasher();
        state.write(bytes);
        ShortHash(state.finish() as u32)
    }

    /// The object with this `hash` that `is_same` picks.
    #[inline]
    pub fn find<Id: EntityRef>(&self, hash: ShortHash, mut is_same: impl FnMut(Id) -> bool) -> Option<Id> {
        let mut ids = self.table.iter_hash(hash.widened()).filter(|(known, _)| *known == hash);
        ids.find_map(|&(_, id)| Some(Id::new(id as usize)).filter(|&id| is_same(id)))
    }

    /// The same, but if there is none, the table takes `new` for it. The caller must then store that object.
    #[inline(always)]
    pub fn find_or_add<Id: EntityRef>(
        &mut self,
        hash: ShortHash,
        new: Id,
        mut is_same: impl FnMut(Id) -> bool,
    ) -> Option<Id> {
        let is_same = |&(known, id): &(ShortHash, u32)| known == hash && is_same(Id::new(id as usize));
        match self.table.entry(hash.widened(), is_same, rehash) {
            Entry::Occupied(known) => Some(Id::new(known.get().1 as usize)),
            Entry::Vacant(place) => {
                place.insert((hash, new.index() as u32));
                None
            }
        }
    }
}

fn rehash(&(hash, _): &(ShortHash, u32)) -> u64 {
    hash.widened()
}
