; The new variable's name does not start with `llvm.`, which is reserved.
target triple = "dxil-pc-shadermodel6.0-compute"

@llvm = internal addrspace(3) global [2 x <2 x i32>] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %old = load i32, ptr addrspace(3) @llvm
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(3) @llvm
  ret void
}
