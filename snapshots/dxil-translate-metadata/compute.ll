; The attributes become an entry point, and the metadata and attributes that DXIL lacks go.
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() noinline "frame-pointer"="all" "fp32-denorm-mode"="ftz" "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
  ret void
}

!llvm.ident = !{!0}
!0 = !{!"clang"}
