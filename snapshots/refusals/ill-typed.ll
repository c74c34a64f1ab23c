; An integer is given to a float operation.
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %i = call i32 @llvm.dx.thread.id(i32 0)
  %sum = fadd i32 %i, 1
  ret void
}
