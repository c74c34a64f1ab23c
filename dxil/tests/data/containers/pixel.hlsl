// dxc -T ps_6_1
struct Light { float3 direction; float range; uint2 cells[2]; };
cbuffer Frame : register(b1, space2) { float4x3 view; row_major float2x3 warp[2]; Light lights[3]; int tail; };
Texture2D<float3> albedo[] : register(t4);
SamplerComparisonState shadow : register(s0);
Texture2D<float> depths : register(t0);
RWStructuredBuffer<float3> samples : register(u1);

[RootSignature("RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), RootConstants(b0, num32BitConstants = 3),"
               "CBV(b1, space = 2), DescriptorTable(SRV(t0), UAV(u1), SRV(t4, numDescriptors = unbounded),"
               "visibility = SHADER_VISIBILITY_PIXEL), StaticSampler(s0, filter = FILTER_COMPARISON_ANISOTROPIC)")]
float4 main(float4 at : SV_Position, float2 uv : TEXCOORD3, uint eye : SV_ViewID, out float z : SV_Depth) : SV_Target {
  samples[samples.IncrementCounter()] = albedo[tail][uint2(at.xy)];
  z = depths.SampleCmp(shadow, uv, lights[eye].range);
  return float4(view[0] + warp[1][0], uv.x * eye);
}
