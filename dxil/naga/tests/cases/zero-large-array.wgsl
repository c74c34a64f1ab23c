// A large local array is zeroed too.
// t0: 299 7
// u1 = 6

@group(0) @binding(0) var<storage> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn main() {
    var list: array<vec2u, 300>;
    list[src[0]].y = 6;
    var sum = 0u;
    for (var k = 0; k < 300; k++) {
        sum += list[k].x + list[k].y;
    }
    out[0] = sum;
}
