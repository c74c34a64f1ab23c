// Arrays of structs of arrays in a uniform buffer.
// b0: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27
// u1 = 13 17 37 41

@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct Part { id: u32, rows: array<vec4u, 2> }
struct U { first: u32, parts: array<Part, 2> }
@group(0) @binding(0) var<uniform> u: U;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    let part = u.parts[i / 2];
    out[i] = u.first + part.id + part.rows[i % 2].y;
}
