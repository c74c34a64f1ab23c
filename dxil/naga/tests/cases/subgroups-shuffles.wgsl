// Ballots, broadcasts and shuffles.
// u1 = 10 10 12 11 13 1 10 10 12 10 12 1 10 10 12 13 11 1 10 10 12 12 10 1

@group(0) @binding(1) var<storage, read_write> out: array<array<u32, 6>>;

@compute @workgroup_size(4)
fn main(@builtin(subgroup_invocation_id) lane: u32, @builtin(num_subgroups) count: u32) {
    let x = 10 + lane;
    out[lane] = array(
        subgroupBallot(lane % 2 == 1).x, subgroupBroadcastFirst(x), subgroupBroadcast(x, 2u),
        subgroupShuffleXor(x, 1u), subgroupShuffle(x, 3 - lane), count,
    );
}
