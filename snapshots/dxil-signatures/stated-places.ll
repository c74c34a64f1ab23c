; An element that has a place keeps it, and the others are packed around it.
target triple = "dxil-pc-shadermodel6.0-pixel"

define void @main() "hlsl.shader"="pixel" {
  ret void
}

!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, !{!1, !2, !3}, null}
!1 = !{i32 0, !"A", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 3, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!2 = !{i32 1, !"B", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2, i32 0, i8 2, i8 0, i8 0, i32 0}
!3 = !{i32 2, !"C", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
