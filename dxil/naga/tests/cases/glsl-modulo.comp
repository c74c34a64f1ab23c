// GLSL takes a remainder with the sign of the divisor.
// t0: -7.5 2.0
// u1 = 0.5 -0.5 -1.0 2.0

#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer Src { float src[]; };
layout(std430, binding = 1) buffer Dst { float dst[]; };

void main() {
    dst[0] = mod(src[0], src[1]);
    dst[1] = mod(-src[0], -src[1]);
    dst[2] = sign(src[0]);
    dst[3] = float(int(-src[0]) % int(src[1] + 3));
}
