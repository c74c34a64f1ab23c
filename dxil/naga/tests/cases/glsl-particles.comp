// Structs in a buffer are read and written whole.
// u1: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0
// u1 = 2.0 3.5 5.0 2.0 4.0 5.0 6.0 7.0 14.0 15.5 17.0 10.0 12.0 13.0 14.0 15.0

#version 450
layout(local_size_x = 2) in;

struct Particle { vec3 at; float life; vec3 speed; };
layout(std430, binding = 1) buffer Particles { Particle particles[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    Particle p = particles[i];
    p.at += 0.5 * p.speed;
    p.life -= 1;
    particles[i] = p;
}
