// Reductions and scans, over four threads, which every wave holds.
// t0: 3 -1 4 2
// u1 = 8 -24 -1 4 0 3 -6 1 8 -24 -1 4 3 -3 -6 1 8 -24 -1 4 2 -12 -6 1 8 -24 -1 4 6 -24 -6 1

@group(0) @binding(0) var<storage> src: array<i32>;
@group(0) @binding(1) var<storage, read_write> out: array<array<i32, 8>>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    let x = src[i];
    out[i] = array(
        subgroupAdd(x), subgroupMul(x), subgroupMin(x), subgroupMax(x), subgroupExclusiveAdd(x),
        subgroupInclusiveMul(x), subgroupXor(x), i32(subgroupAny(x < 0) && !subgroupAll(x < 0)),
    );
}
