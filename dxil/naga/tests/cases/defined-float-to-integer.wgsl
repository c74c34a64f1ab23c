// A float is clamped to the floats that its integer type can hold.
// t0: 1.9 -1.9 3.0e+09 -3.0e+09 1.0e+20
// u1 = 1 1 -1 0 0x7fffff80 0xb2d05e00 -2147483648 0 0x7fffff80 0xffffff00

@group(0) @binding(0) var<storage> src: array<f32>;
@group(0) @binding(1) var<storage, read_write> out: array<vec2u>;

@compute @workgroup_size(5)
fn main(@builtin(local_invocation_index) i: u32) {
    out[i] = vec2(u32(i32(src[i])), u32(src[i]));
}
