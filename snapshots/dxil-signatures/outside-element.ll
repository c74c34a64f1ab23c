; An access must lie inside its element.
target triple = "dxil-pc-shadermodel6.0-pixel"

define void @main() "hlsl.shader"="pixel" {
  %uv = call <2 x float> @llvm.dx.load.input(i32 0, i32 0, i8 1, i32 poison)
  ret void
}

!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, !{!1}, null}
!1 = !{i32 0, !"UV", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
