// A specialization constant is an override.
// override: 3=6
// u1 = 0 6 12

#version 450
layout(local_size_x = 3) in;
layout(std430, binding = 1) buffer Dst { uint dst[]; };

layout(constant_id = 3) const uint factor = 1;

void main() {
    uint i = gl_GlobalInvocationID.x;
    dst[i] = i * factor;
}
