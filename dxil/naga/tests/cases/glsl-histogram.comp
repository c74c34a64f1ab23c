// Atomics on a buffer.
// t0: 3 1 4 1 5 9 2 6
// u1: 0*4
// u1 = 1 4 2 1

#version 450
layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer Src { uint src[]; };
layout(std430, binding = 1) buffer Dst { uint dst[]; };

void main() {
    atomicAdd(dst[src[gl_GlobalInvocationID.x] % 4], 1);
}
