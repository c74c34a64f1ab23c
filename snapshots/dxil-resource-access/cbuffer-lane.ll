; An unknown lane of a row is picked by selects.
; passes: dxil-resource-access, dce
target triple = "dxil-pc-shadermodel6.5-compute"

define i32 @f(i32 %row, i32 %lane) {
  %cb = call target("dx.CBuffer", <{ [4 x <4 x i32>] }>) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %base = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", <{ [4 x <4 x i32>] }>) %cb)
  %at = getelementptr [4 x i32], ptr addrspace(2) %base, i32 %row, i32 %lane
  %value = load i32, ptr addrspace(2) %at
  ret i32 %value
}
