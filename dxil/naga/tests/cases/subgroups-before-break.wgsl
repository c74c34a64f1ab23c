// An operation just before `break` sees only the lanes that leave with it.
// t0: 5 9 5 2
// u1 = 2 1 2 1

@group(0) @binding(0) var<storage> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    let key = src[i];
    loop {
        if subgroupBroadcastFirst(key) == key {
            out[i] = subgroupAdd(1u);
            break;
        }
    }
}
