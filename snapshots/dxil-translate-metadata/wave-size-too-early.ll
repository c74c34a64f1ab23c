; A range of wave sizes is refused before shader model 6.8.
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" "hlsl.wavesize"="16,64,0" {
  ret void
}
