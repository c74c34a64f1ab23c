; Doubles (4), their division (64), wave operations (1 << 19) and module flags (1 and 1 << 23) set flags.
target triple = "dxil-pc-shadermodel6.2-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
  %lanes = call i32 @dx.op.waveGetLaneCount(i32 112)
  %wide = uitofp i32 %lanes to double
  ret void
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"dx.disable_optimizations", i32 1}
!1 = !{i32 1, !"dx.nativelowprec", i32 1}
