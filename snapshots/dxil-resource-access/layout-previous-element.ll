; `a[i - 1]` is in row i, though the constant part of its address lies in the member before.
; passes: dxil-resource-access, early-cse, dce
target triple = "dxil-pc-shadermodel6.5-compute"

%Dense = type { <4 x float>, [4 x float] }

define float @dense(i32 %i) {
  %cbuffer = call target("dx.CBuffer", target("dx.Layout", %Dense, 68, 0, 16)) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %base = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", target("dx.Layout", %Dense, 68, 0, 16)) %cbuffer)
  %previous = add i32 %i, -1
  %element = getelementptr %Dense, ptr addrspace(2) %base, i32 0, i32 1, i32 %previous
  %value = load float, ptr addrspace(2) %element
  ret float %value
}
