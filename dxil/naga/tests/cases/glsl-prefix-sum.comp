// A scan in shared memory.
// t0: 3 1 4 1 5 9 2 6
// u1 = 3 4 8 9 14 23 25 31

#version 450
layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer Src { uint src[]; };
layout(std430, binding = 1) buffer Dst { uint dst[]; };

shared uint tile[8];

void main() {
    uint i = gl_GlobalInvocationID.x;
    tile[i] = src[i];
    for (uint step = 1; step < 8; step *= 2) {
        barrier();
        uint before = i >= step ? tile[i - step] : 0;
        barrier();
        tile[i] += before;
    }
    dst[i] = tile[i];
}
