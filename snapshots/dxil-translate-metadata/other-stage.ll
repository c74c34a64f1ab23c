; The entry point must be of the target's stage.
target triple = "dxil-pc-shadermodel6.0-pixel"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
  ret void
}
