; `(c ? s : t).m`: each address that the load can have is that of a matrix.
target triple = "dxil-pc-shadermodel6.5-compute"

%S = type <{ <4 x float>, <{ [1 x <{ <2 x float>, target("dx.Padding", 8) }>], <2 x float> }>, <2 x float> }>
%Layout = type <{ %S, %S }>

define <4 x float> @matrix(i1 %c) {
  %cbuffer = call target("dx.CBuffer", %Layout) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %s = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", %Layout) %cbuffer)
  %t = getelementptr i8, ptr addrspace(2) %s, i32 48
  %chosen = select i1 %c, ptr addrspace(2) %s, ptr addrspace(2) %t
  %member = getelementptr i8, ptr addrspace(2) %chosen, i32 16
  %matrix = load <4 x float>, ptr addrspace(2) %member
  ret <4 x float> %matrix
}
