// arrayLength counts the whole elements after a header.
// t0: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17
// u1 = 3 3 14

@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct List { count: u32, items: array<vec3u> }
@group(0) @binding(0) var<storage> list: List;

@compute @workgroup_size(1)
fn main() {
    out[0] = arrayLength(&list.items);
    out[1] = arrayLength(&out);
    out[2] = list.items[arrayLength(&list.items) - 1].z;
}
