// Rounding, signs, remainders and the parts of a float.
// t0: 2.5 -3.5 -0.75 0.0
// u1 = 2.0 0.5 1.0 0.5 0.5 0.625 2.0 20.0 1.0 -4.0 0.5 -1.0 -1.5 -0.5 -0.875 2.0 -28.0 0.0 -1.0 0.25
// u1 = -1.0 -0.75 -0.75 -0.75 0.0 -6.0 0.0*9 1.0

@group(0) @binding(0) var<storage> src: array<f32>;
@group(0) @binding(1) var<storage, read_write> out: array<array<f32, 9>>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    let x = src[i];
    let parts = frexp(x);
    out[i] = array(
        round(x), fract(x), sign(x), x % 2, modf(x).fract, parts.fract, f32(parts.exp), ldexp(x, 3), step(0, x),
    );
}
