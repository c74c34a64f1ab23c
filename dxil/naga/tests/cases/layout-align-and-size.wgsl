// @align and @size move members, in a struct that is copied whole.
// b0: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19
// u1 = 0 _ _ _ 4 _ _ _ _ _ 10 11 _*4 16 _ _ _

@group(0) @binding(1) var<storage, read_write> out: array<S>;

struct S { a: u32, @align(16) @size(20) b: u32, c: vec2u, @align(32) d: u32 }
@group(0) @binding(0) var<uniform> u: S;

@compute @workgroup_size(1)
fn main() {
    out[0] = u;
}
