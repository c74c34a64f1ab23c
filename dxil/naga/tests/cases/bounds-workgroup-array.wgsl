// A write past one workgroup array never reaches another.
// t0: 4
// u1 = 0 0 0 9 0*4

@group(0) @binding(0) var<storage> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

var<workgroup> a: array<u32, 4>;
var<workgroup> b: array<u32, 4>;

@compute @workgroup_size(1)
fn main() {
    a[src[0]] = 9;
    workgroupBarrier();
    for (var k = 0; k < 4; k++) {
        out[k] = a[k];
        out[k + 4] = b[k];
    }
}
