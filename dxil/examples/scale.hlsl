cbuffer Settings { float Factor; };
RWStructuredBuffer<float4> Values;

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  Values[id.x] = saturate(Values[id.x] * Factor);
}
