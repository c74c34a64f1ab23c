// The elements of an array of vec3 are 16 bytes apart.
// t0: 0 1 2 3 4 5 6 7 8 9 10 11
// u1 = 2 1 0 _ 6 5 4 _ 10 9 8 _

@group(0) @binding(0) var<storage> src: array<vec3u>;
@group(0) @binding(1) var<storage, read_write> out: array<vec3u>;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32) {
    out[i] = src[i].zyx;
}
