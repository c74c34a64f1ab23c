// Shifts, and a do-while loop.
// t0: 100 120 105 108
// u1 = 0x3fd97b3d

#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer Src { uint src[]; };
layout(std430, binding = 1) buffer Dst { uint dst[]; };

void main() {
    uint crc = ~0u;
    int k = 0;
    do {
        crc ^= src[k];
        for (int bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ ((crc & 1) != 0 ? 0xedb88320u : 0);
    } while (++k < src.length());
    dst[0] = ~crc;
}
