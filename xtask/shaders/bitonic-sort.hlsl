// Sorts 1,024 keys with their payloads in groupshared memory, with every stage unrolled.
RWStructuredBuffer<uint> Keys : register(u0);
RWStructuredBuffer<uint> Payloads : register(u1);

groupshared uint keys[1024];
groupshared uint payloads[1024];

void order(uint low, uint high, bool ascending) {
  uint a = keys[low], b = keys[high];
  if ((a > b) == ascending) {
    keys[low] = b;
    keys[high] = a;
    uint payload = payloads[low];
    payloads[low] = payloads[high];
    payloads[high] = payload;
  }
}

[numthreads(512, 1, 1)]
void main(uint3 group : SV_GroupID, uint lane : SV_GroupIndex) {
  [unroll] for (uint part = 0; part < 1024; part += 512) {
    keys[lane + part] = Keys[group.x * 1024 + lane + part];
    payloads[lane + part] = Payloads[group.x * 1024 + lane + part];
  }
  [unroll] for (uint level = 1; level <= 10; level++) {
    [unroll] for (uint step = 0; step < 10; step++) {
      if (step >= level) continue;
      GroupMemoryBarrierWithGroupSync();
      uint stride = 1u << (level - 1 - step);
      uint low = 2 * lane - (lane & (stride - 1));
      order(low, low + stride, (low & (1u << level)) == 0);
    }
  }
  GroupMemoryBarrierWithGroupSync();
  [unroll] for (uint part = 0; part < 1024; part += 512) {
    Keys[group.x * 1024 + lane + part] = keys[lane + part];
    Payloads[group.x * 1024 + lane + part] = payloads[lane + part];
  }
}
