target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%dx.types.CBufRet.i32 = type { i32, i32, i32, i32 }
%dx.types.fouri32 = type { i32, i32, i32, i32 }
%Resource = type { float }

@tile = external addrspace(3) global [64 x i32]

define void @main() {
  %image = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %output = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %settings = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
  %sampler = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %row = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %settings, i32 0)
  %cell = getelementptr [64 x i32], [64 x i32] addrspace(3)* @tile, i32 0, i32 %id
  call void @dx.op.barrier(i32 80, i32 9)
  %texel = call %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32 62, %dx.types.Handle %image, %dx.types.Handle %sampler, float 0.5, float 0.5, float undef, float undef, i32 1, i32 -8, i32 undef, float 0.0)
  %red = extractvalue %dx.types.ResRet.f32 %texel, 0
  call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %output, i32 %id, i32 0, float %red, float undef, float undef, float undef, i8 1)
  ret void
}

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.threadId.i32(i32, i32)
declare %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32, %dx.types.Handle, i32)
declare void @dx.op.barrier(i32, i32)
declare %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
declare void @dx.op.bufferStore.f32(i32, %dx.types.Handle, i32, i32, float, float, float, float, i8)
declare %dx.types.fouri32 @dx.op.waveMatch.i32(i32, i32)
declare double @dx.op.unary.f64(i32, double)
declare float @dx.op.unary.f32(i32, float)
declare void @dx.op.discard(i32, i1)

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.resources = !{!3}
!dx.entryPoints = !{!9}

!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{!{!4}, !{!5, !6}, !{!7}, !{!8}}
!4 = !{i32 0, %Resource* undef, !"Image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}
!5 = !{i32 0, %Resource* undef, !"Output", i32 0, i32 0, i32 1, i32 12, i1 false, i1 false, i1 false, !{i32 1, i32 4}}
!6 = !{i32 1, %Resource* undef, !"Spare", i32 0, i32 1, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!7 = !{i32 0, %Resource* undef, !"Settings", i32 0, i32 0, i32 1, i32 16, null}
!8 = !{i32 0, %Resource* undef, !"Sampler", i32 0, i32 0, i32 1, i32 0, null}
!9 = !{void ()* @main, !"main", null, !3, !{i32 0, i64 16, i32 4, !{i32 64, i32 1, i32 1}}}
