//! One sort for all callers, since each instance of the standard library's is ten kilobytes of code.

use cranelift_entity::EntityRef;

/// Sorts `ids`, and keeps one of each.
#[doc(hidden)]
pub fn sort_unique<T: EntityRef>(ids: &mut Vec<T>) {
    sort_by_pair(ids, |id| (id.index() as i64, 0));
    ids.dedup();
}

/// Sorts `items` by a pair of numbers. Those with equal pairs keep their order.
#[doc(hidden)]
pub fn sort_by_pair<T>(items: &mut [T], pair: impl Fn(&T) -> (i64, i64)) {
    if !items.is_sorted_by_key(&pair) {
        items.sort_by_cached_key(pair);
    }
}
