// A vec3 of doubles is aligned to 32 bytes.
// b0: 7 0*7 1.5d 2.5d 3.5d 1099511627776l
// u1 = 14.5d 1099511627776.0d

@group(0) @binding(1) var<storage, read_write> out: array<f64>;

struct U { n: u32, v: vec3<f64>, big: u64 }
@group(0) @binding(0) var<uniform> u: U;

@compute @workgroup_size(1)
fn main() {
    out[0] = f64(u.n) + u.v.x + u.v.y + u.v.z;
    out[1] = f64(u.big);
}
