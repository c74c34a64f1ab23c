// dxc -T lib_6_8 -disable-payload-qualifiers
GlobalRootSignature global = { "UAV(u0)" };
TriangleHitGroup group = { "", "hit" };
SubobjectToExportsAssociation association = { "global", "hit" };
RaytracingShaderConfig sizes = { 16, 8 };
RaytracingPipelineConfig1 limits = { 2, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES };

RWStructuredBuffer<uint64_t> totals : register(u0);
groupshared uint tally[4];
float imported(float x);
export float twice(float x) { return imported(x) * 2; }

struct Payload { float4 colour; };
[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes at) { InterlockedAdd(totals[0], 1); }

struct Work { uint3 groups : SV_DispatchGrid; };
[shader("node")] [NodeLaunch("broadcasting")] [NodeMaxDispatchGrid(8, 1, 1)] [NumThreads(4, 1, 1)] [NodeIsProgramEntry]
void split(DispatchNodeInputRecord<Work> work, uint i : SV_GroupIndex, [MaxRecords(2)] EmptyNodeOutput next) {
  tally[i] = work.Get().groups.x;
  Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC);
  next.GroupIncrementOutputCount(tally[0]);
}
