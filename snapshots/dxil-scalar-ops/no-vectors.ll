; A vector goes from a buffer through an intrinsic and back, and is never built.
; passes: dxil-scalar-ops, dce
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %buffer = call target("dx.RawBuffer", <2 x i32>, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %element = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", <2 x i32>, 1, 0) %buffer, i32 %id)
  %v = load <2 x i32>, ptr %element
  %reversed = call <2 x i32> @llvm.bitreverse.v2i32(<2 x i32> %v)
  %changed = insertelement <2 x i32> %reversed, i32 %id, i32 0
  store <2 x i32> %changed, ptr %element
  ret void
}
