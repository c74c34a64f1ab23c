// Dividing by zero, or the least integer by -1, gives the dividend and no remainder.
// t0: 7 2 -7 2 7 -2 7 0 -2147483648 -1 -2147483648 2
// u1 = 3 1 -3 -1 -3 1 7 0 -2147483648 0 -1073741824 0

@group(0) @binding(0) var<storage> src: array<vec2i>;
@group(0) @binding(1) var<storage, read_write> out: array<vec2i>;

@compute @workgroup_size(6)
fn main(@builtin(local_invocation_index) i: u32) {
    out[i] = vec2(src[i].x / src[i].y, src[i].x % src[i].y);
}
