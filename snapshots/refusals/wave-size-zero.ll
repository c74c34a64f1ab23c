; A wave size of 0, which is not the same as none.
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" "hlsl.wavesize"="0,0,0" {
  ret void
}
