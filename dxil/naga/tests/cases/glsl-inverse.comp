// The inverse of a matrix, and an outer product.
// t0: 2.0 0.0 0.0 0.0 1.0 4.0 0.0 0.0 3.0 2.0 5.0 0.0
// u1 ~ 0.5 0.0 0.0 0.0 -0.125 0.25 0.0 0.0 -0.25 -0.1 0.2 0.0 3.0 12.0 0.0 0.0

#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer Src { mat3 src[]; };
layout(std430, binding = 1) buffer Dst { vec4 dst[]; };

void main() {
    mat3 m = inverse(src[0]);
    for (int k = 0; k < 3; k++) dst[k] = vec4(m[k], 0);
    dst[3] = vec4(outerProduct(src[0][1], src[0][2])[0], 0);
}
