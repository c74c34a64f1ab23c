; clang packs its structs, so a row's length need not be a multiple of a column's element.
; passes: dxil-resource-access, dxil-flatten-arrays, globaldce
target triple = "dxil-pc-shadermodel6.5-compute"

%Pair = type <{ i16, i32 }>

@pairs = external addrspace(3) global [2 x %Pair]

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  store i32 305419896, ptr addrspace(3) getelementptr (%Pair, ptr addrspace(3) @pairs, i32 1, i32 1), align 1
  %index = xor i32 %id, 1
  %field = getelementptr %Pair, ptr addrspace(3) @pairs, i32 %index, i32 1
  %result = load i32, ptr addrspace(3) %field, align 1
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  store i32 %result, ptr %slot
  ret void
}
