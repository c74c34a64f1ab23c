// A neural texture: three dense layers of sixteen, held in registers.
StructuredBuffer<float4> Weights : register(t0);
StructuredBuffer<float4> Features : register(t1);
RWStructuredBuffer<float4> Colours : register(u0);

static const uint LAYER = 68;

float4 four_neurons(uint first, float4 inputs[4]) {
  float4 sums = Weights[first + 16];
  [unroll] for (uint i = 0; i < 4; i++) {
    sums += Weights[first + 4 * i] * inputs[i].x + Weights[first + 4 * i + 1] * inputs[i].y;
    sums += Weights[first + 4 * i + 2] * inputs[i].z + Weights[first + 4 * i + 3] * inputs[i].w;
  }
  return sums;
}

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  float4 values[4];
  [unroll] for (uint i = 0; i < 4; i++) values[i] = Features[id.x * 4 + i];
  [unroll] for (uint layer = 0; layer < 3; layer++) {
    float4 next[4];
    [unroll] for (uint i = 0; i < 4; i++) next[i] = four_neurons(layer * LAYER + i * 17, values);
    [unroll] for (uint i = 0; i < 4; i++) values[i] = max(next[i], next[i] * 0.01);
  }
  Colours[id.x] = 1 / (1 + exp(-four_neurons(3 * LAYER, values)));
}
