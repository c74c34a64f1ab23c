; LLVM has made a load of the last lane of the flat vector, which lies in padding.
target triple = "dxil-pc-shadermodel6.5-compute"

%S = type <{ <4 x float>, <{ [1 x <{ <2 x float>, target("dx.Padding", 8) }>], <2 x float> }>, <2 x float> }>
%Layout = type <{ %S, %S }>

define float @lane() {
  %cbuffer = call target("dx.CBuffer", %Layout) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %s = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", %Layout) %cbuffer)
  %place = getelementptr i8, ptr addrspace(2) %s, i32 28
  %lane = load float, ptr addrspace(2) %place
  ret float %lane
}
