// One step of a lattice Boltzmann fluid with 27 directions: stream, bounce off walls, and collide.
cbuffer Lattice : register(b0) { uint3 size; float relaxation; float3 force; };
StructuredBuffer<float> Before : register(t0);
StructuredBuffer<uint> IsWall : register(t1);
RWStructuredBuffer<float> After : register(u0);

int3 direction(uint i) { return int3(i % 3, i / 3 % 3, i / 9) - 1; }

float weight(int3 d) { return (d.x == 0 ? 4.0 : 1.0) * (d.y == 0 ? 4.0 : 1.0) * (d.z == 0 ? 4.0 : 1.0) / 216; }

uint cell(uint3 p) { return (p.z * size.y + p.y) * size.x + p.x; }

[numthreads(4, 4, 4)]
void main(uint3 id : SV_DispatchThreadID) {
  uint here = cell(id), cells = size.x * size.y * size.z;
  if (IsWall[here] != 0) return;
  float f[27];
  float density = 0;
  float3 momentum = force;
  [unroll] for (uint i = 0; i < 27; i++) {
    uint from = cell((id + size - (uint3)direction(i)) % size);
    f[i] = IsWall[from] != 0 ? Before[(26 - i) * cells + here] : Before[i * cells + from];
    density += f[i];
    momentum += f[i] * (float3)direction(i);
  }
  float3 velocity = momentum / density;
  [unroll] for (uint i = 0; i < 27; i++) {
    float along = 3 * dot((float3)direction(i), velocity);
    float balance = weight(direction(i)) * density * (1 + along + 0.5 * along * along - 1.5 * dot(velocity, velocity));
    After[i * cells + here] = lerp(f[i], balance, relaxation);
  }
}
