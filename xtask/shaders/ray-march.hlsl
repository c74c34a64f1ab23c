// Sphere tracing of a distance field, with soft shadows and ambient occlusion.
cbuffer View : register(b0) { float3 eye; float time; float3 sun; uint width; };
RWStructuredBuffer<float4> Image : register(u0);

float blend(float a, float b) {
  float h = saturate(0.5 + 2 * (b - a));
  return lerp(b, a, h) - 0.25 * h * (1 - h);
}

float box(float3 p, float3 size) {
  float3 q = abs(p) - size;
  return length(max(q, (float3)0)) + min(max(q.x, max(q.y, q.z)), 0.0);
}

float torus(float3 p) { return length(float2(length(p.xz) - 0.8, p.y)) - 0.2; }

float scene(float3 p) {
  float d = p.y;
  [unroll] for (uint i = 0; i < 4; i++) {
    float3 local = p - float3(3 * cos(time + i * 1.57), 1, 3 * sin(time + i * 1.57));
    d = blend(d, (i & 1) != 0 ? torus(local) : box(local, float3(0.5, 0.7, 0.3 + 0.1 * i)));
  }
  return d;
}

float3 normal_at(float3 p) {
  float2 e = float2(0.001, 0);
  return normalize(float3(scene(p + e.xyy) - scene(p - e.xyy), scene(p + e.yxy) - scene(p - e.yxy),
                          scene(p + e.yyx) - scene(p - e.yyx)));
}

float shadow(float3 p) {
  float light = 1;
  for (float t = 0.05; t < 20;) {
    float d = scene(p + sun * t);
    if (d < 0.001) return 0;
    light = min(light, 8 * d / t);
    t += d;
  }
  return light;
}

float occlusion(float3 p, float3 n) {
  float hidden = 0;
  [unroll] for (uint i = 1; i <= 5; i++) hidden += (0.1 * i - scene(p + n * (0.1 * i))) / (1u << i);
  return saturate(1 - 3 * hidden);
}

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  float3 ray = normalize(float3((float2)id.xy / width - 0.5, 1));
  float3 colour = float3(0.5, 0.7, 0.9) - 0.4 * ray.y;
  float t = 0;
  for (uint i = 0; i < 128 && t < 50; i++) {
    float d = scene(eye + ray * t);
    if (d < 0.001) {
      float3 p = eye + ray * t, n = normal_at(p);
      colour = float3(1, 0.9, 0.7) * saturate(dot(n, sun)) * shadow(p) + colour * 0.3 * occlusion(p, n);
      break;
    }
    t += d;
  }
  Image[id.y * width + id.x] = float4(sqrt(colour), t);
}
