; Flags, constants, a descriptor, a table and a static sampler become the bytes of RTS0.
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
  ret void
}

!dx.rootsignatures = !{!0}
!dx.resources = !{!{null, !{!{i32 0, ptr undef, !"Out", i32 0, i32 1, i32 3, i32 10, i1 false, i1 false, i1 false, null}}, null, null}}
!0 = !{ptr @main, !{!1, !2, !3, !4, !5}, i32 2}
!1 = !{!"RootFlags", i32 1}
!2 = !{!"RootConstants", i32 0, i32 1, i32 0, i32 3}
!3 = !{!"RootSRV", i32 5, i32 2, i32 0, i32 8}
!4 = !{!"DescriptorTable", i32 0, !{!"UAV", i32 4, i32 0, i32 0, i32 -1, i32 2}}
!5 = !{!"StaticSampler", i32 21, i32 3, i32 3, i32 3, float 0.0, i32 16, i32 4, i32 2, float 0.0, float 8.0, i32 0, i32 0, i32 0, i32 0}
