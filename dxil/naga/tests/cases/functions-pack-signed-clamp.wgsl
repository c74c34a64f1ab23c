// Packing signed integers that do not fit in a byte.
// t0: 50 -400 200 -50
// u1 = 0xce7f8032

@group(0) @binding(0) var<storage> src: array<vec4i>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn main() {
    out[0] = pack4xI8Clamp(src[0]);
}
