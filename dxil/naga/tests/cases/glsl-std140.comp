// A std140 block pads arrays and matrices to 16 bytes.
// b0: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0 17.0 18.0 19.0 20.0
// b0: 21.0 22.0 23.0 24.0 25.0 26.0 27.0
// u1 = 39.0 47.0 55.0

#version 450
layout(local_size_x = 3) in;
layout(std430, binding = 1) buffer Dst { float dst[]; };

layout(std140, binding = 0) uniform Block { float list[3]; mat3 m; vec3 v; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    dst[i] = list[i] + m[i].y + v.z;
}
