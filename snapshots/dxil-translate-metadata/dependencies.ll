; Output 0 depends on input 1, and output 1 on input 0 through a branch. Input 2 is unused.
; passes: dxil-signatures, dxil-translate-metadata
target triple = "dxil-pc-shadermodel6.0-pixel"

define void @main() "hlsl.shader"="pixel" {
entry:
  %x = call float @llvm.dx.load.input(i32 0, i32 0, i8 0, i32 poison)
  %y = call float @llvm.dx.load.input(i32 0, i32 0, i8 1, i32 poison)
  %lit = fcmp ogt float %x, 0.0
  br i1 %lit, label %bright, label %done
bright:
  br label %done
done:
  %level = phi float [ 1.0, %bright ], [ 0.0, %entry ]
  call void @llvm.dx.store.output(i32 0, i32 0, i8 0, float %y)
  call void @llvm.dx.store.output(i32 0, i32 0, i8 1, float %level)
  ret void
}

!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, !{!1}, !{!2}}
!1 = !{i32 0, !"V", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 3, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!2 = !{i32 0, !"SV_Target", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
