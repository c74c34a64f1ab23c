// A read past a uniform array never reaches the member after it.
// b0: 0 1 2 3 4 5 6 7 8 9 10 11
// t2: 1 2 0xffffffff
// u1 = 4 4 4

@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct U { list: array<vec4u, 2>, secret: vec4u }
@group(0) @binding(0) var<uniform> u: U;
@group(0) @binding(2) var<storage> indices: array<u32>;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32) {
    out[i] = u.list[indices[i]].x;
}
