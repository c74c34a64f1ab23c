// Lengths, products, reflection and refraction.
// t0: 0.6 -0.8 0.0 0.0 0.0 1.0 0.0 0.0
// u1 ~ 0.0 0.0 0.6 -0.8 0.6 0.8 0.0 1.897367 0.3 -0.9539392 0.0 5.0 0.0 1.0 0.0 0.6 0.0 0.0 0.0 0.8

@group(0) @binding(0) var<storage> src: array<vec3f>;
@group(0) @binding(1) var<storage, read_write> out: array<vec4f>;

@compute @workgroup_size(1)
fn main() {
    let a = src[0];
    let n = src[1];
    out[0] = vec4(cross(a, n), dot(a, n));
    out[1] = vec4(reflect(a, n), distance(a, n));
    out[2] = vec4(refract(a, n, 0.5), length(a * 5));
    out[3] = vec4(faceForward(n, a, n), normalize(a * 3).x);
    out[4] = vec4(refract(a, n, 9), length(a.y));
}
