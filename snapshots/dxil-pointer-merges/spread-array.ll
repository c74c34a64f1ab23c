; The elements are 4 bytes apart by their type and 16 in the buffer, which a merged offset could not tell.
target triple = "dxil-pc-shadermodel6.5-compute"

%Dense = type { <4 x float>, [4 x float] }

define float @either(i1 %c) {
  %cbuffer = call target("dx.CBuffer", target("dx.Layout", %Dense, 68, 0, 16)) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %base = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", target("dx.Layout", %Dense, 68, 0, 16)) %cbuffer)
  %second = getelementptr %Dense, ptr addrspace(2) %base, i32 0, i32 1, i32 1
  %either = select i1 %c, ptr addrspace(2) %base, ptr addrspace(2) %second
  %value = load float, ptr addrspace(2) %either
  ret float %value
}
