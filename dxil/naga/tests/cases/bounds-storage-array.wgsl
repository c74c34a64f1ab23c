// A write past a fixed array in a buffer never reaches the member after it.
// t0: 3
// u1 = _ _ 9 _

@group(0) @binding(0) var<storage> src: array<u32>;

struct S { list: array<u32, 3>, guard: u32 }
@group(0) @binding(1) var<storage, read_write> s: S;

@compute @workgroup_size(1)
fn main() {
    s.list[src[0]] = 9;
}
