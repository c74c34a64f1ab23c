// Doubles keep their precision through rounding.
// t0: 2.5d -3.5d 1000000000000000.5d -1.25d
// u1 = 2.0d 3.0d 2.0d 0.5d 6.0d -4.0d -3.0d -4.0d 0.5d 8.0d 1000000000000000.0d 1000000000000001.0d
// u1 = 1000000000000000.0d 0.5d 2000000000000002.0d -2.0d -1.0d -1.0d 0.75d 3.5d

@group(0) @binding(0) var<storage> src: array<f64>;
@group(0) @binding(1) var<storage, read_write> out: array<array<f64, 5>>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    let x = src[i];
    out[i] = array(floor(x), ceil(x), round(x), fract(x), fma(abs(x), 2, 1));
}
