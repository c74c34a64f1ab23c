// Packing floats and integers into a word.
// t0: 0.25 -2.0 1.0 -0.25
// u1 = 0xe07f8120 0xff0040 0x80012000 16384 0xc0003400 0xcec87032 0x32c8ff32

@group(0) @binding(0) var<storage> src: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> out: array<array<u32, 7>>;

@compute @workgroup_size(1)
fn main() {
    let v = src[0];
    let n = vec4i(v * 200);
    out[0] = array(
        pack4x8snorm(v), pack4x8unorm(v), pack2x16snorm(v.xy), pack2x16unorm(v.xy), pack2x16float(v.xy),
        pack4xI8(n), pack4xU8Clamp(vec4u(abs(n))),
    );
}
