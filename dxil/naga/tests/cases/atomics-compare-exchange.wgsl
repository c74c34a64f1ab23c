// A compare-exchange on a buffer gives the old value and whether it wrote.
// u1: 5 0*4
// u1 = 9 5 0 5 1

struct S { cell: atomic<u32>, seen: array<u32, 4> }
@group(0) @binding(1) var<storage, read_write> s: S;

@compute @workgroup_size(1)
fn main() {
    let miss = atomicCompareExchangeWeak(&s.cell, 4, 8);
    let hit = atomicCompareExchangeWeak(&s.cell, 5, 9);
    s.seen = array(miss.old_value, u32(miss.exchanged), hit.old_value, u32(hit.exchanged));
}
