// A tree of sums in workgroup memory, read back by workgroupUniformLoad.
// u1 = 10416*32

@group(0) @binding(1) var<storage, read_write> out: array<u32>;

var<workgroup> tile: array<u32, 32>;

@compute @workgroup_size(32)
fn main(@builtin(local_invocation_index) i: u32) {
    tile[i] = i * i;
    for (var step = 16u; step > 0; step /= 2) {
        workgroupBarrier();
        if i < step { tile[i] += tile[i + step]; }
    }
    out[i] = workgroupUniformLoad(&tile[0]);
}
