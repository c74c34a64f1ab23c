// A constant array is indexed at run time.
// t0: 2 0 50
// u1 = 5 2 11

@group(0) @binding(0) var<storage> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

const primes = array(2u, 3, 5, 7, 11);

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32) {
    out[i] = primes[src[i]];
}
