// The 8x8 cosine transform and quantisation of a JPEG encoder, one block for each thread.
cbuffer Image : register(b0) { uint width; float quality; };
StructuredBuffer<float> Pixels : register(t0);
StructuredBuffer<float> Steps : register(t1);
RWStructuredBuffer<int> Coefficients : register(u0);

float basis(uint frequency, uint position) {
  return (frequency == 0 ? 0.35355339 : 0.5) * cos((2 * position + 1) * frequency * 0.19634954);
}

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  float rows[64];
  [unroll] for (uint y = 0; y < 8; y++) {
    float samples[8];
    [unroll] for (uint x = 0; x < 8; x++) samples[x] = Pixels[(id.y * 8 + y) * width + id.x * 8 + x] - 128;
    [unroll] for (uint u = 0; u < 8; u++) {
      float sum = 0;
      [unroll] for (uint x = 0; x < 8; x++) sum += samples[x] * basis(u, x);
      rows[y * 8 + u] = sum;
    }
  }
  uint block = (id.y * (width / 8) + id.x) * 64;
  [unroll] for (uint v = 0; v < 8; v++) {
    [unroll] for (uint u = 0; u < 8; u++) {
      float sum = 0;
      [unroll] for (uint y = 0; y < 8; y++) sum += rows[y * 8 + u] * basis(v, y);
      Coefficients[block + v * 8 + u] = (int)round(sum * quality / Steps[v * 8 + u]);
    }
  }
}
