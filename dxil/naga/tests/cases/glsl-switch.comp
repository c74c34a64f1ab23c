// A case falls through to the next.
// t0: 0 1 2 7
// u1 = 11 10 100 1000

#version 450
layout(local_size_x = 4) in;
layout(std430, binding = 0) readonly buffer Src { uint src[]; };
layout(std430, binding = 1) buffer Dst { uint dst[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint total = 0;
    switch (src[i]) {
        case 0: total += 1;
        case 1: total += 10; break;
        case 2: total += 100; break;
        default: total += 1000;
    }
    dst[i] = total;
}
