// A height field with normals, from six octaves of gradient noise.
cbuffer Terrain : register(b0) { float2 origin; float spacing; float gain; uint width; uint seed; };
RWStructuredBuffer<float4> Vertices : register(u0);

uint mix(uint x) {
  x = (x ^ (x >> 16)) * 0x7feb352d;
  x = (x ^ (x >> 15)) * 0x846ca68b;
  return x ^ (x >> 16);
}

float corner(int2 cell, float2 offset) {
  uint bits = mix(mix((uint)cell.x + seed) + (uint)cell.y);
  return dot(float2(bits & 0xffff, bits >> 16) / 32767.5 - 1, offset);
}

float gradient_noise(float2 position) {
  int2 cell = (int2)floor(position);
  float2 f = frac(position);
  float2 fade = f * f * f * (f * (f * 6 - 15) + 10);
  float near = lerp(corner(cell, f), corner(cell + int2(1, 0), f - float2(1, 0)), fade.x);
  float far = lerp(corner(cell + int2(0, 1), f - float2(0, 1)), corner(cell + 1, f - 1), fade.x);
  return lerp(near, far, fade.y);
}

float height(float2 position) {
  float sum = 0, amplitude = 1;
  [unroll] for (uint octave = 0; octave < 6; octave++) {
    sum += amplitude * (1 - abs(gradient_noise(position)));
    position = float2(1.6 * position.x - 1.2 * position.y, 1.2 * position.x + 1.6 * position.y);
    amplitude *= gain;
  }
  return sum;
}

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  float2 position = origin + (float2)id.xy * spacing;
  float here = height(position);
  float3 slope = float3(here - height(position + float2(spacing, 0)), spacing, here - height(position + float2(0, spacing)));
  Vertices[id.y * width + id.x] = float4(normalize(slope), here);
}
