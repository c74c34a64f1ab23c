// A scalar fills the gap after a vec3, and a store leaves it alone.
// u1: 0 1 2 3 4 5 6 7 8 9 10 11
// u1 = 4 5 6 3 30 31 32 7 3 7 10 11

struct S { a: vec3u, b: u32, c: vec3u, d: u32, e: vec2u }
@group(0) @binding(1) var<storage, read_write> s: S;

@compute @workgroup_size(1)
fn main() {
    s.a = s.c;
    s.c = vec3(30, 31, 32);
    s.e = vec2(s.b, s.d);
}
