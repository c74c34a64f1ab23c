// An array of buffers takes a register for each.
// t0: 1 0
// t4: 40 41
// t4[1]: 50 51 52
// u1 = 351 241

#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer Src { uint src[]; };
layout(std430, binding = 1) buffer Dst { uint dst[]; };

layout(std430, binding = 4) readonly buffer Part { uint words[]; } parts[2];

void main() {
    for (int k = 0; k < 2; k++) dst[k] = parts[src[k]].words[1] + 100 * parts[src[k]].words.length();
}
