; Samplers have a heap of their own.
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
  ret void
}

!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{!1}, i32 2}
!1 = !{!"DescriptorTable", i32 0, !{!"SRV", i32 1, i32 0, i32 0, i32 -1, i32 4}, !{!"Sampler", i32 1, i32 0, i32 0, i32 -1, i32 0}}
