; `i - 1` indexes the array, though the constant part of the address lies in the member before it.
; passes: dxil-cbuffer-matrices, dxil-resource-access, early-cse, dce
target triple = "dxil-pc-shadermodel6.5-compute"

%S = type <{ <{ [1 x <{ <2 x float>, target("dx.Padding", 8) }>], <2 x float> }>, <2 x float> }>
%Padded = type <{ [2 x <4 x float>], [4 x %S] }>

; The last lane is in row 2 * i + 1.
define float @matrix(i32 %i) {
  %cbuffer = call target("dx.CBuffer", %Padded) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %base = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", %Padded) %cbuffer)
  %previous = add i32 %i, -1
  %element = getelementptr %Padded, ptr addrspace(2) %base, i32 0, i32 1, i32 %previous
  %matrix = load <4 x float>, ptr addrspace(2) %element
  %last = extractelement <4 x float> %matrix, i32 3
  ret float %last
}

; As LLVM's optimiser writes it. The last lane is in row 2 * i - 3.
define float @optimised(i32 %i) {
  %cbuffer = call target("dx.CBuffer", %Padded) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %base = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", %Padded) %cbuffer)
  %later = getelementptr %Padded, ptr addrspace(2) %base, i32 0, i32 1, i32 %i
  %element = getelementptr i8, ptr addrspace(2) %later, i32 -96
  %matrix = load <4 x float>, ptr addrspace(2) %element
  %last = extractelement <4 x float> %matrix, i32 3
  ret float %last
}
