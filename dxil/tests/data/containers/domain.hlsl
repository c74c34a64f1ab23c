// dxc -T ds_6_1
struct Patch { float edges[2] : SV_TessFactor; float3 centre : CENTRE; };
struct Point { float4 at : POSITION; };

[domain("isoline")]
float4 main(Patch patch, OutputPatch<Point, 2> ends, float2 t : SV_DomainLocation, uint eye : SV_ViewID) : SV_Position {
  return float4(patch.centre * ends[1].at.xyz, t.x * eye);
}
