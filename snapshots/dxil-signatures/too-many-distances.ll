; Clip and cull distances have two registers between them.
target triple = "dxil-pc-shadermodel6.0-vertex"

define void @main() "hlsl.shader"="vertex" {
  ret void
}

!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, null, !{!1, !2}}
!1 = !{i32 0, !"SV_ClipDistance", i32 9, i32 0, !{i32 0, i32 1}, i32 0, i32 2, i8 4, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!2 = !{i32 1, !"SV_CullDistance", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
