// A bit field is cut to fit its word.
// t0: 4 8 0 32 28 9 5 0 40 3
// u1 = 239 0xffffffef 0x9abcd451 _ 0x9abcdef1 0x9abcdef1 74565 _ 9 0xfffffff9 0x5abcdef1 _ 0 0
// u1 = 0x9abcdef1 _ 0 0 0x9abcdef1 _

@group(0) @binding(0) var<storage> src: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> out: array<vec3u>;

@compute @workgroup_size(5)
fn main(@builtin(local_invocation_index) i: u32) {
    let word = 0x9abcdef1u;
    let at = src[i];
    out[i] = vec3(
        extractBits(word, at.x, at.y),
        u32(extractBits(i32(word), at.x, at.y)),
        insertBits(word, 0x12345, at.x, at.y),
    );
}
