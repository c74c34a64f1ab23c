// Past a runtime-sized array, reads give zero and writes are dropped, even where the address would wrap.
// t0: 3 0x40000000 0x40000001
// u1 = 100 100 100

@group(0) @binding(0) var<storage> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32) {
    out[i] = src[src[i]] + 100;
    out[src[i]] = 5;
}
