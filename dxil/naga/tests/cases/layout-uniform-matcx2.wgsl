// The columns of a uniform matCx2 are 8 bytes apart.
// b0: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0
// u1 = 0.0 1.0 6.0 7.0 2.0 3.0 8.0 9.0 4.0 5.0 10.0 11.0

@group(0) @binding(1) var<storage, read_write> out: array<vec2f>;

struct U { a: mat3x2f, b: mat4x2f }
@group(0) @binding(0) var<uniform> u: U;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32) {
    out[2 * i] = u.a[i];
    out[2 * i + 1] = u.b[i];
}
