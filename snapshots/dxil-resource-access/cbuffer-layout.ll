; In a `dx.Layout`, each element of an array takes a row.
; passes: dxil-resource-access, dce
target triple = "dxil-pc-shadermodel6.5-compute"

define float @f(i32 %i) {
  %cb = call target("dx.CBuffer", target("dx.Layout", { float, [3 x float] }, 52, 0, 16)) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %base = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", target("dx.Layout", { float, [3 x float] }, 52, 0, 16)) %cb)
  %array = getelementptr i8, ptr addrspace(2) %base, i32 16
  %some = getelementptr [3 x float], ptr addrspace(2) %array, i32 0, i32 %i
  %last = getelementptr i8, ptr addrspace(2) %array, i32 8
  %a = load float, ptr addrspace(2) %some
  %b = load float, ptr addrspace(2) %last
  %sum = fadd float %a, %b
  ret float %sum
}
