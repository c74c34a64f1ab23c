// dxc -T vs_6_0 -validator-version 1.4
// Earlier validators have shorter records, other masks, and names that are neither shared nor padded.
Buffer<float2> offsets;

float4 main(float2 a : UV0, float2 b : UV1, bool flip : FLIP, out float2 uv : UV) : SV_Position {
  uv = flip ? a : b;
  return offsets[0].xyxy;
}
