; Two entry points and no choice between them is an error that lists both.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @blur() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  ret void
}

define void @sharpen() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  ret void
}
