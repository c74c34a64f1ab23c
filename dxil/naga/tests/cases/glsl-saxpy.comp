// A push constant, and the length of a buffer.
// groups: 2 1 1
// b1,255: 2.5
// t0: 0.0 1.0 2.0 3.0 4.0 5.0
// u1: 1.0*7
// u1 = 1.0 3.5 6.0 8.5 11.0 13.5 1.0

#version 450
layout(local_size_x = 4) in;
layout(std430, binding = 0) readonly buffer Src { float src[]; };
layout(std430, binding = 1) buffer Dst { float dst[]; };

layout(push_constant) uniform Push { float scale; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < src.length()) dst[i] += scale * src[i];
}
