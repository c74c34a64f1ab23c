// A uniform array of matrices, indexed at every level.
// b0: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0
// u1 = 15.0 14.0 13.0 12.0 11.0 10.0 9.0 8.0 7.0 6.0 5.0 4.0 3.0 2.0 1.0 0.0

@group(0) @binding(1) var<storage, read_write> out: array<f32>;

@group(0) @binding(0) var<uniform> u: array<mat4x2f, 2>;

@compute @workgroup_size(16)
fn main(@builtin(local_invocation_index) i: u32) {
    let n = 15 - i;
    out[i] = u[n / 8][n / 2 % 4][n % 2];
}
