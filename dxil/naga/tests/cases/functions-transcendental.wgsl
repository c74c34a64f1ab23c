// Trigonometry, exponentials and interpolation.
// t0: 0.6
// u1 ~ 0.5646425 0.6841368 0.9272952 -2.601173 0.5370496 0.5688249 1.046968 0.6931472 1.822119
// u1 ~ -0.5108256 0.2788548 1.290994 34.37747 0.5 3.8 1.36

@group(0) @binding(0) var<storage> src: array<f32>;
@group(0) @binding(1) var<storage, read_write> out: array<array<f32, 16>>;

@compute @workgroup_size(1)
fn main() {
    let x = src[0];
    out[0] = array(
        sin(x), tan(x), acos(x), atan2(-x, -1), tanh(x), asinh(x), acosh(x + 1), atanh(x),
        exp(x), log(x), pow(x, 2.5), inverseSqrt(x), degrees(x), smoothstep(0.2, 1, x), mix(2, 5, x), fma(x, x, 1),
    );
}
