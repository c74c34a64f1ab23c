// The SHA-256 compression of one block for each thread, fully unrolled.
StructuredBuffer<uint> RoundConstants : register(t0);
StructuredBuffer<uint> Blocks : register(t1);
RWStructuredBuffer<uint> States : register(u0);

uint rotate(uint x, uint n) { return (x >> n) ^ (x << (32 - n)); }

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint w[64];
  [unroll] for (uint i = 0; i < 16; i++) w[i] = Blocks[id.x * 16 + i];
  [unroll] for (uint i = 16; i < 64; i++) {
    uint early = rotate(w[i - 15], 7) ^ rotate(w[i - 15], 18) ^ (w[i - 15] >> 3);
    uint late = rotate(w[i - 2], 17) ^ rotate(w[i - 2], 19) ^ (w[i - 2] >> 10);
    w[i] = w[i - 16] + early + w[i - 7] + late;
  }
  uint s[8];
  [unroll] for (uint i = 0; i < 8; i++) s[i] = States[id.x * 8 + i];
  [unroll] for (uint i = 0; i < 64; i++) {
    uint choice = (s[4] & s[5]) ^ (~s[4] & s[6]);
    uint majority = (s[0] & s[1]) ^ (s[0] & s[2]) ^ (s[1] & s[2]);
    uint t1 = s[7] + (rotate(s[4], 6) ^ rotate(s[4], 11) ^ rotate(s[4], 25)) + choice + RoundConstants[i] + w[i];
    uint t2 = (rotate(s[0], 2) ^ rotate(s[0], 13) ^ rotate(s[0], 22)) + majority;
    [unroll] for (uint j = 7; j > 0; j--) s[j] = s[j - 1];
    s[4] += t1;
    s[0] = t1 + t2;
  }
  [unroll] for (uint i = 0; i < 8; i++) States[id.x * 8 + i] += s[i];
}
