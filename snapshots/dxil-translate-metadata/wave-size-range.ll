; Shader model 6.8 has the least, the most and the preferred wave size.
target triple = "dxil-pc-shadermodel6.8-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" "hlsl.wavesize"="16,64,32" {
  ret void
}
