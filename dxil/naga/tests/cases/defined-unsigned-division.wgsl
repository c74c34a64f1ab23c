// The same holds lane by lane, and between a vector and a scalar.
// t0: 100 0xffffffff 0 7
// u1 = 100 0x24924924 0 3 100 0xffffffff 0 2

@group(0) @binding(0) var<storage> src: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> out: array<vec2u>;

@compute @workgroup_size(1)
fn main() {
    let a = src[0];
    let b = src[1];
    out[0] = a / b;
    out[1] = a % b;
    out[2] = a / b.x;
    out[3] = a.x % b;
}
