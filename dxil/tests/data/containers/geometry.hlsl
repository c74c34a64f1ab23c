// dxc -T gs_6_0
// More than 16 parameters, with equal names in one register, show the order in which DXC leaves them.
struct Wide { float2 a[10] : T0; float2 b[10] : T10; };
struct Narrow { float4 at : SV_Position; };

[maxvertexcount(2)]
void main(point Narrow input[1], inout PointStream<Wide> first, inout PointStream<Narrow> second) {
  first.Append((Wide)input[0].at.x);
  second.Append(input[0]);
}
