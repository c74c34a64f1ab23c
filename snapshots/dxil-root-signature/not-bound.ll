; An array must lie within one range.
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
  ret void
}

!dx.rootsignatures = !{!0}
!dx.resources = !{!{null, !{!{i32 0, ptr undef, !"Out", i32 0, i32 1, i32 3, i32 10, i1 false, i1 false, i1 false, null}}, null, null}}
!0 = !{ptr @main, !{!1}, i32 2}
!1 = !{!"DescriptorTable", i32 0, !{!"UAV", i32 2, i32 0, i32 0, i32 -1, i32 2}}
