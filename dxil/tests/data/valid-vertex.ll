target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

define void @main() {
  %x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %x)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float %x)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float %x)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float %x)
  ret void
}

declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)
declare void @dx.op.barrier(i32, i32)

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}

!0 = !{i32 1, i32 0}
!1 = !{!"vs", i32 6, i32 0}
!2 = !{void ()* @main, !"main", !{!{!4}, !{!5, !6, !7}, null}, null, null}
!3 = !{i32 0}
!4 = !{i32 0, !"WEIGHT", i8 9, i8 0, !3, i8 0, i32 1, i8 1, i32 0, i8 0, null}
!5 = !{i32 0, !"SV_Position", i8 9, i8 3, !3, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!6 = !{i32 1, !"UV", i8 9, i8 0, !3, i8 2, i32 1, i8 2, i32 1, i8 0, null}
!7 = !{i32 2, !"FOG", i8 9, i8 0, !3, i8 2, i32 1, i8 1, i32 1, i8 2, null}
