; From 6.6 the handle comes from its binding, and is annotated.
target triple = "dxil-pc-shadermodel6.6-compute"

@in = global target("dx.TypedBuffer", <4 x float>, 1, 0, 0) zeroinitializer

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %bound = call target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.handle.fromBinding(i32 0, i32 2, i32 1, i32 0, i1 false)
  store target("dx.TypedBuffer", <4 x float>, 1, 0, 0) %bound, ptr @in
  %first = load target("dx.TypedBuffer", <4 x float>, 1, 0, 0), ptr @in
  %a = call <4 x float> @llvm.dx.typedBufferLoad(target("dx.TypedBuffer", <4 x float>, 1, 0, 0) %first, i32 8)
  %second = load target("dx.TypedBuffer", <4 x float>, 1, 0, 0), ptr @in
  %id = call i32 @llvm.dx.thread.id(i32 0)
  call void @llvm.dx.typedBufferStore(target("dx.TypedBuffer", <4 x float>, 1, 0, 0) %second, i32 %id, <4 x float> %a)
  ret void
}
