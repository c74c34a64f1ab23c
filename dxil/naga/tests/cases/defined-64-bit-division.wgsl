// And for 64-bit integers.
// t0: -1099511627777l 3l 5l 0l -9223372036854775808l -1l
// u1 = -366503875925l -2l 5l 0l -9223372036854775808l 0l

@group(0) @binding(0) var<storage> src: array<vec2<i64>>;
@group(0) @binding(1) var<storage, read_write> out: array<vec2<i64>>;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32) {
    out[i] = vec2(src[i].x / src[i].y, src[i].x % src[i].y);
}
