; What HLSL cannot express, but Microsoft's validator accepts. DXC's assembler made the container.
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

@shared = addrspace(3) global i32 undef

define void @main() {
  %old = load atomic i32, i32 addrspace(3)* @shared seq_cst, align 4
  %wide = uitofp i32 %old to fp128
  %sum = fadd fp128 %wide, 0xL00000000000000004000000000000000
  %new = fptoui fp128 %sum to i32
  store atomic i32 %new, i32 addrspace(3)* @shared seq_cst, align 4
  ret void
}

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}
