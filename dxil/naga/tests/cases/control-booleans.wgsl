// Vectors of truths, in variables and in selections.
// t0: 1 0 5 0
// u1 = 10 2 30 4 1 0 1 1

@group(0) @binding(0) var<storage> src: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> out: array<vec4u>;

@compute @workgroup_size(1)
fn main() {
    var set_lanes = vec4<bool>(src[0]);
    out[0] = select(vec4u(1, 2, 3, 4), vec4u(10, 20, 30, 40), set_lanes);
    let first = vec2(u32(any(set_lanes)), u32(all(set_lanes)));
    set_lanes[src[0].x] = true;
    out[1] = vec4(first, u32(all(set_lanes.xyz)), u32(set_lanes.x != set_lanes.w));
}
