// The square root of a double, far outside the range of a float.
// t0: 2.25d 2.409919865102884e-181d 1.0373788922202482e+182d 0.0d
// u1 = 1.5d 4.909093465297727e-91d 1.018517988167243e+91d 0.0d

@group(0) @binding(0) var<storage> src: array<f64>;
@group(0) @binding(1) var<storage, read_write> out: array<f64>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    out[i] = sqrt(src[i]);
}
