; Registers that one stage sees are supplied once.
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
  ret void
}

!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{!1, !2}, i32 2}
!1 = !{!"DescriptorTable", i32 0, !{!"SRV", i32 -1, i32 2, i32 0, i32 -1, i32 4}}
!2 = !{!"RootSRV", i32 5, i32 9, i32 0, i32 4}
