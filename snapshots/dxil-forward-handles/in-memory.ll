; A local array of handles holds their indices instead.
; passes: dxil-resource-access, dce, dxil-forward-handles
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %handles = alloca [2 x target("dx.RawBuffer", i32, 1, 0)]
  %a = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 3, ptr null)
  %b = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 1, ptr null)
  %second = getelementptr i8, ptr %handles, i32 4
  store target("dx.RawBuffer", i32, 1, 0) %a, ptr %handles
  store target("dx.RawBuffer", i32, 1, 0) %b, ptr %second
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %which = and i32 %id, 1
  %at = getelementptr target("dx.RawBuffer", i32, 1, 0), ptr %handles, i32 %which
  %either = load target("dx.RawBuffer", i32, 1, 0), ptr %at
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %either, i32 %id)
  store i32 1, ptr %slot
  ret void
}
