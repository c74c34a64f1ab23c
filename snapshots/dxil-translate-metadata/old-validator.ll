; The validator must know the shader model.
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 5}
