// So is an index into a vector or a matrix, as a value or in a variable.
// t0: 0 2 9
// u1 = 10.0 1.0 7.0 30.0 30.0 6.0 10.0 7.0 30.0 6.0 10.0 7.0

@group(0) @binding(0) var<storage> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<vec4f>;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32) {
    let n = src[i];
    var v = vec3f(10, 20, 30);
    let before = v[n];
    v[n] = 7;
    out[i] = vec4(before, mat3x2f(1, 2, 3, 4, 5, 6)[n][n], v.x, v.z);
}
