// made-by-dxc.dxil is DXC 1.8's output for this file: dxc -T cs_6_0 -Zi -Qembed_debug
RWStructuredBuffer<float> Sums : register(u1);
cbuffer Settings : register(b2) { uint Count; };
static const float Weights[3] = {0.25, 0.5, 0.125};
groupshared uint Visits;

[numthreads(8, 2, 1)]
void main(uint index : SV_GroupIndex) {
  float sum = 0;
  [loop] for (uint i = 0; i < Count; i++) {
    [branch] if (i != index) sum += Weights[i % 3];
  }
  InterlockedAdd(Visits, 1);
  Sums[index] = sum * Visits;
}
