// Bit casts, also between one word and two halves.
// t0: 0xc0003e00
// u1 = 0xbf000000 0x3e00c000

enable f16;

@group(0) @binding(0) var<storage> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn main() {
    let pair = bitcast<vec2h>(src[0]);
    out[0] = bitcast<u32>(f32(pair.x + pair.y));
    out[1] = bitcast<u32>(pair.yx);
}
