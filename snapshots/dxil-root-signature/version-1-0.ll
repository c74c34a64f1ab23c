; Version 1.0 stores no flags.
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
  ret void
}

!dx.rootsignatures = !{!0}
!dx.resources = !{!{null, !{!{i32 0, ptr undef, !"Out", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}}, null, null}}
!0 = !{ptr @main, !{!1}, i32 1}
!1 = !{!"RootUAV", i32 0, i32 0, i32 0, i32 2}
