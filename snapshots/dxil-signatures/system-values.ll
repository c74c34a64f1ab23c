; Coverage has an operation and no element, so later ids move up. A `bool` is held as `uint`.
target triple = "dxil-pc-shadermodel6.0-pixel"

define void @main() "hlsl.shader"="pixel" {
  %mask = call i32 @llvm.dx.load.input(i32 0, i32 0, i8 0, i32 poison)
  %front = call i1 @llvm.dx.load.input(i32 1, i32 0, i8 0, i32 poison)
  %sample = call i32 @llvm.dx.load.input(i32 2, i32 0, i8 0, i32 poison)
  call void @llvm.dx.store.output(i32 0, i32 0, i8 0, i1 %front)
  call void @llvm.dx.store.output(i32 1, i32 0, i8 0, i32 %mask)
  ret void
}

!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, !{!1, !2, !3}, !{!4, !5}}
!1 = !{i32 0, !"SV_Coverage", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!2 = !{i32 1, !"SV_IsFrontFace", i32 1, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!3 = !{i32 2, !"SV_SampleIndex", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!4 = !{i32 0, !"SV_Target", i32 1, i32 0, !{i32 2}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!5 = !{i32 1, !"SV_Coverage", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
