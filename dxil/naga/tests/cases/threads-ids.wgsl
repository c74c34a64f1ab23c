// Thread ids, and the number of groups from the special constants.
// groups: 2 1 2
// b0,255: 2 1 2
// u1 = 0 10010 1000 11010 20001 30011 21001 31011 100 10110 1100 11110 20101 30111 21101 31111

@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(2, 2)
fn main(
    @builtin(local_invocation_index) i: u32,
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) count: vec3u,
) {
    let size = count * vec3(2, 2, 1);
    out[(id.z * size.y + id.y) * size.x + id.x] = i * 10000 + group.x * 1000 + group.z * 100 + local.x * 10 + local.y;
}
