; clang 23 loads a `float2x2` in a struct as one vector, though its second column starts the next row.
target triple = "dxil-pc-shadermodel6.5-compute"

%S = type <{ <4 x float>, <{ [1 x <{ <2 x float>, target("dx.Padding", 8) }>], <2 x float> }>, float }>

define <4 x float> @matrix() {
  %cbuffer = call target("dx.CBuffer", %S) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %base = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", %S) %cbuffer)
  %member = getelementptr i8, ptr addrspace(2) %base, i32 16
  %matrix = load <4 x float>, ptr addrspace(2) %member
  ret <4 x float> %matrix
}
