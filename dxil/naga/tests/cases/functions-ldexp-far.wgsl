// Exponents whose power of two is no float, though the result is.
// t0: 0.75 128.0 0.0 200.0 4096.0 -136.0
// u1 = 1.5 0.0 1.0

@group(0) @binding(0) var<storage> src: array<vec2f>;
@group(0) @binding(1) var<storage, read_write> out: array<f32>;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32) {
    let back = select(-127, 124, i == 2);
    out[i] = ldexp(ldexp(src[i].x, i32(src[i].y)), back);
}
