; A call's closing bracket is missing.
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %i = call i32 @llvm.dx.thread.id(i32 0)
  %sum = call i32 @llvm.umax.i32(i32 %i, i32 1
  ret void
}
