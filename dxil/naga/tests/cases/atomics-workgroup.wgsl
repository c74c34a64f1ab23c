// Exactly one thread wins a compare-exchange in workgroup memory.
// u1 = 1 -120 7

@group(0) @binding(1) var<storage, read_write> out: array<i32>;

var<workgroup> owner: atomic<i32>;
var<workgroup> winners: atomic<i32>;
var<workgroup> debt: atomic<i32>;

@compute @workgroup_size(16)
fn main(@builtin(local_invocation_index) i: u32) {
    if atomicCompareExchangeWeak(&owner, 0, 7).exchanged { atomicAdd(&winners, 1); }
    atomicSub(&debt, i32(i));
    workgroupBarrier();
    if i == 0 {
        out[0] = atomicLoad(&winners);
        out[1] = atomicExchange(&debt, 0);
        out[2] = atomicLoad(&owner);
    }
}
