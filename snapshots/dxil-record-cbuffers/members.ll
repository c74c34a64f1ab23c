; Padding is left out, padded arrays become plain ones, and a member that LLVM has dropped is skipped.
target triple = "dxil-pc-shadermodel6.0-compute"

%Light = type <{ <2 x float>, target("dx.Padding", 8), float }>
%Scene = type <{ <3 x float>, float, <{ [2 x <{ i32, target("dx.Padding", 12) }>], i32 }>, target("dx.Padding", 12), %Light }>

@Scene.cb = internal global target("dx.CBuffer", %Scene) poison
@Scene.str = private constant [6 x i8] c"Scene\00"
@tint = external addrspace(2) global <3 x float>
@weights = external addrspace(2) global <{ [2 x <{ i32, target("dx.Padding", 12) }>], i32 }>
@light = external addrspace(2) global %Light

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
  %scene = call target("dx.CBuffer", %Scene) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @Scene.str)
  store target("dx.CBuffer", %Scene) %scene, ptr @Scene.cb
  %out = call target("dx.RawBuffer", <3 x float>, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", <3 x float>, 1, 0) %out, i32 0)
  %tint = load <3 x float>, ptr addrspace(2) @tint
  store <3 x float> %tint, ptr %slot
  ret void
}

!hlsl.cbs = !{!0}
!0 = !{ptr @Scene.cb, ptr addrspace(2) @tint, null, ptr addrspace(2) @weights, ptr addrspace(2) @light}
