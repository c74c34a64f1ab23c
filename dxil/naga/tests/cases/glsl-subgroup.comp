// Subgroup arithmetic.
// t0: 3 1 4 1
// u1 = 903 904 908 909

#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 4) in;
layout(std430, binding = 0) readonly buffer Src { uint src[]; };
layout(std430, binding = 1) buffer Dst { uint dst[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    dst[i] = 100 * subgroupAdd(src[i]) + subgroupInclusiveAdd(src[i]);
}
