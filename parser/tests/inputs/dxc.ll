; DXC's LLVM 3.7: typed pointers, labels that are only comments, and operations called by opcode.
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }

@"\01?counts@@3PAIA" = external addrspace(3) global [8 x i32], align 4

define void @main() #0 {
  %1 = alloca [4 x float], align 4
  %2 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)  ; CreateHandle(resourceClass,rangeId,index,nonUniformIndex)
  %3 = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %4 = icmp eq i32 %3, 0
  br i1 %4, label %5, label %11, !dx.controlflow.hints !5

; <label>:5                                       ; preds = %0
  %6 = call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %2, i32 %3, i32 undef)
  %7 = extractvalue %dx.types.ResRet.f32 %6, 0
  %8 = fmul fast float %7, 0x3FB99999A0000000
  %9 = fadd float %8, 1.000000e+00, !dx.precise !6
  %10 = getelementptr inbounds [4 x float], [4 x float]* %1, i32 0, i32 %3, !dx.nonuniform !6
  store float %9, float* %10, align 4
  br label %11

; <label>:11                                      ; preds = %5, %0
  %12 = atomicrmw add i32 addrspace(3)* getelementptr inbounds ([8 x i32], [8 x i32] addrspace(3)* @"\01?counts@@3PAIA", i32 0, i32 1), i32 1 seq_cst
  ret void
}

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) #1

attributes #0 = { "fp32-denorm-mode"="ftz" "other" }
attributes #1 = { nounwind readonly }

!dx.shaderModel = !{!0}
!dx.entryPoints = !{!1}

!0 = !{!"cs", i32 6, i32 0}
!1 = !{void ()* @main, !"main", null, null, !2}
!2 = !{i32 4, !3}
!3 = !{i32 8, i32 1, i32 1}
!5 = distinct !{!5, !"dx.controlflow.hints", i32 2}
!6 = !{i32 1}
