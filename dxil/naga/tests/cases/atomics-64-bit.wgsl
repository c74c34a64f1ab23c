// Atomics on 64-bit integers.
// u1: 4294967295l 0l
// u1 = 4294967301l 3298534883328l

@group(0) @binding(1) var<storage, read_write> out: array<atomic<u64>>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    atomicAdd(&out[0], u64(i));
    atomicMax(&out[1], u64(i) << 40);
}
