// Roots and powers of two of a double, far outside the range of a float.
// t0: 1.400178437518757e-60d 2.409919865102884e-181d 1.0373788922202482e+182d 0.0d
// u1 = 1.1832913578315177e-30d 1.5003032473979672e+241d 5.0d 4.909093465297727e-91d
// u1 = 7.888609052210118e-31d 5.0d 1.018517988167243e+91d 1.0373788922202482e+182d 5.0d 0.0d 0.0d 5.0d

@group(0) @binding(0) var<storage> src: array<f64>;
@group(0) @binding(1) var<storage, read_write> out: array<array<f64, 3>>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    let sides = vec2<f64>(3, 4) + src[3];
    out[i] = array(sqrt(src[i]), ldexp(src[i], 1000 - 500 * i32(i)), length(sides));
}
