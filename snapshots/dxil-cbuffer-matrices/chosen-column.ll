; Only one of the two columns has padding after it. Neither has any inside, so the load stays.
target triple = "dxil-pc-shadermodel6.5-compute"

%Layout = type <{ <{ [1 x <{ <2 x float>, target("dx.Padding", 8) }>], <2 x float> }> }>

define <2 x float> @column(i1 %c) {
  %cbuffer = call target("dx.CBuffer", %Layout) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %first = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", %Layout) %cbuffer)
  %last = getelementptr i8, ptr addrspace(2) %first, i32 16
  %chosen = select i1 %c, ptr addrspace(2) %first, ptr addrspace(2) %last
  %column = load <2 x float>, ptr addrspace(2) %chosen
  ret <2 x float> %column
}
