; Today's clang: attributes, alias information and intrinsic declarations go; hints and tokens stay.
source_filename = "blur.hlsl"
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxilv1.5-unknown-shadermodel6.5-compute"

%"class.hlsl::RWBuffer" = type { target("dx.TypedBuffer", <4 x float>, 1, 0, 0) }
%Params = type <{ i32, target("dx.Padding", 12), [2 x %Light] }>
%Light = type { <3 x float>, half }
%Unused = type opaque

$helper = comdat any

@llvm.compiler.used = appending global [2 x ptr] [ptr @Params.cb, ptr @main], section "llvm.metadata"
@Params.cb = local_unnamed_addr global target("dx.CBuffer", %Params) poison
@Out = internal global %"class.hlsl::RWBuffer" zeroinitializer, align 4
@.str = private unnamed_addr constant [4 x i8] c"Out\00", align 1
@tile = external hidden addrspace(3) global [64 x i32], align 4

; Function Attrs: convergent noinline norecurse
define void @main() local_unnamed_addr #0 {
entry:
  %0 = tail call token @llvm.experimental.convergence.entry()
  %light = alloca %Light, align 4
  %out = tail call target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_v4f32_1_0_0t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @.str)
  call void @llvm.experimental.noalias.scope.decl(metadata !8)
  %id = call range(i32 0, 64) i32 @llvm.dx.thread.id(i32 0) #3 [ "convergencectrl"(token %0) ]
  call void @helper(ptr dead_on_unwind writable sret(%Light) align 4 %light, i32 noundef %id) #3 [ "convergencectrl"(token %0) ]
  br label %loop

loop:                                             ; preds = %loop, %entry
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %1 = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %0) ]
  %2 = load i32, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @tile, i32 16), align 4, !tbaa !3, !noalias !8
  %sum = call i32 @llvm.dx.wave.reduce.usum.i32(i32 %2) [ "convergencectrl"(token %1) ]
  %next = add nuw nsw i32 %i, 1
  %more = icmp samesign ult i32 %next, %sum
  br i1 %more, label %loop, label %done, !llvm.loop !5, !hlsl.controlflow.hint !9

done:
  %slot = tail call noundef nonnull align 4 dereferenceable(16) ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v4f32_1_0_0t(target("dx.TypedBuffer", <4 x float>, 1, 0, 0) %out, i32 %id)
  %old = load <4 x float>, ptr %slot, align 4, !tbaa !3
  %scaled = fmul reassoc nnan ninf nsz arcp afn <4 x float> %old, splat (float f0x3F4C422A)
  store <4 x float> %scaled, ptr %slot, align 4, !tbaa !3
  ret void
}

define linkonce_odr hidden void @helper(ptr dead_on_unwind noalias writable sret(%Light) align 4 captures(none) initializes((0, 16)) %result, i32 noundef %index) #1 comdat align 2 {
  %field = getelementptr inbounds nuw %Light, ptr %result, i32 0, i32 1
  store half 0xH3C00, ptr %field, align 2
  ret void
}

declare i32 @llvm.dx.thread.id(i32) #2
declare token @llvm.experimental.convergence.entry()
declare void @llvm.experimental.noalias.scope.decl(metadata)
declare void @llvm.never.called(i1 immarg) nounwind

attributes #0 = { convergent noinline norecurse memory(readwrite, inaccessiblemem: none) "frame-pointer"="all" "hlsl.numthreads"="8,1,1" "hlsl.shader"="compute" }
attributes #1 = { alwaysinline convergent nounwind "no-trapping-math"="true" "brace"="}" }
attributes #2 = { nounwind willreturn memory(none) }
attributes #3 = { convergent }

!dx.valver = !{!0}
!hlsl.cbs = !{!1}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, i32 8}
!1 = !{ptr @Params.cb, null}
!2 = !{!"Simple C++ TBAA"}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !2, i64 0}
!5 = distinct !{!5, !6, !7}
!6 = !{!"llvm.loop.mustprogress"}
!7 = !{!"llvm.loop.unroll.count", i32 4}
!8 = !{}
!9 = !{!"hlsl.controlflow.hint", i32 1}
