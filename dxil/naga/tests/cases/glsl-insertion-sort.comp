// A local array, passed as inout.
// t0: 3 1 4 1 5 9 2 6
// u1 = 1 1 2 3 4 5 6 9

#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer Src { uint src[]; };
layout(std430, binding = 1) buffer Dst { uint dst[]; };

void sort(inout uint list[8]) {
    for (int k = 1; k < 8; k++) {
        uint moved = list[k];
        int at = k;
        for (; at > 0 && list[at - 1] > moved; at--) list[at] = list[at - 1];
        list[at] = moved;
    }
}

void main() {
    uint list[8];
    for (int k = 0; k < 8; k++) list[k] = src[k];
    sort(list);
    for (int k = 0; k < 8; k++) dst[k] = list[k];
}
