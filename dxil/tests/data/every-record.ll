target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%Link = type { i32, %Link* }
%"größe" = type <{ half, [2 x i16] }>
%Unknown = type opaque

@table = internal unnamed_addr constant [3 x float] [float 1.0, float -0.0, float 0x7FF8000000000000], align 4
@halves = private constant [2 x half] [half 0xH3C00, half undef]
@text = private constant [2 x i8] c"a\00"
@first = internal global %Link { i32 -2147483648, %Link* @first }
@mixed = internal global %"größe" zeroinitializer
@least = weak_odr global i64 -9223372036854775808, align 8
@wide = internal global i128 -170141183460469231731687303715884105727
@shared = external addrspace(3) global [4 x i32], align 4
@outside = external constant %Unknown

declare float @linked(<2 x float>, %Link* noalias nocapture sret)

define internal i1 @flag(i1 zeroext %given) alwaysinline "fp32-denorm-mode"="ftz" "bare" {
  %flipped = xor i1 %given, true
  ret i1 %flipped
}

define void @main(i32 %n) {
entry:
  %local = alloca [4 x double], align 8
  %bytes = bitcast [4 x double]* %local to i8*
  call void @llvm.lifetime.start(i64 32, i8* %bytes)
  br label %defines

uses:
  %ahead = add nuw nsw i32 %later, %later
  %plain = sub i32 %later, 1
  %wide = sext i32 %later to i64
  %low = extractvalue { i32, i1 } %swapped, 0
  %both = insertvalue { i32, i1 } %swapped, i32 %low, 0
  switch i32 %ahead, label %loop [
    i32 -1, label %done
    i32 70000, label %never
  ]

defines:
  %later = lshr exact i32 %n, 2
  %cell = getelementptr inbounds [4 x i32], [4 x i32] addrspace(3)* @shared, i32 0, i32 %later, !dx.nonuniform !0
  %old = atomicrmw umax i32 addrspace(3)* %cell, i32 7 seq_cst
  %swapped = cmpxchg i32 addrspace(3)* %cell, i32 %old, i32 0 seq_cst seq_cst
  store volatile i32 %old, i32 addrspace(3)* getelementptr ([4 x i32], [4 x i32] addrspace(3)* @shared, i32 0, i32 1), align 4
  br label %uses

loop:
  %sum = phi float [ 0.5, %uses ], [ %next, %loop ]
  %weight = load float, float* getelementptr inbounds ([3 x float], [3 x float]* @table, i32 0, i32 2), align 4
  %sine = call float @dx.op.unary.f32(i32 13, float %weight), !dx.precise !0
  %cosine = call float @dx.op.unary.f32(i32 12, float %sine)
  %rest = frem float %cosine, %sum
  %next = fdiv fast float %sum, %rest
  %again = fcmp fast olt float %next, 1.0e2
  br i1 %again, label %loop, label %done, !llvm.loop !1, !dx.controlflow.hints !3

done:
  %one = insertelement <2 x float> <float 1.0, float 2.0>, float 3.0, i32 %n
  %turned = shufflevector <2 x float> %one, <2 x float> undef, <2 x i32> <i32 1, i32 0>
  %lane = extractelement <2 x float> %turned, i32 1
  %result = call float @linked(<2 x float> %turned, %Link* bitcast (i64* @least to %Link*))
  %small = icmp ult i32 %n, 5
  %flag = call i1 @flag(i1 %small)
  %chosen = select i1 %flag, float %lane, float %result
  ret void

never:
  unreachable
}

declare void @llvm.lifetime.start(i64, i8*)
declare float @dx.op.unary.f32(i32, float)

!dx.shaderModel = !{!4}
!notes = !{!5, !6}

!0 = !{i32 1}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.count", i32 4}
!3 = distinct !{!3, !"dx.controlflow.hints", i32 2}
!4 = !{!"lib", i32 6, i32 6}
!5 = !{null, !"", !"\22ü\0A", void (i32)* @main, double 2.5, !6}
!6 = !{!5}
