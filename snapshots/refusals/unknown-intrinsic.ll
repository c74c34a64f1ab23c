; An intrinsic that does not exist.
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %i = call i32 @llvm.dx.thread.id(i32 0)
  %x = call i32 @llvm.dx.thread.idd(i32 0)
  ret void
}
