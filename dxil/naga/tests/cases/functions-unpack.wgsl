// Unpacking a word, and the packed dot products.
// t0: 0x80ff3c7f 0xc2003e00
// u1 ~ 1.0 0.4724409 -0.007874016 -1.0 0.4980392 0.2352941 1.0 0.5019608 0.4726402 -0.9922483 0.2363165
// u1 ~ 0.5038987 127.0 60.0 -1.0 -128.0 127.0 60.0 255.0 128.0 1.5 -3.0 36114.0 101138.0

@group(0) @binding(0) var<storage> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<vec4f>;

@compute @workgroup_size(1)
fn main() {
    let w = src[0];
    out[0] = unpack4x8snorm(w);
    out[1] = unpack4x8unorm(w);
    out[2] = vec4(unpack2x16snorm(w), unpack2x16unorm(w));
    out[3] = vec4f(unpack4xI8(w));
    out[4] = vec4f(unpack4xU8(w));
    out[5] = vec4(unpack2x16float(src[1]), f32(dot4I8Packed(w, w)), f32(dot4U8Packed(w, w)));
}
