// One step of an edge-avoiding wavelet filter: 5x5 taps, weighted by colour, normal and depth.
cbuffer Filter : register(b0) { int2 size; int stride; float colour_sigma; float normal_power; float depth_sigma; };
StructuredBuffer<float4> Colours : register(t0);
StructuredBuffer<float4> NormalsAndDepths : register(t1);
RWStructuredBuffer<float4> Filtered : register(u0);

float luminance(float3 colour) { return dot(colour, float3(0.2126, 0.7152, 0.0722)); }

float spline(int offset) { return offset == 0 ? 0.375 : abs(offset) == 1 ? 0.25 : 0.0625; }

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  int2 centre = (int2)id.xy;
  int index = centre.y * size.x + centre.x;
  float4 own = Colours[index], surface = NormalsAndDepths[index];
  float4 sum = 0;
  float total = 0;
  [unroll] for (int y = -2; y <= 2; y++) {
    [unroll] for (int x = -2; x <= 2; x++) {
      int2 tap = centre + int2(x, y) * stride;
      if (tap.x < 0 || tap.y < 0 || tap.x >= size.x || tap.y >= size.y) continue;
      float4 colour = Colours[tap.y * size.x + tap.x], other = NormalsAndDepths[tap.y * size.x + tap.x];
      float by_colour = abs(luminance(colour.rgb) - luminance(own.rgb)) / (colour_sigma * sqrt(own.a) + 1e-4);
      float by_depth = abs(other.w - surface.w) / (depth_sigma * stride);
      float by_normal = pow(saturate(dot(other.xyz, surface.xyz)), normal_power);
      float weight = spline(x) * spline(y) * by_normal * exp(-by_colour - by_depth);
      sum += colour * float4(weight, weight, weight, weight * weight);
      total += weight;
    }
  }
  Filtered[index] = sum / float4(total, total, total, total * total);
}
