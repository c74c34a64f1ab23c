; No operation here needs shader model 6.2, but native 16-bit types do.
target triple = "dxil-pc-shadermodel6.0-compute"

@shared = internal addrspace(3) global [2 x half] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %old = load half, ptr addrspace(3) @shared
  %new = fadd half %old, 1.0
  store half %new, ptr addrspace(3) @shared
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"dx.nativelowprec", i32 1}
