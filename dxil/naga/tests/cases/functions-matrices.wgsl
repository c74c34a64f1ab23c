// Products of matrices and vectors, and determinants.
// t0: 2.0 7.0 1.0 8.0 2.0 8.0 1.0 8.0 2.0 8.0 4.0 5.0 9.0 0.0 4.0 5.0
// u1 = 48.0 47.0 31.0 59.0 51.0 53.0 50.0 41.0 20.0 78.0 26.0 95.0 4.0 16.0 2.0 16.0 -189.0 6.0 2.0 1.0

@group(0) @binding(0) var<storage> src: array<mat4x4f>;
@group(0) @binding(1) var<storage, read_write> out: array<vec4f>;

@compute @workgroup_size(1)
fn main() {
    let m = src[0];
    let v = vec4f(1, 2, 3, 4);
    out[0] = m * v;
    out[1] = v * m;
    let p = mat3x2(m[0].xy, m[1].xy, m[2].xy) * mat2x3(m[0].xyz, m[3].xyz);
    out[2] = vec4(p[0], p[1]);
    out[3] = (3 * m - m)[1];
    let m3 = mat3x3(m[0].xyz, m[1].xyz, m[2].xyz);
    out[4] = vec4(determinant(m), determinant(m3), determinant(mat2x2(m[0].xy, m[1].xy)), 1);
}
