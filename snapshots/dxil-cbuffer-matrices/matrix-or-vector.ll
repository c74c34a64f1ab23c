; One load stands for that of a `float4` and that of a `float2x2`.
target triple = "dxil-pc-shadermodel6.5-compute"

%S = type <{ <4 x float>, <{ [1 x <{ <2 x float>, target("dx.Padding", 8) }>], <2 x float> }>, <2 x float> }>
%Layout = type <{ %S, %S }>

define <4 x float> @either(i1 %c) {
  %cbuffer = call target("dx.CBuffer", %Layout) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %s = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", %Layout) %cbuffer)
  %member = getelementptr i8, ptr addrspace(2) %s, i32 16
  %chosen = select i1 %c, ptr addrspace(2) %s, ptr addrspace(2) %member
  %value = load <4 x float>, ptr addrspace(2) %chosen
  ret <4 x float> %value
}
