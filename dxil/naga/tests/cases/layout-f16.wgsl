// Halves are two bytes, in uniform and storage buffers.
// b0: 0x40003c00 0x44004200 0x46004500 0x48004700 0x49004880 0x4a004980
// u1 = 0x47004600 0x48804800 0x51004f80 0x542052e0

enable f16;

@group(0) @binding(1) var<storage, read_write> out: array<vec4h>;

struct U { first: f16, w: vec2h, v: vec3h, last: f16, n: mat2x2h }
@group(0) @binding(0) var<uniform> u: U;

@compute @workgroup_size(1)
fn main() {
    out[0] = vec4(u.v, u.last) + u.first;
    out[1] = vec4(u.w * 10, u.n[1] * 5.5 - vec2(5.5, 0));
}
