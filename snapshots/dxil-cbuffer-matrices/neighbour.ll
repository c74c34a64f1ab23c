; The constant part of the address of `b[i - 1].z` lies at a matrix of `a`, but the load is of a vector and stays.
target triple = "dxil-pc-shadermodel6.5-compute"

%A = type <{ <{ [1 x <{ <2 x float>, target("dx.Padding", 8) }>], <2 x float> }>, <2 x float> }>
%B = type <{ <4 x float>, <4 x float> }>
%Layout = type <{ [4 x %A], [4 x %B] }>

define <4 x float> @vector(i32 %i) {
  %cbuffer = call target("dx.CBuffer", %Layout) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %base = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", %Layout) %cbuffer)
  %b = getelementptr i8, ptr addrspace(2) %base, i32 128
  %later = getelementptr %B, ptr addrspace(2) %b, i32 %i
  %element = getelementptr i8, ptr addrspace(2) %later, i32 -32
  %z = load <4 x float>, ptr addrspace(2) %element
  ret <4 x float> %z
}
