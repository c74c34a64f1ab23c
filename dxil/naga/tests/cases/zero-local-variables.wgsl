// A variable starts as zero, each time its declaration is reached.
// t0: 3
// u1 = 1 1 1

@group(0) @binding(0) var<storage> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn main() {
    for (var k = 0u; k < src[0]; k++) {
        var n: u32;
        var list: array<u32, 3>;
        n += 1;
        list[k] += n;
        out[k] = list[0] + list[1] + list[2];
    }
}
