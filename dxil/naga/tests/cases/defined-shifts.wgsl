// A shift takes its distance modulo the width.
// t0: 1 31 32 33 100
// u1 = 6 0x40000001 -4 0 0x80000000 1 -1 1 0x80000003 0x80000003 -8 3 6 0x40000001 -4 6 48 0x8000000 -1
// u1 = 48

@group(0) @binding(0) var<storage> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<vec4u>;

@compute @workgroup_size(5)
fn main(@builtin(local_invocation_index) i: u32) {
    let n = src[i];
    out[i] = vec4(0x80000003u << n, 0x80000003u >> n, u32(-8i >> n), u32((3lu << n) >> 32));
}
