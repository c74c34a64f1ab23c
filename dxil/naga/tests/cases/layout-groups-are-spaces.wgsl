// @group is the register space.
// t3,2: 5
// b3,1: 7
// u1 = 57

@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@group(2) @binding(3) var<storage> a: u32;
@group(1) @binding(3) var<uniform> b: u32;

@compute @workgroup_size(1)
fn main() {
    out[0] = a * 10 + b;
}
